"""Restricted data is kept, but not visited, exported, mailed or sent to any service."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from organizations import objections
from organizations.digests import digests_of
from organizations.models import Contact, Objection, Organization
from organizations.models.contact import ONE_READER
from organizations.models.organization import OrganizationQuerySet
from organizations.models.outreach import PartnerContact
from organizations.outreach.inbox import filing
from organizations.respelling import digests_to_ban
from organizations.values.earlier import keys_of
from organizations.values.types import Value
from privacy.models import RightsRequest


def partners_with(value: Value) -> QuerySet[PartnerContact]:
    return PartnerContact.objects.filter(Q(email__in=keys_of(value)) | Q(phone__in=keys_of(value)))


@transaction.atomic
def restrict_value(value: Value, case: RightsRequest | None = None) -> None:
    """Where we do not hold the value, an objection sees to it that we never start using it."""
    digests = _digests(value)
    for hashed in digests:
        _mark(hashed, timezone.now())
    if not states_of(value):
        objections.record(Objection.Channel.RESTRICTION, values=[value], own_details_only=True)
    if case:
        case.restricted_values, case.is_restricting = sorted({*case.restricted_values, *digests}), True
        case.save(update_fields=["restricted_values", "is_restricting"])


@transaction.atomic
def release_value(value: Value, user: User | None = None) -> None:
    for hashed in _digests(value):
        _release_digest(hashed, user)
    note_ended()


def states_of(value: Value) -> set[bool]:
    """Whether it is restricted where we have it: empty if we have nothing, both if only some of its records are."""
    return {state for hashed in _digests(value) for state in _states(hashed)}


def restrict(organizations: OrganizationQuerySet) -> None:
    organizations.filter(restricted_at=None).update(restricted_at=timezone.now())


@transaction.atomic
def release(organizations: OrganizationQuerySet, user: User | None = None) -> None:
    """With the last organization of a request, the mailbox that was restricted with it goes free too."""
    cases = list(
        RightsRequest.objects.filter(is_restricting=True, restricted_organizations__in=organizations).distinct()
    )
    organizations.update(restricted_at=None)
    for case in cases:
        if not _restricted_organizations(case).exists():
            end(case, user)
    note_ended()


@transaction.atomic
def end(case: RightsRequest, user: User | None) -> None:
    """All that this request restricted, unless somebody else's still does."""
    others = RightsRequest.objects.filter(is_restricting=True).exclude(pk=case.pk)
    others = others.exclude(email_digest=case.email_digest) if case.email_digest else others
    still_held = others.filter(restricted_organizations__isnull=False).values("restricted_organizations")
    case.restricted_organizations.exclude(pk__in=still_held).update(restricted_at=None)
    for hashed in set(case.restricted_values).difference(*others.values_list("restricted_values", flat=True)):
        _release_digest(hashed, user)
    RightsRequest.objects.filter(pk=case.pk).update(is_restricting=False)
    note_ended()


def note_ended() -> None:
    """Mail that came meanwhile takes effect. The purge drops the addresses of requests that restrict nothing now."""
    filing.catch_up()
    for case in RightsRequest.objects.filter(is_restricting=True):
        if not (
            _restricted_organizations(case).exists() or any(True in _states(one) for one in case.restricted_values)
        ):
            RightsRequest.objects.filter(pk=case.pk).update(is_restricting=False)


def _digests(value: Value) -> list[str]:
    """The ledger adds an address's former key, which its neighbours had too, when a backup is restored."""
    return digests_to_ban(value, for_backups=False)


def _restricted_organizations(case: RightsRequest) -> QuerySet[Organization]:
    return case.restricted_organizations.filter(restricted_at__isnull=False)


def _release_digest(hashed: str, user: User | None) -> None:
    _mark(hashed, None)
    _in_advance(hashed).update(lifted_at=timezone.now(), lifted_by=user)


def _mark(hashed: str, since: datetime | None) -> None:
    for rows in _holding(hashed):
        rows.update(restricted_at=since)


def _states(hashed: str) -> set[bool]:
    states = {bool(since) for rows in _holding(hashed) for since in rows.values_list("restricted_at", flat=True)}
    return states | ({True} if _in_advance(hashed).exists() else set())


def _holding(hashed: str) -> tuple[QuerySet[Contact], QuerySet[PartnerContact]]:
    """By its hash, since a request does not keep the address for ever. Partners and restricted values are few."""
    partners = [one.pk for one in PartnerContact.objects.only("email", "phone") if hashed in one.digests]
    # An address counts only if it took its restriction over from such a row. Another door may have one of its own.
    taken_over = Q(restricted_at__in=Contact.objects.filter(digest=hashed).values("restricted_at"))
    restricted = Contact.objects.filter(Q(kind__in=ONE_READER) | taken_over, restricted_at__isnull=False)
    respelled = [one.pk for one in restricted if hashed in digests_of(one.value)]
    contacts = Contact.objects.filter(Q(digest=hashed) | Q(pk__in=respelled))
    return contacts, PartnerContact.objects.filter(pk__in=partners)


def _in_advance(hashed: str) -> QuerySet[Objection]:
    return Objection.objects.in_force().filter(channel=Objection.Channel.RESTRICTION, blocks__digest=hashed)
