"""What one organization reads: the staff's text in its language, and the notice that the law adds."""

import re
import textwrap
from dataclasses import dataclass, field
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
from organizations.models import Contact, Organization
from organizations.models.outreach import BY_HAND, Attachment, Delivery, Mailing, Recipient, Reminder, SentText, Step
from organizations.outreach import attachments, languages, legal_notice, ready_texts
from organizations.values.countries import TOWN_FIRST

PLACEHOLDER = re.compile(r"\{+\s*([^{}]*?)\s*\}+")
PLACEHOLDERS = ("name", "town", "sender", "us")
CLOSING_LINE = re.compile(r".*,|[^.?!:]{1,40}")  # such as "Kind regards,": no sentence of its own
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
    thread: list[str] = field(default_factory=list)  # the Message-IDs of the e-mails before it, the latest last
    attachment: Attachment | None = None
    quoted: str = ""  # in a reminder, the first e-mail

    def split_off_signature(self) -> tuple[str, str]:
        """At the last place where the sender's name ends a line or has a role after it. A text may have none."""
        found = list(re.finditer(rf"(?:^|(?<=,)) *({re.escape(self.signature)}) *(,.*)?$", self.body, re.MULTILINE))
        if not found:
            return self.body, ""
        return self.body[: found[-1].start()].rstrip(), self.body[found[-1].start(1) :]

    def _split_off_closing(self) -> tuple[str, str]:
        """The signature, with the greeting that leads to it. Only between two lines."""
        text, signature = self.split_off_signature()
        before, _newline, last_line = text.rpartition("\n")
        if signature and before.strip() and CLOSING_LINE.fullmatch(last_line):
            text = before
        closing = self.body.removeprefix(text)
        return (text.rstrip(), closing.strip()) if text and closing.lstrip(" ").startswith("\n") else (self.body, "")

    @property
    def above_the_line(self) -> str:
        """Few read on below a signature, so the way to say yes stands before it."""
        text, closing = self._split_off_closing()
        parts = [text, f"{self.invitation}\n{self.yes_link}", closing] if self.yes_link else [self.body]
        return "\n\n".join(filter(None, [*parts, self.quoted]))

    @property
    def notice(self) -> str:
        return f"{self.about_us}\n\n{self.right_to_object}\n{self.link}".strip()

    @property
    def whole_text(self) -> str:
        return "\n\n".join([self.above_the_line, "_" * 30, self.notice]) + "\n"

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
    message = _compose(row, row.text or current_text(row), row.step, organization, contact)
    if row.step == Step.MAIL:
        message.attachment = attachments.of(row.mailing)
    return message


def compose_reminder(row: Reminder, organization: Organization, contact: Contact) -> Composed:
    """As a reply to our own e-mail. A sample is in no thread, so that an answer to a test is nobody's."""
    message = _compose(row, row.text or current_reminder_text(row), Step.MAIL, organization, contact)
    recipient, first = row.recipient, compose(row.recipient, organization, contact)
    with translation.override(message.language):
        message.quoted = _("Our first message:") + "\n" + textwrap.indent(first.body, "> ", lambda _line: True)
    message.subject = smtp.reply_subject((recipient.outgoing and recipient.subject) or first.subject)
    if row.outgoing:
        earlier = Reminder.objects.filter(first=row.first, number__lt=row.number).order_by("number")
        ids = [row.first.message_id, *earlier.values_list("outgoing__message_id", flat=True)]
        message.thread = list(filter(None, ids))  # an earlier version kept none
    return message


def _compose(row: Delivery, text: SentText, step: str, organization: Organization, contact: Contact) -> Composed:
    token = row.outgoing.token if row.outgoing else SAMPLE_TOKEN
    sender = row.sender or sender_for(row.mailing, organization)
    link, yes_link, is_partner = _link(step, token), _yes_link(step, token), organization.works_with_us
    with translation.override(text.language):
        return Composed(
            language=text.language,
            subject=one_line(fill_in(text.subject, organization, sender)),
            body=fill_in(text.body, organization, sender),
            about_us=legal_notice.about_us(contact, is_partner),
            right_to_object=legal_notice.right_to_object(step, link, is_partner),
            link=link,
            token=token,
            sender=sender,
            signature=_signature(sender),
            message_id=row.outgoing.message_id if row.outgoing else "",
            yes_link=yes_link,
            invitation=_invitation(is_partner) if yes_link else "",
        )


def fill_in(text: str, organization: Organization, sender: User | None) -> str:
    values = {"name": organization.name, "town": organization.city, "sender": _signature(sender)}
    values["us"] = setting.get("CONTROLLER_NAME")
    return PLACEHOLDER.sub(lambda found: one_line(values[found[1].lower()]), text)


def _signature(sender: User | None) -> str:
    return one_line((sender.get_full_name() if sender else "") or setting.get("CONTROLLER_NAME"))


def sender_for(mailing: Mailing | None, organization: Organization) -> User | None:
    """The colleague who signs, and gets the replies if we read no inbox."""
    staff = (organization.owner, mailing.author if mailing else None)
    return next((user for user in staff if user and user.is_active and user.email), None)


def keep(text: SentText) -> SentText:
    """Its stored copy, which all who get these very words share."""
    words = {name: getattr(text, name) for name in ("reminder", "language", "subject", "body")}
    same = text.mailing.sent_texts.filter(**words).first()
    if not same:
        text.save()
    return same or text


def current_text(row: Recipient) -> SentText:
    language = languages.choose(row.mailing, languages.of(row), row.languages)
    return SentText(mailing=row.mailing, language=language, **row.mailing.texts[language])


def current_reminder_text(row: Reminder) -> SentText:
    """In the language of the e-mail that it reminds of."""
    language = languages.of(row.recipient)
    body = row.mailing.planned_reminders[row.number - 1]["texts"].get(language)
    body = body or ready_texts.reminder(row.number, language)
    return SentText(mailing=row.mailing, reminder=row.number, language=language, body=body)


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


def as_mail(message: Composed, mailbox: str) -> EmailMessage:
    mail = smtp.new_mail(mailbox, message.subject, message.whole_text)
    if pdf := message.attachment:
        mail.add_attachment(bytes(pdf.content), "application", "pdf", filename=pdf.name)
    if message.message_id:
        mail.replace_header("Message-ID", message.message_id)
        # With its own, which replies then keep even where a provider rewrites the Message-ID.
        mail.set_raw("References", " ".join([*message.thread, message.message_id]))
    if message.thread:
        mail.set_raw("In-Reply-To", message.thread[-1])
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
