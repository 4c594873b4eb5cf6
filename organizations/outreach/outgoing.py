"""The record of what left the house, and the link by which its reader objects."""

import secrets
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib import public_address, setting
from betfrika.lib.mail import account, smtp
from betfrika.models import Job
from organizations import covering, objections, timeline
from organizations.models import Event, Objection, Organization
from organizations.models.outreach import Delivery, Mailing, Outgoing, Recipient, Reminder, SentText, Step
from organizations.outreach import relationship, wording
from organizations.outreach.approach import Approach

TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that a reader could take for another
TOKEN_LENGTH, TYPED_LENGTH = 26, 12  # a letter's is typed by hand, and still has 59 bits
State = Recipient.State
SERVED = {Step.MAIL: State.SENT, Step.LETTER: State.PRINTED, Step.FORM: State.BY_HAND, Step.SOCIAL: State.BY_HAND}
UNTOUCHED = {"stage": Organization.Stage.NEW, "follow_up_on": None, "owner_id": None}


def missing_for_letters() -> list[str]:
    """What must be set before anything may leave."""
    needs = {
        _("our postal address and privacy contact"): setting.knows_who_we_are(),
        _("where people can read our privacy policy"): public_address.privacy_policy(),
    }
    return [need for need, met in needs.items() if not met]


def missing_for_mail() -> list[str]:
    return missing_for_letters() + ([] if smtp.is_set_up() else [_("the mailbox that we send from")])


def take_turn() -> None:
    """Until the transaction ends, nobody else decides who is written to."""
    Job.objects.select_for_update().get_or_create(name=__name__)


def record(row: Recipient, approach: Approach) -> Outgoing:
    """Count the approach's step as taken, and keep the text as it stands. The caller saves the row."""
    organization, text = approach.organization, wording.current_text(row)
    row.sender, row.stage_before = wording.sender_for(row.mailing, organization), organization.stage
    row.subject = smtp.one_line(wording.fill_in(text.subject, organization, row.sender))
    return _record(row, approach, text)


def record_reminder(row: Reminder, approach: Approach) -> Outgoing:
    """Likewise. Whoever signed the first e-mail signs it too, if they are still with us."""
    signer = row.recipient.sender
    row.sender = signer if signer and signer.is_active else wording.sender_for(row.mailing, approach.organization)
    return _record(row, approach, wording.current_reminder_text(row))


def _record(row: Delivery, approach: Approach, text: SentText) -> Outgoing:
    step = Step(approach.step)
    length = TOKEN_LENGTH if step == Step.MAIL else TYPED_LENGTH
    row.state, row.text, row.read_inbox = SERVED[step], wording.keep(text), account.inbox_address()
    row.outgoing = Outgoing.objects.create(
        token="".join(secrets.choice(TOKEN_LETTERS) for _letter in range(length)),
        step=step,
        reminder=text.reminder,
        language=text.language,
        message_id=smtp.new_message_id() if step == Step.MAIL else "",
        address_digest=approach.ways[step].digest,
        fingerprints=covering.fingerprints(approach.organization),
        organization=approach.organization,
        mailing_id=row.mailing_id,
    )
    return row.outgoing


def record_again(outgoing: Outgoing, batch: int | None) -> None:
    """One that left after the backup was made, and is known by its hashes alone. A reminder comes after its e-mail."""
    known_by = outgoing.fingerprints
    same = Organization.objects.filter(name_digest__in=known_by, scope_digest__in=[*known_by, ""]).order_by("pk")
    rows = Recipient.objects.filter(mailing=outgoing.mailing_id or 0).order_by("pk")
    if outgoing.reminder:
        row = rows.filter(outgoing__address_digest=outgoing.address_digest).first()
    else:
        row = rows.filter(organization__in=same, outgoing=None).first()
    outgoing.organization = row.organization if row else same.first()
    outgoing.save()
    if outgoing.failed:
        return
    same.filter(pk=outgoing.organization_id or 0, stage=Organization.Stage.NEW).update(
        stage=Organization.Stage.CONTACTED
    )
    if outgoing.organization:
        mailing = outgoing.mailing or Mailing()
        event = outgoing.organization.events.create(
            kind=outgoing.step,
            at=outgoing.at,
            outgoing=outgoing,
            code=Event.REMINDER if outgoing.reminder else "",
            user_id=mailing.author_id,
            text=mailing.name,
        )
        if row and not outgoing.reminder:
            row.event = event
    if row:
        _serve_again(row, outgoing, batch)


def _serve_again(row: Recipient, outgoing: Outgoing, batch: int | None) -> None:
    if outgoing.reminder:
        sent = {"state": State.SENT, "reason": "", "outgoing": outgoing}
        new = {"mailing": row.mailing, "organization": row.organization, "since": outgoing.at}
        row.reminders.update_or_create(
            first=row.outgoing, number=outgoing.reminder, defaults=sent, create_defaults=sent | new
        )
    else:
        row.state, row.step, row.outgoing = SERVED[Step(outgoing.step)], outgoing.step, outgoing
        row.batch = (batch or 1) if outgoing.step == Step.LETTER else None
        row.tried_digest = outgoing.address_digest if outgoing.step == Step.MAIL else row.tried_digest
        row.save()
    plan_reminder(row, outgoing)


def plan_reminder(row: Recipient, sent: Outgoing) -> None:
    """The next one, if the mailing has one, now that this e-mail or reminder is sent."""
    if sent.step == Step.MAIL and row.outgoing_id and sent.reminder < len(row.mailing.planned_reminders):
        Reminder.objects.bulk_create([Reminder.to(row, sent.reminder + 1, sent.at)], ignore_conflicts=True)


def follow_up_date(mailing: Mailing, sent: Outgoing | None) -> date:
    """Staff follow up once the last reminder has gone unanswered too."""
    to_come = mailing.planned_reminders[sent.reminder :] if sent and sent.step == Step.MAIL else []
    return timezone.localdate() + timedelta(sum(plan["days"] for plan in to_come) + mailing.follow_up_days)


def note_contacted(row: Recipient, user: User | None = None, code: str = "") -> None:
    """Put it on the timeline, and see that somebody follows it up."""
    mailing, rows = row.mailing, Recipient.objects.filter(pk=row.pk)
    # The record may have been merged or erased meanwhile.
    organization = Organization.objects.select_for_update().filter(pk__in=rows.values("organization")).first()
    if not organization:
        return
    defaults = {
        "stage": Organization.Stage.CONTACTED,
        "follow_up_on": follow_up_date(mailing, row.outgoing if row.state == State.SENT else None),
        "owner_id": mailing.author_id,
    }
    changes = {name: value for name, value in defaults.items() if getattr(organization, name) == UNTOUCHED[name]}
    _change(organization, changes)
    event = timeline.log(
        organization, Event.Kind(row.step), user or mailing.author, text=mailing.name, code=code, outgoing=row.outgoing
    )
    rows.update(event=event, changes={name: str(value) for name, value in changes.items()})


def note_reminded(row: Reminder, code: str = "") -> None:
    """Put it on the timeline. A follow-up that this mailing set now counts from today; one that staff set stays."""
    mailing, recipient = row.mailing, row.recipient
    if not (organization := Organization.objects.select_for_update().filter(pk=row.organization_id).first()):
        return
    code = code or Event.REMINDER
    timeline.log(organization, Event.Kind.MAIL, mailing.author, text=mailing.name, code=code, outgoing=row.outgoing)
    changes = recipient.changes or {}
    if changes.get("follow_up_on") == str(organization.follow_up_on):
        day = follow_up_date(mailing, row.outgoing if row.state == State.SENT else None)
        _change(organization, {"follow_up_on": day})
        Recipient.objects.filter(pk=recipient.pk).update(changes=changes | {"follow_up_on": str(day)})


def follow_up_sooner(rows: QuerySet[Recipient]) -> None:
    """They get no more reminders, so a follow-up that the mailing set waits for none. One that staff set stays."""
    # After a merge, the organization's other row may still have one to come.
    to_come = Reminder.objects.filter(organization__in=rows.values("organization"), state__in=Recipient.UNSENT)
    reminded = set(to_come.values_list("mailing", "organization"))
    moved = defaultdict(list)
    for row in rows.select_related("mailing", "organization"):
        old, new, changes = row.organization.follow_up_on, follow_up_date(row.mailing, None), row.changes or {}
        is_ours = changes.get("follow_up_on") == str(old)
        if old and is_ours and new < old and (row.mailing_id, row.organization_id) not in reminded:
            row.changes = changes | {"follow_up_on": str(new)}
            moved[old, new].append(row)
    for (old, new), some in moved.items():
        theirs = Organization.objects.filter(pk__in=[row.organization_id for row in some], follow_up_on=old)
        theirs.update(follow_up_on=new)
        Recipient.objects.bulk_update(some, ["changes"])


def take_back(row: Recipient) -> None:
    """A letter or a message by hand did not leave after all. Its link goes on working, in case it did."""
    Outgoing.objects.filter(pk=row.outgoing_id or 0).update(failed=True)
    if row.event:
        Event.objects.filter(pk=row.event.pk).update(code=Event.TAKEN_BACK)
        organization = Organization.objects.select_for_update().get(pk=row.organization_id)
        since = timeline.added_since(organization, row.event.at).exclude(kind=Event.Kind.MERGED)
        undo_contacted(organization, row.changes or {}, since)
    got = dict.fromkeys(["outgoing", "text", "sender", "event", "changes", "batch"])
    Recipient.objects.filter(pk=row.pk).update(state=State.LEFT_OUT, is_downloaded=False, **got)


def undo_contacted(organization: Organization, filled: Mapping[str, str], others: QuerySet[Event]) -> None:
    """Empty the fields that `note_contacted` filled, as far as `relationship.undo` allows."""
    relationship.undo(organization, {name: [UNTOUCHED[name], value] for name, value in filled.items()}, others)


def _change(organization: Organization, changes: Mapping[str, object]) -> None:
    for name, value in changes.items():
        setattr(organization, name, value)
    organization.save(update_fields=list(changes))


def has_objected(outgoing: Outgoing) -> bool:
    return bool(outgoing.objection and not outgoing.objection.lifted_at)


@transaction.atomic
def unsubscribe(token: str) -> None:
    outgoing = Outgoing.objects.select_for_update().get(token=token)
    if not has_objected(outgoing):
        outgoing.objection = objections.record(
            Objection.Channel.UNSUBSCRIBE,
            organizations=[outgoing.organization] if outgoing.organization else [],
            digests=outgoing.fingerprints,
        )
        if outgoing.step == Step.MAIL:
            objections.close_mailbox(outgoing.objection, outgoing.address_digest)
        outgoing.save(update_fields=["objection"])
    if outgoing.organization:
        relationship.withdraw_consent_to_mail(outgoing.organization)
