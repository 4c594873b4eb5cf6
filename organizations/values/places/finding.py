"""Where postal addresses stand in plain text."""

import re
from collections.abc import Iterator

from organizations.values.addresses import LEAD, with_context
from organizations.values.countries import DESCRIBED
from organizations.values.places.british import POSTCODES, british
from organizations.values.places.by_town import by_box, by_label, by_region, by_town
from organizations.values.places.continental import by_postcode, in_own_town
from organizations.values.places.parts import REACH, Home
from organizations.values.types import Span


def address_spans(text: str, country: str = "", city: str = "") -> list[Span]:
    """Addresses that have a street, a described place or a box. `country` and `city` are where the organization is."""
    taken, spans = bytearray(len(text)), []
    for start, end, value in _candidates(text, Home(country, city.strip())):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            spans.append((start, end, with_context(value, LEAD, text[max(start - REACH, 0) : start])))
    return sorted(spans, key=lambda span: span[0])


def _candidates(text: str, home: Home) -> Iterator[Span]:
    """The surest first. Of two that overlap, the first counts."""
    has_digits = bool(re.search(r"\d", text))
    for country in POSTCODES:
        if has_digits and country in ("GB", home.country):
            yield from british(text, country, home)
    if home.country in DESCRIBED:
        for finder in (by_town, by_region, by_box, by_postcode, by_label):
            yield from finder(text, home)
    elif has_digits:
        yield from by_postcode(text, home)
        if home.city and home.city.split()[0] in text:
            yield from in_own_town(text, home)
