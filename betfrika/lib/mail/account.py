"""Our mailbox: the one that EMAIL_URL and IMAP_URL name, or else the one connected in the browser."""

import contextlib
import functools
import json
import ssl
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from email.utils import parseaddr
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import certifi
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from betfrika.lib import setting
from betfrika.lib.hashing import digest
from betfrika.lib.mail.trouble import PASSING, Cause
from betfrika.models import Secret

TIMEOUT_SECONDS = 20
TLS, STARTTLS, UNENCRYPTED = "tls", "starttls", "none"
SCHEMES = {"smtp": UNENCRYPTED, "smtp+tls": STARTTLS, "smtps": STARTTLS, "smtp+ssl": TLS}
IMAP_SCHEMES = {"imap+ssl": (TLS, 993), "imaps": (TLS, 993), "imap+tls": (STARTTLS, 143)}


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    encryption: str

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Grant:
    """The app that was registered at Microsoft or Google, and the tokens that it got for the mailbox."""

    client_id: str
    client_secret: str = field(repr=False)
    tenant: str = ""
    refresh_token: str = field(default="", repr=False)
    access_token: str = field(default="", repr=False)
    expires_at: float = 0


@dataclass(frozen=True)
class Account:
    smtp: Server
    imap: Server | None = None  # without it, the mailbox only sends
    address: str = ""
    user: str = ""
    password: str = field(default="", repr=False)
    grant: Grant | None = None  # in place of a password
    provider: str = ""  # its key in providers.toml
    # Only from IMAP_URL: a server often sends through a relay, which has a login of its own.
    imap_user: str = ""
    imap_password: str = field(default="", repr=False)


def current() -> Account | None:
    if not is_fixed():
        return saved()
    account = from_url(settings.EMAIL_URL)
    return replace(account, **imap_from_url(settings.IMAP_URL)) if settings.IMAP_URL else account


def inbox_address() -> str:
    """The address of the mailbox that we read. Empty if we read none."""
    account = current()
    if not (account and account.imap):
        return ""
    if is_fixed():
        return account.imap_user if "@" in account.imap_user else parseaddr(settings.EMAIL_FROM)[1]
    return account.address


def inbox_digest() -> str:
    """By which that mailbox is known again, whatever its server and its way of logging in. Empty if we read none."""
    return digest("inbox", inbox_address().lower())


def reading_since() -> datetime:
    """When the mailbox that we read was connected. If nothing says so yet, as after an upgrade, that is now."""
    mailbox = inbox_digest()
    noted_for, _space, moment = setting.get("MAILBOX_SINCE").partition(" ")
    if noted_for != mailbox:
        moment = timezone.now().replace(microsecond=0).isoformat()  # a server's times are in whole seconds
        setting.save("MAILBOX_SINCE", f"{mailbox} {moment}")
    return datetime.fromisoformat(moment)


def is_fixed() -> bool:
    return bool(settings.EMAIL_URL)


def from_url(url: str) -> Account:
    """Raises ValueError, whose words never quote the URL, since it holds a password."""
    try:
        parts = urlsplit(url)
        encryption, port, host = SCHEMES[parts.scheme], parts.port, parts.hostname or ""
        host.encode("idna")
    except (KeyError, ValueError):
        host = ""
    if not host:
        raise ValueError("EMAIL_URL must be like smtp+tls://name:password@host:587.")
    switches = {name.upper() for name, values in parse_qs(parts.query).items() if values[0] != "0"}
    if "EMAIL_USE_SSL" in switches or (parts.scheme == "smtps" and port == 465):  # that port never speaks STARTTLS
        encryption = TLS
    elif "EMAIL_USE_TLS" in switches:
        encryption = STARTTLS
    user = unquote(parts.username or "")
    server = Server(host, port or (465 if encryption == TLS else 25), encryption)
    return Account(server, address=user if "@" in user else "", user=user, password=unquote(parts.password or ""))


def imap_from_url(url: str) -> dict[str, Any]:
    """The fields of an Account that IMAP_URL gives. Raises ValueError, likewise."""
    with contextlib.suppress(KeyError, ValueError):
        parts = urlsplit(url)
        encryption, usual_port = IMAP_SCHEMES[parts.scheme]
        if parts.hostname and parts.hostname.encode("idna") and parts.username and parts.password:
            server = Server(parts.hostname, parts.port or usual_port, encryption)
            return {"imap": server, "imap_user": unquote(parts.username), "imap_password": unquote(parts.password)}
    raise ValueError("IMAP_URL must be like imap+ssl://name:password@host:993.")


def saved() -> Account | None:
    fields = stored().get("account")
    return from_fields(fields) if fields else None


def save(account: Account) -> None:
    with changing() as secret:
        secret["account"] = asdict(account)
        secret.pop("sign_in", None)
    note_login(None)
    if inbox_address():
        reading_since()


def disconnect() -> None:
    setting.save("MAILBOX", "")
    note_login(None)


def failure() -> Cause | None:
    """Why the mailbox no longer lets us in, if that will not pass by itself."""
    cause = setting.get("MAILBOX_FAILURE")
    return Cause(cause) if cause else None


def note_login(failed_for: Cause | None) -> None:
    if failed_for not in PASSING and failed_for != failure():
        setting.save("MAILBOX_FAILURE", failed_for or "")


def dkim_selector(account: Account, domain: str) -> str:
    """One that was typed for another provider or domain does not count."""
    typed = stored().get("dkim", {})
    return typed["selector"] if typed.get("for") == _signer(account, domain) else ""


def save_dkim_selector(account: Account, domain: str, selector: str) -> None:
    with changing() as secret:
        secret["dkim"] = {"selector": selector, "for": _signer(account, domain)}


def _signer(account: Account, domain: str) -> list[str]:
    return [account.provider, account.smtp.host, domain]


def stored() -> dict[str, Any]:
    """The one encrypted secret: the "account", its "dkim" selector, and a "sign_in" that has not led to one yet."""
    return json.loads(setting.get("MAILBOX") or "{}")


@contextlib.contextmanager
def changing() -> Iterator[dict[str, Any]]:
    """Yields what is stored, to be changed in place. Other processes wait meanwhile, so none undoes the change."""
    with transaction.atomic():
        Secret.objects.select_for_update().filter(name="MAILBOX").first()
        yield (secret := stored())
        setting.save("MAILBOX", json.dumps(secret) if secret else "")


def from_fields(fields: dict[str, Any]) -> Account:
    """The reverse of `asdict`."""
    kinds = {"smtp": Server, "imap": Server, "grant": Grant}
    return Account(**fields | {name: kind(**fields[name]) for name, kind in kinds.items() if fields[name]})


def tls_context() -> ssl.SSLContext:
    """It verifies the certificate and the server's name, which Python's mail clients don't do by themselves."""
    return _trusting(settings.MAIL_CA_BUNDLE)


@functools.cache
def _trusting(bundle: str) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=bundle or None)
    if not bundle:
        context.load_verify_locations(certifi.where())  # on a Mac, Python may know none of the system's
    return context
