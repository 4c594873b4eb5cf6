"""Keeping what was erased out of pages that are stored later."""

from collections.abc import Collection, Sequence

from crawling.extract.findings import Finding
from crawling.extract.spans import detail_spans
from crawling.models import Page
from organizations.contacts import unstorable
from organizations.hashing import digest

BLANK = "[…]"


def blank_pages(pages: Sequence[Page], country: str, findings: Sequence[Finding] = ()) -> set[str]:
    """Blank erased values in pages not yet saved. Returns their spellings, for `blank` to take out of snippets."""
    spellings: dict[str, set[str]] = {}
    for finding in findings:
        seen = spellings.setdefault(digest(finding.value.kind, finding.value.key), {finding.value.text})
        seen.update(sighting.spelling for sighting in finding.sightings)
    for page in pages:
        for start, end, value in detail_spans(page.text, country):
            spellings.setdefault(digest(value.kind, value.key), set()).add(page.text[start:end])
    erased = {spelling for one in unstorable(spellings) for spelling in spellings[one] if spelling}
    if erased:
        for page in pages:
            # Markup can spell a value in too many ways to blank it.
            page.title, page.text, page.html = blank(page.title, erased), blank(page.text, erased), ""
    return erased


def blank(text: str, spellings: Collection[str]) -> str:
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, BLANK)
    return text
