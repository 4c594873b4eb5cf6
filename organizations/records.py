"""Every change to an organization's record."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from organizations import contacts, objections, timeline
from organizations.models import Contact, Event, KeyFingerprint, Organization, Tag
from organizations.models.organization import is_active
from organizations.values.keys import enclosing_scopes, scope_of
from organizations.values.types import Value

ADDED, BOUNCED, WORKS_AGAIN = "added", "bounced", "works_again"  # codes of timeline entries


class Refused(Exception):
    """Its text tells staff why."""


class LikelyDuplicate(Exception):
    def __init__(self, others: list[Organization]) -> None:
        self.others = others


@transaction.atomic
def add(organization: Organization, tags: Iterable[Tag], user: User, *, despite_duplicates: bool = False) -> None:
    KeyFingerprint.verify()
    typed = ["name", "kind", "city", "country", "website"]
    organization.settle(*(name for name in typed if getattr(organization, name)))
    organization.save()
    if organization.website and objections.forbids_reading(organization.website):
        raise Refused(_("An objection covers this website, so the organization cannot be added."))
    if Organization.objects.objected().filter(pk=organization.pk).exists():
        raise Refused(_("This organization has objected to our use of its details, so it cannot be added."))
    same = Organization.objects.filter(name_digest=organization.name_digest)
    if organization.scope:
        same |= Organization.objects.filter(scope=organization.scope)
    others = list(same.exclude(pk=organization.pk).order_by("pk")[:10])
    if any(other.restricted_at or other.suspended_at for other in others):
        raise Refused(_("This organization is already listed, and its record may not be used at present."))
    if others and not despite_duplicates:
        raise LikelyDuplicate(others)
    organization.tags.set(tags)
    timeline.log(organization, Event.Kind.EDITED, user, code=ADDED)


@transaction.atomic
def edit(pk: int, changes: dict[str, Any], user: User) -> Organization:
    """Write only what staff changed, so that what a visit found meanwhile stays."""
    organization = Organization.objects.select_for_update().get(pk=pk)
    if not changes:
        return organization
    fields = [name for name in changes if name != "tags"]
    old_website = organization.website
    for name in fields:
        setattr(organization, name, changes[name])
    organization.settle(*fields)
    organization.description_by_model &= "description" not in fields
    organization.save()
    if "tags" in changes:
        organization.tags.set(changes["tags"])
    if organization.website != old_website:
        text = f"{old_website or '–'} → {organization.website or '–'}"
        timeline.log(organization, Event.Kind.WEBSITE, user, text=text)
        contacts.retire_other_sites(organization)
        objections.spread(organization)
    if others := [name for name in changes if name != "website"]:
        timeline.log(organization, Event.Kind.EDITED, user, code=" ".join(others))
    return organization


@transaction.atomic
def correct(contact: Contact, value: Value, user: User) -> None:
    """The wrong value stays as rejected, or the next visit would bring it back."""
    if contacts.enter(contact.organization, value, user) != contact:
        contacts.decide(contact, Contact.Decision.REJECTED, user)


@transaction.atomic
def mark_bounced(contact: Contact, bounced: bool, user: User) -> None:
    contact.bounced_at = timezone.now() if bounced else None
    contact.save(update_fields=["bounced_at"])
    code = BOUNCED if bounced else WORKS_AGAIN
    timeline.log(contact.organization, Event.Kind.DECIDED, user, code=code, contact=contact)


def assign(organizations: QuerySet[Organization], owner: User | None) -> int:
    return _open(organizations).update(owner=owner, worked_at=timezone.now())


@transaction.atomic
def tag(organizations: QuerySet[Organization], label: Tag) -> int:
    count = _open(organizations).update(worked_at=timezone.now())
    link = Organization.tags.through
    links = [link(organization_id=pk, tag_id=label.pk) for pk in _open(organizations).values_list("pk", flat=True)]
    link.objects.bulk_create(links, batch_size=5000, ignore_conflicts=True)
    return count


def untag(organizations: QuerySet[Organization], label: Tag) -> int:
    return Organization.tags.through.objects.filter(tag=label, organization__in=_open(organizations)).delete()[0]


def _open(organizations: QuerySet[Organization]) -> QuerySet[Organization]:
    return Organization.objects.active().filter(pk__in=organizations.values("pk"))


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
