"""What people decide about a message that came in. Each decision reads it anew: a colleague may have been quicker."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from organizations import objections
from organizations.imports import history_changes
from organizations.models import Event, Objection, Organization
from organizations.models.message import Message, MessageQuerySet
from organizations.models.outreach import Outgoing, PartnerContact
from organizations.outreach import outgoing, relationship, reminders
from organizations.outreach.inbox import filing, matching
from organizations.outreach.one_to_one import has_said_no
from organizations.values.emails import email

Kind = Message.Kind


def settle(message: Message, user: User) -> None:
    """It needs no answer."""
    _this(message).filter(settled_at=None).decide(settled_at=timezone.now(), settled_by=user)


def reopen(message: Message) -> None:
    _this(message).decide(settled_at=None, settled_by=None)


@transaction.atomic
def assign(message: Message, organization: Organization, user: User) -> None:
    """It is this organization's."""
    if not _refreshed(message).organization or (organization == message.organization and not message.is_uncertain):
        return
    if message.organization and message.organization.stage == Organization.Stage.DECLINED:
        reopen(message)  # it may be the "no" that was taken for theirs
    is_confirmed = organization == message.organization and message.outgoing
    answered = message.outgoing if is_confirmed else matching.last_sent_to(organization, message.at)
    with _correcting(_with_sequel(message), user) as these:
        these.decide(organization=organization, outgoing=answered, is_uncertain=False)


@transaction.atomic
def discard(message: Message, user: User) -> None:
    """It is from nobody on our list."""
    if _refreshed(message).organization:
        with _correcting(_with_sequel(message), user) as these:
            these.make_nobodys(user)


@transaction.atomic
def take_as_automatic(message: Message, user: User) -> None:
    """Not one that seems to say stop: only a decision about that ends its hold."""
    if _refreshed(message).kind == Kind.REPLY and message.organization and not message.seems_stop:
        with _correcting([message], user) as this:
            this.decide(kind=Kind.AUTOMATIC)


@transaction.atomic
def take_as_personal(message: Message, user: User) -> None:
    """A person wrote what we took for an automatic reply."""
    if _refreshed(message).kind == Kind.AUTOMATIC and message.organization:
        with _correcting([message], user) as this:
            this.decide(kind=Kind.REPLY, settled_at=None, settled_by=None)


@contextmanager
def _correcting(messages: list[Message], user: User) -> Iterator[MessageQuerySet]:
    """Take back what these did to their record, let the block change them, and let them take effect anew."""
    former = messages[0].organization_id or 0
    entries = {message: message.event for message in messages}
    for message in reversed(messages):
        relationship.take_back(message)
    yield Message.objects.filter(pk__in=[message.pk for message in messages])
    for message, entry in entries.items():
        if _refreshed(message).kind == Kind.OURS and entry:
            relationship.put_on_timeline(message, Event.Kind.MAIL, entry.code, entry.user)
        filing.take_effect(message, entry.user if entry else user)
    history_changes.catch_up(former)
    reminders.reconsider(former)


def _with_sequel(message: Message) -> list[Message]:
    """And what we and its sender have since written in its thread, which would lead later mail astray."""
    theirs = Message.objects.filter(organization=message.organization, address__in=message.addresses)
    found = [message]
    for later in theirs.filter(pk__gt=message.pk).order_by("pk"):
        if any(one.message_id in later.references.split() for one in found):
            found.append(later)
    return found


@transaction.atomic
def take_as_reply(message: Message, user: User) -> None:
    """It only seemed to say stop. It now waits for an answer like any other."""
    if _refreshed(message).seems_stop:
        _this(message).decide(seems_stop=False)
        filing.take_effect(_refreshed(message), user)


@transaction.atomic
def take_as_decline(message: Message, user: User) -> None:
    if not (organization := _refreshed(message).organization):
        return
    if organization.stage != Organization.Stage.DECLINED:
        relationship.update(organization.pk, user, {"stage": Organization.Stage.DECLINED})
    _end_hold(message, _other_stops(message).readable_by(user), user)  # one that they cannot read may ask for more


@transaction.atomic
def take_as_objection(message: Message, user: User) -> None:
    """For the organization, and for the mailboxes that said stop, in whichever record they stand."""
    if not (organization := _refreshed(message).organization):
        return
    since = organization.objections.in_force().filter(channel=Objection.Channel.MAIL, created_at__gte=message.stored_at)
    objection = since.first() or objections.record(Objection.Channel.MAIL, organizations=[organization], user=user)
    for stop in (message, *_other_stops(message)):
        objections.close_mailbox(objection, stop.address_digest)
        objections.close_mailbox(objection, stop.reply_to_digest)
    Outgoing.objects.filter(pk=message.outgoing_id or 0, objection=None).update(objection=objection)
    relationship.withdraw_consent_to_mail(organization, user)
    _end_hold(message, _other_stops(message), user)


@transaction.atomic
def object_for_sender(message: Message, user: User) -> Objection | None:
    """From a request to unsubscribe whose token we do not know. It covers whoever has the sender's address."""
    mailbox = email(_refreshed(message).address)
    if not (mailbox and message.needs_officer):
        return None
    dismiss(message, user)
    return objections.record(Objection.Channel.MAIL, values=[mailbox], user=user)


def dismiss(message: Message, user: User) -> None:
    """The privacy officer has seen it. What we kept only for that goes."""
    _this(message).filter(kind=Kind.WITHHELD).update(**Message.NO_CONTENT)
    _this(message).filter(organization=None).make_nobodys(user)
    _this(message).decide(needs_officer=False)


def sender_as_partner(message: Message, user: User) -> PartnerContact | None:
    """Not saved yet. None if we have them already, may not use their address, or do not know who wrote."""
    organization = message.organization
    if not (organization and message.address and message.kind in Message.BY_A_PERSON) or message.is_uncertain:
        return None
    if organization.partner_contacts.filter(email=message.address).exists() or has_said_no(
        organization, message.address
    ):
        return None
    return PartnerContact(
        organization=organization,
        name=message.name or message.address[:200],
        email=message.address,
        given_on=timezone.localdate(message.at),
        recorded_by=user,
    )


def _other_stops(message: Message) -> MessageQuerySet:
    theirs = Message.objects.holding().filter(organization=message.organization, is_uncertain=False)
    return theirs.exclude(pk=message.pk)


def _end_hold(message: Message, others: MessageQuerySet, user: User) -> None:
    """One decision is enough for an organization, however often it has said stop."""
    for stop in (message, *others):
        _this(stop).decide(seems_stop=False)
        settle(stop, user)
    dismiss(message, user)


def _refreshed(message: Message) -> Message:
    outgoing.take_turn()
    message.refresh_from_db()
    return message


def _this(message: Message) -> MessageQuerySet:
    return Message.objects.filter(pk=message.pk)
