"""The settings that an administrator makes in the browser. Every process reads them here, and keeps no copy.

Each has the name of its environment variable. That variable wins, then comes what was saved, then the default.
"""

import base64
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from betfrika.models import Secret, Setting

DEFAULTS: dict[str, str | Callable[[], str]] = {
    "CONTROLLER_NAME": "Betfrika ASBL/e.V.",
    "CONTROLLER_ADDRESS": "",
    "CONTROLLER_PHONE": "",
    "CRAWLER_CONTACT_EMAIL": "bot@betfrika.org",
    "PRIVACY_CONTACT_EMAIL": lambda: get("CRAWLER_CONTACT_EMAIL"),
    "HOSTING_PROVIDER": "Microsoft Azure (DE, IE)",
    "MAIL_PROVIDER": "",
    "STAFF_LANGUAGE": "en",
    "PUBLIC_URL": "",
    "PRIVACY_POLICY_URL": "",
    # The program keeps these for itself, so no environment variable sets them.
    "LOGO": "",
    "SKIPPED_STEPS": "",
    "DOWNLOADED_PAGES": "",
    "PUBLISHED_PAGES": "",
    "SERVER_IS_OUR_OWN": "",
    "MAILBOX_FAILURE": "",
    "MAILBOX_SINCE": "",
    "LOCAL_URL": "http://127.0.0.1:8000",
    "PUBLIC_URL_SEEN": "",
    "PUBLIC_URL_FAILURE": "",
    "PUBLIC_URLS_EVER_SEEN": "",
}
SECRETS = {"SERPER_API_KEY", "PLACES_API_KEY", "ANTHROPIC_API_KEY", "MAILBOX"}
# Not true of a copy elsewhere.
ABOUT_THIS_MACHINE = ["LOCAL_URL", "PUBLIC_URL_SEEN", "PUBLIC_URL_FAILURE", "MAILBOX_FAILURE", "MAILBOX_SINCE"]
# A restore takes back neither the links that we sent nor the pages on our website.
ABOUT_THE_OUTSIDE = ["PUBLIC_URLS_EVER_SEEN", "DOWNLOADED_PAGES", "PUBLISHED_PAGES"]
NO_HOST = "none"  # as HOSTING_PROVIDER: Betfrika runs on a computer of our own

_read_already: ContextVar[dict[str, str] | None] = ContextVar("settings", default=None)


def get(name: str) -> str:
    if name in SECRETS:
        return from_environment(name) or _opened(_stored(name))
    default = DEFAULTS[name]
    return chosen(name) or (default() if callable(default) else default)


def chosen(name: str) -> str:
    """Without the default: empty unless somebody has set it. Not for secrets."""
    return from_environment(name) or _stored(name)


def from_environment(name: str) -> str:
    """For what must work without the database."""
    return getattr(settings, name, "").strip()


def is_fixed(name: str) -> bool:
    return bool(from_environment(name))


@sensitive_variables()
def save(name: str, value: str) -> None:
    """An empty value brings the default back, and removes a secret."""
    if name in DEFAULTS:
        Setting.objects.update_or_create(name=name, defaults={"value": value})
    elif name not in SECRETS:
        raise KeyError(name)
    elif value:
        Secret.objects.update_or_create(name=name, defaults={"sealed": _cipher().encrypt(value.encode()).decode()})
    else:
        Secret.objects.filter(name=name).delete()


def knows_who_we_are() -> bool:
    """Whether our address and contact may be given out.

    The default contact is somebody else's mailbox. Only an installation that is set up in the environment, where the
    manual names that default, is taken to mean it.
    """
    has_contact = is_fixed("CONTROLLER_ADDRESS") or chosen("PRIVACY_CONTACT_EMAIL") or chosen("CRAWLER_CONTACT_EMAIL")
    return bool(has_contact and get("CONTROLLER_ADDRESS"))


def logo() -> bytes:
    """A PNG picture, or nothing."""
    return base64.b64decode(get("LOGO"))


def hosting_provider() -> str:
    """Empty if nobody but us holds the data."""
    name = get("HOSTING_PROVIDER")
    return "" if name.lower() == NO_HOST else name


def lost_secrets() -> set[str]:
    """Those that must be entered again: they were saved under another SECRET_KEY, or a backup brought only the name."""
    return {name for name in SECRETS if _stored(name) and not get(name)}


@contextmanager
def read_at_once() -> Iterator[None]:
    """For a page that shows many settings: in this block, they all come from one query. Save none in it."""
    saved = Setting.objects.values_list("name", "value").union(Secret.objects.values_list("name", "sealed"), all=True)
    outer = _read_already.set(dict(saved))
    try:
        yield
    finally:
        _read_already.reset(outer)


@contextmanager
def outlasting_a_restore() -> Iterator[None]:
    """Keep our secrets, and what we know better than a backup, while the block replaces every table."""
    has_mailbox = get("MAILBOX") or from_environment("EMAIL_URL")  # it stays, so its provider's name must
    still_true = Setting.objects.filter(name__in=[*ABOUT_THE_OUTSIDE, *(["MAIL_PROVIDER"] if has_mailbox else [])])
    about_this_machine = Setting.objects.filter(name__in=ABOUT_THIS_MACHINE)
    ours = [*Secret.objects.all(), *about_this_machine.all(), *still_true.exclude(value="")]
    yield
    about_this_machine.delete()
    for row in ours:
        row.save()


def _stored(name: str) -> str:
    if (all_of_them := _read_already.get()) is not None:
        return all_of_them.get(name, "")
    rows = Secret.objects.values_list("sealed") if name in SECRETS else Setting.objects.values_list("value")
    return (rows.filter(name=name).first() or [""])[0]


def _opened(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return ""


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"secrets:{settings.SECRET_KEY}".encode()).digest()))
