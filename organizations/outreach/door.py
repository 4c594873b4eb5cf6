"""The one door to outreach: every export, call list and mailing takes its addresses from here."""

from organizations.models import Contact, KeyFingerprint, Organization
from organizations.models.contact import ContactQuerySet
from organizations.models.organization import OrganizationQuerySet


def open_organizations() -> OrganizationQuerySet:
    KeyFingerprint.verify()
    return Organization.objects.active()


def usable_contacts() -> ContactQuerySet:
    """No value that is personal, objected to, restricted, rejected, gone or bounced."""
    KeyFingerprint.verify()
    unrestricted = Contact.objects.usable().filter(organization__restricted_at=None, organization__suspended_at=None)
    return unrestricted.exclude(organization__in=Organization.objects.objected())
