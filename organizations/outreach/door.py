"""The one door to outreach: every export, call list and mailing takes its addresses from here."""

from organizations.models import Contact, KeyFingerprint, Organization
from organizations.models.contact import ContactQuerySet
from organizations.models.organization import OrganizationQuerySet
from organizations.models.outreach import PartnerContact


def open_organizations() -> OrganizationQuerySet:
    KeyFingerprint.verify()
    return Organization.objects.active()


def usable_contacts() -> ContactQuerySet:
    """No value that is personal, objected to, restricted, rejected, gone or bounced."""
    KeyFingerprint.verify()
    # A restriction holds for a mailbox or number, also where another record has it.
    held = Organization.objects.filter(restricted_at__isnull=False)
    of_held = Contact.objects.generic().filter(organization__in=held, kind__in=["email", "phone"])
    partners = PartnerContact.objects.filter(restricted_at__isnull=False)
    return (
        Contact.objects.usable()
        .exclude(organization__in=Organization.objects.closed())
        .exclude(digest__in=of_held.exclude(decision=Contact.Decision.REJECTED).values("digest"))
        .exclude(key__in=partners.values("email"))
        .exclude(key__in=partners.values("phone"))
    )
