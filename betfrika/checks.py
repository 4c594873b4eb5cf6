"""Settings that contradict each other, and what `check --deploy` misses for going public."""

import re
from collections.abc import Iterator
from email.utils import parseaddr
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks

from betfrika import environment
from organizations.values.emails import MAILBOX

TAG = "settings"
ORIGIN = re.compile(r"https?://[^/\s?#@]+")
POLITE_PAUSE_SECONDS = 1


@checks.register(TAG)
def consistent(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Error(problem, id="betfrika.E001") for problem in (*_malformed(), *_half_set())]


@checks.register(TAG, deploy=True)
def ready_for_the_public(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Warning(problem, id="betfrika.W001") for problem in _missing()]


def _malformed() -> Iterator[str]:
    for name in ("CRAWLER_CONTACT_EMAIL", "PRIVACY_CONTACT_EMAIL"):
        if getattr(settings, name) and not MAILBOX.fullmatch(getattr(settings, name).lower()):
            yield f"{name} must be one e-mail address, without a name."
    if settings.EMAIL_FROM and not MAILBOX.fullmatch(parseaddr(settings.EMAIL_FROM)[1].lower()):
        yield "EMAIL_FROM must be like Betfrika <info@example.org>."
    if settings.PUBLIC_URL and not ORIGIN.fullmatch(settings.PUBLIC_URL):
        yield "PUBLIC_URL must be like https://crm.example.org, without a path."
    for name in ("CRAWLER_PROXY", "SERPER_BASE_URL", "PLACES_BASE_URL", "ANTHROPIC_BASE_URL", "OVERPASS_URL"):
        if getattr(settings, name) and not getattr(settings, name).startswith(("http://", "https://")):
            yield f"{name} must start with http:// or https://."
    if settings.CRAWLER_CA_BUNDLE and not Path(settings.CRAWLER_CA_BUNDLE).is_file():
        yield "CRAWLER_CA_BUNDLE must name a file of certificates."
    if not settings.CELERY_BROKER_URL.startswith(("memory:", "redis://", "rediss://")):
        yield "CELERY_BROKER_URL must be like redis://host:6379/0."
    if settings.LANGUAGE_CODE not in dict(settings.LANGUAGES):
        yield f"STAFF_LANGUAGE must be one of {', '.join(dict(settings.LANGUAGES))}."


def _half_set() -> Iterator[str]:
    if not settings.EMBEDDED and "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        yield "CELERY_BROKER_URL is set, but separate workers also need PostgreSQL. Set DATABASE_URL too, or neither."
    if settings.BEHIND_TLS_PROXY and not settings.PUBLIC_URL.startswith("https://"):
        yield "BEHIND_TLS_PROXY is set, so PUBLIC_URL must be the proxy's https:// address."


def _missing() -> Iterator[str]:
    if not settings.CONTROLLER_ADDRESS:
        yield "Set CONTROLLER_ADDRESS: the privacy policy and every mailing must give a postal address."
    if not settings.PUBLIC_URL.startswith("https://"):
        yield "Set PUBLIC_URL to this installation's https:// address: the links in mails and letters lead there."
    if not settings.BEHIND_TLS_PROXY:
        yield "Put a TLS proxy in front and set BEHIND_TLS_PROXY: passwords would travel in the clear."
    if not settings.EMAIL_URL:
        yield "Set EMAIL_URL: without mail, nobody can confirm a request for their data."
    elif not settings.MAIL_PROVIDER:
        yield "Set MAIL_PROVIDER: the privacy policy must name who delivers our mail."
    if settings.CRAWLER_PAUSE_SECONDS < POLITE_PAUSE_SECONDS:
        yield f"Set CRAWLER_PAUSE_SECONDS to {POLITE_PAUSE_SECONDS} or more: shorter pauses are for tests."
    for name in ("SECRET_KEY", "HASH_KEY"):
        if not settings.EMBEDDED and not environment.text(name):
            yield f"Set {name} to the content of {settings.DATA_DIR / name.lower()}: every process needs the same."
