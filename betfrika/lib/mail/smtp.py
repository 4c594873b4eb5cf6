"""Handing one message to the mail server. All mail leaves through here."""

import base64
import contextlib
import logging
import re
import smtplib
from collections.abc import Iterator
from dataclasses import dataclass
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid, parseaddr

import idna
from django.conf import settings
from django.utils import timezone, translation

from betfrika.lib import setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import oauth, refusals, trouble
from betfrika.lib.mail.account import STARTTLS, TIMEOUT_SECONDS, TLS, Account, Server
from betfrika.lib.mail.refusals import Outcome, Step
from betfrika.lib.mail.trouble import Cause, Trouble

logger = logging.getLogger(__name__)

LOGIN_SWITCHED_OFF = re.compile(r"(authentication|login) is disabled|security defaults", re.IGNORECASE)
APP_PASSWORD_WANTED = re.compile(r"app(lication)?[- ](specific )?password", re.IGNORECASE)


@dataclass
class NotConnected(Exception):
    cause: Cause
    answer: str = ""

    @property
    def outcome(self) -> Outcome:
        return Outcome.DOWN if self.cause in trouble.PASSING else Outcome.LOGIN

    @property
    def reply(self) -> str:
        """The cause, and the server's words if it had any. It gets stored, so it is in the staff's language."""
        with translation.override(setting.get("STAFF_LANGUAGE")):
            return (f"{self.cause.label} ({self.answer})" if self.answer else str(self.cause.label))[:300]


def is_set_up() -> bool:
    account = accounts.current()
    return bool(account and _own_address(account))


def sender(account: Account | None = None) -> tuple[str, str]:
    """The name and the address that our mail comes from. The address is empty while we have none."""
    return one_line(parseaddr(settings.EMAIL_FROM)[0] or setting.get("CONTROLLER_NAME")), _own_address(account)


def _own_address(account: Account | None) -> str:
    address = parseaddr(settings.EMAIL_FROM)[1]
    if not address and accounts.is_fixed():
        contact = setting.get("PRIVACY_CONTACT_EMAIL")
        if setting.chosen("PRIVACY_CONTACT_EMAIL") or not contact.lower().startswith("bot@"):  # the crawler's
            address = contact
    if not address and (account := account or accounts.current()):
        address = account.address
    return wire_address(address)


def new_mail(recipient: str, subject: str, text: str, account: Account | None = None) -> EmailMessage:
    """Plain text, so there is nothing in it that could track its reader."""
    name, own_address = sender(account)
    mail = EmailMessage(policy.SMTP.clone(refold_source="none"))
    # Raw, because the library's own folding adds spaces to subjects and turns a long link into encoded words.
    if own_address:  # a mail that is only written to a file may have none
        mail.set_raw("From", formataddr((name, own_address)))
    mail["To"] = wire_address(recipient)
    mail.set_raw("Subject", Header(one_line(subject), "utf-8", header_name="Subject").encode())
    mail["Date"] = format_datetime(timezone.localtime())
    mail["Message-ID"] = new_message_id(account)
    mail.set_content(text, cte="quoted-printable")
    return mail


def new_message_id(account: Account | None = None) -> str:
    return make_msgid(domain=_domain(sender(account)[1]))


def reply_subject(subject: str) -> str:
    return subject if subject.lower().startswith("re:") else f"Re: {subject}"


def send(mail: EmailMessage) -> tuple[Outcome, str]:
    """With the cause, if it was not sent."""
    try:
        with connect() as server:
            return hand_over(server, mail)
    except NotConnected as error:
        return error.outcome, error.reply


def may_pass(outcome: Outcome, reply: str) -> bool:
    """Whether nothing was delivered, and the same message may be taken later."""
    if outcome in (Outcome.REFUSED, Outcome.UNCLEAR):
        return bool(refusals.OUR_QUOTA.search(reply))
    return outcome in (Outcome.DOWN, Outcome.LOGIN, Outcome.LATER)


@contextlib.contextmanager
def connect() -> Iterator[smtplib.SMTP]:
    """Logged in to our mailbox. Raises NotConnected."""
    if not (account := accounts.current()):
        raise NotConnected(Cause.NO_MAILBOX)
    try:
        with reach(account) as server:
            log_in(server, account)
            accounts.note_login(None)
            yield server
    except NotConnected as error:
        accounts.note_login(error.cause)
        raise


@contextlib.contextmanager
def reach(account: Account) -> Iterator[smtplib.SMTP]:
    """Connected, greeted and encrypted, but not logged in. Raises NotConnected."""
    where = account.smtp
    # Some servers refuse Python's own greeting, which in a container is a name without a dot.
    greeting = _domain(sender(account)[1])
    server: smtplib.SMTP
    with _explained(Cause.TURNED_AWAY):
        if where.encryption == TLS:
            context = accounts.tls_context()
            server = smtplib.SMTP_SSL(where.host, where.port, greeting, timeout=TIMEOUT_SECONDS, context=context)
        else:
            server = _greeted_in_the_clear(where, greeting)
    try:
        with _explained(Cause.TURNED_AWAY):
            server.ehlo_or_helo_if_needed()
        if where.encryption == STARTTLS:
            with _explained(Cause.NO_ENCRYPTION):
                server.starttls(context=accounts.tls_context())
                server.ehlo_or_helo_if_needed()
        yield server
    finally:
        with contextlib.suppress(OSError):
            server.quit()
        server.close()


def _greeted_in_the_clear(where: Server, greeting: str) -> smtplib.SMTP:
    try:
        return smtplib.SMTP(where.host, where.port, greeting, timeout=TIMEOUT_SECONDS)
    except smtplib.SMTPServerDisconnected as error:
        if isinstance(error.__context__, TimeoutError):  # on a port for TLS, each side waits for the other to begin
            raise Trouble(Cause.SILENT) from None
        raise


def log_in(server: smtplib.SMTP, account: Account) -> None:
    """Raises NotConnected. By hand, since smtplib knows no tokens, and no letters beyond ASCII in a password."""
    offered = server.esmtp_features.get("auth", "").upper().split()
    with _explained(Cause.PASSWORD):
        if account.grant:
            _log_in_with_token(server, account, offered)
        elif not (account.user and account.password):
            return  # a relay that knows us by our network address
        elif "PLAIN" in offered:
            _authenticate(server, "PLAIN", account.password, [f"\0{account.user}\0{account.password}"])
        elif "LOGIN" in offered:
            _authenticate(server, "LOGIN", account.password, ["", account.user, account.password])
        elif "CRAM-MD5" in offered:
            if not (account.user + account.password).isascii():
                raise Trouble(Cause.ONLY_ASCII)
            server.login(account.user, account.password)
        else:
            raise Trouble(Cause.NO_SUCH_LOGIN)


def _log_in_with_token(server: smtplib.SMTP, account: Account, offered: list[str]) -> None:
    if "XOAUTH2" not in offered:
        raise Trouble(Cause.NO_SUCH_LOGIN)
    token = oauth.access_token(account)
    try:
        # The empty line answers the challenge in which Google says what is wrong.
        _authenticate(server, "XOAUTH2", token, [f"user={account.user}\1auth=Bearer {token}\1\1", ""])
    except Trouble as error:
        if error.cause != Cause.PASSWORD:
            raise
        oauth.drop_access_token(token)
        raise Trouble(Cause.TOKEN, error.answer) from None


def _authenticate(server: smtplib.SMTP, mechanism: str, secret: str, lines: list[str]) -> None:
    """The first line goes with the command, and each further one when the server asks for more."""
    first, *further = encoded = [base64.b64encode(line.encode()).decode() for line in lines]
    code, text = server.docmd("AUTH", f"{mechanism} {first}".strip())
    while code == 334 and further:
        code, text = server.docmd(further.pop(0))
    if code == 235:
        return
    answer = f"{code} {trouble.quoted(text, *encoded, secret)}"
    if code < 500:
        raise Trouble(Cause.BUSY, answer)
    if LOGIN_SWITCHED_OFF.search(answer):
        raise Trouble(Cause.SWITCHED_OFF, answer)
    raise Trouble(Cause.APP_PASSWORD if APP_PASSWORD_WANTED.search(answer) else Cause.PASSWORD, answer)


@contextlib.contextmanager
def _explained(if_refused: Cause) -> Iterator[None]:
    """Turns whatever goes wrong on the way in into NotConnected."""
    try:
        yield
    except Trouble as error:
        logger.warning("The mail server did not let us in: %s", error.cause)
        raise NotConnected(error.cause, error.answer) from None
    except smtplib.SMTPResponseException as error:
        logger.warning("The mail server did not let us in: %s, code %d", error, error.smtp_code)
        cause = if_refused if error.smtp_code >= 500 else Cause.BUSY
        raise NotConnected(cause, _reply(error.smtp_code, error.smtp_error)) from None
    except OSError as error:
        logger.warning("The mail server cannot be used: %s", error)
        not_offered = isinstance(error, smtplib.SMTPNotSupportedError)
        raise NotConnected(if_refused if not_offered else trouble.of_the_line(error)) from None


def try_sender(server: smtplib.SMTP, address: str) -> str:
    """Why the server takes no mail from this address; empty if it does, or keeps that for later."""
    try:
        code, text = server.mail(address)
    except OSError:
        return NotConnected(Cause.LINE_BROKE).reply
    _start_afresh(server)
    return "" if code == 250 else _reply(code, text)


def hand_over(server: smtplib.SMTP, mail: EmailMessage) -> tuple[Outcome, str]:
    """Step by step, because only a failure before DATA proves that nothing was delivered."""
    if not mail["To"].addresses:  # it has no `wire_address`
        return Outcome.NO_SUCH_RECIPIENT, ""
    if not mail["From"]:
        return Outcome.LOGIN, NotConnected(Cause.NO_MAILBOX).reply
    try:
        code, text = server.mail(mail["From"].addresses[0].addr_spec)
        if code != 250:
            return _refusal(server, Step.SENDER, code, text)
        code, text = server.rcpt(mail["To"].addresses[0].addr_spec)
        if code not in (250, 251):
            return _refusal(server, Step.RECIPIENT, code, text)
    except OSError as error:
        logger.warning("The line to the mail server broke before a message had left: %s", error)
        return Outcome.DOWN, NotConnected(Cause.LINE_BROKE).reply
    try:
        code, text = server.data(mail.as_bytes())
    except smtplib.SMTPDataError as error:  # it declined to take the text at all
        return _refusal(server, Step.TEXT, error.smtp_code, error.smtp_error)
    except OSError as error:
        logger.warning("The line to the mail server broke after a message had left: %s", error)
        return Outcome.UNKNOWN, ""
    if 400 <= code < 600:
        return _refusal(server, Step.TEXT, code, text)
    return Outcome.SENT if code == 250 else Outcome.UNKNOWN, ""


def _refusal(server: smtplib.SMTP, step: Step, code: int, text: bytes | str) -> tuple[Outcome, str]:
    logger.warning("The mail server refused a message with code %d", code)  # its words may name the recipient
    _start_afresh(server)
    reply = _reply(code, text)
    return refusals.meaning(step, reply), reply


def _start_afresh(server: smtplib.SMTP) -> None:
    """So that the connection can carry another message."""
    with contextlib.suppress(OSError):
        server.rset()


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {trouble.quoted(text)}".strip()


def _domain(address: str) -> str:
    return address.rpartition("@")[2] or "betfrika.invalid"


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
