"""A claimed visit: keeping the claim alive, and ending it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from betfrika.lib.jobs import LAPSE
from crawling.gate.answer import ClaimLost, NotRead
from crawling.models import Visit
from crawling.reasons import Reason
from organizations.models import Organization, WebsiteStatus
from organizations.models.organization import is_active

_held: set[Any] = set()  # the claims that this process works on


@contextmanager
def holding(claim: object) -> Iterator[None]:
    _held.add(claim)
    try:
        yield
    finally:
        _held.discard(claim)


def renew_all() -> None:
    _of_this_process().update(claimed_until=timezone.now() + LAPSE)


def give_all_back() -> None:
    _of_this_process().update(state=Visit.State.WAITING, claim=None, attempts=0)


def start(visit_id: int, claim: object) -> Visit | None:
    """None if the claim has lapsed, or a doubled message has started the visit already."""
    ours = Visit.objects.filter(pk=visit_id, claim=str(claim), state=Visit.State.RUNNING)
    if not ours.filter(started_at=None).update(started_at=timezone.now(), attempts=F("attempts") + 1):
        return None
    return ours.select_related("organization").first()


def give_back(visit: Visit, *, slow: bool = False) -> None:
    _ours(visit).update(state=Visit.State.WAITING, claim=None, attempts=0, slow=slow or visit.slow)


@contextmanager
def finishing(visit: Visit, reason: Reason | None = None) -> Iterator[None]:
    """The one transaction in which a visit's results are stored. It checks the claim and the objections again."""
    with transaction.atomic():
        if visit.organization_id:
            visit.organization = Organization.objects.select_for_update().filter(pk=visit.organization_id).first()
        finish(visit, reason)
        if visit.organization and not is_active(visit.organization.pk):
            raise NotRead(Reason.OBJECTION, visit.url)
        yield


def finish(visit: Visit, reason: Reason | None = None) -> None:
    visit.status, visit.reason = reason.status if reason else WebsiteStatus.READ, reason or ""
    outcome = {"status": visit.status, "reason": visit.reason, "finished_at": timezone.now()}
    if not _ours(visit).update(state=Visit.State.DONE, **outcome):
        raise ClaimLost
    visit.state = Visit.State.DONE


def _ours(visit: Visit) -> QuerySet[Visit]:
    return Visit.objects.filter(pk=visit.pk, claim=visit.claim, state=Visit.State.RUNNING)


def _of_this_process() -> QuerySet[Visit]:
    return Visit.objects.filter(state=Visit.State.RUNNING, claim__in=list(_held))
