"""Whether a site lets its text go to a language model, judged at the moment of sending."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from betfrika import policy
from crawling import dispatch
from crawling.gate.robots import Rules
from crawling.models import Page, RobotsFile, Visit
from crawling.models.services import Lookup
from crawling.services.calls import Unavailable
from organizations import objections
from organizations.models import Organization
from organizations.values.websites import origin_of

JUST_NOW = timedelta(minutes=50)  # less than the shortest wait after a failure


class RobotsTooOld(Unavailable):
    """A fresh look at robots.txt is in line."""


def obstacle(organization: Organization, pages: Sequence[Page]) -> Lookup.Outcome | None:
    """None if the text may go. `pages` are all that we hold of the site, since one page's no counts for them all."""
    if any(page.forbids_ai or objections.forbids_reading(page.url) for page in pages):
        return Lookup.Outcome.FORBIDDEN
    since = timezone.now() - policy.ROBOTS_MAX_AGE
    latest = [page for page in pages if page.visit_id == pages[0].visit_id]
    for origin in dict.fromkeys(origin_of(page.url) for page in latest):
        copy = RobotsFile.objects.filter(origin=origin, fetched_at__gt=since).order_by("fetched_at").last()
        if not copy or copy.failure:
            return _look_again(organization, origin)
        rules = Rules(copy.text)
        closed = not all(rules.allows(page.url) for page in latest if origin_of(page.url) == origin)
        if rules.forbids_ai or closed or rules.delay > policy.MAX_CRAWL_DELAY.total_seconds():
            return Lookup.Outcome.FORBIDDEN
    return None


def _look_again(organization: Organization, origin: str) -> Lookup.Outcome:
    """A look that has just brought no usable copy lets nothing go."""
    url = f"{origin}/{organization.scope.partition('/')[2]}"  # a tenant's own refusal spares it even this request
    looks = organization.visits.filter(kind=Visit.Kind.ROBOTS, url=url)
    if looks.filter(finished_at__gt=timezone.now() - JUST_NOW).exists():
        return Lookup.Outcome.NO_ROBOTS
    if not looks.filter(finished_at=None).exists():
        dispatch.request_visit(Visit.Kind.ROBOTS, url, organization, by_staff=False)
    raise RobotsTooOld
