"""Reading a site for its contact details: the home page, then the few pages that it leads to."""

import logging
import re
from dataclasses import dataclass, replace
from datetime import datetime

from betfrika import policy
from crawling.extract.document import Document, parse
from crawling.extract.findings import Findings, PageReading, conclude, read_page
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from crawling.gate.robots import fields_forbid_ai
from crawling.models import Candidate, Page
from crawling.reasons import Reason
from crawling.visits import links
from crawling.visits.home import as_page, is_maintenance, is_parked, is_suspended, open_home
from crawling.visits.links import Shortlist
from organizations import covering
from organizations.models import WebsiteStatus
from organizations.values.keys import in_scope, scope_of
from organizations.values.names import bears_name, names_host
from organizations.values.social import is_social
from organizations.values.types import Subject
from organizations.values.websites import clean_url

logger = logging.getLogger(__name__)

Purpose = Page.Purpose
WITH_DETAILS = {Purpose.LEGAL, Purpose.CONTACT}
NUMBERED_PAGE = re.compile(r"[?&](page_?)?id=\d+(&|$)", re.I)
SIGNPOST_LENGTH = 300  # a page with more text has a content of its own, whatever its meta refresh says


@dataclass
class SiteReading:
    url: str  # where the site answered
    scope: str
    pages: list[Page]  # not yet saved; the home page first
    findings: Findings
    read_in_full: set[str]  # the addresses on which a missing value is really gone
    complete: bool  # every page that was asked for was read in full
    stopped: NotRead | None  # what ended the visit early
    screened_at: datetime | None = None  # it holds nothing that was erased before


def read_site(gate: Gate, url: str, subject: Subject) -> SiteReading:
    """Raises NotRead if there is no home page to read. The site may have moved: compare the scopes."""
    home, document, requests = _arrive(gate, url, subject.scope)
    if not in_scope(home.url, subject.scope):
        subject = replace(subject, scope=scope_of(home.url, subject.name, subject.city))
    reader = _Reader(gate, home.url, subject, policy.MAX_CONTACT_PAGES - requests)
    reader.take_in(home, Purpose.HOME, document)
    del document
    reader.needs_name = _may_be_tenant(url, subject)
    stopped = None
    try:
        reader.follow_links()
        if not (reader.shortlist.served | reader.missed) & WITH_DETAILS and reader.requests_left:
            for listed in links.sitemap_pages(gate, home.url):
                reader.shortlist.offer(listed)
            reader.follow_links()
    except NotRead as error:
        if error.reason == Reason.OBJECTION:
            raise
        stopped = error
    findings = conclude(reader.readings, subject)
    if reader.under_maintenance and not reader.read_in_full:
        if not findings.contacts:
            raise stopped or NotRead(Reason.MAINTENANCE, home.url)
        findings = replace(findings, summary="")  # it would describe the notice
    complete = not stopped and not reader.missed and len(reader.read_in_full) == len(reader.pages)
    return SiteReading(home.url, subject.scope, reader.pages, findings, reader.read_in_full, complete, stopped)


def _arrive(gate: Gate, url: str, scope: str) -> tuple[Answer, Document, int]:
    """The home page behind any pages that merely point to it, and how many pages that took."""
    home = open_home(gate, url, scope)
    document, requests = parse(home.text, home.url), 1
    while requests <= policy.MAX_REDIRECTS and (target := _signpost(document)) and target != home.url:
        if is_social(target):
            raise NotRead(Reason.ELSEWHERE, target)
        home = open_home(gate, target, target)
        document, requests = parse(home.text, home.url), requests + 1
    if is_parked(document) and not accepted_by_staff(gate.visit.organization_id, home.url):
        raise NotRead(Reason.PARKED, home.url)
    if is_suspended(document):
        raise NotRead(Reason.MAINTENANCE, home.url)
    return home, document, requests


def _may_be_tenant(url: str, subject: Subject) -> bool:
    """Listed as a numbered page on a host not named after it, where no path tells its pages from the host's."""
    numbered = bool(NUMBERED_PAGE.search(url)) and "/" not in subject.scope
    return numbered and not names_host(subject.scope, subject.name, subject.city)


def accepted_by_staff(organization_id: int | None, url: str) -> bool:
    return Candidate.objects.filter(organization=organization_id, url=url, state=Candidate.State.ACCEPTED).exists()


def _signpost(document: Document) -> str:
    """Where a page leads that is only a meta refresh, or one frame around another site."""
    if len(document.text) > SIGNPOST_LENGTH:
        return ""
    wrapped = document.frames[0] if document.is_frameset and len(document.frames) == 1 else ""
    return clean_url(document.refresh or wrapped)


class _Reader:
    def __init__(self, gate: Gate, home: str, subject: Subject, requests_left: int) -> None:
        self.gate, self.subject, self.requests_left = gate, subject, requests_left
        self.shortlist = Shortlist(home, subject.scope)
        self.pages: list[Page] = []
        self.readings: list[PageReading] = []
        self.read_in_full: set[str] = set()
        self.missed: set[str] = set()  # the purposes of pages that exist, but that we did not get
        self.under_maintenance = self.needs_name = False

    def follow_links(self) -> None:
        while self.requests_left and (chosen := self.shortlist.take()):
            url, purpose = chosen
            try:
                answer = as_page(self.gate.get(url, follow=lambda target: in_scope(target, self.subject.scope)))
            except NotRead as error:
                if error.status == WebsiteStatus.REFUSED or error.reason == Reason.DAILY_LIMIT:
                    raise
                # The objection of a tenant closes its own pages, not those of its host.
                if error.reason == Reason.OBJECTION and covering.forbids_reading(self.pages[0].url):
                    raise
                if error.reason != Reason.NOT_FOUND:
                    self.missed.add(purpose)
            else:
                if all(page.url != answer.url for page in self.pages):
                    self.shortlist.first_sight(answer.url)
                    self.take_in(answer, purpose)
            self.requests_left -= 1

    def take_in(self, answer: Answer, purpose: str, document: Document | None = None) -> None:
        crashed = False
        try:
            document = document or parse(answer.text, answer.url)
            if self.needs_name and not bears_name(document.text, self.subject.name, self.subject.city):
                self.missed.add(purpose)
                return answer.discard_body()
            self._note_links(document, purpose)
            self.readings.append(read_page(document, self.subject))
        except Exception:
            logger.exception("Extraction crashed on a page of visit %s", self.gate.visit.pk)
            document, crashed = document or Document(answer.url), True
        page = page_from(answer, document, purpose)
        page.crashed = crashed
        answer.discard_body()
        repeated = any(earlier.text == page.text for earlier in self.pages)  # a site that answers all with one page
        self.pages.append(page)
        self.shortlist.served.add(purpose)
        maintenance = is_maintenance(document)
        self.under_maintenance |= maintenance
        if page.text.strip() and not (answer.truncated or page.crashed or maintenance or repeated):
            self.read_in_full.add(page.url)

    def _note_links(self, document: Document, purpose: str) -> None:
        for link in document.links:
            self.shortlist.offer(link.url, link.text)
        for part in [*(document.frames if document.is_frameset else []), _signpost(document)]:
            self.shortlist.offer_part(part, purpose)


def page_from(answer: Answer, document: Document, purpose: str) -> Page:
    page = Page(url=answer.url, purpose=purpose, title=document.title[:300], text=document.text)
    page.forbids_ai = fields_forbid_ai(answer.headers) or fields_forbid_ai(document.meta)
    page.html = document.markup
    return page
