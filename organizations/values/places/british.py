"""Addresses that end in a British or South African postcode or an Irish Eircode."""

import re
from collections.abc import Iterator
from itertools import islice

from organizations.values.addresses import address
from organizations.values.countries import COUNTRIES
from organizations.values.places.streets import (
    CAPITAL,
    HOUSE,
    MAX_CANDIDATES,
    POST_BOX,
    Part,
    Span,
    english_street,
    parts_before,
)
from organizations.values.text import fold, words
from organizations.values.words import table

UNITS = table("addresses.units")
COUNTIES = table("addresses.counties")

POSTCODES = {
    "GB": re.compile(r"\b[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}\b"),
    "IE": re.compile(r"\b(?:[AC-FHKNPRTV-Y]\d\d|D6W) ?(?=\d{0,3}[A-Z])[\dAC-FHKNPRTV-Y]{4}\b"),
    "ZA": re.compile(r"(?<=[a-z][,\s])\s?(?!(?:19|20)[0-3]\d)\d{4}(?=\.?$|, South Africa)", re.MULTILINE),
}
PLACE = re.compile(rf"(?:{HOUSE} )?{CAPITAL}(?: (?:{CAPITAL}|on|upon|of|the|na|an|le|yr?|&|\d\d?\b)){{0,4}}")
UNIT = re.compile(r"(?i:unit|suite|flat)s? \w{1,4}\b[^:]{0,30}$")
SURE_STREET = re.compile(r"\d|R(?:oa)?d|Street|Lane")
MAX_PARTS = 6


def british(text: str, country: str, city: str) -> Iterator[Span]:
    for match in islice(POSTCODES[country].finditer(text), MAX_CANDIDATES):
        street, places = _street_and_places(parts_before(text, match.start())[:MAX_PARTS])
        places = [place for place in places if (COUNTIES | COUNTRIES).isdisjoint(words(place))]
        town = next((place for place in places if fold(place) == fold(city)), places[-1] if places else city)
        if (
            street
            and (country != "ZA" or english_street(street))
            and (value := address(street.text, match[0], town, country))
        ):
            yield street.start, match.end(), value


def _street_and_places(parts: list[Part]) -> tuple[Part | None, list[str]]:
    """The street, and the villages, towns and counties after it."""
    places: list[Part] = []
    for part, further in zip(parts, [*parts[1:], Part(0, "")], strict=False):
        street = part.cut(box) if (box := POST_BOX.search(part.text)) else english_street(part)
        earlier = english_street(further)
        # "Wood Green" after "12 High Road" is a place.
        if street and (street.text[0].isdigit() or not (earlier and SURE_STREET.search(earlier.text))):
            rest = part.text[street.start - part.start + len(street.text) :].strip(" .")
            return _with_unit(street, part, further), [*filter(None, [rest]), *(place.text for place in places[::-1])]
        place = part.without_label()
        if not PLACE.fullmatch(place.text):
            break
        places.append(place)
        if place != part or place.text[0].isdigit():
            break
    house, after = _building(places)
    further = next((part for part in parts if house and part.start < house.start), Part(0, ""))
    return house and _with_unit(house, house, further), after


def _with_unit(street: Part, part: Part, further: Part) -> Part:
    offset = street.start - part.start
    if unit := UNIT.search(part.text, 0, offset):
        return Part(part.start + unit.start(), f"{unit[0].strip(' ,')}, {street.text}")
    if unit := UNIT.search(further.text):
        return Part(further.start + unit.start(), f"{unit[0].strip(' ,')}, {part.text[: offset + len(street.text)]}")
    return street


def _building(places: list[Part]) -> tuple[Part | None, list[str]]:
    """In the country, a house has a name and no street."""
    houses = [i for i, place in enumerate(places) if place.text[0].isdigit() or UNITS & set(words(place.text))]
    index = next((house for house in houses if house), min(len(places) - 1, 2))
    index = 0 if len(places) == 1 and places[0].text[0].isdigit() else index or -1
    return (places[index], [place.text for place in places[:index][::-1]]) if index >= 0 else (None, [])
