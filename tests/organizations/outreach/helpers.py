import uuid
from datetime import timedelta

import time_machine
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from betfrika.lib import public_address
from organizations.models import Organization
from organizations.models.country_rule import CountryRule
from organizations.models.message import Message
from organizations.models.outreach import Outgoing
from organizations.outreach import interest, mailings, sending
from organizations.outreach.inbox import filing
from tests.helpers import make_contact, make_organization

TEXTS = {
    "en": {"subject": "Books for {name}", "body": "Dear {name},\n\nwould you like books?\n\n{sender}"},
    "fr": {"subject": "Des livres pour {name}", "body": "Bonjour {name},\n\nvoulez-vous des livres ?\n\n{sender}"},
}


def set_up_outreach(settings, user):
    settings.CONTROLLER_ADDRESS = "Rue de l'Exemple 1\n1000 Bruxelles"
    settings.PUBLIC_URL = "https://crm.betfrika.example"
    public_address.note_seen(settings.PUBLIC_URL)
    settings.EMAIL_FROM = "partners@betfrika.example"
    settings.MAILING_HOURLY_RATE = 60_000
    for country, rule in {"BE": "allowed", "FR": "allowed", "DE": "consent"}.items():
        CountryRule.objects.get_or_create(country=country, defaults={"mail": rule})  # a test with threads empties it
    user.first_name, user.last_name, user.email = "Odile", "Mbarga", "odile@betfrika.example"
    user.save()
    return user


def club(word="lire", mailbox=True, **fields):
    """A Belgian association at <word>.example, which may be e-mailed."""
    fields = {"name": f"Club {word}", "website": f"https://{word}.example/", "city": "Liège", "country": "BE"} | fields
    organization = make_organization(**fields)
    if mailbox:
        make_contact(organization, "email", f"info@{word}.example" if mailbox is True else mailbox)
    return organization


def club_with_address(word="lire", **fields):
    organization = club(word, mailbox=False, **fields)
    make_contact(organization, "address", "Rue des Sorbiers 18, 4000 Liège")
    return organization


def draft(texts=TEXTS):
    mailing = mailings.create(Organization.objects.all(), User.objects.order_by("pk").first())
    mailing.texts, mailing.language = texts, "en"
    mailing.save()
    return mailing


def draft_with_reminders(*days):
    mailing = draft()
    mailing.planned_reminders = [
        {"days": after, "texts": {"en": f"Reminder {number} for {{name}}", "fr": f"Rappel {number} pour {{name}}"}}
        for number, after in enumerate(days, 1)
    ]
    mailing.save()
    return mailing


def written(**fields):
    """What the page for writing a mailing posts."""
    plain = {"name": "Spring", "language": "en", "follow_up_days": 14}
    return plain | {f"{part}_{code}": TEXTS[code][part] for code in TEXTS for part in TEXTS[code]} | fields


def message_from(organization, kind="reply", **fields):
    return Message.objects.create(digest=uuid.uuid4().hex, organization=organization, kind=kind, **fields)


def arrives(organization, kind="reply", **fields):
    """A message with all that follows from it."""
    message = message_from(organization, kind, **fields)
    if kind == "interest":
        interest.note(message, "books")
    else:
        filing.take_effect(message)
    return message


def sent_to(organization, mailing):
    return Outgoing.objects.get(organization=organization, mailing=mailing)


def send(mailing=None):
    mailing = mailing or draft()
    mailings.start(mailing, at_once=True)
    sending.send_due()
    mailing.refresh_from_db()
    return mailing


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def act(client, action, *rows):
    """What the list of recipients says after this action."""
    choice = {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(reverse("admin:organizations_recipient_changelist"), choice, follow=True).text


def outcomes(mailing):
    return list(mailing.recipients.order_by("pk").values_list("state", "reason", "step"))


def recipients(inbox):
    return [message["To"] for message in inbox.messages]


def unsubscribe_path(message):
    return message["List-Unsubscribe"].partition(",")[0].strip("<>").removeprefix("https://crm.betfrika.example")


def page_of(row, name, *more):
    return reverse(f"admin:organizations_{row._meta.model_name}_{name}", args=[row.pk, *more])
