"""Putting a requester's corrections into effect, so that no visit or import undoes them."""

from typing import cast

from django.contrib.auth.models import User

from organizations import contacts, objections, timeline
from organizations.models import Contact, Event, Organization, Sighting
from organizations.redacting import Mask
from organizations.values.normalize import normalize
from organizations.values.types import Kind
from privacy.models import Correction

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


def apply(correction: Correction, user: User) -> None:
    """Raises `contacts.Unstorable` where the new value is one that was erased."""
    organization = Organization.objects.select_for_update().get(pk=correction.organization_id)
    objections.spread(organization)
    if correction.field in FIELDS:
        _set_field(organization, correction.field, correction.text)
        timeline.log(organization, Event.Kind.RECTIFIED, user, code=correction.field)
        return
    value = normalize(cast(Kind, correction.field), correction.text, organization.country) if correction.text else None
    new = contacts.enter(organization, value, user, Sighting.Source.ORGANIZATION) if value else None
    if correction.contact and correction.contact != new:
        contacts.decide(correction.contact, Contact.Decision.REJECTED, user)
    timeline.log(organization, Event.Kind.RECTIFIED, user, contact=new or correction.contact)


def _set_field(organization: Organization, field: str, text: str) -> None:
    setattr(organization, field, text)
    organization.settle(field)
    if field == "description":
        organization.description_by_model = False
    organization.save()
    if field == "website":
        contacts.retire_other_sites(organization)
