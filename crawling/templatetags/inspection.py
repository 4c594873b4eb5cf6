from typing import Any

from django import template
from django.utils import timezone

from betfrika import policy
from crawling.models import Request, Visit
from crawling.models.checks import SiteCheck, Source
from crawling.visits.check import results_of
from organizations.models import Organization

register = template.Library()


@register.simple_tag
def inspections(organization: Organization) -> dict[str, Any]:
    """The latest check, and how many sources were read."""
    kept = {"visit__organization": organization, "visit__created_at__gt": timezone.now() - policy.retention()}
    check = SiteCheck.objects.filter(**kept).select_related("visit").order_by("pk").last()
    return {
        "check": check,
        "sources": Source.objects.filter(**kept, page__isnull=False).values("url").distinct().count(),
    }


@register.simple_tag
def count_faults(check: SiteCheck) -> int:
    return sum(result.ok is False for result in results_of(check))


@register.simple_tag
def latest_requests(visit: Visit) -> list[Request]:
    return list(visit.requests.order_by("-pk")[:5])[::-1]
