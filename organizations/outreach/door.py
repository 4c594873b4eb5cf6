"""The one door to outreach: every export, call list and mailing takes its addresses from here."""

from organizations.models import Block, Contact, KeyFingerprint, Organization
from organizations.models.contact import ContactQuerySet
from organizations.models.organization import OrganizationQuerySet


def open_organizations() -> OrganizationQuerySet:
    KeyFingerprint.verify()
    return Organization.objects.active()


def usable_contacts() -> ContactQuerySet:
    """No value that is personal, objected to, restricted, rejected, gone or bounced."""
    KeyFingerprint.verify()
    return (
        Contact.objects.generic()
        .filter(gone_at=None, bounced_at=None, restricted_at=None)
        .filter(organization__restricted_at=None, organization__suspended_at=None)
        .exclude(decision=Contact.Decision.REJECTED)
        .exclude(digest__in=Block.objects.in_force().values("digest"))
        .exclude(domain_digest__in=Block.objects.covering_organizations().values("digest"))
        .exclude(organization__in=Organization.objects.objected())
    )
