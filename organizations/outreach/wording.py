"""What one organization reads: the staff's text in its language, and the notice that the law adds."""

import re
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formataddr
from urllib.parse import quote

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from betfrika.lib import public_address, setting
from betfrika.lib.mail import account, smtp
from betfrika.lib.mail.smtp import one_line, wire_address
from organizations.countries import country_name
from organizations.models import Contact, Organization, Sighting
from organizations.models.outreach import BY_HAND, Mailing, Recipient, SentText, Step
from organizations.outreach import languages
from organizations.values.countries import TOWN_FIRST
from organizations.values.websites import host_of

PLACEHOLDER = re.compile(r"\{+\s*([^{}]*?)\s*\}+")
PLACEHOLDERS = ("name", "town", "sender")
SAMPLE_TOKEN = "sample"  # in previews and tests: its link unsubscribes nobody


@dataclass
class Composed:
    language: str
    subject: str
    body: str
    about_us: str  # Article 14 GDPR
    right_to_object: str  # Article 21 GDPR, which must stand apart
    link: str  # by which to object; none without a public address
    token: str
    sender: User | None
    signature: str
    message_id: str = ""  # of one that is on record
    yes_link: str = ""  # to the page on which they say yes; none without a public address, or in a message by hand
    invitation: str = ""  # the sentence that leads to it

    @property
    def way_to_say_yes(self) -> str:
        return f"{self.invitation}\n{self.yes_link}" if self.yes_link else ""

    @property
    def notice(self) -> str:
        return f"{self.about_us}\n\n{self.right_to_object}\n{self.link}".strip()

    @property
    def whole_text(self) -> str:
        return "\n\n".join(filter(None, [self.body, self.way_to_say_yes, "_" * 30, self.notice])) + "\n"

    @property
    def reply_to(self) -> tuple[str, str]:
        """The name and the address that get the replies."""
        if inbox := account.inbox_address():
            return self.signature, inbox
        if self.sender and wire_address(self.sender.email):
            return one_line(self.sender.get_full_name()), self.sender.email
        return smtp.sender()


def compose(row: Recipient, organization: Organization, contact: Contact) -> Composed:
    """With the text and the sender that it got, or else with those that it would get now."""
    text, token = row.text or _current_text(row), row.outgoing.token if row.outgoing else SAMPLE_TOKEN
    sender = row.sender or sender_for(row.mailing, organization)
    signature = one_line((sender.get_full_name() if sender else "") or setting.get("CONTROLLER_NAME"))
    values = {"name": organization.name, "town": organization.city, "sender": signature}
    subject, body = (
        PLACEHOLDER.sub(lambda found: one_line(values[found[1].lower()]), part) for part in (text.subject, text.body)
    )
    link, is_partner = _link(row.step, token), organization.works_with_us
    yes_link = _yes_link(row.step, token)
    with translation.override(text.language):
        invitation = _invitation(is_partner) if yes_link else ""
        about_us = f"{_who_we_are()} {_source(contact)} {_purpose(is_partner)}"
        right_to_object = f"{_right_to_object(is_partner)} {_ways_to_object(row.step, link)}"
    return Composed(
        language=text.language,
        subject=one_line(subject),
        body=body,
        about_us=about_us,
        right_to_object=right_to_object,
        link=link,
        token=token,
        sender=sender,
        signature=signature,
        message_id=row.outgoing.message_id if row.outgoing else "",
        yes_link=yes_link,
        invitation=invitation,
    )


def sender_for(mailing: Mailing, organization: Organization) -> User | None:
    """The colleague who signs, and gets the replies if we read no inbox."""
    staff = (organization.owner, mailing.author)
    return next((user for user in staff if user and user.is_active and user.email), None)


def keep_text(row: Recipient) -> SentText:
    """The stored copy of the text that this recipient gets now."""
    text = _current_text(row)
    same = row.mailing.sent_texts.filter(language=text.language, subject=text.subject, body=text.body).first()
    if not same:
        text.save()
    return same or text


def _current_text(row: Recipient) -> SentText:
    language = languages.of(row)
    return SentText(mailing=row.mailing, language=language, **row.mailing.texts[language])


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


def _link(step: str, token: str) -> str:
    """A message by hand is copied before it is on record, so it has no link of its own."""
    if not (address := public_address.confirmed()):
        return ""
    return address + (reverse("object") if step in BY_HAND else reverse("unsubscribe", args=[token]))


def _yes_link(step: str, token: str) -> str:
    address = public_address.confirmed()
    return address + reverse("say_yes", args=[token]) if address and step not in BY_HAND else ""


def _invitation(is_partner: bool) -> str:
    if is_partner:
        return _("Would you like to take part? Let us know on this page:")
    return _("Are you interested? Let us know on this page, without any commitment:")


def _who_we_are() -> str:
    ways = [setting.get("PRIVACY_CONTACT_EMAIL"), setting.get("CONTROLLER_PHONE")]
    return _("This message is from %(name)s, %(address)s (%(email)s).") % {
        "name": setting.get("CONTROLLER_NAME"),
        "address": our_address() or "…",
        "email": ", ".join(filter(None, ways)),
    }


def our_address() -> str:
    """On one line."""
    lines = (one_line(line).strip(",") for line in setting.get("CONTROLLER_ADDRESS").splitlines())
    return ", ".join(filter(None, lines))


def _purpose(is_partner: bool) -> str:
    if is_partner:
        sentences = _(
            "We keep your organization's contact details to stay in touch about working together, which is our "
            "legitimate interest (Article 6(1)(f) GDPR). Our privacy policy says how long we keep them and what your "
            "rights are: %(url)s"
        )
    else:
        sentences = _(
            "We keep your organization's contact details to offer a partnership, which is our legitimate interest "
            "(Article 6(1)(f) GDPR). Our privacy policy says how long we keep them and what your rights are: %(url)s"
        )
    return sentences % {"url": public_address.privacy_policy() or "…"}


def _right_to_object(is_partner: bool) -> str:
    if is_partner:
        return _(
            "Your right to object: you may object at any time, free of charge and without giving a reason, to our "
            "using your details. We will then not contact you again, not even about our work together."
        )
    return _(
        "Your right to object: you may object at any time, free of charge and without giving a reason, to our "
        "using your details for such offers. We will then not contact you again."
    )


def _ways_to_object(step: str, link: str) -> str:
    if link:
        return _("Tell us, or use this link:")
    ours = {"email": setting.get("PRIVACY_CONTACT_EMAIL"), "address": our_address() or "…"}
    if step == Step.MAIL:
        in_writing = _("Simply reply to this message, or write to us at %(address)s.") % ours
    else:
        in_writing = _("Send an e-mail to %(email)s, or write to us at %(address)s.") % ours
    if phone := setting.get("CONTROLLER_PHONE"):
        return in_writing + " " + _("You can also call us on %(phone)s.") % {"phone": phone}
    return in_writing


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


def as_mail(message: Composed, mailbox: str) -> EmailMessage:
    mail = smtp.new_mail(mailbox, message.subject, message.whole_text)
    if message.message_id:
        mail.replace_header("Message-ID", message.message_id)
        mail.set_raw("References", message.message_id)  # replies keep it even where a provider rewrites the other
    name, address = message.reply_to
    mail.set_raw("Reply-To", formataddr((name, wire_address(address))))
    mail.set_raw("List-Unsubscribe", ", ".join(f"<{way}>" for way in _ways_to_unsubscribe(message)))
    if message.link:
        mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail["Content-Language"] = message.language
    return mail


def _ways_to_unsubscribe(message: Composed) -> list[str]:
    """A mailbox that only people read is named only where there is no link, since they may overlook a request."""
    inbox = account.inbox_address()
    if message.link and not inbox:
        return [message.link]
    address = quote(wire_address(inbox or smtp.sender()[1]), safe="@")
    return list(filter(None, [message.link, f"mailto:{address}?subject=Unsubscribe%20{message.token}"]))
