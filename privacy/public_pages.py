"""What /bot and the privacy policy state, and both as files for a non-profit that has no public address."""

import base64
import hashlib
import io
import zipfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error
from django.template.loader import render_to_string
from django.utils import translation
from lxml import html

from betfrika import policy
from betfrika.lib import setting
from betfrika.lib.mail import smtp

FILES = {"privacy": "privacy/public/privacy_policy.html", "bot": "privacy/public/bot.html"}
STATIC = Path(__file__).parent / "static" / "public"
CONTROLLER = {
    "name": "CONTROLLER_NAME",
    "address": "CONTROLLER_ADDRESS",
    "phone": "CONTROLLER_PHONE",
    "email": "PRIVACY_CONTACT_EMAIL",
}


def controller() -> dict[str, str]:
    """Who answers for the data. The error pages name them too, so this works without the database."""
    try:
        with setting.read_at_once():
            return {part: setting.get(name) for part, name in CONTROLLER.items()}
    except Error:
        return {part: setting.from_environment(name) for part, name in CONTROLLER.items()}


@setting.read_at_once()
def facts() -> dict[str, Any]:
    return {
        "policy": policy,
        "crawler_email": setting.get("CRAWLER_CONTACT_EMAIL"),
        "hosting": setting.hosting_provider(),
        "mail_provider": setting.get("MAIL_PROVIDER"),
        "uses": {
            "serper": bool(setting.get("SERPER_API_KEY")),
            "places": bool(setting.get("PLACES_API_KEY")),
            "model": bool(setting.get("ANTHROPIC_API_KEY")),
            "mail": smtp.is_set_up(),
        },
    }


def download() -> bytes:
    """A ZIP file with both pages in every language. We remember what they said."""
    context, content = _context(), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in FILES:
            for language, _name in settings.LANGUAGES:
                archive.writestr(f"{name}-{language}.html", _as_file(name, language, context))
    if setting.get("PRIVACY_POLICY_URL"):  # the website shows the earlier ones until we hear otherwise
        setting.save("PUBLISHED_PAGES", _published())
    setting.save("DOWNLOADED_PAGES", _fingerprint(context))
    return content.getvalue()


def note_published() -> None:
    """The last download now stands on our website."""
    setting.save("PUBLISHED_PAGES", setting.get("DOWNLOADED_PAGES") or _fingerprint(_context()))


def are_outdated() -> bool:
    """Whether a setting or a new version has changed the words of the pages on our website."""
    return _published() != "" and _published() != _fingerprint(_context())


def _published() -> str:
    return setting.get("PUBLISHED_PAGES") or setting.get("DOWNLOADED_PAGES")


def _context() -> dict[str, Any]:
    return facts() | {
        "controller": controller(),
        "style": (STATIC / "public.css").read_text(),
        "mark": base64.b64encode((STATIC / "mark.svg").read_bytes()).decode(),
    }


def _as_file(name: str, language: str, context: dict[str, Any]) -> str:
    with translation.override(language):
        return render_to_string(FILES[name], context | {"file": name, "frame": "privacy/public/file.html"})


def _fingerprint(context: dict[str, Any]) -> str:
    texts = (html.fromstring(_as_file(name, "en", context)).xpath("string(//body)") for name in FILES)
    return hashlib.sha256(" ".join(" ".join(map(str, texts)).split()).encode()).hexdigest()
