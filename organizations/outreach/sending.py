"""Sending the e-mails and reminders of mailings: at the set rate, and at most once to each recipient.

A row is claimed and committed before the mail server sees it. It waits again only where the server's answer proves
that nothing was delivered; after a crash or a broken line it is "perhaps sent", for good.
"""

import math
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from email.message import EmailMessage
from operator import attrgetter
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib.jobs import LAPSE, SKEW
from betfrika.lib.mail import domains, smtp
from betfrika.lib.mail.smtp import Outcome
from betfrika.models import Setback
from organizations.models import Contact, Event, Organization
from organizations.models.outreach import Delivery, Mailing, Outgoing, Reason, Recipient, Reminder, Step
from organizations.outreach import first_mails, mailings, outgoing, recipients, reminders, wording
from organizations.outreach.approach import Approach
from organizations.values import emails

State = Recipient.State
ROUND_SECONDS = 5  # then the thread is given back
CLAIM_LAPSES = timedelta(minutes=5)
# After each time that a recipient is put off. They add up to the four or five days that RFC 5321 suggests.
RETRY_WAITS = [timedelta(minutes=15), *(timedelta(hours=hours) for hours in (1, 4, 12, 24, 24, 24, 24))]
PAUSING = {Outcome.LOGIN: Mailing.Trouble.LOGIN, Outcome.REFUSED: Mailing.Trouble.REFUSED}
OUR_TROUBLE = [*PAUSING, Outcome.DOWN, Outcome.UNKNOWN]  # the rest concerns one recipient
UNCLEAR_IN_A_ROW = 3  # so many unclear refusals of different recipients are about our account
LOOKED_AT = 20  # rows in one transaction


class Kind(NamedTuple):
    """Where sending a reminder differs from sending a first e-mail. Most of these take a row."""

    ready: Callable[[Mailing], QuerySet[Any]]  # the rows that may go now
    check: Callable[[Any], Approach | None]  # asks every rule again, and saves the answer
    record: Callable[[Any, Approach], Outgoing]
    compose: Callable[[Any, Organization, Contact], wording.Composed]
    note_sent: Callable[[Any, str], None]
    give_up: Callable[[Any, str], None]
    mark_bounced: Callable[[Any], None]


# Reminders go first, so that they keep their day while a long mailing is sent.
KINDS: dict[type[Delivery], Kind] = {
    Reminder: Kind(
        ready=reminders.ready,
        check=reminders.check,
        record=outgoing.record_reminder,
        compose=wording.compose_reminder,
        note_sent=reminders.note_sent,
        give_up=reminders.give_up,
        mark_bounced=reminders.mark_bounced,
    ),
    Recipient: Kind(
        ready=first_mails.ready,
        check=first_mails.check,
        record=outgoing.record,
        compose=wording.compose,
        note_sent=first_mails.note_sent,
        give_up=recipients.give_up,
        mark_bounced=recipients.mark_bounced,
    ),
}


def send_due() -> None:
    for model in KINDS:
        for row in model._default_manager.filter(state=State.CLAIMED, tried_at__lt=timezone.now() - CLAIM_LAPSES):
            _settle(row, Outcome.UNKNOWN, "")
    running = Mailing.objects.filter(state__in=Mailing.RUNNING).order_by("pk")
    if running.exists() and outgoing.missing_for_mail():
        running.update(trouble=Mailing.Trouble.SETUP)
    else:
        running.filter(trouble=Mailing.Trouble.SETUP).update(trouble="")
        _send_round(running)
    for mailing in Mailing.objects.filter(state__in=[*Mailing.RUNNING, Mailing.State.PAUSED]):
        reminders.drop_needless(mailing)
        with transaction.atomic():
            outgoing.take_turn()
            mailings.update_state(mailing)


def _send_round(running: QuerySet[Mailing]) -> None:
    deadline = time.monotonic() + ROUND_SECONDS
    # Those who were put off come last of all mailings, so that they never use up another's share of the rate.
    for due in (Q(times_put_off=0), _due_again()):
        for kind in KINDS.values():
            for mailing in running.all():
                if not _rate_allows():
                    return
                rows = kind.ready(mailing).filter(due)
                while time.monotonic() < deadline and _rate_allows() and rows.exists() and _send_next(mailing, rows):
                    pass


def next_try(row: Delivery) -> datetime | None:
    """Of one who was put off: the earliest time."""
    if row.state == State.WAITING and row.times_put_off and row.tried_at:
        return row.tried_at + RETRY_WAITS[row.times_put_off - 1]
    return None


def send_test(message: wording.Composed, user: User) -> tuple[Outcome, str]:
    """What an organization would get, to a member of staff instead."""
    message.subject = _("[Test] %(subject)s") % {"subject": message.subject}
    return smtp.send(wording.as_mail(message, user.email))


def _due_again() -> Q:
    now = timezone.now()
    waited = (Q(times_put_off=times, tried_at__lte=now - wait) for times, wait in enumerate(RETRY_WAITS, 1))
    return Q(*waited, _connector=Q.OR)


def _send_next(mailing: Mailing, rows: QuerySet[Any]) -> bool:
    """Whether to go on."""
    if not (row := _next(mailing, rows)):
        return mailings.running(mailing).exists()
    assert row.contact
    if _takes_no_mail(row.contact.text):
        _skip(row, row.contact.digest)
        return True
    try:
        with smtp.connect() as server:
            if not (claimed := claim(mailing, row)):
                return False
            outcome, reply = smtp.hand_over(server, claimed[1])
            _settle(claimed[0], outcome, reply)
        if not row.times_put_off:
            outcome = _compare_with_others(mailing, outcome)
    except smtp.NotConnected as error:
        outcome, reply = error.outcome, error.reply
    _note_trouble(mailing, outcome, reply)
    return outcome not in OUR_TROUBLE


def _takes_no_mail(mailbox: str) -> bool:
    """A name server that denies our own domain too is not believed."""
    theirs, ours = emails.mail_domain(mailbox), emails.mail_domain(smtp.sender()[1])
    return domains.takes_no_mail(theirs) and not domains.takes_no_mail(ours)


@transaction.atomic
def _compare_with_others(mailing: Mailing, outcome: Outcome) -> Outcome:
    """An unclear refusal is that recipient's if the next message is taken, and our account's if it keeps coming."""
    outgoing.take_turn()
    this = Mailing.objects.filter(pk=mailing.pk)
    earlier = this.values_list("unclear_refusals", flat=True).first() or 0
    if outcome == Outcome.UNCLEAR:
        this.update(unclear_refusals=earlier + 1)
        return Outcome.REFUSED if earlier + 1 >= UNCLEAR_IN_A_ROW else outcome
    if outcome == Outcome.SENT and earlier:
        this.update(unclear_refusals=0)
        unclear = Q(mailing=mailing, state=State.WAITING, times_put_off__gt=0, server_reply__startswith="5")
        refused = [row for model in KINDS for row in model._default_manager.filter(unclear)]
        for row in sorted(refused, key=attrgetter("tried_at"))[-earlier:]:
            KINDS[type(row)].give_up(row, Reason.REFUSED)
    return outcome


@transaction.atomic
def _next(mailing: Mailing, rows: QuerySet[Any]) -> Delivery | None:
    """The first that may still be e-mailed. Those before it get their next step, or no reminder."""
    outgoing.take_turn()
    if not (current := mailings.running(mailing).first()):
        return None
    # One that met with trouble goes last, so that it cannot hold up the rest.
    for row in rows.order_by(F("tried_at").asc(nulls_first=True), "pk")[:LOOKED_AT]:
        row.mailing = current
        if KINDS[type(row)].check(row):
            return row
    return None


@transaction.atomic
def _skip(row: Delivery, digest: str) -> None:
    outgoing.take_turn()
    for current in type(row)._default_manager.filter(pk=row.pk, state=State.WAITING):
        current.tried_digest, current.server_reply = digest, ""
        KINDS[type(row)].give_up(current, Reason.NO_MAIL_DOMAIN)


@transaction.atomic
def claim(mailing: Mailing, seen: Delivery) -> tuple[Delivery, EmailMessage] | None:
    """If the mailing runs, the rate has room, and nothing has changed for the row since it was `seen`."""
    outgoing.take_turn()
    kind, current = KINDS[type(seen)], mailings.running(mailing).first()
    if not current or not _rate_allows():
        return None
    row = kind.ready(current).filter(pk=seen.pk, tried_at=seen.tried_at).first()
    approach = row and kind.check(row)
    if not row or not approach or approach.contact != seen.contact:
        return None
    mailbox = approach.ways[Step.MAIL]
    kind.record(row, approach)
    row.state, row.tried_at, row.tried_digest = State.CLAIMED, timezone.now(), mailbox.digest
    row.save()
    # Made here, so that a fault in it undoes the claim.
    return row, wording.as_mail(kind.compose(row, approach.organization, mailbox), mailbox.text)


@transaction.atomic
def _settle(claimed: Delivery, outcome: Outcome, reply: str) -> None:
    """The row may have been merged or erased while the server had the message, so it is read again."""
    outgoing.take_turn()
    may_have_left = outcome in (Outcome.SENT, Outcome.UNKNOWN)
    if not may_have_left:
        Outgoing.objects.filter(pk=claimed.outgoing_id or 0).update(failed=True)
    if not (row := type(claimed)._default_manager.filter(pk=claimed.pk, state=State.CLAIMED).first()):
        return
    kind, row.server_reply = KINDS[type(row)], reply
    if may_have_left:
        row.state = State.SENT if outcome == Outcome.SENT else State.UNKNOWN
        row.save()
        kind.note_sent(row, "" if outcome == Outcome.SENT else Event.PERHAPS_SENT)
        return
    row.state, row.outgoing, row.text, row.sender = State.WAITING, None, None, None
    if outcome == Outcome.NO_SUCH_RECIPIENT:
        kind.mark_bounced(row)
    elif outcome == Outcome.RECIPIENT_REFUSED:
        kind.give_up(row, Reason.REFUSED)
    elif outcome in PAUSING:  # no fault of this one, which is due as soon as staff resume
        row.times_put_off = 0
        row.save()
    elif outcome == Outcome.DOWN:  # nor is this: it waits, but uses up none of its tries
        row.times_put_off = row.times_put_off or 1
        row.save()
    elif row.times_put_off < len(RETRY_WAITS):
        row.times_put_off += 1
        row.save()
    else:
        kind.give_up(row, Reason.GAVE_UP)


def _note_trouble(mailing: Mailing, outcome: Outcome, reply: str) -> None:
    """Only our own account and the connection trouble a mailing."""
    if outcome in PAUSING:
        mailings.pause(mailing, PAUSING[outcome], reply)
    elif outcome == Outcome.UNKNOWN:
        # Twice in a row: such a server would use up the whole list.
        if mailings.running(mailing).filter(trouble=Mailing.Trouble.CUT_OFF).exists():
            mailings.pause(mailing, Mailing.Trouble.CUT_OFF)
        mailings.running(mailing).update(trouble=Mailing.Trouble.CUT_OFF, server_reply="")
    elif outcome == Outcome.DOWN:
        mailings.running(mailing).update(trouble=Mailing.Trouble.DOWN, server_reply=reply)
    else:
        mailings.running(mailing).update(trouble="", server_reply="")


def _rate_allows() -> bool:
    """Also by the minute, so that an hour's messages do not leave in one burst and a pause comes in time."""
    hourly = settings.MAILING_HOURLY_RATE
    limits = {timedelta(hours=1): hourly, timedelta(minutes=1): math.ceil(hourly / 60)}
    return all(_mails_within(span) < limit for span, limit in limits.items())


def _mails_within(span: timedelta) -> int:
    """Their dates never change. So after the clock was set back, the last hour is also looked up by the old clock."""
    now = timezone.now()
    lately = Q(at__gt=now - span, at__lte=now + SKEW)
    if setback := Setback.objects.first():
        lately |= Q(at__gt=now + setback.amount - span, at__lte=now + setback.amount + LAPSE)
    return Outgoing.objects.filter(lately, step=Step.MAIL).count()
