"""What control of a mailbox entitles someone to."""

from betfrika.lib.hashing import digest
from organizations.models import Contact, Organization
from organizations.models.organization import OrganizationQuerySet, is_shared_domain
from organizations.values.emails import is_free_mail
from organizations.values.types import Value


def mailbox(address: str) -> Value:
    return Value("email", address, address)


def speaks_for(address: str) -> OrganizationQuerySet:
    """The organizations that have the mailbox among their own, or whose website is its domain and nobody else's.

    One that a diocese and a parish both have may be the parish's, so it does not speak for the domain's owner.
    """
    domain = address.rpartition("@")[2]
    users = Contact.objects.published().filter(digest=digest("email", address)).values("organization")
    holders = Organization.objects.filter(pk__in=users).order_by("pk")
    if not domain or is_free_mail(domain) or holders.exclude(scope=domain).exists():
        return holders.exclude(scope=domain) if domain else holders
    return holders | Organization.objects.filter(scope=domain).exclude(is_shared_domain("scope_digest"))
