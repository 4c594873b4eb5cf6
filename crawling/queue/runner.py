"""Carrying out a claimed visit, whatever its kind."""

import contextlib
import logging
import uuid
from collections.abc import Callable
from datetime import timedelta

from django import db
from django.utils import timezone

from betfrika.lib import jobs
from crawling.gate import connections
from crawling.gate.answer import ClaimLost, Interrupted, NetworkDown, NotRead, SlowSite
from crawling.gate.gate import Gate
from crawling.models import Dispatcher, Visit
from crawling.queue import claims
from crawling.reasons import Reason
from crawling.visits import candidate, check, contact, erased, member_list, sources, storing
from organizations.models import KeyFingerprint

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5  # a visit that takes its worker down each time is given up
NETWORK_PAUSE = timedelta(minutes=1)
VISITS: dict[str, Callable[[Visit, Gate], object]] = {
    Visit.Kind.CONTACT: contact.visit,
    Visit.Kind.CANDIDATE: candidate.visit,
    Visit.Kind.CHECK: check.visit,
    Visit.Kind.SOURCES: sources.visit,
    Visit.Kind.DIRECTORY: member_list.visit,
    Visit.Kind.ROBOTS: lambda visit, gate: gate.robots(visit.url),  # before a site's text goes to the model
}


def run(visit_id: int, claim: object, by_staff: bool) -> None:
    """Staff's visits are few, so they need not queue for a shared connection."""
    with claims.holding(claim), contextlib.nullcontext() if by_staff else connections.borrowed():
        try:
            if visit := claims.start(visit_id, claim):
                _carry_out(visit)
                erased.redact_requests(visit)
        except db.OperationalError:
            logger.warning("Visit %s lost the database, and will be made again", visit_id)


def run_here(visit: Visit) -> Visit:
    """Make a visit on this thread. Create it in one transaction with `reserve`, or a worker may take it first."""
    with jobs.heartbeat(claims.renew_all):
        run(visit.pk, visit.claim, by_staff=True)
    unfinished = Visit.objects.filter(pk=visit.pk, state=Visit.State.WAITING)
    reason = Reason.OUR_NETWORK
    unfinished.update(state=Visit.State.DONE, status=reason.status, reason=reason, finished_at=timezone.now())
    visit.refresh_from_db()
    return visit


def reserve(visit: Visit) -> Visit:
    """Claim a visit that was just created, for `run_here`."""
    KeyFingerprint.verify()
    visit.state, visit.claim, visit.claimed_until = Visit.State.RUNNING, uuid.uuid4(), timezone.now() + jobs.LAPSE
    visit.save(update_fields=["state", "claim", "claimed_until"])
    return visit


def _carry_out(visit: Visit) -> None:
    try:
        _attempt(visit)
    except NetworkDown:
        logger.warning("Our network is down: the crawl pauses")
        Dispatcher.objects.update_or_create(pk=1, defaults={"paused_until": timezone.now() + NETWORK_PAUSE})
        claims.give_back(visit)
    except ClaimLost:
        pass
    except Interrupted as interruption:
        claims.give_back(visit, slow=isinstance(interruption, SlowSite))


def _attempt(visit: Visit) -> None:
    try:
        if visit.attempts > MAX_ATTEMPTS:
            raise NotRead(Reason.OUR_ERROR, visit.url)
        with contextlib.closing(Gate(visit)) as gate:
            VISITS[visit.kind](visit, gate)
        if visit.state != Visit.State.DONE:
            claims.finish(visit)
    except NotRead as error:
        storing.record_failure(visit, error)
    except (Interrupted, db.OperationalError):
        raise
    except Exception:
        logger.exception("Visit %s crashed", visit.pk)
        storing.record_failure(visit, NotRead(Reason.OUR_ERROR, visit.url))
