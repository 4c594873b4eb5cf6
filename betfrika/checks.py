"""Settings that contradict each other, and what `check --deploy` misses for going public."""

import re
from collections.abc import Callable, Iterator
from email.utils import parseaddr
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import Error

from betfrika import environment
from betfrika.lib import setting
from betfrika.lib.mail import account, domains, smtp
from betfrika.lib.setting import from_environment
from organizations.values.emails import MAILBOX

TAG = "settings"
ORIGIN = re.compile(r"https?://[^/\s?#@]+")
POLITE_PAUSE_SECONDS = 1
WEB_ADDRESSES = [
    *("PRIVACY_POLICY_URL", "CRAWLER_PROXY", "OVERPASS_URL"),
    *("SERPER_BASE_URL", "PLACES_BASE_URL", "ANTHROPIC_BASE_URL"),
    *("MICROSOFT_LOGIN_URL", "GOOGLE_LOGIN_URL", "GOOGLE_TOKEN_URL"),
]


@checks.register(TAG)
def consistent(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Error(problem, id="betfrika.E001") for problem in (*_malformed(), *_half_set())]


@checks.register(TAG, deploy=True)
def ready_for_the_public(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Warning(problem, id="betfrika.W001") for problem in _missing()]


def _malformed() -> Iterator[str]:
    for name in ("CRAWLER_CONTACT_EMAIL", "PRIVACY_CONTACT_EMAIL"):
        if from_environment(name) and not MAILBOX.fullmatch(from_environment(name).lower()):
            yield f"{name} must be one e-mail address, without a name."
    if not _is_understood("EMAIL_URL", account.from_url):
        yield "EMAIL_URL must be like smtp+tls://name:password@host:587."
    if not _is_understood("IMAP_URL", account.imap_from_url):
        yield "IMAP_URL must be like imap+ssl://name:password@host:993."
    if not _is_understood("DNS_RESOLVER", domains.resolver_address):
        yield "DNS_RESOLVER must be like 192.0.2.1 or 192.0.2.1:5353."
    if settings.EMAIL_FROM and not MAILBOX.fullmatch(parseaddr(settings.EMAIL_FROM)[1].lower()):
        yield "EMAIL_FROM must be like Betfrika <info@example.org>."
    if from_environment("PUBLIC_URL") and not ORIGIN.fullmatch(from_environment("PUBLIC_URL")):
        yield "PUBLIC_URL must be like https://crm.example.org, without a path."
    for name in WEB_ADDRESSES:
        if from_environment(name) and not from_environment(name).startswith(("http://", "https://")):
            yield f"{name} must start with http:// or https://."
    for name in ("CRAWLER_CA_BUNDLE", "MAIL_CA_BUNDLE"):
        if from_environment(name) and not Path(from_environment(name)).is_file():
            yield f"{name} must name a file of certificates."
    if not settings.CELERY_BROKER_URL.startswith(("memory:", "redis://", "rediss://")):
        yield "CELERY_BROKER_URL must be like redis://host:6379/0."
    if from_environment("STAFF_LANGUAGE") not in ("", *dict(settings.LANGUAGES)):
        yield f"STAFF_LANGUAGE must be one of {', '.join(dict(settings.LANGUAGES))}."


def _is_understood(name: str, parse: Callable[[str], object]) -> bool:
    try:
        return not from_environment(name) or bool(parse(from_environment(name)))
    except ValueError:
        return False


def _half_set() -> Iterator[str]:
    if not settings.EMBEDDED and "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        yield "CELERY_BROKER_URL is set, but separate workers also need PostgreSQL. Set DATABASE_URL too, or neither."
    if settings.IMAP_URL and not (settings.EMAIL_URL and settings.EMAIL_FROM):
        yield "IMAP_URL is set, so EMAIL_URL and EMAIL_FROM must be set too."
    if settings.BEHIND_TLS_PROXY and not from_environment("PUBLIC_URL").startswith("https://"):
        yield "BEHIND_TLS_PROXY is set, so PUBLIC_URL must be the proxy's https:// address."


def _missing_in_the_admin() -> Iterator[str]:
    if not setting.knows_who_we_are():
        yield "Say who we are (Settings, or CONTROLLER_ADDRESS): the privacy policy and every mailing need it."
    if not setting.get("PUBLIC_URL").startswith("https://"):
        yield "Give the public https:// address (Settings, or PUBLIC_URL): links in mail and letters lead there."
    if not (_is_understood("EMAIL_URL", account.from_url) and _is_understood("IMAP_URL", account.imap_from_url)):
        return  # `consistent` says so
    if account.is_fixed() and not smtp.is_set_up():
        yield "Give the sender (EMAIL_FROM, or the privacy contact under Settings): without one, no mail is sent."
    elif not smtp.is_set_up():
        yield "Connect a mailbox (Settings, or EMAIL_URL): without mail, nobody can confirm a request for their data."
    elif not setting.get("MAIL_PROVIDER"):
        yield "Name the mail provider (Settings, or MAIL_PROVIDER): the privacy policy must say who delivers our mail."


def _missing() -> Iterator[str]:
    try:
        yield from _missing_in_the_admin()
    except Error:
        yield "The settings that were made in the browser cannot be read. Check the database, and run: betfrika migrate"
    if not settings.BEHIND_TLS_PROXY:
        yield "Put a TLS proxy in front and set BEHIND_TLS_PROXY: passwords would travel in the clear."
    if settings.CRAWLER_PAUSE_SECONDS < POLITE_PAUSE_SECONDS:
        yield f"Set CRAWLER_PAUSE_SECONDS to {POLITE_PAUSE_SECONDS} or more: shorter pauses are for tests."
    for name in ("SECRET_KEY", "HASH_KEY"):
        if not settings.EMBEDDED and not environment.text(name):
            yield f"Set {name} to the content of {settings.DATA_DIR / name.lower()}: every process needs the same."
