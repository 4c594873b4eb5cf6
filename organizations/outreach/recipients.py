"""What becomes of one organization in a mailing, when the mail server refuses it or staff step in."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from organizations import contacts
from organizations.models import Contact, Event, Organization
from organizations.models.message import Message
from organizations.models.outreach import BY_HAND, Mailing, Outgoing, Reason, Recipient
from organizations.outreach import mailings, outgoing, relationship
from organizations.outreach.approach import Approach, assess, assess_one
from organizations.outreach.mailings import NO_TRIES, UNSERVED

State = Recipient.State
LOOKED_AT = 100  # rows at once
WAS_TRIED = Q(state__in=[State.SENT, State.UNKNOWN]) | (Q(state__in=UNSERVED) & ~Q(tried_digest=""))


def give_up(row: Recipient, reason: str) -> None:
    """Try its mailbox no more in this mailing, and give the organization its next step."""
    row.given_up = reason
    if approach := assess_one(row.organization_id, row.mailing):
        mailings.place(row, approach).save()


@transaction.atomic
def mark_bounced(row: Recipient, user: User | None = None) -> None:
    """The mailbox does not exist: never use it again, and give the organization its next step."""
    outgoing.take_turn()
    retire_mailbox(row.outgoing.address_digest if row.outgoing else row.tried_digest, row.organization_id, user)
    if row.outgoing:
        _count_as_never_sent(row.outgoing, row.changes or {})
    row.outgoing = row.text = row.sender = row.event = row.changes = None
    if row.reason != Reason.BY_STAFF and (approach := assess_one(row.organization_id, row.mailing)):
        has_other_cause = not approach.ways and approach.reason != Reason.NO_MAILBOX
        approach.forgo_mail(approach.reason if has_other_cause else Reason.BOUNCED)
        mailings.place(row, approach).save()
    mailings.update_state(row.mailing)


@transaction.atomic
def note_bounce(sent: Outgoing) -> None:
    """This e-mail or reminder came back, since its mailbox does not exist. Its mailing may be gone by now."""
    outgoing.take_turn()
    same = _with_reminders(sent)
    if Message.objects.from_them().filter(outgoing__in=same, is_uncertain=False).exists():
        retire_mailbox(sent.address_digest, sent.organization_id)  # but it reached somebody before it was closed
    elif row := Recipient.objects.filter(outgoing__in=same).first():
        mark_bounced(row)
    else:
        retire_mailbox(sent.address_digest, sent.organization_id)
        _count_as_never_sent(sent, {"stage": Organization.Stage.CONTACTED})


def retire_mailbox(digest: str, organization_id: int | None, user: User | None = None) -> None:
    """In every record that has it. This organization's timeline tells of it."""
    holders = Contact.objects.filter(digest=digest, bounced_at=None)
    if mailbox := holders.filter(organization=organization_id or 0).first() or holders.first():
        contacts.mark_bounced(mailbox, True, user)


def _with_reminders(sent: Outgoing) -> QuerySet[Outgoing]:
    """All that its mailing sent to that mailbox."""
    of_mailing = Q(mailing=sent.mailing_id or 0, address_digest=sent.address_digest)
    return Outgoing.objects.filter(Q(pk=sent.pk) | of_mailing)


def _count_as_never_sent(sent: Outgoing, changes: Mapping[str, str]) -> None:
    """The 30 days do not hold for it. And unless something else has reached them, they are not "contacted"."""
    _with_reminders(sent).update(failed=True)
    if not (organization := Organization.objects.select_for_update().filter(pk=sent.organization_id or 0).first()):
        return
    other_mail = (
        Outgoing.objects.filter(organization=organization, failed=False),
        organization.messages.filter(kind__in=[*Message.BY_A_PERSON, Message.Kind.OURS], is_uncertain=False),
    )
    if not any(rows.exists() for rows in other_mail):
        entries = organization.events.filter(kind__in=[*relationship.DEALINGS, Event.Kind.STAGE])
        told_above = Q(kind=Event.Kind.MAIL, logged_at=None)  # an e-mail that the program sent, such as this one
        outgoing.undo_contacted(organization, changes, entries.exclude(told_above | Q(code=Organization.Stage.NEW)))


@transaction.atomic
def leave_out(rows: QuerySet[Recipient]) -> int:
    outgoing.take_turn()
    concerned = mailings_of(rows)
    count = rows.filter(state__in=UNSERVED).update(state=State.LEFT_OUT, reason=Reason.BY_STAFF, step="", contact=None)
    for mailing in concerned:
        mailings.update_state(mailing)
    return count


@transaction.atomic
def put_back(rows: QuerySet[Recipient]) -> int:
    """Those whom staff left out, or whom we gave up on. They are checked like any other."""
    outgoing.take_turn()
    concerned = mailings_of(rows)
    rows = rows.filter(Q(reason=Reason.BY_STAFF) | ~Q(given_up=""), state=State.LEFT_OUT)
    count = rows.update(state=State.UNCHECKED, reason="", **NO_TRIES)
    for mailing in concerned:
        mailings.check_some(mailing)
    return count


def choose_language(rows: QuerySet[Recipient], language: str) -> int:
    """Only where the mailing has a text in it."""
    with_text = [mailing for mailing in mailings_of(rows) if language in mailing.texts]
    return rows.filter(mailing__in=with_text, state__in=UNSERVED).update(chosen_language=language)


def mailings_of(rows: QuerySet[Recipient]) -> list[Mailing]:
    return list(Mailing.objects.filter(pk__in=rows.values("mailing")))


def next_by_hand(mailing: Mailing, after: int = 0) -> Recipient | None:
    """The next that is still to be written to by hand, and still may be."""
    waiting = mailing.recipients.filter(state=State.LEFT_OUT, step__in=BY_HAND).order_by("pk")
    while rows := list(waiting.filter(pk__gt=after)[:LOOKED_AT]):
        approaches = assess([row.organization_id for row in rows], mailing)
        for row in rows:
            if _narrowed(approaches.get(row.organization_id), row):
                return row
        after = rows[-1].pk
    return None


def approach_by_hand(row: Recipient) -> Approach | None:
    """If the organization may still be written to in the way that its row names."""
    return _narrowed(assess_one(row.organization_id, row.mailing), row)


def _narrowed(approach: Approach | None, row: Recipient) -> Approach | None:
    if not approach or row.state != State.LEFT_OUT:
        return None
    approach.ways = {step: contact for step, contact in approach.ways.items() if step == row.step}
    return approach if approach.step else None


@transaction.atomic
def mark_written_by_hand(row: Recipient, user: User) -> bool:
    outgoing.take_turn()
    row.refresh_from_db()
    if approach := approach_by_hand(row):
        outgoing.record(row, approach)
        row.save()
        outgoing.note_contacted(row, user)
        mailings.update_state(row.mailing)
    return row.state == State.BY_HAND


@transaction.atomic
def undo_written_by_hand(row: Recipient) -> None:
    outgoing.take_turn()
    for current in Recipient.objects.filter(pk=row.pk, state=State.BY_HAND):
        outgoing.take_back(current)
    mailings.update_state(row.mailing)
