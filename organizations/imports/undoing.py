"""Undoing an import: removing what only it added, and nobody has worked on since."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from organizations import contacts, records
from organizations.imports import history_undoing, importing
from organizations.models import Contact, Event, FieldSource, Organization, Sighting
from organizations.models.lists import Import, Imported
from organizations.models.message import Message
from organizations.models.organization import OrganizationQuerySet
from organizations.values.keys import in_scope

BATCH = 200
State = Import.State
UNDOABLE = (State.RUNNING, State.DONE, State.STOPPED)


def is_possible(upload: Import) -> bool:
    return bool(upload.started_at) and upload.state in UNDOABLE


def start(upload: Import) -> bool:
    return bool(upload.started_at) and importing.begin(upload, State.UNDOING, UNDOABLE)


class Plan(NamedTuple):
    """What undoing does to each organization of a list. The page shows it beforehand."""

    removed: OrganizationQuerySet  # only this list names them
    restored: OrganizationQuerySet  # they lose what only this list gave
    staying: OrganizationQuerySet  # worked on since, and lose only history; or closed, and stay as they are


def plan(upload: Import, among: list[int] | None = None) -> Plan:
    rows = upload.records.all() if among is None else upload.records.filter(organization__in=among)
    listed = Organization.objects.filter(pk__in=rows.values("organization"))
    written_to = Event.objects.filter(
        organization=OuterRef("pk"), at__gte=upload.started_at, kind__in=["mail", "letter", "reply"]
    )
    stays = (
        Q(worked_at__gte=upload.started_at)
        | Exists(written_to)
        | Exists(Message.objects.filter(organization=OuterRef("pk"), stored_at__gte=upload.started_at))
        | Q(pk__in=Contact.objects.filter(restricted_at__isnull=False).values("organization"))
        | Q(pk__in=Organization.objects.closed())
    )
    in_other_lists = Exists(Imported.objects.filter(organization=OuterRef("pk")).exclude(upload=upload))
    only_here = Q(~in_other_lists, pk__in=rows.filter(changes__created=True).values("organization"))
    return Plan(listed.filter(~stays, only_here), listed.filter(~stays, ~only_here), listed.filter(stays))


def stayed(upload: Import) -> OrganizationQuerySet:
    """Once the import is undone, it keeps its record of these alone."""
    return Organization.objects.filter(pk__in=upload.records.values("organization"))


def run(upload: Import) -> None:
    """Each batch deletes the record of what it has dealt with, so another worker can go on where this one ends."""
    pks = sorted(set(upload.records.values_list("organization", flat=True)))
    new_tags = history_undoing.tags_made_by(upload)
    for first in range(0, len(pks), BATCH):
        with transaction.atomic():
            upload.undone = dict(Counter(upload.undone) + _undo(upload, pks[first : first + BATCH]))
            upload.save(update_fields=["undone", "position"])
    history_undoing.delete_unused(new_tags)
    upload.rows.all().delete()
    upload.state, upload.undone["kept"] = State.UNDONE, stayed(upload).count()
    upload.save(update_fields=["state", "undone"])


def _undo(upload: Import, pks: list[int]) -> Counter[str]:
    organizations = Organization.objects.select_for_update().in_bulk(pks)
    upload.position += upload.records.filter(organization__in=pks).count()
    removed, restored, staying = (list(group.values_list("pk", flat=True)) for group in plan(upload, pks))
    Organization.objects.filter(pk__in=removed).delete()

    ours: dict[int, list[Imported]] = defaultdict(list)
    others: dict[int, list[Imported]] = defaultdict(list)
    still_open = Organization.objects.active().filter(pk__in=pks)
    for row in Imported.objects.filter(organization__in=still_open).select_related("upload__tag").order_by("pk"):
        (ours if row.upload_id == upload.pk else others)[row.organization_id].append(row)
    # A wrong stage or owner must not stay for good because somebody has made a call since.
    told = {pk: rows for pk, rows in ours.items() if any(row.changes.keys() & {"said", "gave"} for row in rows)}
    history_undoing.take_back(organizations, told, others)
    changed = [row for pk in staying if pk in told for row in (*ours[pk], *others[pk])]
    Imported.objects.bulk_update(changed, ["changes"])  # the rest are saved or deleted below

    rows = [row for pk in restored for row in ours[pk]]
    for row in rows:
        _leave_to_other_lists(upload, row, others[row.organization_id])
    _remove_additions(upload, rows)
    for row in rows:
        _take_back_fields(organizations[row.organization_id], row)
    upload.records.filter(organization__in=restored).delete()
    return Counter(removed=len(removed), restored=len(restored))


def _leave_to_other_lists(upload: Import, row: Imported, others: list[Imported]) -> None:
    """What another list says too stays, and from now on counts as that list's."""
    ours = row.changes
    if upload.tag and ours.get("tagged") and history_undoing.keep_tag(upload.tag, others):
        del ours["tagged"]
    for other in others:
        theirs = other.changes
        if ours.pop("created", False):
            theirs["created"] = True
        if other.upload.tag_id == upload.tag_id and ours.pop("tagged", False):
            theirs["tagged"] = True
        for column, same in (("filled", theirs.get("agreed", ())), ("events", [theirs.get("same_note")])):
            if shared := [one for one in ours.get(column, ()) if one in same]:
                theirs[column] = [*theirs.get(column, ()), *shared]
                ours[column] = [one for one in ours[column] if one not in shared]
        other.save(update_fields=["changes"])


def _take_back_fields(organization: Organization, row: Imported) -> None:
    # A record needs some name.
    names = [name for name in row.changes.get("filled", ()) if name != "name" or name in organization.outranked]
    scope = organization.scope
    dropped = records.set_fields(organization, FieldSource.LIST, dict.fromkeys(names, ""))
    if scope and not organization.scope:  # without this list we would never have read that site
        pages = Sighting.objects.filter(contact__organization=organization, source=Sighting.Source.PAGE, gone=True)
        read_there = [one.pk for one in pages if in_scope(one.url, scope) or one.contact in dropped.values]
        _remove_sightings(pages.filter(pk__in=read_there))


def _remove_additions(upload: Import, rows: list[Imported]) -> None:
    def all_of(name: str) -> list[int]:
        return [pk for row in rows for pk in row.changes.get(name, ())]

    _remove_sightings(Sighting.objects.filter(pk__in=all_of("sightings")))
    Event.objects.filter(pk__in=all_of("events")).delete()
    if upload.tag:
        upload.tag.organizations.remove(*(row.organization_id for row in rows if row.changes.get("tagged")))


def _remove_sightings(sightings: QuerySet[Sighting]) -> None:
    """With them go the values that had no other source."""
    values = Contact.objects.filter(pk__in=list(sightings.values_list("contact", flat=True)))
    sightings.delete()
    # The only row that knows of a bounce stays, as gone.
    bounced_elsewhere = Contact.objects.filter(bounced_at__isnull=False).exclude(pk__in=values).values("digest")
    values.filter(Q(bounced_at=None) | Q(digest__in=bounced_elsewhere), sightings=None, decision="").delete()
    contacts.retire_unsupported(values)
    contacts.doubt_again(values)
