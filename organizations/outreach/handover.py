"""Passing organizations on to a colleague."""

from copy import copy
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from betfrika.lib import sql
from organizations.models import Event, Organization
from organizations.models.colleagues import Handover
from organizations.models.lists import Imported
from organizations.models.outreach import Mailing

BATCH = 5000

# Sent with `handover` and the number of its `organizations`, for the app that sends the colleague an e-mail.
handed_over = Signal()


@transaction.atomic
def hand_over(organizations: QuerySet[Organization], to: User | None, by: User, note: str = "") -> int:
    """Gives the number of those that changed hands. Their follow-ups and waiting replies are now the new owner's."""
    now = timezone.now()
    Imported.objects.filter(organization__in=organizations.values("pk")).leave_to_staff("owner")
    count = _change_owner(organizations, to, by, note, now)
    _tell(to, by, now, organizations=count)
    return count


@transaction.atomic
def hand_over_everything(leaver: User, to: User | None, by: User, note: str = "") -> None:
    """The organizations and the unfinished mailings of one who has left."""
    now, theirs = timezone.now(), Organization.objects.filter(owner=leaver)
    count = _change_owner(theirs, to, by, note, now)
    # The objected and restricted ones: nothing is written about them, but they may come back one day.
    theirs.update(owner=to)
    mailings = unfinished_mailings().filter(author=leaver).update(author=to)
    _tell(to, by, now, organizations=count, mailings=mailings)


def unfinished_mailings() -> QuerySet[Mailing]:
    return Mailing.objects.exclude(state=Mailing.State.DONE)


def _change_owner(organizations: QuerySet[Organization], to: User | None, by: User, note: str, at: datetime) -> int:
    """This is no work on a record: it neither keeps one whose import is undone, nor wakes a dormant one."""
    changing = Organization.objects.active().filter(pk__in=organizations.values("pk")).exclude(owner=to)
    pks = list(changing.select_for_update().order_by("pk").values_list("pk", flat=True))  # a second click waits here
    entry = Event(kind=Event.Kind.HANDOVER, at=at, user_id=by.pk, code=str(to.pk) if to else "", text=note)
    entry.derive()
    for first in range(0, len(pks), BATCH):
        batch = pks[first : first + BATCH]
        Organization.objects.filter(pk__in=batch).update(owner=to)
        sql.insert(_copy_for(pk, entry) for pk in batch)
    return len(pks)


def _copy_for(organization_id: int, entry: Event) -> Event:
    copied = copy(entry)
    copied.organization_id = organization_id
    return copied


def _tell(to: User | None, by: User, at: datetime, organizations: int, mailings: int = 0) -> None:
    if to and to != by and (organizations or mailings):
        handover = Handover.objects.create(to=to, by=by, at=at, mailings=mailings)
        handed_over.send(Handover, handover=handover, organizations=organizations)


def part_of(handover_id: int) -> Q:
    """The condition for the organizations that changed hands in this handover, and not again."""
    handover = Handover.objects.filter(pk=handover_id).first()
    return Q(pk__in=handover.entries().values("organization") if handover else [])


def dismiss(handover_id: int, user: User) -> None:
    Handover.objects.filter(pk=handover_id, to=user, dismissed_at=None).update(dismissed_at=timezone.now())
