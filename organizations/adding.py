from django.db import transaction

from organizations import objections
from organizations.models import Organization
from organizations.models.organization import is_active
from organizations.values.websites import enclosing_scopes, scope_of


def listed_at(url: str) -> Organization | None:
    """The organization whose website this is."""
    scopes = [scope_of(url), *(scope for scope in enclosing_scopes(url) if "/" in scope)]
    same = Organization.objects.filter(scope__in=scopes) | Organization.objects.filter(website=url)
    return same.order_by("-scope", "pk").first()


@transaction.atomic
def add_website(url: str) -> Organization | None:
    """The organization at this address, named after it if new. None if it may not be visited."""
    if objections.forbids_reading(url):
        return None
    organization = listed_at(url) or Organization.objects.create(name=scope_of(url)[:300], website=url)
    if is_active(organization.pk):
        return organization
    transaction.set_rollback(True)
    return None
