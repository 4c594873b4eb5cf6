"""Postal addresses in parts."""

import re

from organizations.values.countries import TOWN_FIRST
from organizations.values.keys import PADDED_POSTCODES, address_key
from organizations.values.types import Value

COUNTRY_PREFIX = re.compile(r"^(?:D|DE|F|FR|B|BE|A|AT|CH|L|LU|NL) ?[-–] ?(?=\d)")


def address(street: str, postcode: str, city: str, country: str) -> Value | None:
    """None unless the parts name a place. The street may be missing."""
    street, city = (" ".join(part.split()).strip(",;-– ")[:150] for part in (street, city))
    country = country.strip().upper()
    postcode = _postcode(postcode, country)
    if not postcode and not (street and city):
        return None
    town = f"{city} {postcode}" if country in TOWN_FIRST else f"{postcode} {city}"
    text = ", ".join(filter(None, [street, town.strip()]))
    key = address_key(street, postcode or city)
    return Value("address", key, text, {"street": street, "postcode": postcode, "city": city, "country": country})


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
