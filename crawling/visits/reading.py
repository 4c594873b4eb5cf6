"""Reading a site for its contact details: the home page, then the few pages that it leads to."""

import logging
import re
import zlib
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from betfrika import policy
from crawling.extract.document import Document, Link, parse
from crawling.extract.findings import Findings, PageReading, conclude, read_page
from crawling.extract.purpose import purpose_of
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from crawling.gate.refusals import is_login_address
from crawling.gate.robots import fields_forbid_ai
from crawling.models import Page
from crawling.reasons import Reason
from crawling.visits import links, notices
from crawling.visits.home import arrive, as_page, forwards_to
from crawling.visits.shortlist import WITH_DETAILS, Hint, Offer, Priority, Shortlist
from organizations import covering
from organizations.models import Organization, Sighting
from organizations.values.keys import in_scope, scope_of
from organizations.values.names import bears_name, names_host
from organizations.values.types import Subject

logger = logging.getLogger(__name__)

Purpose = Page.Purpose
NUMBERED_PAGE = re.compile(r"[?&](page_?)?id=\d+(&|$)", re.I)
WANTED = {"email", "address"}  # the visit goes on until it has one of each
WAYS_TO_REACH = {"email", "phone", "address"}
BYTES_PER_VALUE = 3000  # with its snippet, its features and its verdict
MAX_HEADINGS, HEADING_LENGTH = 200, 200  # that are remembered of a page
LITTLE_TEXT = 500  # characters; a site with more on some page works without JavaScript


@dataclass
class SiteReading:
    url: str  # where the site answered
    scope: str
    pages: list[Page]  # not yet saved; the home page first
    findings: Findings
    read_in_full: set[str]  # the addresses on which a missing value is really gone
    complete: bool  # every page that was asked for was read in full, and so was each that gave a value before
    stopped: NotRead | None  # what ended the visit early, or hid the site's content from it
    screened_at: datetime | None = None  # it holds nothing that was erased before


def read_site(gate: Gate, url: str, subject: Subject) -> SiteReading:
    """Raises NotRead if there is no home page to read. The site may have moved: compare the scopes."""
    home, document, requests = arrive(gate, url, subject)
    if not in_scope(home.url, subject.scope):
        subject = replace(subject, scope=scope_of(home.url, subject.name, subject.city))
    reader = _Reader(gate, home.url, subject, policy.MAX_CONTACT_PAGES - requests)
    reader.take_in(home, Offer(home.url, Purpose.HOME, Hint.NAME), document)
    del document
    reader.needs_name = _may_be_tenant(url, subject)
    stopped = None
    try:
        while reader.requests_left > 0 and (offer := reader.next_page()):
            reader.read(offer)
    except NotRead as error:
        if error.reason == Reason.OBJECTION:
            raise
        stopped = error
    return reader.outcome(stopped)


class _Reader:
    def __init__(self, gate: Gate, home: str, subject: Subject, requests_left: int) -> None:
        self.gate, self.home, self.subject, self.requests_left = gate, home, subject, requests_left
        self.shortlist = Shortlist(home, subject.scope, _pages_that_gave_values(gate.visit.organization))
        self.needs_name = False  # only pages that bear the organization's name count
        self.has_looked_beyond_links = False

        self.pages: list[Page] = []
        self.packed_texts: list[bytes] = []  # those of the pages; one emoji makes a string take four times the memory
        self.readings: list[PageReading] = []
        self.read_in_full: set[str] = set()
        self.headings: set[str] = set()
        self.ending = ""  # that the addresses of the site's pages have, such as ".html"
        self.under_maintenance = self.needs_script = False
        self._findings: Findings | None = None

        # The purposes of the pages that we asked for in vain.
        self.not_found: set[str] = set()
        self.failed: set[str] = set()  # they may exist, but are closed to us or out of order
        self.stood_in_for: set[str] = set()  # another page came in their place

    def next_page(self) -> Offer | None:
        """The pages that name themselves; while something is lacking, also ever less likely ones."""
        if not self._is_lacking():
            return self.shortlist.best(lacking=False)
        offer = self.shortlist.best(lacking=True)
        links_have_failed = self._links_have_failed()
        to_beat = Priority.LIKELY if links_have_failed else Priority.ANY_PAGE
        if offer and self.shortlist.priority(offer) > to_beat:
            return offer
        if not self.has_looked_beyond_links:
            self._look_beyond_links()
            return self.next_page()
        usual = self.shortlist.first_usual()
        return usual if usual and links_have_failed else offer

    def _is_lacking(self) -> bool:
        """A place where they only meet is no address for a letter."""
        own = [finding.value for finding in self.findings().contacts if not finding.verdict.personal]
        return bool(WANTED - {value.kind for value in own if value.parts.get("use") != "meeting"})

    def _links_have_failed(self) -> bool:
        """None has led to a contact page or a legal notice: the link is dead, or a script draws the menu."""
        has_dead_link = bool((self.not_found | self.stood_in_for) & WITH_DETAILS)
        return not self.shortlist.served & WITH_DETAILS and (has_dead_link or self.requests_left == 1)

    def findings(self) -> Findings:
        self._findings = self._findings or conclude(self.readings, self.subject)
        return self._findings

    def _look_beyond_links(self) -> None:
        self.has_looked_beyond_links = True
        self.gate.bytes_kept = self._size_in_memory()
        for url in links.sitemap_pages(self.gate, self.home):
            self.shortlist.offer_link(Link(url, ""))
        if self.needs_name:
            return  # the usual addresses are its host's
        inner_home = [page.url for page in self.pages if page.purpose == Purpose.HOME][-1]  # behind any splash page
        names = links.usual_names(self.findings().languages, self.subject.country)
        # A page that is linked but closed to us is not tried under another address.
        open_names = [name for name in names if purpose_of(name)[0] not in self.shortlist.served | self.failed]
        for name in open_names[: policy.MAX_USUAL_ADDRESSES]:
            self.shortlist.offer_usual(links.beside(inner_home, self.subject.scope, name + self.ending))

    def read(self, offer: Offer) -> None:
        self.shortlist.take(offer)
        self.requests_left -= 1
        self.gate.bytes_kept = self._size_in_memory()
        try:
            answer = as_page(self.gate.get(offer.url, follow=self._may_follow))
        except NotRead as error:
            if error.retry_at:
                raise
            # The objection of a tenant closes its own pages, not those of its host.
            if error.reason == Reason.OBJECTION and covering.forbids_reading(self.home):
                raise
            (self.not_found if error.reason == Reason.NOT_FOUND else self.failed).add(offer.purpose)
        else:
            if all(page.url != answer.url for page in self.pages):
                self.take_in(answer, offer)

    def _size_in_memory(self) -> int:
        pages = sum(len(page.packed_html or b"") for page in self.pages) + sum(map(len, self.packed_texts))
        values = sum(len(reading.evidence) for reading in self.readings) * BYTES_PER_VALUE
        return pages + values + self.shortlist.size_in_memory

    def _may_follow(self, redirect: str) -> bool:
        """A request for the login page looks like an attack, and is often refused."""
        is_harmless = not (is_login_address(redirect) or links.does_something(redirect))
        return is_harmless and in_scope(redirect, self.subject.scope)

    def take_in(self, answer: Answer, offer: Offer, document: Document | None = None) -> None:
        crashed = False
        try:
            document = document or parse(answer.text, answer.url)
            if self.pages and not self._is_the_page(document):
                self.stood_in_for.add(offer.purpose)
                return answer.discard_body()
            self.shortlist.note_page(document, offer.purpose, forwards_to(answer, document))
            has_summary = any(reading.summary for reading in self.readings)
            self.readings.append(read_page(document, self.subject, with_summary=not has_summary))
            self._findings = None
        except Exception:
            logger.exception("Extraction crashed on a page of visit %s", self.gate.visit.pk)
            document, crashed = document or Document(answer.url), True
        page = page_from(answer, document, offer.purpose)
        page.crashed = crashed
        answer.discard_body()
        if not (answer.truncated or document.is_cut or crashed) and self._shows_its_content(document, offer):
            self.read_in_full.add(page.url)
        self.pages.append(page)
        self.packed_texts.append(_packed(page.text))
        page.text = ""
        self.headings |= _headings(document)
        self.ending = self.ending or links.ending_of_pages(document, self.subject.scope)
        self.under_maintenance |= notices.is_maintenance(document)
        self.needs_script |= document.needs_script

    def _is_the_page(self, document: Document) -> bool:
        """Many sites answer an unknown address with status 200, and an error or their home page."""
        if notices.is_not_found(document):
            return False
        if document.text and _packed(document.text) in self.packed_texts:
            return False
        return not self.needs_name or bears_name(document.text, self.subject.name, self.subject.city)

    def _shows_its_content(self, document: Document, offer: Offer) -> bool:
        if not document.text.strip() or document.needs_script or notices.is_maintenance(document):
            return False
        if offer.hint == Hint.USUAL:  # it may be the home page with another date, unless it says what it is
            return any(purpose_of("", heading)[0] for heading in _headings(document) - self.headings)
        return True

    def outcome(self, stopped: NotRead | None) -> SiteReading:
        findings = self.findings()
        for page, packed in zip(self.pages, self.packed_texts, strict=True):
            page.text = zlib.decompress(packed).decode()
        if self.under_maintenance and not self.read_in_full:
            if not findings.contacts:
                raise stopped or NotRead(Reason.MAINTENANCE, self.home)
            findings = replace(findings, summary="")  # it would describe the notice
        shows_little = all(len(page.text) < LITTLE_TEXT for page in self.pages)
        if self.needs_script and shows_little and not any(one.value.kind in WAYS_TO_REACH for one in findings.contacts):
            stopped = stopped or NotRead(Reason.NEEDS_SCRIPT, self.home)
        has_gaps = self.failed or self.stood_in_for or self.shortlist.has_unread_source()
        complete = not stopped and not has_gaps and len(self.read_in_full) == len(self.pages)
        return SiteReading(self.home, self.subject.scope, self.pages, findings, self.read_in_full, complete, stopped)


def _may_be_tenant(url: str, subject: Subject) -> bool:
    """Listed as a numbered page on a host not named after it, where no path tells its pages from the host's."""
    numbered = bool(NUMBERED_PAGE.search(url)) and "/" not in subject.scope
    return numbered and not names_host(subject.scope, subject.name, subject.city)


def _pages_that_gave_values(organization: Organization | None) -> set[str]:
    if not organization or not organization.confirmed_at:
        return set()
    sightings = Sighting.objects.filter(contact__organization=organization, source=Sighting.Source.PAGE, gone=False)
    urls = set(sightings.values_list("url", flat=True))
    if organization.no_advertising:  # the notice has no sighting, and goes when no legal page shows it
        urls.update(organization.pages.filter(purpose=Purpose.LEGAL).values_list("url", flat=True))
    return urls


def _packed(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"), 1)


def _headings(document: Document) -> set[str]:
    headings = (line.text[:HEADING_LENGTH] for line in document.lines if line.heading)
    return {*document.title_parts, *islice(headings, MAX_HEADINGS)}


def page_from(answer: Answer, document: Document, purpose: str) -> Page:
    page = Page(url=answer.url, purpose=purpose, title=document.title[:300], text=document.text)
    page.forbids_ai = fields_forbid_ai(answer.headers) or fields_forbid_ai(document.meta)
    page.html = document.markup
    return page
