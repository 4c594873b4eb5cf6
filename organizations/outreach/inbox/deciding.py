"""What people decide about a message that came in. Each decision reads it anew: a colleague may have been quicker."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from organizations import objections
from organizations.models import Objection, Organization
from organizations.models.message import Message, MessageQuerySet
from organizations.models.outreach import Outgoing, PartnerContact
from organizations.outreach import outgoing, relationship
from organizations.outreach.inbox import filing, matching
from organizations.outreach.one_to_one import has_said_no
from organizations.values.emails import email


def settle(message: Message, user: User) -> None:
    """It needs no answer."""
    _this(message).filter(settled_at=None).update(settled_at=timezone.now(), settled_by=user)


def reopen(message: Message) -> None:
    _this(message).update(settled_at=None, settled_by=None)


@transaction.atomic
def assign(message: Message, organization: Organization, user: User) -> None:
    """An uncertain one is this organization's."""
    if _refreshed(message).is_uncertain:
        if organization != message.organization or not message.outgoing:
            message.outgoing = matching.last_sent_to(organization, message.at)
        message.organization, message.is_uncertain = organization, False
        message.save()
        filing.take_effect(message, user)


def discard(message: Message, user: User) -> None:
    """An uncertain one is from nobody on our list. Only its digest stays, so that it is not taken again."""
    _this(message).filter(is_uncertain=True).make_nobodys(user)


@transaction.atomic
def take_as_reply(message: Message, user: User) -> None:
    """It only seemed to say stop. It now waits for an answer like any other."""
    if _refreshed(message).seems_stop:
        message.seems_stop = False
        message.save(update_fields=["seems_stop"])
        filing.take_effect(message, user)


@transaction.atomic
def take_as_decline(message: Message, user: User) -> None:
    organization = _refreshed(message).organization
    if organization and organization.stage != Organization.Stage.DECLINED:
        relationship.update(organization.pk, user, {"stage": Organization.Stage.DECLINED})
    _end_hold(message, user)


@transaction.atomic
def take_as_objection(message: Message, user: User) -> None:
    """For the organization, and for the mailbox that wrote, in whichever record that stands."""
    if not (organization := _refreshed(message).organization):
        return
    since = organization.objections.in_force().filter(channel=Objection.Channel.MAIL, created_at__gte=message.stored_at)
    objection = since.first() or objections.record(Objection.Channel.MAIL, organizations=[organization], user=user)
    objections.close_mailbox(objection, message.address_digest)
    Outgoing.objects.filter(pk=message.outgoing_id or 0, objection=None).update(objection=objection)
    relationship.withdraw_consent_to_mail(organization, user)
    _end_hold(message, user)


@transaction.atomic
def object_for_sender(message: Message, user: User) -> Objection | None:
    """From a request to unsubscribe whose token we do not know. It covers whoever has the sender's address."""
    mailbox = email(_refreshed(message).address)
    if not (mailbox and message.needs_officer):
        return None
    dismiss(message, user)
    return objections.record(Objection.Channel.MAIL, values=[mailbox], user=user)


def dismiss(message: Message, user: User) -> None:
    """The privacy officer has seen it. What belongs to no organization is not kept."""
    _this(message).filter(organization=None).make_nobodys(user)
    _this(message).update(needs_officer=False)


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


def _end_hold(message: Message, user: User) -> None:
    _this(message).update(seems_stop=False, needs_officer=False)
    settle(message, user)


def _refreshed(message: Message) -> Message:
    outgoing.take_turn()
    message.refresh_from_db()
    return message


def _this(message: Message) -> MessageQuerySet:
    return Message.objects.filter(pk=message.pk)
