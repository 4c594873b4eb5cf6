"""Storing a site's reading: confirm what is still there, add what is new, mark what is gone."""

from django.utils import timezone

from crawling.blanking import blank, blank_pages
from crawling.extract.findings import Finding
from crawling.models import Page, Visit
from crawling.visits import outcome
from crawling.visits.links import page_key
from crawling.visits.reading import SiteReading
from organizations import contacts, objections
from organizations.hashing import digest
from organizations.models import Contact, Event, Organization, Sighting
from organizations.values.websites import in_scope

MAX_VALUES = 200  # of one site; past that it is a directory, and the rest would bury its own details
OTHER_NAME = "profile_names_other"  # a site check saw the profile itself, which outweighs a link to it
NOT_SEEN_LATELY = 101  # a rank behind every value that the site shows now


def store(organization: Organization, visit: Visit, site: SiteReading) -> None:
    """Call it inside `claims.finishing`."""
    erased = blank_pages(site.pages, organization.country, site.findings.contacts)
    _store_pages(organization, visit, site.pages)
    _store_values(organization, site, erased)
    changed = organization.learn(**_facts(organization, site, erased))
    outcome.note(organization, site.stopped)
    organization.confirmed_at = timezone.now()
    organization.save(update_fields=[*changed, *outcome.FIELDS, "confirmed_at"])
    objections.spread(organization)


def _store_pages(organization: Organization, visit: Visit, pages: list[Page]) -> None:
    if organization.confirmed_at:
        earlier = organization.pages.exclude(purpose=Page.Purpose.SOURCE).values_list("pk", "url")
        again = {page.url for page in pages}
        stale = [pk for pk, url in earlier if url in again or not in_scope(url, organization.scope)]
        Page.objects.filter(pk__in=stale).delete()
    for page in pages:
        page.organization, page.visit = organization, visit
    Page.objects.bulk_create(pages)


def _facts(organization: Organization, site: SiteReading, erased: set[str]) -> dict[str, str]:
    found = site.findings
    facts = {
        "legal_form": found.legal_form[:100],
        "languages": " ".join(found.languages)[:100],
        "no_advertising": blank(found.no_advertising, erased),
        "description": "" if organization.description_by_model else blank(found.summary, erased),
    }
    known = {name: value for name, value in facts.items() if value}
    if site.complete and any(page.purpose == Page.Purpose.LEGAL for page in site.pages):
        known.setdefault("no_advertising", "")
    return known


def _store_values(organization: Organization, site: SiteReading, erased: set[str]) -> None:
    found = {digest(finding.value.kind, finding.value.key): finding for finding in site.findings.contacts}
    known = {contact.digest: contact for contact in organization.contacts.prefetch_related("sightings")}
    for contact in known.values():
        _update(organization, contact, found.get(contact.digest), site)

    storable = found.keys() - contacts.unstorable(found)
    unknown = [finding for one, finding in found.items() if one in storable and one not in known]
    unknown.sort(key=lambda finding: (finding.verdict.personal, finding.verdict.rank))
    new = [contacts.new_contact(organization, finding.value, finding.verdict) for finding in unknown[:MAX_VALUES]]
    Contact.objects.bulk_create(new)
    if organization.confirmed_at:
        Event.objects.bulk_create(Event(organization=organization, kind=Event.Kind.FOUND, contact=one) for one in new)

    Sighting.objects.bulk_create(
        Sighting(
            contact=contact,
            source=Sighting.Source.PAGE,
            url=seen.url,
            snippet=blank(seen.snippet, erased),
            spelling=seen.spelling[:500],
        )
        for contact in [*known.values(), *new]
        if contact.digest in storable
        for seen in {seen.url: seen for seen in reversed(found[contact.digest].sightings)}.values()
    )


def _update(organization: Organization, contact: Contact, finding: Finding | None, site: SiteReading) -> None:
    """Bring a known value up to date. A person's decision stands in its own column, untouched."""
    shown_on = {page_key(seen.url) for seen in finding.sightings} if finding else set()
    read = set(map(page_key, site.read_in_full))
    earlier = [one for one in contact.sightings.all() if one.source == Sighting.Source.PAGE]
    renewed = [one.pk for one in earlier if page_key(one.url) in shown_on]
    open_ones = [one for one in earlier if not one.gone and one.pk not in renewed]
    # What stood at the site's former address is gone only once the new one has been read in full.
    gone = [
        one.pk for one in open_ones if (page_key(one.url) in read if in_scope(one.url, site.scope) else site.complete)
    ]
    on_unread_pages = len(open_ones) > len(gone)
    Sighting.objects.filter(pk__in=renewed).delete()
    Sighting.objects.filter(pk__in=gone).update(gone=True)

    if finding:
        # Less evidence than before, or mere doubt about what a list vouched for, overturns no verdict.
        weaker = finding.verdict.doubtful and (on_unread_pages or len(earlier) < len(contact.sightings.all()))
        if not weaker and OTHER_NAME not in contact.reasons:
            rank = contact.rank
            contacts.judge(contact, finding.verdict)
            contact.rank = min(rank, contact.rank) if contact.decision else contact.rank
        if not contact.decision:
            contact.parts = contact.parts | finding.value.parts
        contact.last_seen, contact.gone_at = timezone.now(), None
        contact.save(update_fields=["judged_personal", "doubtful", "reasons", "rank", "parts", "last_seen", "gone_at"])
    elif gone and not on_unread_pages and OTHER_NAME not in contact.reasons:
        contacts.mark_gone(organization, [contact])
    elif on_unread_pages and site.complete and not contact.decision:
        Contact.objects.filter(pk=contact.pk).update(rank=NOT_SEEN_LATELY)
