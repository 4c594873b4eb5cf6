"""The full review: what a few more of a site's pages show."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from urllib.parse import urlsplit

from betfrika import policy
from crawling.checks.results import Result, not_read
from crawling.checks.site import Site
from crawling.extract.document import Document
from crawling.extract.findings import conclude, read_page
from crawling.extract.main_text import is_called
from crawling.extract.purpose import NAMES, purpose_of
from crawling.gate.answer import NotRead
from crawling.gate.refusals import is_login_address
from crawling.reasons import Reason
from crawling.visits.links import on_site, page_key
from organizations.values.types import Subject

BROKEN = (Reason.NOT_FOUND, Reason.SERVER_ERROR, Reason.REDIRECTS)
NO_FAULT = (Reason.ELSEWHERE, Reason.NOT_A_PAGE)  # the link works, though not to a page of this site
COMPARED = ("email", "phone", "address")
LEGAL = NAMES["legal"]


def full_review(site: Site, subject: Subject) -> Iterator[Result]:
    yield from _links(site)
    yield _legal_notice(site)
    yield from _contact_details(site, replace(subject, scope=site.scope))


def _links(site: Site) -> Iterator[Result]:
    waiting: dict[str, tuple[int, str, str]] = {}  # how promising, the address, and the page that links it
    looked_at: set[str] = set()
    done: set[str] = set()
    broken = False
    while True:
        for page in [page for url, page in site.pages.items() if url not in looked_at]:
            looked_at.add(page.url)
            done.add(page_key(page.url))
            waiting = _leads(site, page) | waiting
        room = len(site.tried) < policy.MAX_REVIEW_PAGES
        open_keys = [key for key in waiting if key not in done and (room or key in site.tried)]
        if not open_keys:
            break
        key = max(open_keys, key=lambda one: waiting[one][0])
        done.add(key)
        _, url, linked_on = waiting[key]
        if isinstance(error := site.read(url), NotRead) and error.reason not in NO_FAULT:
            broken |= error.reason in BROKEN
            fault = Result("links", url, "broken_link", {"page": linked_on})
            yield fault if error.reason in BROKEN else not_read("links", url, error)
    if not broken:
        yield Result("links", site.home.url, "links_work", {"count": len(site.pages)})


def _leads(site: Site, page: Document) -> dict[str, tuple[int, str, str]]:
    """The legal notice and the contact page come first; an address with a query may be an action, and comes last."""
    rules = site.gate.robots(site.home.url)
    leads: dict[str, tuple[int, str, str]] = {}
    for link in page.links:
        url = on_site(link.url, site.home.url, site.scope)
        if url and rules.allows(url) and not is_login_address(url):
            promise = purpose_of(url, link.text)[1] * 2 + (page is site.home) - 2 * bool(urlsplit(url).query)
            leads[page_key(url)] = max(leads.get(page_key(url), (promise, url, page.url)), (promise, url, page.url))
    return leads


def _legal_notice(site: Site) -> Result:
    unread = ""
    for page in site.pages.values():
        if any(line.heading and is_called(LEGAL, line.text) for line in page.lines if line.zone in ("", "main")):
            return Result("legal_notice", page.url, "legal_notice")
        for link in page.links:
            if is_called(LEGAL, link.text, link.url):
                outcome = site.tried.get(page_key(link.url)) if on_site(link.url, page.url, site.scope) else None
                if isinstance(outcome, Document):
                    return Result("legal_notice", outcome.url, "legal_notice")
                if not outcome or outcome.reason not in BROKEN:
                    unread = unread or page.url
    return Result("legal_notice", unread or site.home.url, "legal_notice_unread" if unread else "no_legal_notice")


def _contact_details(site: Site, subject: Subject) -> Iterator[Result]:
    """Two pages disagree if each gives the organization's details of a kind, and they have none in common."""
    links = [link for page in site.pages.values() for link in page.links]
    official = {page_key(link.url) for link in links if purpose_of(link.url, link.text)[0] in ("legal", "contact")}
    pages = [site.home, *(page for key, page in site.tried.items() if key in official and isinstance(page, Document))]
    given: dict[str, dict[str, set[str]]] = {kind: defaultdict(set) for kind in COMPARED}
    for page in {page.url: page for page in pages}.values():
        for finding in conclude([read_page(page, subject)], subject).contacts:
            if finding.value.kind in COMPARED and not finding.verdict.personal:
                given[finding.value.kind][page.url].add(finding.value.key)
    pairs = [(kind, *pair) for kind in COMPARED for pair in combinations(given[kind], 2)]
    differing = {kind: (one, other) for kind, one, other in pairs if not given[kind][one] & given[kind][other]}
    for kind, (one, other) in differing.items():
        yield Result("contact_details", one, f"{kind}_differs", {"page": other})
    if not differing:
        yield Result("contact_details", site.home.url, "details_agree" if pairs else "few_details")
