"""Pages in, findings out."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from crawling.extract import statements
from crawling.extract.accounts import judge_account, linked_accounts, resembles
from crawling.extract.cues import CueReader
from crawling.extract.document import Document
from crawling.extract.evidence import Evidence, Seen, evidence_of, grouped
from crawling.extract.languages import Languages, languages_of, site_languages
from crawling.extract.legal_forms import form_votes, legal_form, publisher
from crawling.extract.mentions import Sheet, mentions_in
from crawling.extract.owners import Context, Owner
from crawling.extract.purpose import purpose_of
from crawling.extract.structured import declared
from crawling.extract.surroundings import Surroundings
from crawling.extract.verdicts import FRAME, PREMISES, judge
from organizations.values.keys import TENANT_STEPS
from organizations.values.types import Subject, Value, Verdict

__all__ = ["Finding", "Findings", "PageReading", "Seen", "conclude", "read_page"]

NO_CONTACT_FORM = re.compile(r"comment|kommentar|search|login|guestbook|gaestebuch|review|checkout")
FORM_SERVICES = re.compile(r"docs\.google\.com/forms|jotform\.|tally\.so|forms\.office\.com|typeform\.com|framaforms")
# Hosts that lend space and put nothing of their own on a tenant's pages.
BARE_HOSTS = (*TENANT_STEPS, ".github.io", ".wixsite.com", ".gitlab.io", ".free.fr")


@dataclass
class Finding:
    value: Value
    verdict: Verdict
    sightings: list[Seen]


@dataclass
class Findings:
    contacts: list[Finding] = field(default_factory=list)  # the best of each kind first
    legal_form: str = ""
    languages: list[str] = field(default_factory=list)  # the main one first
    summary: str = ""
    no_advertising: str = ""  # the notice's sentence


@dataclass
class PageReading:
    url: str
    purpose: str
    evidence: list[Evidence]
    people: set[str]  # the words of the names beside its values
    publisher: str
    has_form: bool
    legal_forms: Counter[str]
    languages: Languages
    summary: str
    no_advertising: str


def read_page(document: Document, subject: Subject) -> PageReading:
    subject = _with_country(subject, document.url)
    sheet, purpose = Sheet(document), _purpose(document, subject)
    reader = CueReader(sheet.text, subject)
    mentions = mentions_in(document, sheet, subject)
    context = Context(Surroundings(sheet, mentions), reader, is_legal=purpose == "legal")
    evidence = [
        *evidence_of(mentions, context, document.url, purpose),
        *linked_accounts(document, context, purpose),
        *declared(document, reader),
    ]
    if purpose != "contact":
        evidence = _without_directory(evidence)
    if purpose == "legal" and subject.kind not in PREMISES:
        evidence = _at_a_members_home(evidence)
    return PageReading(
        document.url,
        purpose,
        [_as_tenant(item) for item in evidence] if _is_tenant(subject) else evidence,
        reader.people,
        publisher(context),
        _has_contact_form(document, purpose),
        form_votes(context),
        languages_of(document),
        statements.summary(document, subject) if purpose in ("home", "about", "") else "",
        statements.advertising_notice(document),
    )


def conclude(readings: list[PageReading], subject: Subject) -> Findings:
    """What the pages of one visit say together. The home page comes first."""
    subject = _with_country(subject, readings[0].url) if readings else subject
    people = {word for reading in readings for word in reading.people}
    legal_name = next((reading.publisher for reading in readings if reading.publisher), "")
    contacts = []
    for value, seen in grouped([item for reading in readings for item in reading.evidence]):
        verdict = (judge_account if value.kind == "social" else judge)(seen, subject, people)
        if verdict and "unknown_mailbox" in verdict.reasons and legal_name:
            verdict = judge(seen, replace(subject, name=legal_name), people)
        if verdict:
            contacts.append(Finding(value, verdict, list(dict.fromkeys(item.seen for item in seen))))
    contacts = sorted(_without_strangers(contacts, subject), key=lambda finding: finding.verdict.rank)
    registers = [finding.value.parts.get("register", "") for finding in contacts]
    return Findings(
        [*contacts, *_contact_form(readings)],
        legal_form(sum((reading.legal_forms for reading in readings), Counter()), registers, subject.name),
        site_languages([(reading.languages, reading.purpose == "legal") for reading in readings]),
        next((reading.summary for reading in readings if reading.summary), ""),
        next((reading.no_advertising for reading in readings if reading.no_advertising), ""),
    )


def _with_country(subject: Subject, url: str) -> Subject:
    """Without a country, national numbers can't be read; a domain's ending is the next best thing."""
    ending = (urlsplit(url).hostname or "").rpartition(".")[2].upper()
    if subject.country or len(ending) != 2 or ending in ("EU", "IO", "CO", "ME", "TV"):
        return subject
    return replace(subject, country="GB" if ending == "UK" else ending)


def _purpose(document: Document, subject: Subject) -> str:
    heading = next((line.text for line in document.lines if line.heading == 1), "")
    purpose, _ = max(
        purpose_of(document.url, heading),
        purpose_of("", re.split(r" [-–|] ", document.title)[0]),
        key=lambda found: found[1],
    )
    path = re.sub(r"/?(?:(?:index|home|start|accueil)\.\w+)?$", "", urlsplit(document.url).path)
    is_home = path.lower() in ("", subject.scope[len(subject.scope.partition("/")[0]) :])
    return "home" if is_home and purpose != "legal" else purpose


def _without_directory(evidence: list[Evidence]) -> list[Evidence]:
    """Several addresses under names that we don't know are stockists, venues or friends."""
    listed = [
        item.value.kind == "address" and item.owner in (Owner.STRANGER, Owner.TITLED) and item.place not in FRAME
        for item in evidence
    ]
    keys = {item.value.key for item, is_listed in zip(evidence, listed, strict=True) if is_listed}
    return [item for item, is_listed in zip(evidence, listed, strict=True) if not is_listed or len(keys) < 3]


def _at_a_members_home(evidence: list[Evidence]) -> list[Evidence]:
    """Where a club's legal notice begins with a person's address, the number under "Contact" rings there too."""
    seat = next((item for item in evidence if item.value.kind == "address" and item.place == "legal"), None)
    if not seat or seat.owner not in (Owner.PERSON, Owner.PRIVATE, Owner.SHARED, Owner.REPRESENTATIVE):
        return evidence
    vague = {("phone", "legal", owner) for owner in (Owner.CONTACT, Owner.NOBODY, Owner.AFTER_REPRESENTATIVE)}
    return [
        replace(item, owner=Owner.SHARED) if (item.value.kind, item.place, item.owner) in vague else item
        for item in evidence
    ]


def _is_tenant(subject: Subject) -> bool:
    host, _, path = subject.scope.partition("/")
    return bool(path) and not host.endswith(BARE_HOSTS)


def _as_tenant(item: Evidence) -> Evidence:
    """The frame around a tenant's page is its host's, unless it bears the tenant's name."""
    is_hosts = item.place == "data" or (item.place in ("header", "footer") and item.owner != Owner.ORGANIZATION)
    return replace(item, owner=Owner.THIRD_PARTY) if is_hosts else item


def _without_strangers(contacts: list[Finding], subject: Subject) -> list[Finding]:
    """Of two accounts on one network, one that has nothing of the organization's name is a friend's."""
    likeness = {
        finding.value.key: resembles(finding.value, subject) for finding in contacts if finding.value.kind == "social"
    }
    networks = {key.partition("/")[0] for key, resemblance in likeness.items() if resemblance}
    return [
        finding
        for finding in contacts
        if finding.verdict.personal
        or likeness.get(finding.value.key, 1)
        or finding.value.parts["network"] not in networks
    ]


def _has_contact_form(document: Document, purpose: str) -> bool:
    is_embedded = purpose == "contact" and any(FORM_SERVICES.search(frame) for frame in document.frames)
    return is_embedded or any(
        "textarea" in form.fields
        and not form.fields & {"password", "comment_post_id"}
        and not NO_CONTACT_FORM.search(form.hints)
        for form in document.forms
    )


def _contact_form(readings: list[PageReading]) -> list[Finding]:
    """One is enough: the contact page's, if it has one."""
    urls = [reading.url for reading in sorted(readings, key=lambda page: page.purpose != "contact") if reading.has_form]
    return [
        Finding(Value("form", url[:500], url), Verdict(False, ("contact_form",)), [Seen(url, "", "")])
        for url in urls[:1]
    ]
