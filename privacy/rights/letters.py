"""What we write to a requester, and to the privacy officer."""

import re

from django.core import signing
from django.urls import reverse
from django.utils import formats, translation
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from betfrika.lib import public_address
from privacy import notices
from privacy.models import LINK_LIFETIME, RightsRequest

SIGNER_SALT = "rights request"

CONFIRM = _(
    "Someone, probably you, used our website to make a request about the data we may hold on this e-mail address.\n\n"
    "To go on, open this link within %(days)s days:\n%(link)s\n\n"
    "If it was not you, do nothing."
)
RECEIVED = _("We have received your request. Our privacy officer will answer by %(due)s.")
EXTENDED = _("We need more time for your request, and will answer by %(due)s. This is why:\n\n%(message)s")
REFUSED = _("We cannot do what you asked. This is why:")
DONE = {
    RightsRequest.Kind.ACCESS: _("You can see and download your data for %(days)s days at this address:\n%(link)s"),
    RightsRequest.Kind.RECTIFICATION: _("We have made the corrections that you proposed."),
    RightsRequest.Kind.ERASURE: _(
        "We have erased what you asked us to. We keep only a fingerprint that cannot be read, "
        "so that it is not collected again."
    ),
    RightsRequest.Kind.RESTRICTION: _(
        "We have restricted what you asked us to: it is stored, but not used. We will tell you before that ends."
    ),
}
NOTHING_TO_ERASE = _(
    "We have searched all that we store, and found nothing to erase. We keep a fingerprint that cannot be read, "
    "so that it is not collected later."
)
DEADLINE = _("It must be answered by %(due)s:\n%(link)s")
COMPLAINT = _("You may complain to a data protection authority, or go to court.")


def link(case: RightsRequest, site: str = "") -> str:
    path = reverse("rights_link", args=[signing.TimestampSigner(salt=SIGNER_SALT).sign(case.token.hex)])
    return (site or public_address.for_links()) + path


def with_fresh_link(case: RightsRequest, body: str) -> str:
    """For mail that waited for a person: its days count from now."""
    signed = signing.TimestampSigner(salt=SIGNER_SALT).sign(case.token.hex)
    return re.sub(rf"{case.token.hex}:[\w:-]+", signed, body)


def opened_by(signed: str) -> RightsRequest | None:
    try:
        token = signing.TimestampSigner(salt=SIGNER_SALT).unsign(signed, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    return RightsRequest.objects.filter(token=token).first()


def ask_to_confirm(case: RightsRequest, site: str = "") -> None:
    """It repeats nothing that was typed into the form: anyone may have typed it."""
    _write(case, _("Please confirm your request to Betfrika"), CONFIRM, link=link(case, site))


def acknowledge(case: RightsRequest) -> None:
    _write(case, _("Betfrika has received your request"), RECEIVED)


def announce_delay(case: RightsRequest, reason: str) -> None:
    _write(case, _("Betfrika needs more time for your request"), EXTENDED, is_answer=True, message=reason)


def answer(case: RightsRequest, standard: StrOrPromise = "", message: str = "") -> None:
    """A standard text, the officer's own words, or both."""
    parts = [part for part in (standard, message and "%(message)s", COMPLAINT) if part]
    body = format_lazy("\n\n".join(["{}"] * len(parts)), *parts)
    _write(case, _("Betfrika's answer to your request"), body, is_answer=True, message=message, link=link(case))


def report_arrival(case: RightsRequest) -> None:
    _tell_officer(case, _("Rights request %(number)s has arrived"), "arrived")


def report_decision_needed(case: RightsRequest) -> None:
    _tell_officer(case, _("Rights request %(number)s needs your decision"), "decide")


def report_recipients_to_tell(case: RightsRequest) -> None:
    body = _("Others hold an exported copy of what it concerns. Please tell them, and record that you did:\n%(link)s")
    _tell_officer(case, _("Rights request %(number)s: recipients must be told"), "recipients", body)


def report_deadline(case: RightsRequest) -> None:
    if case.is_overdue:
        _tell_officer(case, _("Rights request %(number)s is overdue"), f"overdue/{case.due_on}")
    else:
        _tell_officer(case, _("Rights request %(number)s is due soon"), f"soon/{case.due_on}")


def _write(
    case: RightsRequest, subject: StrOrPromise, body: StrOrPromise, is_answer: bool = False, **values: str
) -> None:
    if case.has_mailbox:
        with translation.override(case.language):
            shared = {"days": LINK_LIFETIME.days, "due": formats.date_format(case.due_on)}
        notices.queue(
            case.email, subject, body, shared | values, language=case.language, request=case, is_answer=is_answer
        )


def _tell_officer(case: RightsRequest, subject: StrOrPromise, occasion: str, body: StrOrPromise = DEADLINE) -> None:
    """Only a link: the officer's mailbox is out of erasure's reach."""
    page = notices.absolute(reverse("admin:privacy_rightsrequest_change", args=[case.pk]))
    values = {"number": case.pk, "due": case.due_on.isoformat(), "link": page}
    notices.tell_officer(subject, body, values, once=f"request/{case.pk}/{occasion}")
