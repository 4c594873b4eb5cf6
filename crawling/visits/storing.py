"""Storing a site's reading: confirm what is still there, add what is new, mark what is gone."""

from django.db import transaction
from django.utils import timezone

from betfrika import policy
from betfrika.lib.hashing import digest
from crawling.extract.findings import Finding
from crawling.gate.answer import NotRead
from crawling.models import Page, Visit
from crawling.queue import claims
from crawling.reasons import Reason
from crawling.visits.erased import vouched, without_erased
from crawling.visits.links import page_key
from crawling.visits.reading import SiteReading
from organizations import contacts, objections
from organizations.contacts import unstorable
from organizations.models import Contact, Event, FieldSource, Organization, Sighting, WebsiteStatus
from organizations.models.organization import is_active
from organizations.values.keys import in_scope

MAX_VALUES = 200  # of one site; past that it is a directory, and the rest would bury its own details
OTHER_NAME = "profile_names_other"  # a site check saw the profile itself, which outweighs a link to it
NOT_SEEN_LATELY = 101  # a rank behind every value that the site shows now
OUTCOME_FIELDS = ["website_status", "website_reason", "visited_at", "next_visit_at", "failed_visits"]
FOR_STAFF_TO_DECIDE = (Reason.ELSEWHERE, Reason.PARKED, Reason.SOCIAL)


def store(organization: Organization, visit: Visit, site: SiteReading) -> None:
    """Call it inside `claims.finishing`."""
    site = without_erased(site, organization)
    _store_pages(organization, visit, site.pages)
    _store_values(organization, site)
    changed = organization.learn(FieldSource.SITE, **_facts(site))
    note_outcome(organization, site.stopped)
    organization.confirmed_at = timezone.now()
    organization.save(update_fields=[*changed, *OUTCOME_FIELDS, "confirmed_at"])
    objections.spread(organization)


def _store_pages(organization: Organization, visit: Visit, pages: list[Page]) -> None:
    if organization.confirmed_at:
        earlier = organization.pages.exclude(purpose=Page.Purpose.SOURCE).values_list("pk", "url")
        again = {page.url for page in pages}
        stale = [pk for pk, url in earlier if url in again or not organization.owns_page(url)]
        Page.objects.filter(pk__in=stale).delete()
    for page in pages:
        page.organization, page.visit = organization, visit
    Page.objects.bulk_create(pages)


def _facts(site: SiteReading) -> dict[str, str]:
    found = site.findings
    facts = {
        "legal_form": found.legal_form[:100],
        "languages": " ".join(found.languages)[:100],
        "no_advertising": found.no_advertising,
        "description": found.summary,
    }
    known = {name: value for name, value in facts.items() if value}
    if site.complete and any(page.purpose == Page.Purpose.LEGAL for page in site.pages):
        known.setdefault("no_advertising", "")
    return known


def _store_values(organization: Organization, site: SiteReading) -> None:
    found = {digest(finding.value.kind, finding.value.key): finding for finding in site.findings.contacts}
    known = {contact.digest: contact for contact in organization.contacts.prefetch_related("sightings")}
    for contact in known.values():
        _update(organization, contact, found.get(contact.digest), site)

    storable = found.keys() - unstorable(found, vouched(found.values()))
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
            doubtful=found[contact.digest].verdict.doubtful,
            snippet=seen.snippet,
            spelling=seen.spelling[:500],
        )
        for contact in [*known.values(), *new]
        if contact.digest in storable
        for seen in {seen.url: seen for seen in reversed(found[contact.digest].sightings)}.values()
    )


def _update(organization: Organization, contact: Contact, finding: Finding | None, site: SiteReading) -> None:
    """Bring a known value up to date. A person's decision stands in its own column, untouched."""
    shown_on = {page_key(seen.url) for seen in finding.sightings} if finding else set()
    earlier = [one for one in contact.sightings.all() if one.source == Sighting.Source.PAGE]
    renewed = [one.pk for one in earlier if page_key(one.url) in shown_on]
    open_ones = [one for one in earlier if not one.gone and one.pk not in renewed]
    gone = [one.pk for one in open_ones if _was_read_again(one.url, organization, site)]
    on_unread_pages = len(open_ones) > len(gone)
    Sighting.objects.filter(pk__in=renewed).delete()
    Sighting.objects.filter(pk__in=gone).update(gone=True)

    if finding:
        # Less evidence than before, or mere doubt about what a list vouched for, overturns no verdict.
        has_other_source = len(earlier) < len(contact.sightings.all())
        weaker = finding.verdict.doubtful and (on_unread_pages or has_other_source)
        if not weaker and OTHER_NAME not in contact.reasons:
            rank = contact.rank
            contacts.judge(contact, finding.verdict)
            contact.rank = min(rank, contact.rank) if contact.decision else contact.rank
        if not contact.decision:
            given = {name: text for name, text in contact.parts.items() if text and has_other_source}
            contact.parts = contact.parts | finding.value.parts | given
        contact.last_seen, contact.gone_at = timezone.now(), None
        contact.save(update_fields=["judged_personal", "doubtful", "reasons", "rank", "parts", "last_seen", "gone_at"])
    elif (gone or (on_unread_pages and site.complete)) and OTHER_NAME not in contact.reasons:
        itself = Contact.objects.filter(pk=contact.pk)
        if not contacts.retire_unsupported(itself) and (site.complete or not on_unread_pages):
            itself.filter(decision="").update(rank=NOT_SEEN_LATELY)


def _was_read_again(url: str, organization: Organization, site: SiteReading) -> bool:
    if in_scope(url, site.scope):
        return page_key(url) in map(page_key, site.read_in_full)
    # The site's former address gives way once the new one has been read in full. A merged record's site never does.
    return site.complete and not organization.owns_page(url)


@transaction.atomic
def record_failure(visit: Visit, error: NotRead) -> None:
    organization = Organization.objects.select_for_update().filter(pk=visit.organization_id or 0).first()
    claims.finish(visit, error.reason)
    if visit.kind == Visit.Kind.CONTACT and organization and organization.website == visit.url:
        if error.reason == Reason.OBJECTION:
            if not is_active(organization.pk):
                return  # the visit stays due, for the day when the record is open again
            objections.note_redirect(organization, error.url)
        note_outcome(organization, error)
        organization.save(update_fields=OUTCOME_FIELDS)


def note_outcome(organization: Organization, error: NotRead | None) -> None:
    """Sets OUTCOME_FIELDS, and leaves the saving to the caller."""
    now = timezone.now()
    organization.next_visit_at = (error and error.retry_at) or now + policy.REVISIT_AFTER
    organization.website_reason = error.reason if error else ""
    if error and error.reason in (Reason.DAILY_LIMIT, Reason.OBJECTION):  # these say nothing about the site
        return
    organization.visited_at = now
    organization.website_status = error.status if error else WebsiteStatus.READ
    if not error or error.status != WebsiteStatus.UNREACHABLE or error.reason in FOR_STAFF_TO_DECIDE:
        organization.failed_visits = 0
    elif organization.failed_visits < len(policy.RETRY_WAITS):
        organization.next_visit_at = now + policy.RETRY_WAITS[organization.failed_visits]
        organization.failed_visits += 1
