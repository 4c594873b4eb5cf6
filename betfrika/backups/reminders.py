"""The ledger's part for reminders: one that was dropped stays so, though the call or the bounce behind it is lost."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Q
from django.utils import timezone

from organizations.models.outreach import Mailing, Reason, Recipient, Reminder
from organizations.outreach import mailings, reminders, silence

State = Reminder.State


def read() -> list[tuple[str, str]]:
    """The token of the first e-mail, and the reason. With those that the worker has yet to drop."""
    waiting = Reminder.objects.filter(state=State.WAITING)
    needless = silence.reasons(waiting)
    return [
        *Reminder.objects.filter(state=State.LEFT_OUT).values_list("first__token", "reason"),
        *((token, needless[pk]) for pk, token in waiting.values_list("pk", "first__token") if pk in needless),
    ]


def replay(dropped: Iterable[Any]) -> None:
    """After the messages that left, since those bring their reminders with them."""
    reasons, by_reason = dict(dropped), defaultdict(list)
    waiting = Reminder.objects.filter(state=State.WAITING)
    for pk, token in waiting.values_list("pk", "first__token"):
        if token in reasons:
            by_reason[reasons[token]].append(pk)
    for reason, ids in by_reason.items():
        reminders.drop(ids, reason)
    Recipient.objects.filter(reminders__reason=Reason.BY_STAFF).update(gets_reminders=False)
    mailings.doubt_silence(until=timezone.now())  # the ledger may be an hour old, or missing
    # What went on after the backup is no draft any more, and not finished while it has reminders to come.
    has_begun = Q(state=Mailing.State.DRAFT, recipients__state=State.SENT)
    is_unfinished = Q(state=Mailing.State.DONE, pk__in=waiting.values("mailing"))
    Mailing.objects.filter(has_begun | is_unfinished).update(state=Mailing.State.PAUSED)
