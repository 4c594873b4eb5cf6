"""Our dealings with one organization: what staff record, and what follows when it answers."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from organizations import timeline
from organizations.models import Block, Event, Organization
from organizations.models.message import Message
from organizations.models.outreach import Consent, Outgoing, PartnerContact, Step

Stage = Organization.Stage
FOLLOW_UP_AFTER = timedelta(days=14)
DOUBLE_CLICK = timedelta(minutes=1)  # the same entry by the same person within this time is one entry
MOVED_BY_AN_ANSWER = ("stage", "owner_id", "follow_up_on")
# What staff can log besides a note, and the stage that it shows the relationship to have reached at least.
LOGGED = {
    Event.Kind.CALL: Stage.CONTACTED,
    Event.Kind.MEETING: Stage.IN_TALKS,
    Event.Kind.LETTER: Stage.CONTACTED,
    Event.Kind.REPLY: Stage.IN_TALKS,
}


@transaction.atomic
def update(pk: int, user: User, changes: Mapping[str, Any], happened: str = "", text: str = "") -> None:
    """Save what `happened`, and then the fields that staff changed: these outrank what follows from it."""
    organization = Organization.objects.select_for_update().get(pk=pk)
    if happened or text:
        _log(organization, Event.Kind(happened or Event.Kind.NOTE), user, text)
    if ticked := [offer for offer in changes.get("offers", []) if offer not in organization.offers]:
        # By its date, a mailing's results know whose success this is.
        timeline.log(organization, Event.Kind.INTEREST, user, code=",".join(ticked))
    for name, value in changes.items():
        setattr(organization, name, value)
    if "stage" in changes:
        timeline.log(organization, Event.Kind.STAGE, user, code=organization.stage)
        if organization.stage == Stage.DECLINED and "follow_up_on" not in changes:
            organization.follow_up_on = None
    if organization.follow_up_on and not organization.owner_id:  # or it would be on nobody's home page
        organization.owner = user
    if changes.keys() - {"owner"}:
        timeline.note_work(organization)
    organization.save(update_fields=["stage", "owner", "follow_up_on", "offers"])


def _log(organization: Organization, kind: Event.Kind, user: User, text: str) -> None:
    """Anything but a note also moves the stage on, and counts as the follow-up that was due."""
    if organization.events.filter(kind=kind, user=user, text=text, at__gt=timezone.now() - DOUBLE_CLICK).exists():
        return
    timeline.log(organization, kind, user, text=text)
    if kind != Event.Kind.NOTE:
        move_on(organization, LOGGED[kind], user)


def move_on(organization: Organization, stage: Stage, owner: User | None) -> None:
    """At least to this stage, so a partner and one that declined stay as they are. The caller holds the row's lock."""
    organization.stage = max(organization.stage, stage.value, key=Stage.values.index)
    organization.owner = organization.owner or owner
    today = timezone.localdate()
    if (organization.follow_up_on or today) <= today:
        is_decided = organization.stage in (Stage.PARTNER, Stage.DECLINED)
        organization.follow_up_on = None if is_decided or not organization.owner else today + FOLLOW_UP_AFTER
    organization.save(update_fields=["stage", "owner", "follow_up_on"])


@transaction.atomic
def note_answer(message: Message, event_kind: Event.Kind, code: str = "", user: User | None = None) -> None:
    """The organization has answered, by this saved message. `user` is the member of staff who brought it in.

    One that seems to say stop moves nothing. Call this again when a person has found it to be an ordinary reply.
    """
    organization = Organization.objects.select_for_update().get(pk=message.organization_id or 0)
    put_on_timeline(message, event_kind, code, user)
    timeline.note_work(organization)
    if not message.seems_stop:
        author = User.objects.filter(pk__in=Outgoing.objects.filter(messages=message).values("mailing__author"))
        before = {name: getattr(organization, name) for name in MOVED_BY_AN_ANSWER}
        move_on(organization, Stage.IN_TALKS, author.filter(is_active=True).first() or user)
        after = {name: getattr(organization, name) for name in before}
        message.changes |= {name: [before[name], now] for name, now in after.items() if now != before[name]}
        message.save(update_fields=["changes"])


@transaction.atomic
def take_back(message: Message) -> None:
    """Its entry on the timeline, and what `note_answer` changed, as far as nothing else bears that out."""
    organization = Organization.objects.select_for_update().get(pk=message.organization_id or 0)
    entry, changes = message.event_id, message.changes
    message.event, message.changes = None, {}
    message.save(update_fields=["event", "changes"])
    Event.objects.filter(pk=entry or 0).delete()
    answers = organization.messages.filter(event__kind__in=[Event.Kind.REPLY, Event.Kind.INTEREST], seems_stop=False)
    if other := answers.filter(stored_at__gte=message.stored_at).order_by("stored_at").first():
        other.changes |= changes  # it would have done the same, and may be taken back in its turn
        other.save(update_fields=["changes"])
    else:
        _undo(organization, changes, since=message.stored_at)


def _undo(organization: Organization, changes: Mapping[str, list[Any]], since: datetime) -> None:
    """What staff have set or logged meanwhile stays. After a merge, the other record may have got as far."""
    done = set(organization.events.filter(at__gte=since).values_list("kind", flat=True))
    if done & {Event.Kind.STAGE, Event.Kind.MEETING, Event.Kind.REPLY, Event.Kind.MERGED}:
        return
    before = {name: old for name, (old, new) in changes.items() if str(getattr(organization, name)) == str(new)}
    if done & {*LOGGED, *Step.values}:
        before = {"stage": Stage.CONTACTED} if "stage" in before else {}
    if before.get("follow_up_on", organization.follow_up_on):  # without an owner, nobody would see it
        before.pop("owner_id", None)
    for name, value in before.items():
        setattr(organization, name, value)
    organization.save(update_fields=list(before))


def put_on_timeline(message: Message, kind: Event.Kind, code: str = "", user: User | None = None) -> None:
    """Once. The entry points to the message, and copies nothing of it."""
    if message.organization and not message.event:
        message.event = message.organization.events.create(kind=kind, at=message.at, code=code, user=user)
        message.save(update_fields=["event"])


@transaction.atomic
def record_consent(consent: Consent, user: User) -> None:
    if not _is_saved_already(consent, "step", "given_by", "given_on", "how", "withdrawn_at"):
        consent.recorded_by = user
        consent.save()
        timeline.log(consent.organization, Event.Kind.CONSENT, user, code=consent.step)


@transaction.atomic
def save_partner_contact(person: PartnerContact, changed: Iterable[str] | None = None) -> None:
    """Of one who is known already, only the `changed` fields."""
    if not _is_saved_already(person, "name", "role", "email", "phone", "basis", "given_on"):
        person.save(update_fields=changed)
        timeline.note_work(person.organization)


def _is_saved_already(row: Consent | PartnerContact, *fields: str) -> bool:
    """As after a double click. The lock makes the second click wait for the first."""
    organization = Organization.objects.select_for_update().get(pk=row.organization_id)
    return type(row).objects.filter(organization=organization, **{name: getattr(row, name) for name in fields}).exists()


@transaction.atomic
def withdraw(consent: Consent, user: User | None = None) -> None:
    """It covers the organization, so an earlier consent to the same thing ends too. The rows stay as proof."""
    same = consent.organization.consents.filter(step=consent.step, withdrawn_at=None)
    if same.update(withdrawn_at=timezone.now()):
        timeline.log(consent.organization, Event.Kind.WITHDRAWN, user, code=consent.step)


def withdraw_consent_to_mail(organization: Organization, user: User | None = None) -> None:
    """They have told us to stop. Should their objection be lifted one day, the consent does not come back."""
    if consent := organization.consents.filter(step=Step.MAIL, withdrawn_at=None).first():
        withdraw(consent, user)


def partner_contacts(organization: Organization) -> list[PartnerContact]:
    """Without those who have had their data restricted, or have objected."""
    people = organization.partner_contacts.filter(restricted_at=None).order_by("name")
    return [person for person in people if not Block.objects.in_force().filter(digest__in=person.digests).exists()]


def funnel(organizations: QuerySet[Organization]) -> dict[Stage, int]:
    counts = dict(organizations.values_list("stage").annotate(Count("pk")))
    return {stage: counts.get(stage, 0) for stage in Stage}
