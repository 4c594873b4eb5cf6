"""Postal addresses in parts."""

import re

from organizations.values.places.words import POSTCODE_DIGITS, TOWN_FIRST
from organizations.values.text import fold
from organizations.values.types import Value

COUNTRY_PREFIX = re.compile(r"^(?:D|DE|F|FR|B|BE|A|AT|CH|L|LU|NL) ?[-–] ?(?=\d)")
# Each street word, and the short form that its spellings share.
SHORT_FORMS = {
    "strasse": "str", "straat": "str", "street": "st", "saint": "st", "sankt": "st", "sint": "st", "road": "rd",
    "avenue": "av", "ave": "av", "boulevard": "bd", "blvd": "bd", "bld": "bd", "place": "pl", "platz": "pl",
    "chaussee": "ch", "chee": "ch", "chemin": "ch", "lane": "ln", "drive": "dr", "steenweg": "stwg", "route": "rte",
    "ae": "a", "oe": "o", "ue": "u",
}  # fmt: skip
LONG_FORM = re.compile("|".join(word if len(word) == 2 else rf"{word}\b" for word in SHORT_FORMS))


def address(street: str, postcode: str, city: str, country: str) -> Value | None:
    """None unless the parts name a place. The street may be missing."""
    street, city = (" ".join(part.split()).strip(",;-– ")[:150] for part in (street, city))
    country = country.strip().upper()
    postcode = _postcode(postcode, country)
    if not postcode and not (street and city):
        return None
    town = f"{city} {postcode}" if country in TOWN_FIRST else f"{postcode} {city}"
    text = ", ".join(filter(None, [street, town.strip()]))
    key = f"{''.join(_tokens(postcode or city))}/{street_key(street)}"
    return Value("address", key[:500], text, {"street": street, "postcode": postcode, "city": city, "country": country})


def _postcode(written: str, country: str) -> str:
    code = COUNTRY_PREFIX.sub("", " ".join(written.upper().split())[:20]).removesuffix(".0")
    compact = code.replace(" ", "")
    if compact.isdigit():
        return compact.zfill(POSTCODE_DIGITS.get(country, 0)) if len(compact) >= 3 else compact
    if country == "NL" and len(compact) == 6:
        return f"{compact[:4]} {compact[4:]}"
    if country == "GB" and 5 <= len(compact) <= 7:
        return f"{compact[:-3]} {compact[-3:]}"
    return code


def street_key(street: str) -> str:
    """The letters, then the numbers: "7, rue Haute" is "Rue Haute 7"."""
    tokens = _tokens(LONG_FORM.sub(lambda word: SHORT_FORMS[word[0]], fold(street)))
    return "".join(t for t in tokens if not t.isdigit()) + "-".join(t for t in tokens if t.isdigit())


def _tokens(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", fold(text))
