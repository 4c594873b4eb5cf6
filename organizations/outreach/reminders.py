"""A mailing's reminders: when each is due, and who lets it go.

One goes by itself only if we would have seen a reply, and only while it is fresh. Any other waits for staff.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from betfrika.lib import jobs
from betfrika.lib.mail import account
from organizations.models import Contact
from organizations.models.outreach import Mailing, Reason, Recipient, Reminder, ReminderReason, Step
from organizations.outreach import mailings, outgoing, recipients, silence, working_hours
from organizations.outreach.approach import CHUNK, Approach, assess_reminder
from organizations.outreach.inbox import reading

State = Reminder.State
MOST = 2  # in one mailing
FRESH = timedelta(days=7)  # after it fell due, or was released
JUST_READ = timedelta(minutes=2)  # the inbox is read every minute
CHECKED_AT_ONCE = 100  # of those that staff put back; the others are checked as they leave


class Status(TextChoices):
    """The lists that a mailing's page opens."""

    SENT = "sent", _("sent")
    UNKNOWN = "unknown", _("perhaps sent")
    CLEARED = "cleared", _("about to be sent")
    TO_RELEASE = "to_release", _("to be released")
    UNDECIDED = "undecided", _("waiting for a decision about a message")
    NOT_DUE = "not_due", _("not due yet")
    LEFT_OUT = "left_out", _("will not be sent")


# Which of them may go


def to_come(mailing: Mailing) -> QuerySet[Reminder]:
    return mailing.reminders.filter(state=State.WAITING, number__lte=len(mailing.planned_reminders))


def undecided(mailing: Mailing) -> QuerySet[Reminder]:
    return to_come(mailing).filter(silence.undecided())


def due(mailing: Mailing) -> QuerySet[Reminder]:
    return to_come(mailing).exclude(silence.undecided()).filter(_due_by(mailing, timezone.localdate()))


def not_due(mailing: Mailing) -> QuerySet[Reminder]:
    return to_come(mailing).exclude(silence.undecided()).exclude(_due_by(mailing, timezone.localdate()))


def cleared(mailing: Mailing) -> QuerySet[Reminder]:
    """Due, and in no need of a release."""
    return due(mailing).filter(_needs_no_release(mailing))


def to_release(mailing: Mailing) -> QuerySet[Reminder]:
    return due(mailing).exclude(_needs_no_release(mailing))


def ready(mailing: Mailing) -> QuerySet[Reminder]:
    if not are_running(mailing) or _a_reply_may_be_waiting():
        return mailing.reminders.none()
    return working_hours.at_work(cleared(mailing))


def recipients_with(mailing: Mailing, status: Status, number: int = 0) -> QuerySet[Recipient]:
    """Those with such a reminder, of this number if one is given."""
    waiting = {
        Status.CLEARED: cleared,
        Status.TO_RELEASE: to_release,
        Status.UNDECIDED: undecided,
        Status.NOT_DUE: not_due,
    }
    rows = waiting[status](mailing) if status in waiting else mailing.reminders.filter(state=status)
    return Recipient.objects.filter(pk__in=(rows.filter(number=number) if number else rows).values("recipient"))


def are_running(mailing: Mailing) -> bool:
    return mailing.state in Mailing.RUNNING and not mailing.reminders_paused


def inbox_is_unread() -> bool:
    return bool(account.inbox_address()) and not reading.is_up_to_date()


def _a_reply_may_be_waiting() -> bool:
    """Stricter than `inbox_is_unread`, by which the page warns: one late round is nothing to tell staff about."""
    inbox = reading.state()
    return inbox_is_unread() or bool(inbox and not jobs.is_recent(inbox.read_at, JUST_READ))


def _due_by(mailing: Mailing, day: date) -> Q:
    """In whole days, so that a reminder is due from the morning of the date that we show."""
    found = Q(pk__in=[])
    for number, plan in enumerate(mailing.planned_reminders, 1):
        too_late = datetime.combine(day - timedelta(plan["days"] - 1), time.min)
        found |= Q(number=number, since__lt=timezone.make_aware(too_late))
    return found


def _needs_no_release(mailing: Mailing) -> Q:
    is_released = Q(released_at__gt=timezone.now() - FRESH)
    if not (inbox := account.inbox_address()):
        return is_released
    # Replies to what left before this inbox was connected go to somebody's own mailbox.
    left_without = Reminder.objects.filter(first=OuterRef("first"), outgoing__isnull=False).exclude(read_inbox=inbox)
    replies_are_read = Q(recipient__read_inbox=inbox) & ~Q(Exists(left_without))
    return is_released | (replies_are_read & ~_due_by(mailing, timezone.localdate() - FRESH))


def waiting_for(user: User) -> dict[Mailing, int]:
    """The reminders that are due and go only if somebody acts: of their own mailings, and of those without author."""
    theirs = Q(author=user) | Q(author=None) | Q(author__is_active=False)
    unfinished = Mailing.objects.filter(theirs, state__in=[*Mailing.RUNNING, Mailing.State.PAUSED]).order_by("pk")
    counts = {mailing: (to_release if are_running(mailing) else due)(mailing).count() for mailing in unfinished}
    return {mailing: count for mailing, count in counts.items() if count}


# What staff do


@transaction.atomic
def plan_again(mailing: Mailing) -> None:
    """The planned reminders have changed. If that concerns anyone who has our e-mail, they wait for staff."""
    outgoing.take_turn()
    sent = mailing.recipients.filter(state=State.SENT, outgoing__step=Step.MAIL)
    for number in range(1, len(mailing.planned_reminders) + 1):
        planned = Reminder.objects.filter(first=OuterRef("outgoing"), number=number)
        rows = _with_time_of(sent.exclude(Exists(planned)), number - 1)
        Reminder.objects.bulk_create((Reminder.to(row, number, row.since) for row in rows), CHUNK)
    is_unseen = bool(mailing.planned_reminders) and mailing.recipients.filter(outgoing__step=Step.MAIL).exists()
    Mailing.objects.filter(pk=mailing.pk).update(reminders_paused=is_unseen)
    drop_needless(mailing)
    mailings.update_state(mailing)


def _with_time_of(rows: QuerySet[Recipient], number: int) -> QuerySet[Any]:
    """Those that got this reminder, or with 0 the first e-mail, and `since` when."""
    rows = rows.only("mailing", "organization", "outgoing")
    if not number:
        return rows.annotate(since=F("outgoing__at"))
    got_it = Q(reminders__first=F("outgoing"), reminders__number=number, reminders__state=State.SENT)
    return rows.filter(got_it).annotate(since=F("reminders__outgoing__at"))


def pause(mailing: Mailing) -> None:
    Mailing.objects.filter(pk=mailing.pk).update(reminders_paused=True)


@transaction.atomic
def resume(mailing: Mailing) -> None:
    """A mailing that is paused with first e-mails left stays so: those wait for Send."""
    outgoing.take_turn()
    mailing.refresh_from_db()
    if are_running(mailing):
        return
    mailings.forget_releases(mailing)
    this = Mailing.objects.filter(pk=mailing.pk)
    this.update(reminders_paused=False)
    if not mailings.has_first_mails(mailing):
        this.filter(state=Mailing.State.PAUSED).update(state=Mailing.State.REMINDING, **mailings.NO_TROUBLE)
    mailings.update_state(mailing)


@transaction.atomic
def release(mailing: Mailing, shown_on: date) -> int:
    """Staff have recorded the replies. It covers those that were due on the day on which they were asked."""
    outgoing.take_turn()
    drop_needless(mailing)
    mailings.update_state(mailing)
    return to_release(mailing).filter(_due_by(mailing, shown_on)).update(released_at=timezone.now())


@transaction.atomic
def leave_out(rows: QuerySet[Recipient]) -> int:
    outgoing.take_turn()
    concerned = recipients.mailings_of(rows)
    count = rows.filter(gets_reminders=True).update(gets_reminders=False)
    for mailing in concerned:
        drop_needless(mailing)
        mailings.update_state(mailing)
    return count


@transaction.atomic
def put_back(rows: QuerySet[Recipient]) -> Counter[str]:
    """Those whose reminder was dropped, for whatever cause. They are checked anew.

    Gives how many each reason still bars, and under "" how many are back.
    """
    outgoing.take_turn()
    of_their_last_mail = Q(first=F("recipient__outgoing")) | Q(recipient__outgoing=None)
    dropped = Reminder.objects.filter(of_their_last_mail, state=State.LEFT_OUT)
    rows = rows.filter(Q(gets_reminders=False) | Q(pk__in=dropped.values("recipient")))
    found = Counter[str]()
    for mailing in recipients.mailings_of(rows):
        for some in _chunks(list(rows.filter(mailing=mailing).values_list("pk", flat=True))):
            organizations = Recipient.objects.filter(pk__in=some).values("organization")
            mailing.recipients.filter(organization__in=organizations).update(gets_reminders=True)
            _reopen(dropped.filter(recipient__in=some))
            for row in to_come(mailing).filter(recipient__in=some)[: max(CHECKED_AT_ONCE - found.total(), 0)]:
                check(row)
            barred = dict(dropped.filter(recipient__in=some).values_list("recipient", "reason"))
            found.update(barred.get(pk, "") for pk in some)
        mailings.update_state(mailing)
    return found


@transaction.atomic
def reconsider(organization_id: int) -> None:
    """What we took for its answer was none. Call this once the message and the stage say so."""
    outgoing.take_turn()
    mailboxes = Contact.objects.filter(organization=organization_id).values("digest")
    theirs = Q(organization=organization_id) | Q(first__address_digest__in=mailboxes)
    _reopen(Reminder.objects.filter(theirs, reason__in=[ReminderReason.ANSWERED, ReminderReason.WRITTEN_TO]))


def _reopen(dropped: QuerySet[Reminder]) -> None:
    concerned = list(Mailing.objects.filter(pk__in=dropped.values("mailing")))
    dropped.update(state=State.WAITING, reason="", released_at=None, times_put_off=0, server_reply="")
    for mailing in concerned:
        drop_needless(mailing)
        mailings.update_state(mailing)


# What `sending` asks and tells


def drop_needless(mailing: Mailing) -> None:
    """Before they are due, so that the page counts only those to come, and a mailing can finish."""
    waiting = mailing.reminders.filter(state=State.WAITING)
    planned = len(Mailing.objects.filter(pk=mailing.pk).values_list("planned_reminders", flat=True).first() or [])
    if (unplanned := waiting.filter(number__gt=planned)).exists():
        ids = list(unplanned.values_list("recipient", flat=True))
        unplanned.delete()
        for some in _chunks(ids):
            outgoing.follow_up_sooner(Recipient.objects.filter(pk__in=some))
    by_reason = defaultdict(list)
    for pk, reason in silence.reasons(waiting).items():
        by_reason[reason].append(pk)
    for reason, ids in by_reason.items():
        drop(ids, reason)


@transaction.atomic
def drop(ids: list[int], reason: str) -> None:
    """Those of them that still wait."""
    outgoing.take_turn()
    for some in _chunks(ids):
        Reminder.objects.filter(pk__in=some, state=State.WAITING).update(state=State.LEFT_OUT, reason=reason)
        outgoing.follow_up_sooner(Recipient.objects.filter(reminders__in=some))


def check(row: Reminder) -> Approach | None:
    """If it may still go. Otherwise it is dropped, unless it only waits for a decision."""
    this = Reminder.objects.filter(pk=row.pk)
    if this.filter(silence.undecided()).exists():
        return None
    reason = silence.reasons(this).get(row.pk)
    if row.number > len(row.mailing.planned_reminders) or not (approach := assess_reminder(row)):
        row.delete()
    elif reason or not approach.contact:
        give_up(row, reason or approach.reason)
    else:
        row.contact = approach.contact
        row.save()
        return approach
    return None


def note_sent(row: Reminder, code: str) -> None:
    outgoing.note_reminded(row, code)
    if row.state == State.SENT and row.outgoing:
        outgoing.plan_reminder(row.recipient, row.outgoing)


def give_up(row: Reminder, reason: str) -> None:
    row.state, row.reason = State.LEFT_OUT, reason
    row.save()
    outgoing.follow_up_sooner(Recipient.objects.filter(pk=row.recipient_id))


def mark_bounced(row: Reminder) -> None:
    give_up(row, Reason.BOUNCED)
    recipients.note_bounce(row.first)


def _chunks(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))
