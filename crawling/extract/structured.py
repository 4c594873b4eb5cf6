"""What a page declares for machines, in JSON-LD."""

import html
import re
from collections.abc import Iterator
from typing import Any

from crawling.extract.candidates import Evidence, Seen
from crawling.extract.cues import CueReader
from crawling.extract.document import Document
from crawling.extract.mentions import is_dummy
from organizations.values.addresses import address
from organizations.values.countries import COUNTRY_BY_NAME
from organizations.values.normalize import normalize
from organizations.values.places.finding import address_spans
from organizations.values.text import fold
from organizations.values.types import Kind, Subject, Value
from organizations.values.websites import host_of

FIELDS: dict[str, Kind] = {"email": "email", "telephone": "phone", "sameAs": "social", "vatID": "vat"}
# Where a node still describes the site's own organization; elsewhere it is an author, a venue or a sponsor.
OWN_PLACES = re.compile(r"(?:/(?:publisher|mainEntity|about|provider|isPartOf|contactPoint|contactPoints|department))*")
NOT_AN_ORGANIZATION = re.compile(r"Event|Product|Article|Posting|Review|Recipe|Offer|Course|Book$|PostalAddress")
MAX_NODES = 200


def declared(document: Document, reader: CueReader) -> Iterator[Evidence]:
    for node in document.json_ld[:MAX_NODES]:
        if features := _features(node, document.url, reader):
            for value in _values(node, reader.subject):
                if value and not is_dummy(value):
                    yield Evidence(value, Seen(document.url, value.text, ""), features)


def _features(node: dict[str, Any], url: str, reader: CueReader) -> set[str]:
    """None for a node that describes neither the organization nor a person."""
    kinds, name = " ".join(_texts(node.get("@type"))), " ".join(_texts(node.get("name")))
    parent = str(node.get("@parent", ""))
    if ("Person" in kinds and "Organization" not in kinds) or re.search("founder|employee|member|author", parent):
        return {"person_beside", "person_card"}
    if NOT_AN_ORGANIZATION.search(kinds) or not OWN_PLACES.fullmatch(parent):
        return set()
    site = host_of(url).removeprefix("www.")
    elsewhere = [link for link in _texts(node.get("url")) if "//" in link and site not in link]
    return set() if name and elsewhere and not reader.is_own_name(name) else {"in_data"}


def _values(node: dict[str, Any], subject: Subject) -> Iterator[Value | None]:
    for name, kind in FIELDS.items():
        for text in _texts(node.get(name)):
            yield normalize(kind, text, subject.country)
    places = node.get("address")
    for place in places[:20] if isinstance(places, list) else [places]:
        if isinstance(place, dict):
            yield _address(place, subject)
        for text in _texts(place):
            yield from (value for _, _, value in address_spans(text, subject.country, subject.city))


def _address(place: dict[str, Any], subject: Subject) -> Value | None:
    street, postcode, city, country = (
        ", ".join(_texts(place.get(name)))
        for name in ("streetAddress", "postalCode", "addressLocality", "addressCountry")
    )
    for _, _, value in address_spans(
        f"{street}, {city} {postcode}" if subject.country == "GB" else street, subject.country
    ):
        return value
    country = COUNTRY_BY_NAME.get(fold(country), country if len(country) == 2 else subject.country)
    return address(street, postcode, city, country) if street and fold(street) != fold(city) else None


def _texts(data: Any) -> list[str]:
    items = data[:20] if isinstance(data, list) else [data]
    return [html.unescape(str(item)[:400]) for item in items if isinstance(item, str | int)]
