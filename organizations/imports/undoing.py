"""Undoing an import: removing what only it added, and nobody has worked on since."""

from collections import Counter, defaultdict

from django.db import transaction
from django.db.models import Q

from organizations.imports import importing
from organizations.imports.storing import fingerprint
from organizations.models import Contact, Event, Organization, Sighting
from organizations.models.lists import Import, Imported

BATCH = 200
State = Import.State
UNDOABLE = (State.RUNNING, State.DONE, State.STOPPED)


def start(upload: Import) -> bool:
    return bool(upload.started_at) and importing.begin(upload, State.UNDOING, UNDOABLE)


def run(upload: Import) -> None:
    """Each batch deletes the records that it has dealt with, so another worker can go on where this one ends."""
    while pks := set(upload.records.order_by("-pk").values_list("organization", flat=True)[:BATCH]):
        with transaction.atomic():
            records = list(upload.records.filter(organization__in=pks))
            upload.undone = dict(Counter(upload.undone) + _undo(upload, records))
            upload.records.filter(organization__in=pks).delete()
            upload.position += len(records)
            upload.save(update_fields=["undone", "position"])
    upload.rows.all().delete()
    upload.state = State.UNDONE
    upload.save(update_fields=["state"])


def _undo(upload: Import, records: list[Imported]) -> Counter[str]:
    organizations = Organization.objects.select_for_update().in_bulk({record.organization_id for record in records})
    spared = _worked_on(upload, list(organizations))
    others = defaultdict(list)
    for other in Imported.objects.filter(organization__in=organizations).exclude(upload=upload).order_by("pk"):
        others[other.organization_id].append(other)
    records = [record for record in records if record.organization_id not in spared]
    created = {record.organization_id for record in records if record.changes.get("created")}
    removed = created - others.keys()
    Organization.objects.filter(pk__in=removed).delete()

    records = [record for record in records if record.organization_id not in removed]
    for record in records:
        _empty_fields(organizations[record.organization_id], record, others[record.organization_id])
    _remove_additions(upload, records)
    return Counter(removed=len(removed), kept=len(spared), restored=len({one.organization_id for one in records}))


def _worked_on(upload: Import, pks: list[int]) -> set[int]:
    """Also those that the privacy officer must be able to find as they are."""
    organizations = Organization.objects.filter(pk__in=pks)
    written_to = Event.objects.filter(
        organization__in=pks, at__gte=upload.started_at, kind__in=["mail", "letter", "reply"]
    )
    touched = (
        Q(worked_at__gte=upload.started_at)
        | Q(pk__in=written_to.values("organization"))
        | ~Q(pk__in=organizations.active().values("pk"))
    )
    return set(organizations.filter(touched).values_list("pk", flat=True))


def _empty_fields(organization: Organization, record: Imported, others: list[Imported]) -> None:
    """What another list says too stays, and from now on counts as that list's."""
    if record.changes.get("created"):
        others[0].changes["created"] = True
        others[0].save(update_fields=["changes"])
    emptied = {}
    for name, written in record.changes.get("filled", {}).items():
        if heir := next((other for other in others if name in other.changes.get("agreed", ())), None):
            heir.changes.setdefault("filled", {})[name] = written
            heir.save(update_fields=["changes"])
        elif fingerprint(getattr(organization, name)) == written:
            emptied[name] = ""
    if changed := organization.learn(**emptied):
        organization.save(update_fields=changed)


def _remove_additions(upload: Import, records: list[Imported]) -> None:
    def all_of(name: str) -> list[int]:
        return [pk for record in records for pk in record.changes.get(name, ())]

    sightings = Sighting.objects.filter(pk__in=all_of("sightings"))
    contacts = list(sightings.values_list("contact", flat=True))
    sightings.delete()
    Contact.objects.filter(pk__in=contacts, sightings=None, decision="", restricted_at=None, bounced_at=None).delete()
    Event.objects.filter(pk__in=all_of("events")).delete()
    if upload.tag:
        upload.tag.organizations.remove(*(one.organization_id for one in records if one.changes.get("tagged")))
