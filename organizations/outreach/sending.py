"""Sending mailings: at the set rate, and at most once to each recipient.

A row is claimed and committed before the mail server sees it. It waits again only where the server's answer proves
that nothing was delivered; after a crash or a broken line it is "perhaps sent", for good.
"""

import math
import time
from datetime import timedelta
from email.message import EmailMessage

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib.jobs import LAPSE, SKEW
from betfrika.lib.mail import smtp
from betfrika.lib.mail.smtp import Outcome
from betfrika.models import Setback
from organizations.models.outreach import Mailing, Outgoing, Recipient, Step
from organizations.outreach import mailings, outgoing, wording
from organizations.outreach.approach import Approach, assess_one

State = Recipient.State
ROUND_SECONDS = 5  # then the thread is given back
CLAIM_LAPSES = timedelta(minutes=5)
RETRY_AFTER = timedelta(minutes=15)
PAUSING = {Outcome.LOGIN: Mailing.Trouble.LOGIN, Outcome.REFUSED: Mailing.Trouble.REFUSED}


def send_due() -> None:
    deadline = time.monotonic() + ROUND_SECONDS
    abandoned = Recipient.objects.filter(state=State.CLAIMED, tried_at__lt=timezone.now() - CLAIM_LAPSES)
    abandoned.update(state=State.UNKNOWN)
    for mailing in Mailing.objects.filter(state=Mailing.State.SENDING).order_by("pk"):
        if outgoing.missing_for_mail():
            mailings.pause(mailing, Mailing.Trouble.SETUP)
            continue
        while time.monotonic() < deadline and _rate_allows() and _due(mailing).exists() and _send_next(mailing):
            pass
        if not mailing.recipients.filter(state__in=[State.UNCHECKED, State.WAITING, State.CLAIMED]).exists():
            _sending(mailing).update(state=Mailing.State.DONE, trouble="", server_reply="")


def send_test(mailing: Mailing, approach: Approach, user: User) -> tuple[Outcome, str]:
    """What this organization would get, to a member of staff instead."""
    message = wording.compose(mailing, approach.organization, approach.ways[approach.step])
    message.subject = _("[Test] %(subject)s") % {"subject": message.subject}
    return smtp.send(wording.as_mail(message, user.email))


def _send_next(mailing: Mailing) -> bool:
    """Whether to go on."""
    try:
        with smtp.connect() as server:
            if not (claimed := claim(mailing)):
                return False
            row, mail = claimed
            outcome, reply = smtp.hand_over(server, mail)
            _settle(row, outcome)
    except smtp.NotConnected as error:
        outcome, reply = error.outcome, error.reply
    if outcome in PAUSING:
        mailings.pause(mailing, PAUSING[outcome], reply)
    elif outcome == Outcome.UNKNOWN:
        if mailing.trouble == Mailing.Trouble.CUT_OFF:  # twice in a row: such a server would use up the whole list
            mailings.pause(mailing, Mailing.Trouble.CUT_OFF)
        _sending(mailing).update(trouble=Mailing.Trouble.CUT_OFF, server_reply="")
    elif outcome in (Outcome.DOWN, Outcome.LATER):
        _sending(mailing).update(trouble=Mailing.Trouble.DOWN, server_reply=reply)
    else:
        _sending(mailing).update(trouble="", server_reply="")
    mailing.trouble = ""
    return outcome in (Outcome.SENT, Outcome.NO_SUCH_RECIPIENT)


@transaction.atomic
def claim(mailing: Mailing) -> tuple[Recipient, EmailMessage] | None:
    """The next recipient that may still be written to, if the mailing runs and the rate has room."""
    outgoing.take_turn()
    current = _sending(mailing).first()
    if not current or not _rate_allows():
        return None
    # One that was refused goes last, so that it cannot hold up the rest.
    for row in _due(current).order_by(F("tried_at").asc(nulls_first=True), "pk")[:20]:
        if not (approach := assess_one(row.organization_id, current)):
            continue
        if mailings.place(row, approach).state == State.WAITING:
            row.state, row.tried_at, row.outgoing = State.CLAIMED, timezone.now(), outgoing.record(current, approach)
            row.save()
            mailbox = approach.ways[Step.MAIL]
            message = wording.compose(current, approach.organization, mailbox, row.outgoing.token)
            return row, wording.as_mail(message, mailbox.text)  # made here, so that a fault in it undoes the claim
        row.save()
    return None


@transaction.atomic
def _settle(row: Recipient, outcome: Outcome) -> None:
    """The row may have been merged or erased while the server had the message, so it is read again."""
    assert row.outgoing
    rows = Recipient.objects.filter(pk=row.pk)
    if outcome == Outcome.SENT:
        rows.update(state=State.SENT)
        outgoing.note_contacted(row.outgoing, row.mailing)
    elif outcome == Outcome.UNKNOWN:
        rows.update(state=State.UNKNOWN)
    elif outcome == Outcome.NO_SUCH_RECIPIENT:
        for current in rows:
            mailings.mark_bounced(current)
    else:
        Outgoing.objects.filter(pk=row.outgoing.pk).update(failed=True)
        rows.update(state=State.WAITING, outgoing=None)
        if outcome == Outcome.REFUSED:  # due as soon as staff resume
            rows.update(tried_at=F("tried_at") - RETRY_AFTER)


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


def _due(mailing: Mailing) -> QuerySet[Recipient]:
    return mailing.recipients.filter(state=State.WAITING).exclude(tried_at__gt=timezone.now() - RETRY_AFTER)


def _sending(mailing: Mailing) -> QuerySet[Mailing]:
    return Mailing.objects.filter(pk=mailing.pk, state=Mailing.State.SENDING)
