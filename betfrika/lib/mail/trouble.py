"""Why the mailbox cannot be used, in words for whoever must put it right."""

import socket
import ssl
from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Cause(TextChoices):
    NO_MAILBOX = "no_mailbox", _("No mailbox is connected.")
    UNKNOWN_HOST = "unknown_host", _("The server’s name was not found. Check the name, and the internet connection.")
    NO_ANSWER = (
        "no_answer",
        _("The server does not answer. It may be down, the port may be wrong, or a firewall may be in the way."),
    )
    SILENT = (
        "silent",
        _("The server takes the connection but says nothing. This port may need the encryption SSL/TLS, not STARTTLS."),
    )
    LINE_BROKE = "line_broke", _("The connection to the server broke off.")
    BUSY = "busy", _("The server is busy or has a fault. This usually passes.")
    TURNED_AWAY = "turned_away", _("The server does not accept connections from this computer.")
    CERTIFICATE = (
        "certificate",
        _(
            "The server’s certificate has expired, is made out to another name or cannot be trusted, so no password "
            "was sent. Use the server name that your provider gives."
        ),
    )
    NO_ENCRYPTION = (
        "no_encryption",
        _("The server does not offer this kind of encryption on this port, so no password was sent."),
    )
    NO_SUCH_LOGIN = "no_such_login", _("The server does not offer this way of logging in.")
    PASSWORD = "password", _("The server did not accept the user name and password.")
    ONLY_ASCII = (
        "only_ascii",
        _("This server takes no accents or other special letters in a user name or password. Choose one without."),
    )
    APP_PASSWORD = "app_password", _("The provider wants an app password here, not the account’s own password.")
    SWITCHED_OFF = (
        "switched_off",
        _("This way of logging in is switched off for the mailbox. Whoever manages your mail can switch it on."),
    )
    TOKEN = (
        "token",
        _("The server did not accept the sign-in for this mailbox. Connect it again, and sign in as the mailbox."),
    )
    GRANT_ENDED = (
        "grant_ended",
        _("The permission to use the mailbox has expired or was withdrawn. Connect the mailbox again."),
    )
    APP_REFUSED = (
        "app_refused",
        _(
            "The provider does not accept the app’s ID or secret. A secret expires after some time: make a new one, "
            "and connect the mailbox again."
        ),
    )
    NO_SIGN_IN = "no_sign_in", _("The provider’s sign-in service cannot be reached. This usually passes.")
    DECLINED = "declined", _("The provider did not give the permission to use the mailbox.")
    NO_INBOX = "no_inbox", _("The server does not let us open the inbox.")


PASSING = {Cause.UNKNOWN_HOST, Cause.NO_ANSWER, Cause.SILENT, Cause.LINE_BROKE, Cause.BUSY, Cause.NO_SIGN_IN}


@dataclass
class Trouble(Exception):
    cause: Cause
    answer: str = ""  # the server's own words, if it had any


def of_the_line(error: OSError) -> Cause:
    if isinstance(error, ssl.SSLCertVerificationError):
        return Cause.CERTIFICATE
    if isinstance(error, ssl.SSLEOFError | ssl.SSLZeroReturnError | ConnectionResetError | BrokenPipeError):
        return Cause.LINE_BROKE
    if isinstance(error, ssl.SSLError):
        return Cause.NO_ENCRYPTION
    return Cause.UNKNOWN_HOST if isinstance(error, socket.gaierror) else Cause.NO_ANSWER


def quoted(text: bytes | str, *secrets: str) -> str:
    """A server's words, fit to be stored and shown: one short line, without addresses or what we told it in secret."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    for secret in filter(None, secrets):
        text = text.replace(secret, "…")
    words = "".join(letter for letter in text if letter.isprintable() or letter.isspace()).split()
    return " ".join("…" if "@" in word else word for word in words)[:290]
