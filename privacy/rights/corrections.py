"""Putting a requester's corrections into effect, so that no visit or import undoes them."""

from typing import cast

from django.contrib.auth.models import User
from django.utils import timezone

from organizations import contacts, records, timeline
from organizations.models import Contact, Event, FieldSource, Organization, Sighting
from organizations.redacting import Mask
from organizations.values.normalize import normalize
from organizations.values.types import Kind
from privacy.models import Correction, RightsRequest

FIELDS = ["name", "city", "website", "legal_form", "description", "denomination", "origin"]


def label(field: str) -> str:
    if field in FIELDS:
        return str(Organization._meta.get_field(field).verbose_name)  # type: ignore[union-attr]
    return str(Contact.Kind(field).label)


def shown(organization: Organization, field: str) -> str:
    """As a requester may see it: a description can quote another person's mailbox or number."""
    text = getattr(organization, field)
    return Mask(organization)(text) if field == "description" else text


def current(correction: Correction) -> str:
    if correction.field in FIELDS:
        return shown(correction.organization, correction.field)
    return correction.contact.text if correction.contact else ""


def apply(case: RightsRequest, user: User) -> None:
    """Raises `contacts.Unstorable` where a new value is one that was erased."""
    corrections = list(case.corrections.order_by("pk"))
    for correction in corrections:
        organization = Organization.objects.select_for_update().get(pk=correction.organization_id)
        if correction.field == "website":
            _vouch_for_the_rest(organization, case)
        if correction.field in FIELDS:
            records.rectify(organization, correction.field, correction.text, user)
            timeline.log(organization, Event.Kind.RECTIFIED, user, code=correction.field)
        else:
            _correct_value(organization, correction, user)


def _vouch_for_the_rest(organization: Organization, case: RightsRequest) -> None:
    """What the requester saw and left as right is their word now, and does not go with the old website."""
    seen = organization.contacts.published().shown().filter(first_seen__lte=case.confirmed_at or timezone.now())
    Sighting.objects.bulk_create(Sighting(contact=one, source=Sighting.Source.ORGANIZATION) for one in seen)
    # What the model wrote must not lose its label: it is written anew from the new site.
    from_site = [
        name for name in FIELDS if name in records.DESCRIPTIVE and organization.source_of(name) == FieldSource.SITE
    ]
    records.set_fields(organization, FieldSource.PERSON, {name: getattr(organization, name) for name in from_site})


def _correct_value(organization: Organization, correction: Correction, user: User) -> None:
    value = normalize(cast(Kind, correction.field), correction.text, organization.country) if correction.text else None
    new = contacts.enter(organization, value, user, Sighting.Source.ORGANIZATION) if value else None
    if correction.contact and correction.contact != new:
        contacts.decide(correction.contact, Contact.Decision.REJECTED, user)
    timeline.log(organization, Event.Kind.RECTIFIED, user, contact=new or correction.contact)
