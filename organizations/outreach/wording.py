"""What one organization reads: the staff's text in its language, and the notice that the law adds."""

import re
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formataddr

from babel.languages import get_official_languages
from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from betfrika.lib import setting
from betfrika.lib.mail import smtp
from betfrika.lib.mail.smtp import one_line, wire_address
from organizations.countries import country_name
from organizations.models import Contact, Organization, Sighting
from organizations.models.outreach import Mailing
from organizations.values.countries import TOWN_FIRST
from organizations.values.websites import host_of

PLACEHOLDER = re.compile(r"\{+\s*([^{}]*?)\s*\}+")
PLACEHOLDERS = ("name", "town", "sender")
SAMPLE_TOKEN = "sample"  # in previews and tests: its link unsubscribes nobody


@dataclass
class Message:
    language: str
    subject: str
    body: str
    about_us: str  # Article 14 GDPR
    right_to_object: str  # Article 21 GDPR, which must stand apart
    link: str
    sender: User | None

    @property
    def notice(self) -> str:
        return f"{self.about_us}\n\n{self.right_to_object}\n{self.link}"


def compose(mailing: Mailing, organization: Organization, contact: Contact, token: str = SAMPLE_TOKEN) -> Message:
    language = language_for(mailing, organization.languages, organization.country)
    staff = [user for user in (organization.owner, mailing.author) if user and user.is_active]
    sender = next((user for user in staff if user.email), None)
    signature = sender.get_full_name() if sender else ""
    values = {
        "name": organization.name,
        "town": organization.city,
        "sender": signature or setting.get("CONTROLLER_NAME"),
    }
    subject, body = (
        PLACEHOLDER.sub(lambda found: one_line(values[found[1].lower()]), mailing.texts[language][part])
        for part in ("subject", "body")
    )
    with translation.override(language):
        right_to_object = _(
            "Your right to object: you may object at any time, free of charge and without giving a reason, to our "
            "using your details for such offers. We will then not contact you again. Tell us, or use this link:"
        )
        link = settings.PUBLIC_URL + reverse("unsubscribe", args=[token])
        return Message(language, one_line(subject), body, _about_us(contact), right_to_object, link, sender)


def language_for(mailing: Mailing, site_languages: str, country: str) -> str:
    """The first in which there is a text: its site's languages, its country's only language, the mailing's own."""
    official = get_official_languages(country, de_facto=True) if country else ()
    wanted = [*site_languages.split(), *(official if len(official) == 1 else ())]
    return next((language for language in wanted if language in mailing.texts), mailing.language)


def placeholders_in(text: str) -> set[str]:
    return {name.lower() for name in PLACEHOLDER.findall(text)}


def names_town(mailing: Mailing) -> bool:
    return any("town" in placeholders_in(part) for text in mailing.texts.values() for part in text.values())


def address_lines(organization: Organization, address: Contact, language: str) -> list[str]:
    parts = address.parts
    country = parts.get("country") or organization.country
    town = [parts.get("postcode", ""), f"{parts.get('city', '')} {parts.get('district', '')}".strip()]
    with translation.override(language):
        place = [*reversed(town)] if country in TOWN_FIRST else [" ".join(town)]
        lines = [organization.name, parts["street"], *place, country_name(country).upper()]
    return list(filter(None, map(one_line, lines)))


def _about_us(contact: Contact) -> str:
    who = _("This message is from %(name)s, %(address)s (%(email)s).") % {
        "name": setting.get("CONTROLLER_NAME"),
        "address": one_line(setting.get("CONTROLLER_ADDRESS")) or "…",
        "email": setting.get("PRIVACY_CONTACT_EMAIL"),
    }
    why = _(
        "We keep your organization's contact details to offer a partnership, which is our legitimate interest "
        "(Article 6(1)(f) GDPR). Our privacy policy says how long we keep them and what your rights are: %(url)s"
    ) % {"url": settings.PUBLIC_URL + reverse("privacy_policy")}
    return f"{who} {_source(contact)} {why}"


def _source(contact: Contact) -> str:
    sightings = {sighting.source: sighting for sighting in contact.sightings.order_by("-gone", "seen_at")}
    if Sighting.Source.ORGANIZATION in sightings:
        return _("You gave us this address yourselves.")
    if page := sightings.get(Sighting.Source.PAGE):
        return _("We found this address on your public website, %(site)s.") % {"site": host_of(page.url)}
    if directory := sightings.get(Sighting.Source.DIRECTORY):
        name = one_line(directory.label) or host_of(directory.url)
        return _("We found this address in a public directory, %(directory)s.") % {"directory": name}
    return _("This address comes from our own records, which are not public.")


def as_mail(message: Message, mailbox: str) -> EmailMessage:
    mail = smtp.new_mail(mailbox, message.subject, f"{message.body}\n\n{'_' * 30}\n\n{message.notice}\n")
    if message.sender and (reply_to := wire_address(message.sender.email)):
        mail.set_raw("Reply-To", formataddr((one_line(message.sender.get_full_name()), reply_to)))
    mail.set_raw("List-Unsubscribe", f"<{message.link}>")
    mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail["Content-Language"] = message.language
    return mail
