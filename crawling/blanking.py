"""Keeping what was erased out of pages that are stored later. All that we know of it is its keyed hash."""

import re
from collections.abc import Collection, Sequence
from html import unescape

from crawling.extract.findings import Finding
from crawling.extract.spans import detail_spans
from crawling.models import Page
from organizations.contacts import unstorable
from organizations.hashing import digest
from organizations.models import Block, Forgotten
from organizations.phrases import forgotten_phrases, phrase_spans
from organizations.values.blanks import BLANK, blank_spellings

SHORTEST_STUMP = 6

CAPITALIZED_RUN = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]{1,30}(?:[ -][^\W\d_]{1,30}){1,5}")
MAIL_DOMAIN = re.compile(r"@[\w-]{1,63}\.[\w.-]{2,100}")


def blank_pages(pages: Sequence[Page], country: str, findings: Sequence[Finding] = ()) -> set[str]:
    """Blank erased values in pages not yet saved. Returns their spellings, for `blank` to take out of snippets."""
    if not Forgotten.objects.exists() and not Block.objects.filter(reach=Block.Reach.VALUE).exists():
        return set()
    phrases = forgotten_phrases()
    text = "\n".join(part for page in pages for part in (page.title, page.text, *_in_markup(page.html, bool(phrases))))
    spellings: dict[str, set[str]] = {}
    for finding in findings:
        seen = spellings.setdefault(digest(finding.value.kind, finding.value.key), {finding.value.text})
        seen.update(sighting.spelling for sighting in finding.sightings)
    for start, end, value in detail_spans(text, country):
        spellings.setdefault(digest(value.kind, value.key), set()).add(text[start:end])
    erased = {spelling for one in unstorable(spellings) for spelling in spellings[one] if spelling}
    erased.update(text[start:end] for start, end in phrase_spans(text, phrases))
    if erased:
        for page in pages:
            # Markup can spell a value in too many ways to blank it.
            page.title, page.text, page.html = blank(page.title, erased), blank(page.text, erased), ""
    return erased


def blank(text: str, spellings: Collection[str]) -> str:
    """Also blanks the stump of a value that the start or the end of a snippet cuts through."""
    text = blank_spellings(text, spellings)
    for spelling in spellings:
        for length in range(len(spelling) - 1, SHORTEST_STUMP - 1, -1):
            if text.rstrip("… ").endswith(spelling[:length]):
                text = text.rstrip("… ")[:-length] + BLANK
            if "@" not in spelling and text.lstrip("… ").startswith(spelling[-length:]):
                text = BLANK + text.lstrip("… ")[length:]
    return text


def _in_markup(markup: str, with_names: bool) -> list[str]:
    """The few stretches of HTML that can hold a mailbox or a name that the page does not show."""
    mailboxes = [markup[max(match.start() - 64, 0) : match.end()] for match in MAIL_DOMAIN.finditer(markup)]
    return [*mailboxes, *(set(CAPITALIZED_RUN.findall(unescape(markup))) if with_names else [])]
