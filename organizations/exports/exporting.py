"""What outreach may use, taken out in chunks, with a record of who took it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet

from betfrika.lib.sql import insert
from organizations import objections
from organizations.contacts import subject_of
from organizations.models import Contact, Objection, Organization
from organizations.models.lists import Export, Exported
from organizations.outreach import door
from organizations.values.keys import street_key
from organizations.values.redacting import redact_addresses, redact_details
from organizations.values.types import Value

CHUNK = 1000
ExportedRecord = dict[str, Any]
FACTS = ("name", "kind", "city", "country", "website", "stage")
FREE_TEXT = ("legal_form", "description", "denomination", "origin", "no_advertising")
LISTS = {
    "emails": "email", "phones": "phone", "contact_forms": "form", "registrations": "registration", "vat": "vat",
    "social": "social",
}  # fmt: skip


def begin(format: str, user: User | None = None, taken_by: str = "") -> Export:
    """The record of an export, still empty."""
    door.open_organizations()  # under a wrong key, fail before the first byte goes out
    name = taken_by or (user.get_username() if user else "")
    return Export.objects.create(format=format, user=user, taken_by=name[:200])


def note(export: Export, organizations: Sequence[Organization]) -> None:
    """Record that these organizations leave the house. Call it before they do."""
    entries = [
        Exported(export=export, organization_id=one.pk, name_digest=one.name_digest, scope_digest=one.scope_digest)
        for one in organizations
    ]
    with transaction.atomic():
        insert(entries)
        Export.objects.filter(pk=export.pk).update(count=F("count") + len(entries))
    export.count += len(entries)


def records(export: Export, selection: QuerySet[Organization]) -> Iterator[ExportedRecord]:
    """The selection, by name. Each chunk passes the door anew, so an objection also stops an export under way."""
    chosen = Organization.objects.filter(pk__in=selection.values("pk")).order_by("sort_name", "pk")
    pks = list(chosen.values_list("pk", flat=True))
    for first in range(0, len(pks), CHUNK):
        chunk = pks[first : first + CHUNK]
        contacts = defaultdict(list)
        usable = door.usable_contacts().filter(organization__in=chunk).best_first()
        for pk, kind, text, parts in usable.values_list("organization", "kind", "text", "parts"):
            contacts[pk, kind].append(parts if kind == Contact.Kind.ADDRESS else text)
        organizations = list(door.open_organizations().filter(pk__in=chunk).order_by("sort_name", "pk"))
        note(export, organizations)
        for organization in organizations:
            yield _record(organization, contacts)


def _record(organization: Organization, contacts: dict[tuple[int, str], list[Any]]) -> ExportedRecord:
    values = {name: contacts.get((organization.pk, kind), []) for name, kind in LISTS.items()}
    addresses = [
        {part: address.get(part, "") for part in ("street", "postcode", "city")}
        for address in contacts.get((organization.pk, "address"), [])
    ]
    usable = {*chain(*values.values()), *(street_key(address["street"]) for address in addresses)}
    return {
        **{name: getattr(organization, name) for name in FACTS},
        **{name: _only_usable(getattr(organization, name), usable, organization) for name in FREE_TEXT},
        **values,
        "website_status": organization.website_status or None,
        "addresses": addresses,
        "languages": organization.languages.split(),
    }


def _only_usable(text: str, usable: set[str], organization: Organization) -> str:
    """Free text can quote a mailbox, number, account or home address that the door withholds."""

    def may_stay(address: Value) -> bool:
        street = address.parts.get("street", "")
        return street_key(street) in usable or not any(map(str.isdigit, street))

    text = text and redact_details(text, organization.country, lambda value: value.text in usable)
    return redact_addresses(text, subject_of(organization), may_stay) if any(map(str.isdigit, text)) else text


def exports_of(organizations: Iterable[Organization] = (), digests: Iterable[str] = ()) -> QuerySet[Export]:
    """The exports that held these organizations, the latest first. One that is erased is found by its `digests`."""
    known = list(digests)
    held = Q(organization__in=organizations) | Q(name_digest__in=known) | Q(scope_digest__in=set(known) - {""})
    return Export.objects.filter(pk__in=Exported.objects.filter(held).values("export")).order_by("-created_at")


def exports_concerning(objection: Objection) -> QuerySet[Export]:
    """Whoever took these before the objection holds a copy that it does not reach, and must be told (Article 19)."""
    concerned = Organization.objects.covered_by(objection) | objections.holders(objection)
    exports = exports_of(concerned, objection.blocks.values_list("digest", flat=True))
    return exports.filter(created_at__lte=objection.created_at).select_related("user")
