"""Passing organizations on to a colleague."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from organizations.models import Organization


def hand_over(organizations: QuerySet[Organization], to: User | None, by: User, note: str = "") -> int:
    """Gives the number of those that changed hands."""
    return Organization.objects.active().filter(pk__in=organizations.values("pk")).update(owner=to)
