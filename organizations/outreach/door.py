"""The one door to outreach: every export, call list and mailing takes its addresses from here."""

from organizations.models import Contact, KeyFingerprint, Organization
from organizations.models.contact import ContactQuerySet
from organizations.models.organization import OrganizationQuerySet


def open_organizations() -> OrganizationQuerySet:
    KeyFingerprint.verify()
    return Organization.objects.active()


def usable_contacts() -> ContactQuerySet:
    KeyFingerprint.verify()
    return Contact.objects.usable()


def contacts_with_obstacle() -> ContactQuerySet:
    """For whoever must also say why an address is left out."""
    KeyFingerprint.verify()
    return Contact.objects.with_obstacle()
