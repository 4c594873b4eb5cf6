from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from organizations.models import Contact, Event, Organization
from organizations.models.outreach import Outgoing


def log(
    organization: Organization,
    kind: Event.Kind,
    user: User | None = None,
    *,
    text: str = "",
    code: str = "",
    contact: Contact | None = None,
    outgoing: Outgoing | None = None,
) -> Event:
    """Add to the timeline. With a user, it also counts as somebody working with the organization."""
    if user:
        note_work(organization)
    return organization.events.create(kind=kind, user=user, text=text, code=code, contact=contact, outgoing=outgoing)


def added_since(organization: Organization, moment: datetime) -> QuerySet[Event]:
    """What has happened since, and what staff have logged since about an earlier day."""
    return organization.events.filter(Q(at__gte=moment) | Q(logged_at__gte=moment))


def note_work(organization: Organization) -> None:
    """Undoing an import spares such a record, and it does not count as dormant."""
    organization.worked_at = timezone.now()
    Organization.objects.filter(pk=organization.pk).update(worked_at=organization.worked_at)
