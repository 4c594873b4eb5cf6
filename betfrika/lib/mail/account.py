"""The mailbox that we send from: the one that EMAIL_URL names, or else the one connected in the browser."""

import contextlib
import functools
import json
import ssl
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import certifi
from django.conf import settings
from django.db import transaction

from betfrika.lib import setting
from betfrika.lib.mail.trouble import PASSING, Cause
from betfrika.models import Secret

TIMEOUT_SECONDS = 20
TLS, STARTTLS, UNENCRYPTED = "tls", "starttls", "none"
SCHEMES = {"smtp": UNENCRYPTED, "smtp+tls": STARTTLS, "smtps": STARTTLS, "smtp+ssl": TLS}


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


def current() -> Account | None:
    return from_url(settings.EMAIL_URL) if is_fixed() else saved()


def inbox_address() -> str:
    """The address of the mailbox that we read. Empty if we read none."""
    account = current()
    return account.address if account and account.imap else ""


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


def saved() -> Account | None:
    fields = stored().get("account")
    return from_fields(fields) if fields else None


def save(account: Account) -> None:
    with changing() as secret:
        secret["account"] = asdict(account)
        secret.pop("sign_in", None)
    note_login(None)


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
