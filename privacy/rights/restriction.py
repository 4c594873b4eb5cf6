"""Restricted data is kept, but not visited, exported, mailed or sent to any service."""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from betfrika.lib.hashing import digest
from organizations import objections
from organizations.models import Contact, Objection
from organizations.models.organization import OrganizationQuerySet
from organizations.models.outreach import PartnerContact
from organizations.values.types import Value


def partners_with(value: Value) -> QuerySet[PartnerContact]:
    return PartnerContact.objects.filter(Q(email=value.key) | Q(phone=value.key))


def restrict_value(value: Value) -> None:
    """Where we do not hold the value, an objection sees to it that we never start using it."""
    _mark_value(value, timezone.now())
    if not states_of(value):
        objections.record(Objection.Channel.FORM, values=[value], own_details_only=True)


def release_value(value: Value) -> None:
    _mark_value(value, None)


def states_of(value: Value) -> set[bool]:
    """Whether its records are restricted: empty if there are none, both if only some are."""
    records = (Contact.objects.filter(digest=digest(value.kind, value.key)), partners_with(value))
    return {bool(since) for rows in records for since in rows.values_list("restricted_at", flat=True)}


def restrict(organizations: OrganizationQuerySet) -> None:
    organizations.filter(restricted_at=None).update(restricted_at=timezone.now())


def release(organizations: OrganizationQuerySet) -> None:
    organizations.update(restricted_at=None)


def _mark_value(value: Value, since: datetime | None) -> None:
    Contact.objects.filter(digest=digest(value.kind, value.key)).update(restricted_at=since)
    partners_with(value).update(restricted_at=since)
