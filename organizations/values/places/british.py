"""Addresses that end in a British or South African postcode or an Irish Eircode."""

import re
from collections.abc import Iterator
from itertools import islice

from organizations.values.addresses import address
from organizations.values.countries import COUNTRY_BY_NAME, is_postcode, listed
from organizations.values.names import KIND_WORDS
from organizations.values.people import first_names
from organizations.values.places.parts import MAX_CANDIDATES, Home, Part, follows_copyright, joined, parts_before
from organizations.values.places.streets import (
    CAPITAL,
    HOUSE,
    POST_BOX,
    TRAILING,
    YEAR,
    english_street,
    is_everyday,
    may_be_street,
    names_a_body,
    pattern_of,
)
from organizations.values.places.towns import is_own_town, name_of
from organizations.values.text import words
from organizations.values.types import Span
from organizations.values.words import table

HOUSES = (table("addresses.units") | table("addresses.houses")) - {"shop", "village", "area"}
COUNTIES = table("addresses.counties")
MAX_PARTS = 8

# What may be a postcode. The country's own pattern then decides.
POSTCODES = {
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b"),
    "IE": re.compile(r"\b(?:[AC-FHKNPRTV-Y]\d\d|D6W) ?(?=\d{0,3}[A-Z])[\dAC-FHKNPRTV-Y]{4}\b"),
    "ZA": re.compile(r"(?m)(?:(?<=[a-z][,\s])|(?<=[a-z],\s))(?!(?:19|20)[0-3]\d)\d{4}(?=\.?$|, South Africa)"),
}
LINKS = r"on|upon|under|of|the|and|in|by|next|na|an|le|yr?|&|\d\d?\b"
PLACE = re.compile(rf"(?:{HOUSE},? )?{CAPITAL}(?: (?:{CAPITAL}|{LINKS})){{0,4}}")
BEFORE_PLACE = re.compile(rf"^(?:{pattern_of('before_town')}|(?i:near|nr\.?)) ")
FIELD_LABEL = re.compile(rf"^{pattern_of('field_labels')}$| ?\b{pattern_of('field_labels')} ?:$")
FLAT = re.compile(
    rf"\b(?:{pattern_of('flats')} (?:{HOUSE}|[A-Z]\d{{0,3}}[a-z]?)\b|{pattern_of('storeys')})[^:]{{0,40}}$"
)
SURE_STREET = re.compile(rf"^\d|\b{TRAILING}$")
# "Kirkgate", "The Pantiles"
NAMED_STREET = re.compile(r"\w{3}(?:gate|way|side|lands|fields?|bank|brae|wynd)$|^The [A-Z]")


def british(text: str, country: str, home: Home) -> Iterator[Span]:
    for code in islice(POSTCODES[country].finditer(text), MAX_CANDIDATES):
        if not is_postcode(code[0], country):
            continue
        parts = _parts_before(text, code.start())
        line, places = _street_and_places(parts, home)
        if not line or follows_copyright(text, line.start) or (country == "ZA" and not english_street(line.text)):
            continue
        if value := address(line.text, code[0], _town(places, country, home), country):
            yield line.start, code.end(), value


def _parts_before(text: str, end: int) -> list[Part]:
    """Without a form's labels, such as "Postcode:"."""
    parts = (Part(part.start, FIELD_LABEL.sub("", part.text)) for part in parts_before(text, end))
    return [part for part in parts if part.text][:MAX_PARTS]


def _street_and_places(parts: list[Part], home: Home) -> tuple[Part | None, list[str]]:
    """The street line, and the villages, towns and counties after it."""
    places: list[Part] = []
    for index, part in enumerate(parts):
        if street := _street_in(part, parts[index + 1 : index + 3], home):
            glued = part.text[street.end - part.start :].strip(" .")
            return _with_flat(street, parts[index:]), [glued, *(place.text for place in reversed(places))]
        place = part.without_label()
        if not PLACE.fullmatch(BEFORE_PLACE.sub("", place.text)):
            break
        places.append(place)
        if place != part or place.text[0].isdigit():
            break
    house = _house_among(places, home)
    if house is None:
        return None, []
    return _with_flat(places[house], parts[house:]), [place.text for place in reversed(places[:house])]


def _street_in(part: Part, further: list[Part], home: Home) -> Part | None:
    if box := POST_BOX.search(part.text):
        return part.cut(box)
    street = english_street(part.text)
    if not street or (further and is_own_town(part.text, home)):
        return None
    # After "12 High Road", "Wood Green" and "Bury St Edmunds" are places.
    is_sure = street[0][0].isdigit() or (SURE_STREET.search(street[0]) and street.end() == len(part.text))
    earlier = filter(None, (english_street(other.text) for other in further))
    if not is_sure and any(SURE_STREET.search(other[0]) for other in earlier):
        return None
    return part.cut(street)


def _with_flat(street: Part, parts: list[Part]) -> Part:
    """With the unit, floor or numbered house before it, and what stands between. `parts` begins with the street's."""
    own, *further = parts
    line, passed = street, [Part(own.start, own.text[: street.end - own.start])]
    lead_in = own.text[: street.start - own.start]
    if flat := FLAT.search(lead_in):
        line = passed[0].beginning_at(flat.start())
    for part in [] if ":" in lead_in else further[:3]:
        if flat := FLAT.search(part.text):
            line = joined([part.beginning_at(flat.start()), *passed])
        elif line == street and len(passed) == 1 and not re.search(r"\d", street.text) and _is_house(part.text):
            line = joined([part, *passed])
        if not PLACE.fullmatch(part.text) and not (flat and not flat.start()):
            break
        passed.insert(0, part)
    return line


def _is_house(text: str) -> bool:
    """Without it, a street that has no number leads to no door. But "Peter Hall" may be a man."""
    found = words(text)
    is_named = len(found) > 1 and found[-1] in HOUSES and found[0] not in first_names() and PLACE.fullmatch(text)
    is_the_organization = not KIND_WORDS.isdisjoint(found)  # "St Mary's Church" stands on the letter already
    return (bool(is_named) and not is_the_organization) or _is_numbered_house(text)


def _is_numbered_house(text: str) -> bool:
    """ "12 Riverside Court" before "Mill Lane"."""
    return text[0].isdigit() and bool(PLACE.fullmatch(text)) and may_be_street(text) and not YEAR.search(text)


def _house_among(places: list[Part], home: Home) -> int | None:
    """In the country, a house has a name and no street. `places` has the nearest first."""
    for index, (_, text) in enumerate(places):
        if _is_numbered_house(text) or (index and not text[0].isdigit() and not HOUSES.isdisjoint(words(text))):
            return index
    # Any name may be a house's before a village and a town.
    local = [index for index, place in enumerate(places) if not _is_county(place.text, home.country)]
    for towns_after, index in enumerate(local[1:3], 1):
        text = places[index].text
        is_name = not is_own_town(text, home) and not names_a_body(text) and may_be_street(text)
        if is_name and (NAMED_STREET.search(text) or (towns_after == 2 and not all(map(is_everyday, words(text))))):
            return index
    is_hall = places and " " in places[0].text and words(places[0].text)[-1] in HOUSES
    return 0 if is_hall else None


def _is_county(place: str, country: str) -> bool:
    name = name_of(place)
    is_province = country == "ZA" and name in listed(country, "regions")
    return is_province or name in COUNTRY_BY_NAME or not COUNTIES.isdisjoint(name.split())


def _town(places: list[str], country: str, home: Home) -> str:
    """The organization's own if it is named or none is; otherwise the last, which is the post town."""
    towns = [_without_county(BEFORE_PLACE.sub("", place).rstrip("."), country) for place in places]
    towns = list(filter(None, towns))
    return next((town for town in towns if is_own_town(town, home)), towns[-1] if towns else home.city)


def _without_county(place: str, country: str) -> str:
    """ "Bideford Devon" gives "Bideford", and "West Yorkshire" nothing."""
    if not _is_county(place, country):
        return place
    town, _, last = place.rpartition(" ")
    is_town = _is_county(last, country) and not _is_county(town, country) and len(town.split()) == 1
    return town if is_town and name_of(town) not in table("addresses.begin_places") else ""
