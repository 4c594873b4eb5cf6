"""Sending mailings: at the set rate, and at most once to each recipient.

A row is claimed and committed before the mail server sees it. It waits again only where the server's answer proves
that nothing was delivered; after a crash or a broken line it is "perhaps sent", for good.
"""

import math
import time
from datetime import datetime, timedelta
from email.message import EmailMessage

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
from organizations.models import Event
from organizations.models.outreach import Mailing, Outgoing, Reason, Recipient, Step
from organizations.outreach import mailings, outgoing, recipients, wording
from organizations.outreach.approach import assess_one

State = Recipient.State
ROUND_SECONDS = 5  # then the thread is given back
CLAIM_LAPSES = timedelta(minutes=5)
# After each time that a recipient is put off. They add up to the four or five days that RFC 5321 suggests.
RETRY_WAITS = [timedelta(minutes=15), *(timedelta(hours=hours) for hours in (1, 4, 12, 24, 24, 24, 24))]
PAUSING = {Outcome.LOGIN: Mailing.Trouble.LOGIN, Outcome.REFUSED: Mailing.Trouble.REFUSED}
OUR_TROUBLE = [*PAUSING, Outcome.DOWN, Outcome.UNKNOWN]  # the rest concerns one recipient
UNCLEAR_IN_A_ROW = 3  # so many unclear refusals of different recipients are about our account
LOOKED_AT = 20  # rows in one transaction


def send_due() -> None:
    deadline = time.monotonic() + ROUND_SECONDS
    for row in Recipient.objects.filter(state=State.CLAIMED, tried_at__lt=timezone.now() - CLAIM_LAPSES):
        _settle(row, Outcome.UNKNOWN, "")
    running = Mailing.objects.filter(state=Mailing.State.SENDING).order_by("pk")
    if running.exists() and outgoing.missing_for_mail():
        running.update(trouble=Mailing.Trouble.SETUP)
        running = running.none()
    running.filter(trouble=Mailing.Trouble.SETUP).update(trouble="")
    # Those who were put off come last of all mailings, so that they never use up another's share of the rate.
    for due in (Q(times_put_off=0), _due_again()):
        for mailing in running.all():
            rows = mailing.recipients.filter(due, state=State.WAITING)
            while time.monotonic() < deadline and _rate_allows() and rows.exists() and _send_next(mailing, rows):
                pass
    for mailing in Mailing.objects.filter(state__in=[Mailing.State.SENDING, Mailing.State.PAUSED]):
        mailings.update_state(mailing)


def next_try(row: Recipient) -> datetime | None:
    """Of one who was put off: the earliest time."""
    if row.state == State.WAITING and row.times_put_off and row.tried_at:
        return row.tried_at + RETRY_WAITS[row.times_put_off - 1]
    return None


def send_test(sample: mailings.Sample, user: User) -> tuple[Outcome, str]:
    """What this organization would get, to a member of staff instead."""
    message = wording.compose(sample.row, sample.approach.organization, sample.approach.ways[Step.MAIL])
    message.subject = _("[Test] %(subject)s") % {"subject": message.subject}
    return smtp.send(wording.as_mail(message, user.email))


def _due_again() -> Q:
    now = timezone.now()
    waited = (Q(times_put_off=times, tried_at__lte=now - wait) for times, wait in enumerate(RETRY_WAITS, 1))
    return Q(*waited, _connector=Q.OR)


def _send_next(mailing: Mailing, rows: QuerySet[Recipient]) -> bool:
    """Whether to go on."""
    if not (row := _next(mailing, rows)):
        return _sending(mailing).exists()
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
    theirs, ours = (address.rpartition("@")[2] for address in (smtp.wire_address(mailbox), smtp.sender()[1]))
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
        refused = mailing.recipients.filter(state=State.WAITING, times_put_off__gt=0, server_reply__startswith="5")
        for row in refused.order_by("-tried_at")[:earlier]:
            recipients.give_up(row, Reason.REFUSED)
    return outcome


@transaction.atomic
def _next(mailing: Mailing, rows: QuerySet[Recipient]) -> Recipient | None:
    """The first that may still be e-mailed. Those before it get their next step."""
    outgoing.take_turn()
    if not (current := _sending(mailing).first()):
        return None
    # One that met with trouble goes last, so that it cannot hold up the rest.
    for row in rows.order_by(F("tried_at").asc(nulls_first=True), "pk")[:LOOKED_AT]:
        if approach := assess_one(row.organization_id, current):
            mailings.place(row, approach).save()
            if row.state == State.WAITING:
                return row
    return None


@transaction.atomic
def _skip(row: Recipient, digest: str) -> None:
    outgoing.take_turn()
    for current in Recipient.objects.filter(pk=row.pk, state=State.WAITING):
        current.tried_digest, current.server_reply = digest, ""
        recipients.give_up(current, Reason.NO_MAIL_DOMAIN)


@transaction.atomic
def claim(mailing: Mailing, seen: Recipient) -> tuple[Recipient, EmailMessage] | None:
    """If the mailing runs, the rate has room, and nothing has changed for the row since it was `seen`."""
    outgoing.take_turn()
    current = _sending(mailing).first()
    if not current or not _rate_allows():
        return None
    row = current.recipients.filter(pk=seen.pk, state=State.WAITING, tried_at=seen.tried_at).first()
    approach = row and assess_one(row.organization_id, current)
    if not row or not approach or approach.step != Step.MAIL or approach.contact != seen.contact:
        return None
    mailbox = approach.ways[Step.MAIL]
    outgoing.record(row, approach)
    row.state, row.tried_at, row.tried_digest = State.CLAIMED, timezone.now(), mailbox.digest
    row.save()
    # Made here, so that a fault in it undoes the claim.
    return row, wording.as_mail(wording.compose(row, approach.organization, mailbox), mailbox.text)


@transaction.atomic
def _settle(claimed: Recipient, outcome: Outcome, reply: str) -> None:
    """The row may have been merged or erased while the server had the message, so it is read again."""
    outgoing.take_turn()
    may_have_left = outcome in (Outcome.SENT, Outcome.UNKNOWN)
    if not may_have_left:
        Outgoing.objects.filter(pk=claimed.outgoing_id or 0).update(failed=True)
    if not (row := Recipient.objects.filter(pk=claimed.pk, state=State.CLAIMED).first()):
        return
    row.server_reply = reply
    if may_have_left:
        row.state = State.SENT if outcome == Outcome.SENT else State.UNKNOWN
        row.save()
        outgoing.note_contacted(row, code="" if outcome == Outcome.SENT else Event.PERHAPS_SENT)
        return
    row.state, row.outgoing, row.text, row.sender = State.WAITING, None, None, None
    if outcome == Outcome.NO_SUCH_RECIPIENT:
        recipients.mark_bounced(row)
    elif outcome == Outcome.RECIPIENT_REFUSED:
        recipients.give_up(row, Reason.REFUSED)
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
        recipients.give_up(row, Reason.GAVE_UP)


def _note_trouble(mailing: Mailing, outcome: Outcome, reply: str) -> None:
    """Only our own account and the connection trouble a mailing."""
    if outcome in PAUSING:
        mailings.pause(mailing, PAUSING[outcome], reply)
    elif outcome == Outcome.UNKNOWN:
        # Twice in a row: such a server would use up the whole list.
        if _sending(mailing).filter(trouble=Mailing.Trouble.CUT_OFF).exists():
            mailings.pause(mailing, Mailing.Trouble.CUT_OFF)
        _sending(mailing).update(trouble=Mailing.Trouble.CUT_OFF, server_reply="")
    elif outcome == Outcome.DOWN:
        _sending(mailing).update(trouble=Mailing.Trouble.DOWN, server_reply=reply)
    else:
        _sending(mailing).update(trouble="", server_reply="")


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


def _sending(mailing: Mailing) -> QuerySet[Mailing]:
    return Mailing.objects.filter(pk=mailing.pk, state=Mailing.State.SENDING)
