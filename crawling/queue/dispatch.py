"""What is due, and who gets to do it. Visits are claimed as rows, so a lost message or worker costs time only."""

import uuid
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from betfrika.lib.jobs import LAPSE
from crawling.models import Dispatcher, Visit
from crawling.models.visit import LONG_OVERDUE
from organizations.models import KeyFingerprint, Organization
from organizations.values.websites import domain_of

STAFF_THREADS = 8  # kept free for what staff ask for
SLOW_SHARE = 4  # sites that ask for long pauses get one thread in so many
State = Visit.State
Row = TypeVar("Row", Visit, Organization)


def request_visit(
    kind: str, url: str, organization: Organization | None = None, user: User | None = None, *, by_staff: bool = True
) -> Visit:
    """Put a visit in line. The dispatcher takes it up within seconds."""
    return Visit.objects.create(
        kind=kind, url=url, domain=domain_of(url), organization=organization, user=user, by_staff=by_staff
    )


@transaction.atomic
def visit_now(organizations: QuerySet[Organization], user: User | None = None) -> int:
    """Ask for contact visits, and say for how many. The gate still turns away those that refused."""
    _lock()
    wanted = Organization.objects.active().filter(pk__in=organizations.values("pk")).exclude(scope="")
    count = wanted.update(next_visit_at=timezone.now() - LONG_OVERDUE)
    if count <= STAFF_THREADS:
        _open(Visit.Kind.CONTACT).filter(organization__in=wanted, state=State.WAITING).update(by_staff=True)
        for organization in due_organizations().filter(pk__in=wanted):
            request_visit(Visit.Kind.CONTACT, organization.website, organization, user)
    return count


def due_organizations() -> QuerySet[Organization]:
    """Those whose contact visit is due and not yet in line."""
    in_line = _open(Visit.Kind.CONTACT).values("organization")
    return Organization.objects.active().filter(next_visit_at__lte=timezone.now()).exclude(pk__in=in_line)


def visits_left(only: Collection[int] | None = None) -> int:
    visits, organizations = _open(), due_organizations()
    if only is not None:
        visits, organizations = visits.filter(organization__in=only), organizations.filter(pk__in=only)
    return organizations.count() + visits.count()


def is_paused() -> bool:
    return Dispatcher.objects.filter(paused_until__gt=timezone.now()).exists()


@transaction.atomic
def claim(threads: int, *, most: int | None = None, only: Collection[int] | None = None) -> list[Visit]:
    """Claim staff's visits, and regular ones until `threads` are under way in all: one per domain, `most` at most."""
    KeyFingerprint.verify()
    now = timezone.now()
    paused_until = _lock().paused_until
    Visit.objects.filter(state=State.RUNNING, claimed_until__lt=now).update(state=State.WAITING, claim=None)
    if paused_until and paused_until > now:
        return []
    waiting = Visit.objects.filter(state=State.WAITING).order_by("pk")
    due = due_organizations().order_by("next_visit_at").only("website", "domain")
    if only is not None:
        waiting, due = waiting.filter(organization__in=only), due.filter(pk__in=only)

    running = list(Visit.objects.filter(state=State.RUNNING).values_list("domain", "by_staff", "slow"))
    by_staff = [domain for domain, staff, _ in running if staff]
    claimed = _pick(waiting.filter(by_staff=True), STAFF_THREADS - len(by_staff), set(by_staff))

    busy = {domain for domain, _, _ in running} | {visit.domain for visit in claimed}
    free = min(threads - (len(running) - len(by_staff)), threads if most is None else most)
    free_for_slow = max(threads // SLOW_SHARE, 1) - sum(slow for _, _, slow in running)
    regular = _pick(waiting.filter(by_staff=False, slow=True), min(free, free_for_slow), busy)
    regular += _pick(waiting.filter(by_staff=False, slow=False), free - len(regular), busy)
    new = [
        Visit(kind=Visit.Kind.CONTACT, organization=organization, url=organization.website, domain=organization.domain)
        for organization in _pick(due, free - len(regular), busy)
    ]

    claimed += regular
    for visit in [*claimed, *new]:
        visit.state, visit.claim, visit.claimed_until, visit.started_at = State.RUNNING, uuid.uuid4(), now + LAPSE, None
    Visit.objects.bulk_update(claimed, ["state", "claim", "claimed_until", "started_at"], batch_size=100)
    return claimed + Visit.objects.bulk_create(new)


def _lock() -> Dispatcher:
    return Dispatcher.objects.select_for_update().get_or_create(pk=1)[0]


def _open(kind: str | None = None) -> QuerySet[Visit]:
    visits = Visit.objects.filter(state__in=[State.WAITING, State.RUNNING])
    return visits.filter(kind=kind, organization__isnull=False) if kind else visits


def _pick(rows: QuerySet[Row], count: int, busy: set[str]) -> list[Row]:
    """Up to `count` rows on as many different domains that are not busy. Adds their domains to `busy`."""

    def on_free_domains() -> Iterator[Row]:
        # Asking again without the busy domains gets past a thousand organizations on one host.
        while batch := list(rows.exclude(domain__in=busy)[:count]):
            for row in batch:
                if row.domain not in busy:
                    busy.add(row.domain)
                    yield row

    return list(islice(on_free_domains(), count)) if count > 0 else []
