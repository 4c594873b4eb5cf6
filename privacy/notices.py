"""Mail to requesters and staff: a queue of rows, each of which is sent at most once."""

import contextlib
from collections.abc import Mapping
from datetime import timedelta
from email.message import EmailMessage
from pathlib import Path

from django.contrib.auth.models import User
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from betfrika import policy
from betfrika.celery import app, wake
from betfrika.lib import public_address, setting
from betfrika.lib.mail import smtp
from betfrika.lib.mail.smtp import Outcome
from organizations import objections
from organizations.models import Objection, Organization
from organizations.models.consent_proof import ConsentProof
from organizations.models.message import Message
from organizations.outreach import interest, legal_notice, wording
from organizations.outreach.inbox import filing
from privacy.erasure import files
from privacy.models import Notice, RightsRequest

State = Notice.State
Values = Mapping[str, object]

RETRY_WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 1440)]
LONGEST_SENDING = timedelta(minutes=10)


def queue(
    recipient: str,
    subject: StrOrPromise,
    body: StrOrPromise,
    values: Values | None = None,
    *,
    language: str = "",
    once: str | None = None,
    request: RightsRequest | None = None,
    is_answer: bool = False,
) -> None:
    """`subject` and `body` are lazy texts with named placeholders. Of notices with the same `once`, the first counts.

    The subject stays on record, so it must hold no personal value.
    """
    with translation.override(language or setting.get("STAFF_LANGUAGE")):
        subject, body = (str(text) % (values or {}) for text in (subject, body))
    subject = " ".join(subject.split())[:200]
    notice = Notice(recipient=recipient, subject=subject, body=body, once=once, request=request, is_answer=is_answer)
    Notice.objects.bulk_create([notice], ignore_conflicts=True)
    wake(app.signature("privacy.tasks.send_mail"))


def tell_officer(
    subject: StrOrPromise, body: StrOrPromise, values: Values | None = None, once: str | None = None
) -> None:
    queue(setting.get("PRIVACY_CONTACT_EMAIL"), subject, body, values, once=once)


def tell_administrators(
    subject: StrOrPromise, body: StrOrPromise, values: Values | None = None, once: str | None = None
) -> None:
    """The privacy contact stands in where no administrator has an address."""
    staff = User.objects.filter(is_active=True).exclude(email="")
    chosen = (staff.filter(is_superuser=True) | staff.filter(groups__name__iexact="administrator")).distinct()
    for user in chosen:
        queue(user.email, subject, body, values, once=once and f"{once}/{user.pk}")
    if not chosen:
        tell_officer(subject, body, values, once)


@receiver(objections.needs_officer)
def _ask_whom_it_covers(objection: Objection, **signal: object) -> None:
    link = absolute(reverse("admin:organizations_objection_change", args=[objection.pk]))
    body = _("It closes organizations that may not be the objector. Please spare those that are not:\n\n%(link)s")
    once = f"objection/{objection.pk}/{timezone.localdate()}"
    tell_officer(_("Objection %(number)s needs your decision"), body, {"number": objection.pk, "link": link}, once)


@receiver(interest.said_yes)
def _tell_of_interest(message: Message, **signal: object) -> None:
    """The owner, or else whoever wrote to them, or else the administrators. It quotes nothing that was typed."""
    organization = Organization.objects.get(pk=message.organization_id or 0)
    mailing = message.outgoing.mailing if message.outgoing else None
    subject = _("An organization is interested")
    if organization.stage == Organization.Stage.DECLINED:
        body = _("%(name)s had declined, and now says yes. Please read its answer, and set its stage:\n\n%(link)s")
    else:
        body = _("%(name)s says yes to our offer, and waits for an answer:\n\n%(link)s")
    link = absolute(reverse("admin:organizations_organization_change", args=[organization.pk]))
    values = {"name": organization.name, "link": link}
    if colleague := wording.sender_for(mailing, organization):
        queue(colleague.email, subject, body, values)
    else:
        tell_administrators(subject, body, values)


@receiver(interest.consent_asked)
def _ask_to_confirm_consent(proof: ConsentProof, **signal: object) -> None:
    """It repeats nothing that was typed into the form: anyone may have typed it, to pester this mailbox."""
    body = _(
        "Someone, probably you, told us that we may send e-mails to %(name)s, and gave this address.\n\n"
        "To confirm that, open this link within %(days)s days and press the button:\n%(link)s\n\n"
        "If it was not you, do nothing. Without your confirmation, the consent does not count.\n\n"
        "%(controller)s\n%(policy)s"
    )
    values = {
        "name": proof.organization.name,
        "days": policy.CONFIRM_CONSENT_WITHIN.days,
        "link": public_address.for_links() + reverse("confirm_consent", args=[proof.token]),
        "controller": f"{setting.get('CONTROLLER_NAME')}\n{legal_notice.our_address()}",
        "policy": public_address.privacy_policy(),
    }
    subject, once = _("Please confirm that we may e-mail you"), f"{Notice.TO_A_VISITOR}{proof.token}"
    queue(proof.address, subject, body, values, language=proof.language, once=once)


@receiver(filing.needs_officer)
def _ask_to_read(**signal: object) -> None:
    """Anybody can send such mail. So while an earlier one waits, the officer is told only once a day."""
    link = absolute(reverse("admin:organizations_message_changelist", query={"waiting": "officer"}))
    body = _(
        "A message asks to unsubscribe with a code that we do not know, or its sender has objected or had their "
        "data restricted. Please read it, and any others that wait for you:\n\n%(link)s"
    )
    once = f"message/{Message.objects.for_officer().earliest('pk').pk}/{timezone.localdate()}"
    tell_officer(_("A message waits for the privacy officer"), body, {"link": link}, once)


def absolute(path: str) -> str:
    """A link for a mail that is written outside a web request."""
    return public_address.for_staff() + path


def send_due() -> None:
    now = timezone.now()
    # A worker died while sending these. They may have gone out, so only a person may send them again.
    Notice.objects.filter(state=State.SENDING, try_at__lte=now - LONGEST_SENDING).update(state=State.FAILED)
    due = Notice.objects.filter(state=State.WAITING, try_at__lte=now)
    while notice := due.order_by("pk").first():
        if due.filter(pk=notice.pk).update(state=State.SENDING, try_at=timezone.now()):
            _record(notice, _send(notice) if smtp.is_set_up() else _write_file(notice))


def send_again(notice: Notice, body: str) -> None:
    unsent = Notice.objects.filter(pk=notice.pk, state__in=[State.FAILED, State.NO_SERVER])
    unsent.update(state=State.WAITING, body=body, attempts=0, try_at=timezone.now())
    wake(app.signature("privacy.tasks.send_mail"))


def mark_sent_by_hand(notice: Notice) -> None:
    _record(notice, State.BY_HAND)


def withdraw(notice: Notice) -> None:
    _file(notice).unlink(missing_ok=True)
    notice.delete()


def _send(notice: Notice) -> str:
    outcome, reply = smtp.send(_mail(notice))
    if outcome == Outcome.SENT:
        return State.SENT
    return State.WAITING if smtp.may_pass(outcome, reply) else State.FAILED


def _write_file(notice: Notice) -> str:
    with contextlib.suppress(OSError, ValueError):  # the admin shows the text in any case
        files.mail_folder().mkdir(exist_ok=True)
        _file(notice).write_bytes(_mail(notice).as_bytes())
    return State.NO_SERVER


def _record(notice: Notice, state: str) -> None:
    row, now = Notice.objects.filter(pk=notice.pk), timezone.now()
    if state in (State.SENT, State.BY_HAND):
        row.update(state=state, sent_at=now, recipient="", body="")
        _file(notice).unlink(missing_ok=True)
        if notice.is_answer:
            files.flush_database()
    elif state == State.WAITING and notice.attempts < len(RETRY_WAITS):
        row.update(state=state, attempts=notice.attempts + 1, try_at=now + RETRY_WAITS[notice.attempts])
    else:
        row.update(state=State.FAILED if state == State.WAITING else state)


def _mail(notice: Notice) -> EmailMessage:
    mail = smtp.new_mail(notice.recipient, notice.subject, notice.body)
    mail["Reply-To"] = setting.get("PRIVACY_CONTACT_EMAIL")
    mail["Auto-Submitted"] = "auto-generated"
    return mail


def _file(notice: Notice) -> Path:
    return files.mail_folder() / f"notice-{notice.pk}.eml"
