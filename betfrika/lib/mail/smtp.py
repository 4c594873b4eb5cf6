"""Handing one message to the mail server, and what its answer means. All mail leaves through here."""

import contextlib
import logging
import re
import smtplib
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid, parseaddr
from enum import Enum, auto

import idna
from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.utils import timezone

from betfrika.lib import setting

logger = logging.getLogger(__name__)

STATUS_CODE = re.compile(r"\b[45]\.\d{1,3}\.\d{1,3}\b(?!\.\d)")
UNKNOWN_RECIPIENT_CODES = {"5.1.1", "5.1.2", "5.1.6", "5.1.10"}  # RFC 3463 and 7505
UNKNOWN_RECIPIENT = re.compile(
    r"(unknown|no such|invalid) (user|recipient|mailbox)|(user|recipient|mailbox) (unknown|not found|does not exist)"
)
QUOTA = re.compile(r"quota|limit|too many")


class Outcome(Enum):
    SENT = auto()
    UNKNOWN = auto()  # the line broke after the message had left
    NO_SUCH_RECIPIENT = auto()
    LATER = auto()  # this recipient, or this message, may be taken later
    RECIPIENT_REFUSED = auto()  # for good, though the address may exist
    DOWN = auto()
    LOGIN = auto()
    REFUSED = auto()


@dataclass
class NotConnected(Exception):
    outcome: Outcome
    reply: str = ""


def is_set_up() -> bool:
    return bool(settings.EMAIL_URL) and settings.EMAIL_BACKEND == "django.core.mail.backends.smtp.EmailBackend"


def sender() -> tuple[str, str]:
    """The name and the address that our mail comes from."""
    name, address = parseaddr(settings.EMAIL_FROM or setting.get("PRIVACY_CONTACT_EMAIL"))
    return name or setting.get("CONTROLLER_NAME"), address


def new_mail(recipient: str, subject: str, text: str) -> EmailMessage:
    """Plain text, so there is nothing in it that could track its reader."""
    name, own_address = sender()
    mail = EmailMessage(policy.SMTP.clone(refold_source="none"))
    # Raw, because the library's own folding adds spaces to subjects and turns a long link into encoded words.
    mail.set_raw("From", formataddr((name, own_address)))
    mail["To"] = wire_address(recipient)
    mail.set_raw("Subject", Header(one_line(subject), "utf-8", header_name="Subject").encode())
    mail["Date"] = format_datetime(timezone.localtime())
    mail["Message-ID"] = make_msgid(domain=own_address.rpartition("@")[2])
    mail.set_content(text, cte="quoted-printable")
    return mail


def send(mail: EmailMessage) -> tuple[Outcome, str]:
    """With the server's reply, if it refused."""
    try:
        with connect() as server:
            return hand_over(server, mail)
    except NotConnected as error:
        return error.outcome, error.reply


def may_pass(outcome: Outcome, reply: str) -> bool:
    """Whether nothing was delivered, and the same message may be taken later."""
    return outcome in (Outcome.DOWN, Outcome.LOGIN) or reply.startswith("4")


@contextlib.contextmanager
def connect() -> Iterator[smtplib.SMTP]:
    backend = EmailBackend()
    try:
        yield _open(backend)
    finally:
        with contextlib.suppress(OSError):
            backend.close()


def _open(backend: EmailBackend) -> smtplib.SMTP:
    try:
        backend.open()
        assert backend.connection
        backend.connection.ehlo_or_helo_if_needed()
    except smtplib.SMTPResponseException as error:
        logger.warning("The mail server did not let us in: %s, code %d", error, error.smtp_code)
        lasting = error.smtp_code >= 500 or isinstance(error, smtplib.SMTPAuthenticationError)
        raise NotConnected(
            Outcome.LOGIN if lasting else Outcome.DOWN, _reply(error.smtp_code, error.smtp_error)
        ) from None
    except OSError as error:
        logger.warning("The mail server cannot be used: %s", error)
        # smtplib raises its base class when the server offers no way to sign in that it knows.
        lasting = type(error) in (smtplib.SMTPException, smtplib.SMTPNotSupportedError, ssl.SSLCertVerificationError)
        raise NotConnected(Outcome.LOGIN if lasting else Outcome.DOWN, str(error)[:300] if lasting else "") from None
    return backend.connection


def hand_over(server: smtplib.SMTP, mail: EmailMessage) -> tuple[Outcome, str]:
    """Step by step, because only a failure before DATA proves that nothing was delivered."""
    if not mail["To"].addresses:  # it has no `wire_address`
        return Outcome.NO_SUCH_RECIPIENT, ""
    try:
        code, text = server.mail(mail["From"].addresses[0].addr_spec)
        if code != 250:
            return _refusal(code, text, about_recipient=False)
        code, text = server.rcpt(mail["To"].addresses[0].addr_spec)
        if code not in (250, 251):
            return _refusal(code, text, about_recipient=True)
    except OSError as error:
        logger.warning("The line to the mail server broke before a message had left: %s", error)
        return Outcome.DOWN, ""
    try:
        code, text = server.data(mail.as_bytes())
    except smtplib.SMTPDataError as error:  # it declined to take the text at all
        return _refusal(error.smtp_code, error.smtp_error, about_recipient=False)
    except OSError as error:
        logger.warning("The line to the mail server broke after a message had left: %s", error)
        return Outcome.UNKNOWN, ""
    if 400 <= code < 600:
        return _refusal(code, text, about_recipient=True)
    return Outcome.SENT if code == 250 else Outcome.UNKNOWN, ""


def _refusal(code: int, text: bytes | str, about_recipient: bool) -> tuple[Outcome, str]:
    logger.warning("The mail server refused a message with code %d", code)  # its words may name the recipient
    reply = _reply(code, text)
    words = reply.lower()
    if code < 500:
        return Outcome.REFUSED if QUOTA.search(words) else Outcome.LATER, reply
    status = STATUS_CODE.search(words)
    unknown = status[0] in UNKNOWN_RECIPIENT_CODES if status else UNKNOWN_RECIPIENT.search(words)
    # Many servers keep their complaint about the sender until they are given a recipient.
    if about_recipient and unknown and "sender" not in words:
        return Outcome.NO_SUCH_RECIPIENT, reply
    return Outcome.REFUSED, reply


def _reply(code: int, text: bytes | str) -> str:
    words = one_line(text.decode(errors="replace") if isinstance(text, bytes) else text).split()
    return " ".join([str(code), *("…" if "@" in word else word for word in words)])[:300]


def wire_address(mailbox: str) -> str:
    """The mailbox in ASCII, as every mail server takes it; "" if it has no such form."""
    local, _at, domain = mailbox.rpartition("@")
    if not local.isascii() or "" in local.split("."):
        return ""
    try:
        return mailbox if domain.isascii() else f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except idna.IDNAError:
        return ""


def one_line(text: str) -> str:
    return " ".join("".join(letter for letter in text if letter.isprintable() or letter.isspace()).split())
