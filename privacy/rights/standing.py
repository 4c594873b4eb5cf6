"""What control of a mailbox entitles someone to."""

from django.db.models import Q

from betfrika.lib.hashing import digest
from organizations.models import Contact, Organization
from organizations.models.organization import OrganizationQuerySet
from organizations.values.emails import is_free_mail
from organizations.values.types import Value


def mailbox(address: str) -> Value:
    return Value("email", address, address)


def speaks_for(address: str) -> OrganizationQuerySet:
    """The organizations that have the mailbox among their own, or whose unshared website is its domain."""
    domain = address.rpartition("@")[2]
    users = Contact.objects.published().filter(digest=digest("email", address)).values("organization")
    on_host = Organization.objects.filter(host_digest=digest("scope", domain))
    is_own = domain and not is_free_mail(domain) and not on_host.exclude(scope=domain).exists()
    return Organization.objects.filter(Q(pk__in=users) | (Q(scope=domain) if is_own else Q())).order_by("pk")
