"""Why the judge said what it said about one page, and how often staff have agreed with it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from betfrika.lib.hashing import digest
from crawling.extract.document import parse
from crawling.extract.explanation import OURS, explained, outcome_of
from crawling.extract.findings import candidates_of, read_page
from crawling.models import Page
from crawling.visits.links import page_key
from organizations.contacts import subject_of, unstorable
from organizations.models import Contact, Organization, Sighting
from organizations.values.types import Verdict


def stored_pages(organization: Organization, url: str, own_copy: str = "") -> tuple[dict[str, str], str]:
    """The HTML of the site's stored pages by address, and the address under which `url` is among them."""
    stored = organization.pages.exclude(purpose=Page.Purpose.SOURCE).order_by("pk")
    pages = {page.url: html for page in stored if (html := page.html)}
    url = next((known for known in pages if page_key(known) == page_key(url)), url)
    return pages | {url: own_copy} if own_copy else pages, url


def explain(organization: Organization, pages: dict[str, str], url: str) -> Iterator[str]:
    """Lines about the values of one of these pages. As in a visit, what the others say of a value counts too."""
    subject = subject_of(organization)
    readings = [read_page(parse(html, address), subject) for address, html in pages.items()]
    found = {digest(one.value.kind, one.value.key): one for one in candidates_of(readings, subject)}
    withheld = unstorable(one.value for one in found.values())
    withheld.update(Contact.objects.withheld().filter(digest__in=found).values_list("digest", flat=True))
    for value_digest, candidate in found.items():
        if value_digest not in withheld and any(item.seen.url == url for item in candidate.evidence):
            yield from explained(candidate)


class Decided(NamedTuple):
    kind: str
    outcome: str  # what the judge said
    reason: str  # its strongest
    decision: str  # what staff said


def decisions() -> Counter[Decided]:
    """Of the values that came from websites alone: a list or a member of staff may have outweighed the judge."""
    sightings = Sighting.objects.filter(contact=OuterRef("pk"))
    from_pages = Exists(sightings) & ~Exists(sightings.exclude(source=Sighting.Source.PAGE))
    decided = Contact.objects.filter(from_pages).exclude(decision="").exclude(kind=Contact.Kind.FORM)
    rows = decided.values_list("kind", "judged_personal", "doubtful", "reasons", "decision")
    return Counter(
        Decided(kind, outcome_of(Verdict(personal, doubtful=doubtful)), "".join(reasons[:1]), decision)
        for kind, personal, doubtful, reasons, decision in rows.iterator()
    )


def was_right(decided: Decided) -> bool:
    """A doubt was needed if the value was not the organization's after all."""
    return (decided.outcome == OURS) == (decided.decision == Contact.Decision.GENERIC)
