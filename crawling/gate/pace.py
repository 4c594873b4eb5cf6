"""One request at a time per domain, with a pause between, across all workers; and the request log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from betfrika import policy
from betfrika.lib import sql
from crawling.gate import connections
from crawling.gate.answer import NetworkDown, NotRead
from crawling.models import Domain, Request, Visit
from crawling.reasons import Reason
from organizations.values.websites import domain_of, host_of

DAY = timedelta(days=1)
GRACE = timedelta(seconds=10)  # beyond a request's own time, before a silent holder is taken for dead
SHORTEST_WAIT = 0.01

LOOK = """SELECT *, (SELECT COUNT(*) FROM crawling_request WHERE host = %s AND started_at > %s) AS requests_today
    FROM crawling_domain WHERE name = %s"""
ADD = "INSERT INTO crawling_domain (name, turns, pause) VALUES (%s, 0, 0) ON CONFLICT DO NOTHING"
TAKE = """UPDATE crawling_domain SET turns = turns + 1, busy_until = %s, pause = %s
    WHERE name = %s AND turns = %s RETURNING turns"""
RELEASE = "UPDATE crawling_domain SET turns = turns + 1, busy_until = %s WHERE name = %s AND turns = %s"
LOG_START = """INSERT INTO crawling_request (visit_id, url, host, domain, started_at, size, reason)
    VALUES (%s, %s, %s, %s, %s, 0, '') RETURNING id"""
LOG_END = "UPDATE crawling_request SET ended_at = %s, status = %s, size = %s, reason = %s WHERE id = %s"


@contextmanager
def turn(url: str, pause: timedelta, visit: Visit, permit: Callable[[], None]) -> Iterator[Request]:
    """Wait for the domain and hold it. `permit` raises if the request may not be made, and has the last word."""
    request = Request(url=url, host=host_of(url), domain=domain_of(url))
    while not (ours := _take(request, pause, visit, permit)):
        pass
    try:
        yield request
    except NetworkDown:
        Request.objects.filter(pk=request.pk).delete()  # it never reached the site
        raise
    finally:
        ended_at = request.ended_at or timezone.now()
        sql.execute(RELEASE, ended_at, request.domain, ours)
        sql.execute(LOG_END, ended_at, request.status, request.size, str(request.reason), request.pk)


def _take(request: Request, pause: timedelta, visit: Visit, permit: Callable[[], None]) -> int | None:
    """Take the turn, log the request and give the turn's number; or else wait as long as it makes no sense to ask."""
    wanted = [request.host, sql.adapted(timezone.now() - DAY), request.domain]
    while not (domain := next(iter(Domain.objects.raw(LOOK, wanted)), None)):
        sql.execute(ADD, request.domain)
    permit()
    now, gap = timezone.now(), max(pause, timedelta(seconds=domain.pause))
    if domain.busy_until and now < domain.busy_until + gap:
        # A request under way may end at any moment, but the next can start no sooner than a pause from now.
        connections.sleep(max(min(domain.busy_until + gap - now, gap).total_seconds(), SHORTEST_WAIT))
        return None
    if domain.requests_today >= policy.MAX_DAILY_REQUESTS:
        raise NotRead(Reason.DAILY_LIMIT, request.url, now + DAY)
    # No transaction, which would keep SQLite's one writer waiting: if the row is unchanged, so is all that we checked.
    if not sql.execute(TAKE, now + policy.REQUEST_TIME + GRACE, pause.total_seconds(), domain.name, domain.turns):
        return None
    [(request.pk,)] = sql.execute(LOG_START, visit.pk, request.url, request.host, request.domain, timezone.now())
    if timezone.now() - now > GRACE:  # the database kept us so long that the turn could run out during the request
        Request.objects.filter(pk=request.pk).delete()
        return None
    return domain.turns + 1
