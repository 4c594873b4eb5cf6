"""Postal addresses in parts."""

import re
from collections.abc import Iterator
from itertools import combinations

from organizations.values.countries import TOWN_FIRST, listed
from organizations.values.keys import PADDED_POSTCODES, address_key
from organizations.values.types import Value
from organizations.values.words import either

COUNTRY_PREFIX = re.compile(r"^(?:D|DE|F|FR|B|BE|A|AT|CH|L|LU|NL) ?[-–] ?(?=\d)")
# Between the pieces of a street line: before a stair, a door, a building, a box or a neighbourhood.
BETWEEN_PIECES = re.compile(rf", ?| ?/ ?| [-–] | (?=(?i:{either('street_patterns.doors')})\b)")
MAX_PIECES = 8
MAX_WORDS_BEFORE_STREET = 3


def address(street: str, postcode: str, city: str, country: str, district: str = "") -> Value | None:
    """None unless the parts name a place. The street may be missing.

    The post wants a `district` after the town, as in "Lyon Cedex 07" and "Dublin 8". It is no part of the key.
    """
    street, city = (" ".join(part.split()).strip(",;-– ")[:150] for part in (street, city))
    country = country.strip().upper()
    postcode = _postcode(postcode, country)
    if not postcode and not (street and city):
        return None
    town = [city, district, postcode] if country in TOWN_FIRST else [postcode, city, district]
    text = ", ".join(filter(None, [street, " ".join(filter(None, town))]))
    parts = {"street": street, "postcode": postcode, "city": city, "country": country}
    if district:
        parts["district"] = district
    return Value("address", address_key(street, postcode or city), text, parts)


def earlier_keys(value: Value) -> set[str]:
    """The other keys under which this address may have been stored, objected to or erased."""
    return {earlier.key for earlier in earlier_spellings(value)}


def earlier_spellings(value: Value) -> set[Value]:
    """Earlier releases read less of some addresses: no stair and door, a street without its box, the box alone.

    A keyed hash of such a spelling cannot be computed again, so none may ever be dropped from here.
    """
    street, postcode, city, country = (value.parts.get(name, "") for name in ("street", "postcode", "city", "country"))
    postcodes = {postcode, ""}
    if country == "NL":
        postcodes.add(postcode[:4])
    found = {address(shorter, code, city, country) for shorter in _shorter_streets(street) for code in postcodes}
    # A small town passed for a neighbourhood of a large one.
    found |= {address(f"{street}, {city}", "", town, country) for town in listed(country, "large_towns")}
    return {earlier for earlier in found if earlier and earlier.key != value.key}


def _shorter_streets(street: str) -> Iterator[str]:
    """The line itself, each run of its pieces, and these without the first words of the street's name."""
    gaps = [gap.span() for gap in BETWEEN_PIECES.finditer(street)][:MAX_PIECES]
    for (_, start), (end, _) in combinations([(0, 0), *gaps, (len(street), len(street))], 2):
        run = street[start:end].split()
        has_number = any(map(str.isdigit, street[start:end]))
        for skipped in range(MAX_WORDS_BEFORE_STREET + 1 if has_number else 1):
            shorter = " ".join(run[skipped:])
            is_whole = not skipped or (re.search(r"\d", shorter) and not re.search(r"\d", "".join(run[:skipped])))
            if is_whole and re.search(r"[^\W\d]{2}|\w\.\w", shorter):
                yield shorter


def _postcode(written: str, country: str) -> str:
    code = COUNTRY_PREFIX.sub("", " ".join(written.upper().split())[:20]).removesuffix(".0")
    compact = code.replace(" ", "")
    if compact.isdigit():
        return compact.zfill(PADDED_POSTCODES.get(country, 0)) if len(compact) >= 3 else compact
    if country == "NL" and len(compact) == 6:
        return f"{compact[:4]} {compact[4:]}"
    if country == "GB" and 5 <= len(compact) <= 7:
        return f"{compact[:-3]} {compact[-3:]}"
    return code
