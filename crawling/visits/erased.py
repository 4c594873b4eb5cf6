"""Keeping what was erased, or has expired, out of all that a visit stores."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from betfrika.lib.hashing import digest
from crawling.extract.findings import Finding
from crawling.models import Page, Request, Visit
from crawling.visits.reading import SiteReading
from organizations.contacts import unstorable
from organizations.imports.screening import UNCOMMITTED
from organizations.models import Block, Forgotten, Organization
from organizations.models.contact import NAMED_AFTER_PEOPLE
from organizations.redacting import HashFinder, erased_on_request
from organizations.values.finding import detail_spans
from organizations.values.redacting import REDACTED, redact_spellings

SHORTEST_STUMP = 6
TAG_OR_QUOTE = re.compile('[<>"]')
MAIL_DOMAIN = re.compile(r"@[\w-]{1,63}\.[\w.-]{2,100}")


def without_erased(site: SiteReading, organization: Organization) -> SiteReading:
    """It takes a while, so call it before the transaction too. There it then looks only if more was erased since."""
    began = timezone.now()
    if not _is_anything_erased(site.screened_at):
        return site
    erased = redact_pages(site.pages, organization, site.findings.contacts)
    kept = [
        _redacted(one, erased) for one in site.findings.contacts if not _bears_erased_name(one, erased, organization)
    ]
    findings = replace(
        site.findings,
        contacts=kept,
        summary=erased.from_excerpt(site.findings.summary),
        no_advertising=erased.from_excerpt(site.findings.no_advertising),
    )
    read_in_full = set(map(erased.finder.redact_url, site.read_in_full))
    return replace(site, findings=findings, read_in_full=read_in_full, screened_at=began)


class Erased:
    """What these pages hold of it."""

    def __init__(self, pages: Sequence[Page], organization: Organization | None, findings: Sequence[Finding]) -> None:
        self.finder = HashFinder(erased_on_request(), town=organization.city if organization else "")
        # Each different stretch between tags and quotes only once, as markup repeats itself.
        markup = "\n".join(dict.fromkeys(piece for page in pages for piece in TAG_OR_QUOTE.split(page.html)))
        text = "\n".join(part for page in pages for part in (page.title, page.text))
        country = organization.country if organization else ""
        self.spellings = _unstorable_spellings("\n".join([text, *_around_mailboxes(markup)]), country, findings)
        self.spellings.update(text[start:end] for start, end in self.finder.spans(text))
        self.is_on_pages = bool(self.spellings or (self.finder and any(map(self.finder.excerpt, (text, markup)))))

    def from_excerpt(self, text: str) -> str:
        """Also redacts the stump of a value that the start or the end of an excerpt cuts through."""
        text = redact_spellings(self.finder.redact(text), self.spellings)
        for spelling in self.spellings:
            for length in range(len(spelling) - 1, SHORTEST_STUMP - 1, -1):
                if text.rstrip("… ").endswith(spelling[:length]):
                    text = text.rstrip("… ")[:-length] + REDACTED
                if "@" not in spelling and text.lstrip("… ").startswith(spelling[-length:]):
                    text = REDACTED + text.lstrip("… ")[length:]
        return text


def redact_pages(pages: Sequence[Page], organization: Organization | None, findings: Sequence[Finding] = ()) -> Erased:
    """Of pages that are not yet saved."""
    erased = Erased(pages, organization, findings)
    for page in pages:
        page.url = erased.finder.redact_url(page.url)
        if erased.is_on_pages:
            page.title, page.text = erased.from_excerpt(page.title), erased.from_excerpt(page.text)
            page.html = ""  # markup can spell a value in too many ways to redact it
    return erased


def redact_requests(visit: Visit) -> None:
    """The gate logs a request before it goes out, with its whole address."""
    if finder := HashFinder(erased_on_request()):
        for pk, url in visit.requests.values_list("pk", "url"):
            if (redacted := finder.redact_url(url)) != url:
                Request.objects.filter(pk=pk).update(url=redacted)


def vouched(findings: Iterable[Finding]) -> set[str]:
    plain = (one.value for one in findings if not (one.verdict.personal or one.verdict.doubtful))
    return {digest(value.kind, value.key) for value in plain}


def _is_anything_erased(since: datetime | None) -> bool:
    forgotten, blocks = Forgotten.objects.all(), Block.objects.filter(reach=Block.Reach.VALUE)
    if since and since <= timezone.now():  # else the clock was set back, and the dates tell nothing
        forgotten = forgotten.filter(created_at__gt=since - UNCOMMITTED)
        blocks = blocks.filter(objection__created_at__gt=since - UNCOMMITTED)
    return forgotten.exists() or blocks.exists()


def _unstorable_spellings(text: str, country: str, findings: Sequence[Finding]) -> set[str]:
    written = [(value, text[start:end]) for start, end, value in detail_spans(text, country)]
    for finding in findings:
        as_seen = (sighting.spelling for sighting in finding.sightings)
        written += [(finding.value, spelling) for spelling in (finding.value.text, *as_seen) if spelling]
    barred = unstorable([value for value, _spelling in written], vouched(findings))
    return {spelling for value, spelling in written if barred and digest(value.kind, value.key) in barred}


def _around_mailboxes(markup: str) -> list[str]:
    return [markup[max(match.start() - 64, 0) : match.end()] for match in MAIL_DOMAIN.finditer(markup)]


def _bears_erased_name(finding: Finding, erased: Erased, organization: Organization) -> bool:
    """As erasure would have deleted it. One that the record still has was left there as a namesake's."""
    value, verdict = finding.value, finding.verdict
    may_be_theirs = verdict.personal or verdict.doubtful or value.kind in NAMED_AFTER_PEOPLE
    is_named = may_be_theirs and bool(erased.finder.excerpt(value.text))
    return is_named and not organization.contacts.holding(value).exists()


def _redacted(finding: Finding, erased: Erased) -> Finding:
    sightings = [
        seen._replace(url=erased.finder.redact_url(seen.url), snippet=erased.from_excerpt(seen.snippet))
        for seen in finding.sightings
    ]
    return replace(finding, sightings=sightings)
