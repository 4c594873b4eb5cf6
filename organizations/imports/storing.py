"""Writing the changes of an import's rows, many at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from betfrika.lib.sql import insert
from organizations import objections, records, respelling
from organizations.contacts import new_contact, settle_doubt
from organizations.imports import history_changes
from organizations.imports.matching import Record, RowChange
from organizations.imports.rows import MAY_HAVE_OBJECTED
from organizations.models import Contact, Event, FieldSource, Organization, Sighting
from organizations.models.lists import Import, Imported, ImportRow
from organizations.outreach import relationship


def store(upload: Import, changes: Sequence[RowChange]) -> None:
    """Call it in the transaction in which the changes were planned."""
    organizations = _store_organizations(changes)
    sightings = _store_values(upload, changes, organizations)
    events = _store_events(upload, changes, organizations)
    tagged = _tag(upload, [organization.pk for organization in organizations.values()])
    histories = history_changes.store(upload, changes, organizations)
    imported = []
    for change, seen, logged, history in zip(changes, sightings, events, histories, strict=True):
        pk = organizations[change.record].pk
        done: dict[str, Any] = {
            "created": change.created,
            "filled": list(change.filled),
            "agreed": change.agreed,
            "sightings": [sighting.pk for sighting in seen],
            "events": [event.pk for event in logged],
            "same_note": change.same_note,
            "tagged": pk in tagged,
            **history,
        }
        done = {name: what for name, what in done.items() if what}
        imported.append(
            Imported(upload=upload, organization_id=pk, name_digest=change.listed.name_digest, changes=done)
        )
    insert(imported)
    for change in changes:
        if change.created and [MAY_HAVE_OBJECTED, ""] in change.listed.problems:
            objections.check_newcomer(organizations[change.record])


def _store_organizations(changes: Sequence[RowChange]) -> dict[Record, Organization]:
    stored = Organization.objects.select_for_update().in_bulk({change.record.pk for change in changes} - {None})
    organizations, new = {}, []
    for change in changes:
        record = change.record
        if record.pk:
            organization = organizations[record] = stored[record.pk]
            # On PostgreSQL somebody may have filled the blank since the change was planned.
            open_ones = {
                name: text for name, text in change.filled.items() if organization.source_of(name) != FieldSource.LIST
            }
            if open_ones:
                records.set_fields(organization, FieldSource.LIST, open_ones)
        elif change.created:
            standing = {name: getattr(record.standing, name) for name in relationship.COLUMNS if record.standing}
            organizations[record] = Organization(**record.fields, **standing)
            organizations[record].derive()
            new.append(organizations[record])
    insert(new)
    return organizations


def _store_values(
    upload: Import, changes: Sequence[RowChange], organizations: dict[Record, Organization]
) -> list[list[Sighting]]:
    """A value that is known keeps its decision and its age, and gains a sighting."""
    respelling.carry_over(value for change in changes for value in change.listed.values.values())
    contacts: dict[int, dict[str, Contact]] = defaultdict(dict)
    for known in Contact.objects.filter(organization__in={change.record.pk for change in changes} - {None}):
        contacts[known.organization_id][known.digest] = known
    new, seen, by_row = [], set(), []
    for change in changes:
        organization, own = organizations[change.record], []
        before = contacts[organization.pk]
        rows = respelling.rows_of(change.listed.values, before)
        for one, value in change.listed.values.items():
            if one not in rows:
                rows[one] = new_contact(organization, value, change.listed.verdicts[one])
                respelling.inherit(rows[one], before)
                new.append(rows[one])
            elif rows[one].pk:
                settle_doubt(rows[one], change.listed.verdicts[one])
            if (place := (organization.pk, rows[one].digest)) not in seen and not rows[one].restricted_at:
                seen.add(place)
                own.append(rows[one])
        # A row that was folded into another has lost its id.
        contacts[organization.pk] = {
            contact.digest: contact
            for contact in (*before.values(), *rows.values())
            if contact.pk or contact._state.adding
        }
        by_row.append(own)
    respelling.share_restrictions(new)
    insert(new)
    Contact.objects.filter(pk__in=[one.pk for own in by_row for one in own if one.gone_at]).update(gone_at=None)
    source = {"source": upload.source, "label": upload.label, "url": upload.url, "seen_at": timezone.now()}
    sightings = [[Sighting(contact_id=contact.pk, **source) for contact in own] for own in by_row]
    insert(sighting for own in sightings for sighting in own)
    return sightings


def _store_events(
    upload: Import, changes: Sequence[RowChange], organizations: dict[Record, Organization]
) -> list[list[Event]]:
    by_row = []
    for change in changes:
        texts = {
            Event.Kind.IMPORTED: upload.label if change.listed.row.outcome != ImportRow.Outcome.KNOWN else "",
            Event.Kind.NOTE: change.note,
        }
        who = {"organization_id": organizations[change.record].pk, "user_id": upload.user_id}
        by_row.append([Event(kind=kind, text=text, **who) for kind, text in texts.items() if text])
    entries = [event for events in by_row for event in events]
    for entry in entries:
        entry.derive()
    insert(entries)
    return by_row


def _tag(upload: Import, pks: list[int]) -> set[int]:
    """Those that did not have the tag before."""
    if not upload.tag:
        return set()
    untagged = set(pks) - set(upload.tag.organizations.filter(pk__in=pks).values_list("pk", flat=True))
    upload.tag.organizations.add(*untagged)
    return untagged
