"""What becomes of an e-mail that came in: what we keep of it, and what follows for its organization."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib.hashing import digest
from organizations.models import Block, Event, KeyFingerprint, Objection, Organization
from organizations.models.message import Message
from organizations.models.organization import is_active
from organizations.models.outreach import Outgoing
from organizations.outreach import outgoing, recipients, relationship
from organizations.outreach.inbox import incoming as mail
from organizations.outreach.inbox import matching
from organizations.outreach.inbox.incoming import Failure, Incoming
from organizations.outreach.inbox.matching import Match
from organizations.redacting import HashFinder, erased_on_request

Kind = Message.Kind
EVENTS: dict[str, Event.Kind] = {
    Kind.REPLY: Event.Kind.REPLY,
    Kind.SKIPPED: Event.Kind.SKIPPED,
    Kind.AUTOMATIC: Event.Kind.AUTOMATIC,
    Kind.DEAD: Event.Kind.BOUNCE,
    Kind.FAILED: Event.Kind.BOUNCE,
    Kind.DELAYED: Event.Kind.BOUNCE,
}

# Sent with `message`, which the privacy officer must look at.
needs_officer = Signal()


class NotFiled(Exception):
    """Its text says why, to a member of staff."""


def file(
    incoming: Incoming,
    *,
    at: datetime | None = None,
    organization: Organization | None = None,
    user: User | None = None,
) -> Message | None:
    """None if we do not keep it, or have it already."""
    try:
        return file_or_refuse(incoming, at=at, organization=organization, user=user)
    except NotFiled:
        return None


@transaction.atomic
def file_or_refuse(
    incoming: Incoming,
    *,
    at: datetime | None = None,
    organization: Organization | None = None,
    user: User | None = None,
) -> Message:
    """`at` is when it arrived. `organization` is the record on which a `user` dropped it. Raises NotFiled."""
    KeyFingerprint.verify()
    outgoing.take_turn()  # so that no mailing writes to them while their "stop" is being stored
    now = timezone.now()
    message = Message(digest=digest("message", incoming.identity), at=min(at or incoming.sent_at or now, now))
    if known := Message.objects.filter(digest=message.digest).first():
        if known.awaits_content:
            return _fill_again(known, incoming)
        if not (organization and _may_be_replaced(known)):
            raise NotFiled(_("We have this message already."))
        known.delete()

    if incoming.kind == mail.Kind.BOUNCE:
        _file_bounce(message, incoming, organization)
    elif matching.is_from_us(incoming.address):
        raise NotFiled(_("This message is from our own mailbox or from a colleague. Add the one that they wrote."))
    elif incoming.unsubscribe_token:
        _file_objection(message, incoming)
    elif incoming.kind == mail.Kind.OTHER:
        raise NotFiled(_("This is a newsletter, a receipt or the like. We keep only answers."))
    else:
        _file_answer(message, incoming, _whose(incoming, message.at, organization))
    if message.needs_officer:
        needs_officer.send(Message, message=message)
    elif not message.is_uncertain:
        take_effect(message, user)
    return message


def take_effect(message: Message, user: User | None = None) -> None:
    """Once it is certain whose it is. Only a reply that we could read moves the stage."""
    if not (message.organization_id and is_active(message.organization_id)):
        return
    if message.kind == Kind.REPLY:
        relationship.note_answer(message, Event.Kind.REPLY, user=user)
    elif message.kind in EVENTS:
        relationship.put_on_timeline(message, EVENTS[message.kind], message.kind, user)


def _may_be_replaced(known: Message) -> bool:
    """Whoever drops it on a record says whose it is, also after somebody has said that it is nobody's."""
    return known.is_uncertain or (known.kind in Message.BY_A_PERSON and not known.organization_id)


def _fill_again(message: Message, incoming: Incoming) -> Message:
    """A restore knew of it, and of what staff had decided about it. Only its words were missing."""
    message.awaits_content = False
    _save(message, incoming)
    return message


def _whose(incoming: Incoming, at: datetime, dropped_on: Organization | None) -> Match:
    if dropped_on:
        found = matching.by_what_it_answers(incoming) or Match(dropped_on, matching.last_sent_to(dropped_on, at))
        _refuse_anothers(found.organization, dropped_on)
        return found
    if matched := matching.match(incoming, at):
        return matched
    raise NotFiled(_("This message belongs to no organization on our list."))


def _refuse_anothers(organization: Organization, dropped_on: Organization | None) -> None:
    if dropped_on and organization != dropped_on:
        problem = _("This message belongs to our conversation with %(name)s. Add it to that record.")
        raise NotFiled(problem % {"name": organization.name})


def _file_answer(message: Message, incoming: Incoming, found: Match) -> None:
    message.organization, message.outgoing, message.is_uncertain = found
    if found.outgoing:
        message.at = max(message.at, found.outgoing.at)  # whatever their clock says
    if incoming.kind == mail.Kind.AUTOMATIC:
        if found.is_uncertain or not is_active(found.organization.pk):
            raise NotFiled(_("This message belongs to no organization on our list."))
        message.kind = Kind.AUTOMATIC
        _save(message, incoming)
        return
    message.kind, message.seems_stop = Kind.SKIPPED if incoming.is_skipped else Kind.REPLY, incoming.seems_stop
    _save(message, incoming)
    if not Message.objects.filter(pk=message.pk).in_use().exists():  # outreach will never see it
        message.needs_officer = True
        message.save(update_fields=["needs_officer"])


def _file_bounce(message: Message, incoming: Incoming, dropped_on: Organization | None) -> None:
    sent, failure = matching.bounced(incoming, message.at), incoming.failure or Failure()
    if not (sent and sent.organization):
        raise NotFiled(_("This says that an e-mail was not delivered, but not one that was sent from here."))
    _refuse_anothers(sent.organization, dropped_on)
    # Where their mailbox forwards to one that is dead, theirs still exists.
    is_dead = failure.is_dead and matching.is_among(sent, failure.addresses)
    message.kind = Kind.DEAD if is_dead else Kind.DELAYED if failure.is_delay else Kind.FAILED
    message.organization, message.at = sent.organization, max(message.at, sent.at)
    message.outgoing = sent if isinstance(sent, Outgoing) else None
    _save(message, incoming)
    if is_dead and message.outgoing:
        recipients.note_bounce(message.outgoing)
    elif is_dead:
        recipients.retire_mailbox(sent.address_digest, sent.organization_id)


def _file_objection(message: Message, incoming: Incoming) -> None:
    message.kind = Kind.OBJECTION
    if sent := Outgoing.objects.filter(token=incoming.unsubscribe_token).first():
        outgoing.unsubscribe(sent.token)
        message.organization, message.outgoing = sent.organization, sent
    else:
        message.needs_officer = True
    _save(message, incoming)


def _save(message: Message, incoming: Incoming) -> None:
    """With its words, if we may keep them. Those of a closed record we do not need."""
    may_keep = is_active(message.organization_id) if message.organization_id else message.needs_officer
    if may_keep:
        town = message.organization.city if message.organization else ""
        for column, text in _content(incoming, town).items():
            setattr(message, column, text[: Message._meta.get_field(column).max_length])  # type: ignore[union-attr]
    message.save()


def _content(incoming: Incoming, town: str) -> dict[str, str]:
    """Without what was erased on request. Nothing at all from a person who does not want us to have their address."""
    if failure := incoming.failure:  # the rest of a bounce is our own message
        address, texts = next(iter(failure.addresses), ""), {"text": failure.words}
    else:
        address = incoming.address
        texts = {
            "name": incoming.name,
            "subject": incoming.subject,
            "text": incoming.own_words,
            "whole_text": incoming.whole_text,
            "attachments": "\n".join(incoming.attachments),
            "message_id": incoming.message_id,
            "references": " ".join(incoming.references),
        }
    unwanted = Block.objects.of_own_details().exclude(objection__channel=Objection.Channel.RESTRICTION)
    if unwanted.filter(digest__in=matching.address_digests(address)).exists():
        return {}
    erased = HashFinder(erased_on_request(), town=town)
    content = {column: erased.redact(text) for column, text in texts.items()}
    return content | {"address": "" if erased.excerpt(address) else address}
