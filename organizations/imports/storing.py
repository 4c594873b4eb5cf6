"""Writing the steps of an import, many at a time."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from betfrika.lib.hashing import digest
from betfrika.lib.sql import insert
from organizations.contacts import new_contact
from organizations.imports.matching import Record, RowChange
from organizations.models import Contact, Event, Organization, Sighting
from organizations.models.lists import Import, Imported, ImportRow


def store(upload: Import, steps: Sequence[RowChange]) -> None:
    """Call it in the transaction in which the steps were planned."""
    organizations = _store_organizations(steps)
    sightings = _store_values(upload, steps, organizations)
    events = _store_events(upload, steps, organizations)
    tagged = _tag(upload, [organization.pk for organization in organizations.values()])
    records = []
    for step, seen, logged in zip(steps, sightings, events, strict=True):
        pk = organizations[step.record].pk
        changes: dict[str, Any] = {
            "created": step.created,
            "filled": {name: fingerprint(text) for name, text in step.filled.items() if name != "name"},
            "agreed": step.agreed,
            "sightings": [sighting.pk for sighting in seen],
            "events": [event.pk for event in logged],
            "tagged": pk in tagged,
        }
        changes = {name: change for name, change in changes.items() if change}
        records.append(
            Imported(upload=upload, organization_id=pk, name_digest=step.listed.name_digest, changes=changes)
        )
    insert(records)


def fingerprint(text: str) -> str:
    """Tells later whether a field still holds what an import put there."""
    return digest("field", text)[:8]


def _store_organizations(steps: Sequence[RowChange]) -> dict[Record, Organization]:
    stored = Organization.objects.select_for_update().in_bulk({step.record.pk for step in steps} - {None})
    organizations, new = {}, []
    for step in steps:
        record = step.record
        if record.pk:
            organization = organizations[record] = stored[record.pk]
            # On PostgreSQL somebody may have filled the blank since the step was planned.
            blanks = {
                name: text
                for name, text in step.filled.items()
                if getattr(organization, name) in ("", organization.scope)
            }
            if changed := organization.learn(**blanks):
                organization.save(update_fields=changed)
        elif step.created:
            organizations[record] = Organization(**record.fields)
            organizations[record].derive()
            new.append(organizations[record])
    insert(new)
    return organizations


def _store_values(
    upload: Import, steps: Sequence[RowChange], organizations: dict[Record, Organization]
) -> list[list[Sighting]]:
    """A value that is known keeps its verdict, its decision and its age, and only gains a sighting."""
    known = Contact.objects.filter(organization__in={step.record.pk for step in steps} - {None})
    contacts = {(one.organization_id, one.digest): one for one in known.only("organization", "digest", "restricted_at")}
    new, seen, by_step = [], set(), []
    for step in steps:
        organization, own = organizations[step.record], []
        for one, value in step.listed.values.items():
            place = organization.pk, one
            if place not in contacts:
                contacts[place] = new_contact(organization, value, step.listed.verdicts[one])
                new.append(contacts[place])
            if place not in seen and not contacts[place].restricted_at:
                seen.add(place)
                own.append(contacts[place])
        by_step.append(own)
    insert(new)
    source = {"source": upload.source, "label": upload.label, "url": upload.url, "seen_at": timezone.now()}
    sightings = [[Sighting(contact_id=contact.pk, **source) for contact in own] for own in by_step]
    insert(sighting for own in sightings for sighting in own)
    return sightings


def _store_events(
    upload: Import, steps: Sequence[RowChange], organizations: dict[Record, Organization]
) -> list[list[Event]]:
    by_step = []
    for step in steps:
        texts = {
            Event.Kind.IMPORTED: upload.label if step.listed.row.outcome != ImportRow.Outcome.KNOWN else "",
            Event.Kind.NOTE: step.note,
        }
        who = {"organization_id": organizations[step.record].pk, "user_id": upload.user_id}
        by_step.append([Event(kind=kind, text=text, **who) for kind, text in texts.items() if text])
    insert(event for events in by_step for event in events)
    return by_step


def _tag(upload: Import, pks: list[int]) -> set[int]:
    """Those that did not have the tag before."""
    if not upload.tag:
        return set()
    untagged = set(pks) - set(upload.tag.organizations.filter(pk__in=pks).values_list("pk", flat=True))
    upload.tag.organizations.add(*untagged)
    return untagged
