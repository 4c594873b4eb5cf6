"""One request at a time per domain, with a pause between, across all workers; and the request log."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from betfrika import policy
from crawling.gate import desks
from crawling.gate.errors import NetworkDown, NotRead
from crawling.models import Domain, Request, Visit
from crawling.reasons import Reason
from organizations.values.websites import domain_of, host_of

DAY = timedelta(days=1)
GRACE = timedelta(seconds=10)  # beyond a request's own time, before a silent holder is taken for dead
SHORTEST_WAIT = 0.01


@contextmanager
def turn(url: str, pause: timedelta, visit: Visit, permit: Callable[[], None]) -> Iterator[Request]:
    """Wait for the domain and hold it. `permit` raises if the request may not be made, and has the last word."""
    holder = uuid.uuid4()
    while not isinstance(request := _take(url, pause, visit, holder, permit), Request):
        desks.sleep(request)
    try:
        yield request
    except NetworkDown:
        request.reason = Reason.OUR_NETWORK
        raise
    finally:
        request.ended_at = request.ended_at or timezone.now()
        Domain.objects.filter(name=request.domain, holder=holder).update(holder=None, busy_until=request.ended_at)
        if request.reason == Reason.OUR_NETWORK:  # it never reached the site
            request.delete()
        else:
            request.save(update_fields=["ended_at", "status", "size", "reason"])


def _take(url: str, pause: timedelta, visit: Visit, holder: uuid.UUID, permit: Callable[[], None]) -> Request | float:
    """The log line of the request that may now start, or the seconds to wait before asking again."""
    name, host = domain_of(url), host_of(url)
    domain, _ = Domain.objects.get_or_create(name=name)
    permit()
    now = timezone.now()
    if domain.busy_until:
        gap = max(pause, domain.pause)
        wait = domain.busy_until + gap - now
        if wait > timedelta():
            # A request under way may end at any moment, but the next can start no sooner than a pause from now.
            return max(min(wait, gap).total_seconds(), SHORTEST_WAIT)
        if Request.objects.filter(host=host, started_at__gt=now - DAY).count() >= policy.MAX_DAILY_REQUESTS:
            raise NotRead(Reason.DAILY_LIMIT, url, now + DAY)
    # No transaction, which would keep SQLite's one writer waiting: if the row is unchanged, so is all that we checked.
    unchanged = Domain.objects.filter(name=name, busy_until=domain.busy_until)
    if not unchanged.update(holder=holder, busy_until=now + policy.REQUEST_TIME + GRACE, pause=pause):
        return SHORTEST_WAIT
    request = Request.objects.create(visit=visit, url=url, host=host, domain=name, started_at=timezone.now())
    if timezone.now() - now < GRACE:
        return request
    request.delete()  # the database kept us so long that the turn could run out during the request
    Domain.objects.filter(name=name, holder=holder).update(holder=None)
    return SHORTEST_WAIT
