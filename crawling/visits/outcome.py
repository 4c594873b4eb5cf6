"""How a visit's end is noted on the organization, and when the next is due."""

from django.db import transaction
from django.utils import timezone

from betfrika import policy
from crawling import claims
from crawling.gate.errors import NotRead
from crawling.models import Visit
from crawling.reasons import Reason
from organizations.models import Organization, WebsiteStatus

FIELDS = ["website_status", "website_reason", "visited_at", "next_visit_at", "failed_visits"]
FOR_STAFF_TO_DECIDE = (Reason.ELSEWHERE, Reason.PARKED, Reason.SOCIAL)


@transaction.atomic
def record_failure(visit: Visit, error: NotRead) -> None:
    organization = Organization.objects.select_for_update().filter(pk=visit.organization_id or 0).first()
    claims.finish(visit, error.reason)
    if visit.kind == Visit.Kind.CONTACT and organization and organization.website == visit.url:
        note(organization, error)
        organization.save(update_fields=FIELDS)


def note(organization: Organization, error: NotRead | None) -> None:
    """Sets FIELDS, and leaves the saving to the caller."""
    now = timezone.now()
    organization.next_visit_at = (error and error.retry_at) or now + policy.REVISIT_AFTER
    organization.website_reason = error.reason if error else ""
    if error and error.reason == Reason.DAILY_LIMIT:  # our own limit says nothing about the site
        return
    organization.visited_at = now
    organization.website_status = error.status if error else WebsiteStatus.READ
    if not error or error.status != WebsiteStatus.UNREACHABLE or error.reason in FOR_STAFF_TO_DECIDE:
        organization.failed_visits = 0
    elif organization.failed_visits < len(policy.RETRY_WAITS):
        organization.next_visit_at = now + policy.RETRY_WAITS[organization.failed_visits]
        organization.failed_visits += 1
