"""Addresses in Africa and Ireland, where most have no postcode. They end in a town, a region or a box."""

import re
from collections.abc import Iterator
from itertools import islice

from organizations.values.addresses import address
from organizations.values.countries import COUNTRIES, listed
from organizations.values.places.descriptions import (
    BEGINS_LINE,
    Description,
    description_before,
    is_labelled,
    neighbourhood_line,
    street_line,
)
from organizations.values.places.endings import Ending, ending_after, may_end_address, regions_in, without_postcode
from organizations.values.places.kinds import Kind, is_neighbourhood, kind_of
from organizations.values.places.parts import MAX_CANDIDATES, Home, Part, follows_copyright, joined, parts_between
from organizations.values.places.streets import BOX, POST_BOX, pattern_of
from organizations.values.places.towns import TOWN, is_own_town, is_region, is_town, known_towns, name_of, town_in
from organizations.values.types import Span

POSTAL_DISTRICT = re.compile(r" (\d\d?W?)\b(?![.:]?\d| \d| ?[^\W\d]{2})")  # "Dublin 8", "Abidjan 01"
BOX_AND_TOWN = re.compile(rf"(?P<box>{BOX}(?: ?[-–, ] ?\d{{5}}\b)?)(?:[ ,.–-]{{1,4}}(?:GPO,? )?(?P<town>{TOWN}))?")
ANNOUNCED = re.compile(
    rf"^\W{{0,3}}(?:{pattern_of('sure_labels')}|📍)(?: ?:\s?|\s)(?=[^\W_]|#)([^\n|\0]{{6,140}}?)\.?$", re.MULTILINE
)
REST_OF_LINE = re.compile(r"[^\n|•·\0:]{1,140}?(?=\.? ?(?:$|[|•·\0]))", re.MULTILINE)
LINE_GOES_ON = re.compile(r"[^\w\n|•·]{1,3}\w")


def by_town(text: str, home: Home) -> Iterator[Span]:
    """Of two towns in one address, the organization's own counts, or else the later: "Ikeja, Lagos"."""
    towns = [town for town in islice(known_towns(text, home), MAX_CANDIDATES) if may_end_address(text, town, home)]
    for town in sorted(towns, key=lambda town: (is_own_town(town.text, home), town.start), reverse=True):
        yield from _ending_in(text, town, home)
        yield from _beginning_with(text, town, home)


def by_region(text: str, home: Home) -> Iterator[Span]:
    """What stands before a county, a state or a country is a town, though no list has it."""
    for region in islice(regions_in(text, home), MAX_CANDIDATES):
        ending = ending_after(text, region.start, home)
        there = home if ending.country in ("", home.country) else Home(ending.country, "")
        description = description_before(text, region.start, there)
        if not description.parts:
            continue
        last = description.parts[-1]
        if is_region(last.text, there.country) and not is_town(last.text, there):
            continue
        town = _town_of(last, region, there)
        if town == last.text:
            description = Description(description.parts[:-1], description.is_labelled, last.start)
        street = street_line(text, description) or neighbourhood_line(text, description, True, there)
        yield from _address(text, street, town, ending, there)


def by_box(text: str, home: Home) -> Iterator[Span]:
    """A box before a town that no list has, or before none."""
    for found in islice(BOX_AND_TOWN.finditer(text), MAX_CANDIDATES):
        town = town_in(found["town"] or "")
        if is_region(town, home.country) or kind_of(town) != Kind.NAME:
            town = ""
        end = found.start("town") + len(town) if town else found.end("box")
        street = street_line(text, description_before(text, found.end("box"), home))
        if not street or not POST_BOX.search(street.text):
            street = Part(found.start(), found["box"])
        yield from _address(text, street, town or home.city, ending_after(text, end, home), home)


def by_label(text: str, home: Home) -> Iterator[Span]:
    """What follows "Address:" and names no town lies in the organization's own."""
    for found in islice(ANNOUNCED.finditer(text), MAX_CANDIDATES):
        parts = _local_parts(text, found.start(1), found.end(1), home)
        description = Description(parts, True, found.end(1))
        street = street_line(text, description)
        if not street and len(parts) > 1:
            street = neighbourhood_line(text, description, True, home)
        yield from _address(text, street, home.city, Ending(found.end(1)), home)


def _ending_in(text: str, town: Part, home: Home) -> Iterator[Span]:
    description = description_before(text, town.start, home)
    if not description.parts:
        return
    district = POSTAL_DISTRICT.match(text, town.end)
    ending = ending_after(text, district.end() if district else town.end, home)
    is_own, name = is_own_town(town.text, home), name_of(town.text)
    may_be_no_town = name in listed(home.country, "ambiguous_towns") and not is_own and not ending.has_region
    if may_be_no_town and "," not in text[description.parts[-1].end : town.start]:
        return
    street = street_line(text, description)
    is_expected = description.is_labelled or ending.has_region
    is_well_known = is_own or name in listed(home.country, "large_towns")
    if not street and (is_expected or (is_well_known and not LINE_GOES_ON.match(text, ending.end))):
        street = neighbourhood_line(text, description, is_expected, home)
    yield from _address(text, street, home.city if is_own else town.text, ending, home, district[1] if district else "")


def _beginning_with(text: str, town: Part, home: Home) -> Iterator[Span]:
    """French-speaking Africa often begins with the town: "Adresse : Abidjan, Cocody Angré"."""
    has_label = is_labelled(text, town.start)
    rest = REST_OF_LINE.match(text, town.end)
    if not rest or not (has_label or BEGINS_LINE.search(text[max(0, town.start - 6) : town.start])):
        return
    parts = [part.without_label() for part in parts_between(text, *rest.span())]
    parts = [part for part in parts if part.text and not is_region(part.text, home.country)]
    kinds = {kind_of(part.text) for part in parts}
    if not parts or Kind.PROSE in kinds or (is_town(parts[-1].text, home) and not is_own_town(town.text, home)):
        return
    is_place = kinds != {Kind.NAME} or (has_label and is_neighbourhood(parts[0].text, True))
    if is_place and not all(is_town(part.text, home) for part in parts):
        yield from _address(text, Part(town.start, joined(parts).text), town.text, Ending(rest.end()), home)


def _local_parts(text: str, start: int, end: int, home: Home) -> list[Part]:
    """Without the town and the region; none if there is prose among them."""
    parts = parts_between(text, start, end)
    parts = [part for part in parts if not is_region(part.text, home.country) and not is_own_town(part.text, home)]
    return [] if any(kind_of(part.text) == Kind.PROSE for part in parts) else parts


def _town_of(last: Part, region: Part, home: Home) -> str:
    """The last part before a region, or else the town that the region is named after: "Ash Road, Wakiso District"."""
    if is_town(last.text, home):
        return last.text
    namesakes = (town.text for town in known_towns(region.text, home) if name_of(town.text) not in COUNTRIES)
    namesake = next(namesakes, "")
    if kind_of(last.text) == Kind.NAME and name_of(namesake) not in listed(home.country, "large_towns"):
        if is_neighbourhood(last.text, True):
            return last.text
        return home.city if home.city in last.text else ""  # "Jos North LGA", but no slogan
    return namesake or home.city


def _address(
    text: str, street: Part | None, town: str, ending: Ending, home: Home, district: str = ""
) -> Iterator[Span]:
    """One, or none."""
    if street and not follows_copyright(text, street.start):
        line, postcode = without_postcode(street.text, home.country)
        if value := address(line, postcode or ending.postcode, town, home.country, district):
            yield street.start, ending.end, value
