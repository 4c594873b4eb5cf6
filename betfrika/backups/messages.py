"""The ledger's part for messages: a "stop" still holds, and what staff decided or erased does not come back as new.

After a restore the mailbox is read again from where the backup left off, and passes over each message that has a row.
"""

from functools import cache
from typing import Any

from betfrika.backups import identity
from organizations.models import Block, Event, Organization
from organizations.models.inbox import Inbox
from organizations.models.message import Message
from organizations.models.outreach import Outgoing
from organizations.outreach import interest, relationship
from organizations.outreach.inbox import filing
from privacy.erasure import erasing

Kind = Message.Kind
FACTS = ["digest", "kind", "at", "stored_at", "is_uncertain", "seems_stop", "needs_officer", "settled_at"]
BOUNCES = (*Message.UNDELIVERED, Kind.DELAYED)
NOT_FROM_THE_MAILBOX = (Kind.INTEREST, Kind.OURS)


def read(in_full: bool) -> list[dict[str, Any]]:
    """A bounce is left to be read again, since that is what retires its address again."""
    known_by = cache(identity.known_by)
    columns = [*FACTS, *(Message.NO_CONTENT if in_full else ())]
    messages = Message.objects.select_related("organization", "outgoing", "event").order_by("pk")
    return [
        {
            "fields": {name: getattr(one, name) for name in columns},
            "is_emptied": not (one.has_content or one.awaits_content),
            "known_by": known_by(one.organization) if one.organization else None,
            "token": one.outgoing.token if one.outgoing else "",
            "event": (one.event.kind, one.event.code) if one.event else None,
        }
        for one in messages.iterator(500)
        if not (one.kind in BOUNCES and one.has_content)
    ]


def replay(fields: dict[str, Any], is_emptied: bool, known_by: Any, token: str, event: Any) -> None:
    """It sends no mail: the owner and the officer have had ours."""
    written = Message(**fields | {name: identity.moment(fields[name]) for name in ("at", "stored_at")})
    written.outgoing = Outgoing.objects.filter(token=token).first()
    written.organization = _record(known_by, written.outgoing) if known_by else None
    if not (is_emptied or written.has_content):  # a file of objections holds no content
        written.awaits_content = written.kind not in NOT_FROM_THE_MAILBOX
    known = Message.objects.filter(digest=written.digest).first()
    if known_by and not written.organization:
        if not known:
            _keep_without_record(written, known_by, is_emptied)
    elif known:
        had_no_effect = known.is_uncertain or known.seems_stop or not known.organization_id
        _decide_again(known, written, is_emptied)
        if had_no_effect:
            _take_effect_again(known, event)
    else:
        written.save()
        _take_effect_again(written, event)


def read_again_since(mailbox: str, since: Any) -> None:
    """The backup may be older than the mailbox's first reading, which would then begin when it is connected again."""
    Inbox.objects.get_or_create(digest=mailbox, defaults={"since": since})
    Inbox.objects.filter(digest=mailbox, since__gt=since).update(since=since, positions={}, read_at=None)


def _record(known_by: Any, answered: Outgoing | None) -> Organization | None:
    """Of two that were merged after the backup, it is the one that we had written to."""
    same = identity.organizations(*known_by).order_by("pk")
    return (answered and same.filter(pk=answered.organization_id or 0).first()) or same.first()


def _decide_again(message: Message, written: Message, is_emptied: bool) -> None:
    """Each step goes one way only, since the ledger may also be the older of the two."""
    was_rejected = not message.organization_id
    if (message.is_uncertain or was_rejected) and not written.is_uncertain:
        message.organization, message.outgoing, message.is_uncertain = written.organization, written.outgoing, False
    if was_rejected and message.organization_id:  # staff have dropped it on a record after all
        for name in (*Message.NO_CONTENT, "seems_stop", "settled_at"):
            setattr(message, name, getattr(written, name))
    elif message.organization_id and not written.organization_id:  # likewise, but after the ledger was written
        return
    message.seems_stop &= written.seems_stop
    message.needs_officer &= written.needs_officer
    message.settled_at = message.settled_at or written.settled_at
    for name, nothing in Message.NO_CONTENT.items() if is_emptied else ():
        setattr(message, name, nothing)
    message.save()


def _keep_without_record(message: Message, known_by: Any, is_emptied: bool) -> None:
    """Its organization was listed after the backup. Nothing can be held, so the officer gets a "stop" to act on."""
    _pk, _created_at, names, scopes = known_by
    is_erased = erasing.erasure_blocks(Block.Reach.DERIVED).filter(digest__in=[*names, *scopes]).exists()
    if message.seems_stop and not is_erased:
        message.needs_officer, message.is_uncertain = True, False
        message.save()
    elif is_erased or is_emptied or message.kind == Kind.OBJECTION:
        Message.objects.create(digest=message.digest, kind=message.kind, at=message.at, settled_at=message.stored_at)


def _take_effect_again(message: Message, event: Any) -> None:
    """`event` is the kind and the code of its entry on the timeline, if it had one."""
    if not (event and message.organization) or message.is_uncertain:
        return
    kind, code = event
    relationship.put_on_timeline(message, Event.Kind(kind), code)
    if message.kind == Kind.INTEREST:
        interest.note(message, code)
    else:
        filing.take_effect(message)
