"""What staff record about their dealings with one organization."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from betfrika.lib.hashing import digest
from organizations import timeline
from organizations.models import Block, Event, Organization
from organizations.models.outreach import Consent, PartnerContact

Stage = Organization.Stage
FOLLOW_UP_AFTER = timedelta(days=14)
# What staff can log, and the stage that it shows the relationship to have reached at least.
LOGGED = {
    Event.Kind.CALL: Stage.CONTACTED,
    Event.Kind.MEETING: Stage.IN_TALKS,
    Event.Kind.LETTER: Stage.CONTACTED,
    Event.Kind.REPLY: Stage.IN_TALKS,
    Event.Kind.NOTE: Stage.NEW,
}


@transaction.atomic
def log(organization: Organization, kind: Event.Kind, user: User, text: str = "") -> None:
    """Anything but a note also moves the stage on, and counts as the follow-up that was due."""
    timeline.log(organization, kind, user, text=text)
    if kind == Event.Kind.NOTE:
        return
    organization.stage = max(organization.stage, LOGGED[kind].value, key=Stage.values.index)
    organization.owner = organization.owner or user
    today = timezone.localdate()
    if (organization.follow_up_on or today) <= today:
        decided = organization.stage in (Stage.PARTNER, Stage.DECLINED)
        organization.follow_up_on = None if decided else today + FOLLOW_UP_AFTER
    organization.save(update_fields=["stage", "owner", "follow_up_on"])


@transaction.atomic
def update(organization: Organization, changed: list[str], user: User) -> None:
    """Save the fields of the relationship that a form has changed."""
    if "stage" in changed:
        timeline.log(organization, Event.Kind.STAGE, user, code=organization.stage)
        if organization.stage == Stage.DECLINED and "follow_up_on" not in changed:
            organization.follow_up_on, changed = None, [*changed, "follow_up_on"]
    if organization.follow_up_on and not organization.owner_id:  # or it would be on nobody's home page
        organization.owner, changed = user, [*changed, "owner"]
    organization.worked_at = timezone.now()
    organization.save(update_fields=[*changed, "worked_at"])


@transaction.atomic
def record_consent(consent: Consent, user: User) -> None:
    consent.recorded_by = user
    consent.save()
    timeline.log(consent.organization, Event.Kind.CONSENT, user)


def withdraw(consent: Consent) -> None:
    """It covers the organization, so an earlier consent to the same thing ends too. The rows stay as proof."""
    same = consent.organization.consents.filter(step=consent.step, withdrawn_at=None)
    same.update(withdrawn_at=timezone.now())


def partner_contacts(organization: Organization) -> list[PartnerContact]:
    """Without those who have had their data restricted, or have objected."""
    people = organization.partner_contacts.filter(restricted_at=None).order_by("name")
    digests = {person: [digest("email", person.email), digest("phone", person.phone)] for person in people}
    return [person for person, own in digests.items() if not Block.objects.in_force().filter(digest__in=own).exists()]


def follow_ups(user: User) -> QuerySet[Organization]:
    due = Organization.objects.active().filter(owner=user, follow_up_on__lte=timezone.localdate())
    return due.order_by("follow_up_on", "sort_name")


def funnel(organizations: QuerySet[Organization]) -> dict[Stage, int]:
    counts = dict(organizations.values_list("stage").annotate(Count("pk")))
    return {stage: counts.get(stage, 0) for stage in Stage}
