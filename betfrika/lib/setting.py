"""The settings that an administrator makes in the browser. Every process reads them here, and keeps no copy.

Each has the name of its environment variable. That variable wins, then comes what was saved, then the default.
"""

import base64
import hashlib
from collections.abc import Callable

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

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
    "PUBLIC_URL_SEEN": "",
}
SECRETS = {"SERPER_API_KEY", "PLACES_API_KEY", "ANTHROPIC_API_KEY", "MAILBOX"}


def get(name: str) -> str:
    if name in SECRETS:
        return _from_environment(name) or _secret(name)
    default = DEFAULTS[name]
    return _from_environment(name) or _saved(name) or (default() if callable(default) else default)


def is_fixed(name: str) -> bool:
    return bool(_from_environment(name))


def save(name: str, value: str) -> None:
    """An empty value brings the default back."""
    if name in SECRETS:
        sealed = _cipher().encrypt(value.encode()).decode()
        Secret.objects.update_or_create(name=name, defaults={"sealed": sealed})
    elif name in DEFAULTS:
        Setting.objects.update_or_create(name=name, defaults={"value": value})
    else:
        raise KeyError(name)


def logo() -> bytes:
    """A PNG picture, or nothing."""
    return base64.b64decode(get("LOGO"))


def _from_environment(name: str) -> str:
    return getattr(settings, name, "")


def _saved(name: str) -> str:
    return Setting.objects.filter(name=name).values_list("value", flat=True).first() or ""


def _secret(name: str) -> str:
    """Empty also if SECRET_KEY has changed since it was saved: it must then be entered again."""
    row = Secret.objects.filter(name=name).first()
    try:
        return _cipher().decrypt(row.sealed).decode() if row else ""
    except InvalidToken:
        return ""


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"secrets:{settings.SECRET_KEY}".encode()).digest()))
