"""Pages in, findings out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from crawling.extract.document import Document
from crawling.extract.spans import detail_spans
from organizations.values.normalize import classify
from organizations.values.social import profile
from organizations.values.types import Subject, Value, Verdict


class Seen(NamedTuple):
    url: str
    snippet: str
    spelling: str  # as it stands in Document.text; "" if only in the markup


@dataclass
class Finding:
    value: Value
    verdict: Verdict
    sightings: list[Seen]


@dataclass
class Findings:
    contacts: list[Finding] = field(default_factory=list)
    legal_form: str = ""
    languages: list[str] = field(default_factory=list)  # the main one first
    summary: str = ""
    no_advertising: str = ""  # the notice's sentence


@dataclass
class PageReading:
    url: str
    values: list[tuple[Value, Seen]]
    language: str
    summary: str


def read_page(document: Document, subject: Subject) -> PageReading:
    text, url = document.text, document.url
    values = [(value, Seen(url, text[a:b], text[a:b])) for a, b, value in detail_spans(text, subject.country)]
    values += [(account, Seen(url, "", "")) for link in document.links if (account := profile(link.url))]
    summary = document.meta.get("description", "")
    return PageReading(url, values, document.language[:2].lower(), "" if detail_spans(summary) else summary)


def conclude(readings: list[PageReading], subject: Subject) -> Findings:
    """What the pages of one visit say together. The home page comes first."""
    contacts: dict[tuple[str, str], Finding] = {}
    for reading in readings:
        for value, seen in reading.values:
            contacts.setdefault((value.kind, value.key), Finding(value, classify(value, subject), [])).sightings.append(
                seen
            )
    languages = list(dict.fromkeys(reading.language for reading in readings if reading.language))
    return Findings(list(contacts.values()), "", languages, readings[0].summary if readings else "")
