"""Where postal addresses stand in plain text."""

import re

from organizations.values.countries import AFRICA
from organizations.values.places.british import POSTCODES, british
from organizations.values.places.by_town import boxes, by_label, by_town
from organizations.values.places.continental import continental
from organizations.values.places.streets import Span


def address_spans(text: str, country: str = "", city: str = "") -> list[Span]:
    """Addresses that have a street or a box. `country` and `city` are where the organization is."""
    finders = []
    if re.search(r"\d", text):
        finders += [boxes(text, country, city)] if country in AFRICA else []
        finders += [british(text, land, city) for land in POSTCODES if land in ("GB", country)]
        finders.append(continental(text, country, city))
    finders.append(by_town(text, country, city))
    finders += [by_label(text, country, city)] if country in AFRICA or country == "IE" else []
    taken, spans = bytearray(len(text)), []
    for finder in finders:
        for start, end, value in finder:
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end, value))
    return sorted(spans, key=lambda span: span[0])
