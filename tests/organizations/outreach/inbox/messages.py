"""Invented e-mails as the parser gives them, and organizations that a mailing has reached."""

from uuid import uuid4

from django.contrib.auth.models import Group, User
from django.test import Client

from betfrika.accounts.groups import OUTREACH
from organizations.models.outreach import Outgoing
from organizations.outreach.inbox import filing
from organizations.outreach.inbox.incoming import Failure, Incoming, Kind
from tests.organizations.outreach.helpers import club, page_of, send


def written_to(word="lire", **fields):
    """A club, and the e-mail that a mailing has sent it."""
    organization = club(word, **fields)
    send()
    organization.refresh_from_db()
    return organization, Outgoing.objects.get(organization=organization)


def mail(address="info@lire.example", words="Oui, volontiers.", answering=None, **fields):
    identity = uuid4().hex
    defaults = {
        "kind": Kind.REPLY,
        "identity": identity,
        "name": "Mireille Tchana",
        "subject": "Re: Des livres",
        "message_id": f"<{identity}@mail.example>",
        "references": [answering.message_id] if answering else [],
        "whole_text": f"{words}\n\n> Voulez-vous des livres ?",
    }
    return Incoming(address=address, own_words=words, **defaults | fields)


def bounce(of=None, address="info@lire.example", quoted_tokens=(), **failure):
    said = {"is_dead": True, "message_ids": [of.message_id] if of else [], "words": "550 5.1.1 No such user"}
    failure = Failure(addresses=[address], **said | failure)
    return mail("mailer-daemon@mx.example", kind=Kind.BOUNCE, failure=failure, quoted_tokens=list(quoted_tokens))


def arrives(*args, **fields):
    return filing.file(mail(*args, **fields))


def standing(organization):
    organization.refresh_from_db()
    return organization.stage, organization.owner, bool(organization.follow_up_on)


def entries(organization):
    return list(organization.events.order_by("pk").values_list("kind", flat=True))


def colleague(name, group=OUTREACH):
    user = User.objects.create(username=name, first_name=name.title(), email=f"{name}@betfrika.example", is_staff=True)
    user.groups.set(Group.objects.filter(name=group))
    client = Client()
    client.force_login(user)
    return user, client


def decide(client, message, decision):
    return client.post(page_of(message, "decide"), {"decision": decision}, follow=True)
