"""The ledger's part for messages: a "stop" still holds, and what staff decided or erased does not come back as new.

After a restore the mailbox is read again from where the backup left off, and passes over each message that has a row.
"""

from functools import cache
from typing import Any

from django.contrib.auth.models import User

from betfrika.backups import identity
from organizations.models import Block, Event, Organization
from organizations.models.inbox import Inbox
from organizations.models.message import Message
from organizations.models.outreach import Outgoing
from organizations.outreach import interest, relationship, reminders
from organizations.outreach.inbox import filing
from privacy.erasure import erasing

Kind = Message.Kind
MOMENTS = ["at", "stored_at", "settled_at", "decided_at"]
FACTS = ["digest", "kind", "is_uncertain", "seems_stop", "needs_officer", *MOMENTS]
WHAT_IT_IS = ["organization", "is_uncertain", "kind", "seems_stop"]  # its effect on a record follows from these
BOUNCES = (*Message.UNDELIVERED, Kind.DELAYED)
NOT_FROM_THE_MAILBOX = (Kind.INTEREST, Kind.OURS)


def read(in_full: bool) -> list[dict[str, Any]]:
    """A bounce is left to be read again, since that is what retires its address again."""
    known_by = cache(identity.known_by)
    columns = [*FACTS, *(Message.NO_CONTENT if in_full else ())]
    messages = Message.objects.select_related("organization", "outgoing", "event", "settled_by").order_by("pk")
    return [
        {
            "fields": {name: getattr(one, name) for name in columns},
            "is_emptied": not (one.has_content or one.awaits_content),
            "known_by": known_by(one.organization) if one.organization else None,
            "token": one.outgoing.token if one.outgoing else "",
            "event": (one.event.kind, one.event.code) if one.event else None,
            "settled_by": one.settled_by.date_joined if one.settled_by else None,
        }
        for one in messages.iterator(500)
        if not (one.kind in BOUNCES and one.has_content)
    ]


def replay(fields: dict[str, Any], is_emptied: bool, known_by: Any, token: str, event: Any, settled_by: Any) -> None:
    """It sends no mail: the owner and the officer have had ours."""
    written = Message(**fields | {name: identity.moment(fields[name]) for name in MOMENTS if fields[name]})
    known = Message.objects.filter(digest=written.digest).first()
    written.outgoing = Outgoing.objects.filter(token=token).first()
    written.organization = _record(known_by, written.outgoing, known) if known_by else None
    written.settled_by = User.objects.filter(date_joined=settled_by).first() if settled_by else None
    if not (is_emptied or written.has_content):  # a file of objections holds no content
        written.awaits_content = written.kind not in NOT_FROM_THE_MAILBOX
    lacks_its_record = bool(known_by) and not written.organization

    if known and not known.organization_id and _is_later(written, known):
        known.delete()  # it has no effect to take back, and may have no content
        known = None
    if not known and lacks_its_record:
        _keep_without_record(written, known_by, is_emptied)
    elif not known:
        written.save()
        _take_effect_again(written, event)
    else:
        if lacks_its_record:  # they moved it to one that was listed after the backup, and must be asked again
            written.organization, written.outgoing, written.is_uncertain = known.organization, None, True
        if _is_later(written, known):
            _decide_again(known, written, event)
        # Unless it was emptied as nobody's, and staff have since dropped it on a record after all.
        if is_emptied and (written.organization_id or not known.organization_id):
            Message.objects.filter(pk=known.pk).update(**Message.NO_CONTENT)


def read_again_since(mailbox: str, since: Any) -> None:
    """The backup may be older than the mailbox's first reading, which would then begin when it is connected again."""
    Inbox.objects.get_or_create(digest=mailbox, defaults={"since": since})
    Inbox.objects.filter(digest=mailbox, since__gt=since).update(since=since, positions={}, read_at=None)


def _record(known_by: Any, *clues: Outgoing | Message | None) -> Organization | None:
    """Of two that were merged after the backup, it is the one that we had written to, or else the one that has it."""
    same = {one.pk: one for one in identity.organizations(*known_by).order_by("pk")}
    likeliest = [clue.organization_id for clue in clues if clue]
    return next((same[pk] for pk in [*likeliest, *same] if pk and pk in same), None)


def _is_later(written: Message, known: Message) -> bool:
    """The ledger may also be the older of the two. Where no decision tells, it is the one that knows whose it is."""

    def rank(message: Message) -> tuple[float, bool]:
        is_certain = bool(message.organization_id) and not message.is_uncertain
        return message.decided_at.timestamp() if message.decided_at else 0, is_certain

    return rank(written) > rank(known)


def _decide_again(message: Message, written: Message, event: Any) -> None:
    """As when staff correct it: what it did to its record is taken back, and it takes effect anew."""
    former = message.organization_id or 0
    is_corrected = any(getattr(message, name) != getattr(written, name) for name in WHAT_IT_IS)
    if is_corrected:
        relationship.take_back(message)
    for name in (*WHAT_IT_IS, "outgoing", "needs_officer", "settled_at", "settled_by", "decided_at"):
        setattr(message, name, getattr(written, name))
    message.save()
    if is_corrected:
        _take_effect_again(message, event)
        reminders.reconsider(former)


def _keep_without_record(message: Message, known_by: Any, is_emptied: bool) -> None:
    """Its organization was listed after the backup. Nothing can be held, so the officer gets a "stop" to act on."""
    _pk, _created_at, names, scopes = known_by
    is_erased = erasing.erasure_blocks(Block.Reach.DERIVED).filter(digest__in=[*names, *scopes]).exists()
    if message.seems_stop and not is_erased:
        message.needs_officer, message.is_uncertain = True, False
        message.save()
    elif is_erased or is_emptied or message.kind == Kind.OBJECTION:
        kept = {name: getattr(message, name) for name in ("digest", "kind", "at", "decided_at")}
        Message.objects.create(**kept, settled_at=message.stored_at)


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
