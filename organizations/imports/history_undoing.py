"""Taking back the history that only one list gave, as far as nobody has changed it or borne it out since."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.utils import timezone

from organizations.imports.history_changes import follow_up_claim, person_details, rank, tag_claim
from organizations.models import Event, Organization, Tag
from organizations.models.lists import Import, Imported
from organizations.outreach import relationship

Stage, Kind = Organization.Stage, Event.Kind
Note = dict[str, Any]  # what `history_changes` noted about a claim that it applied
# The stage goes by the entries that are left, and the owner by whether a follow-up is.
ORDER = ("person", "tag", "offer", "priority", "contact", "follow_up", "owner", "stage")


def take_back(organization: Organization, rows: Sequence[Imported], others: Sequence[Imported]) -> None:
    """What one of the `others` says too stays, and from now on counts as that list's. The caller saves the rows."""
    gave = []
    for row in reversed(rows):  # a list can name an organization twice, and a merge brings two rows together
        row.changes.pop("said", None)
        gave += row.changes.pop("gave", {}).items()
    before = {name: getattr(organization, name) for name in relationship.COLUMNS}
    for claim, note in sorted(gave, key=lambda pair: ORDER.index(pair[0].partition(":")[0])):
        if claim.startswith("stage:"):
            _take_back_stage(organization, claim.removeprefix("stage:"), note, others)
        elif heir := next((other for other in others if claim in claims_of(other)), None):
            _pass_on(heir, claim, note)
        else:
            _take_back(organization, claim, note, rows[0], others)
    if changed := [name for name, value in before.items() if getattr(organization, name) != value]:
        organization.save(update_fields=changed)


def claims_of(row: Imported) -> set[str]:
    """With the tag that staff chose for its whole list."""
    tag = row.upload.tag if row.upload.state != Import.State.UNDONE else None
    return {*row.changes.get("said", ()), *([tag_claim(tag.name)] if tag else [])}


def keep_tag(tag: Tag, others: Sequence[Imported]) -> bool:
    """Whether another list names this tag in a column. It is then that list's."""
    claim = tag_claim(tag.name)
    if heir := next((other for other in others if claim in other.changes.get("said", ())), None):
        _pass_on(heir, claim, {"id": tag.pk})
    return bool(heir)


def tags_made_by(upload: Import) -> list[int]:
    notes = upload.records.filter(changes__has_key="new_tags").values_list("changes", flat=True)
    return [pk for changes in notes for pk in changes["new_tags"]]


def delete_unused(tags: Iterable[int]) -> None:
    chosen_for_a_list = Import.objects.filter(tag__isnull=False).values("tag")
    Tag.objects.filter(pk__in=tags, organizations=None).exclude(pk__in=chosen_for_a_list).delete()


def _pass_on(heir: Imported, claim: str, note: Note) -> None:
    heir.changes.setdefault("gave", {})[claim] = note


def _take_back(organization: Organization, claim: str, note: Note, row: Imported, others: Sequence[Imported]) -> None:
    kind, _, value = claim.partition(":")
    if kind == "person":
        _take_back_person(organization, note)
    elif kind == "tag":
        organization.tags.remove(note["id"])
    elif kind == "offer" and not organization.events.filter(kind=Kind.INTEREST, code__contains=value).exists():
        organization.offers = [offer for offer in organization.offers if offer != value]
    elif kind == "priority" and organization.priority == value:
        organization.priority = ""
    elif kind == "contact":
        _take_back_contact(organization, claim, note, others)
    elif kind == "follow_up":
        if follow_up_claim(organization.follow_up_on, organization.follow_up_task) == note["details"]:
            organization.follow_up_on, organization.follow_up_task = None, ""
    elif kind == "owner" and str(organization.owner_id) == value:
        _take_back_owner(organization, claim, row, others)


def _take_back_person(organization: Organization, note: Note) -> None:
    """One whom staff have corrected or corresponded with stays, and a restricted one must."""
    person = organization.partner_contacts.filter(pk=note["id"], restricted_at=None).first()
    if not person or person_details(person) != note["details"]:
        return
    if not (person.email and organization.messages.filter(address=person.email).exists()):
        person.delete()


def _take_back_contact(organization: Organization, claim: str, note: Note, others: Sequence[Imported]) -> None:
    """An earlier day that another list gave, and that this one had made needless, takes its place."""
    entry = organization.events.filter(pk=note["id"], corrected_at=None)
    earlier = {one: other for other in others for one in claims_of(other) if "contact:" < one < claim}
    latest = max(earlier, default="")
    if latest and not any(latest in other.changes.get("gave", ()) for other in others):
        entry.update(at=relationship.moment_of(date.fromisoformat(latest.partition(":")[2]), timezone.now()))
        _pass_on(earlier[latest], latest, note)
    else:
        entry.delete()


def _take_back_owner(organization: Organization, claim: str, row: Imported, others: Sequence[Imported]) -> None:
    """A follow-up that stays needs its owner, who goes with it if it is another list's."""
    if organization.events.filter(kind=Kind.HANDOVER, at__gte=row.upload.started_at).exists():
        return
    if not organization.follow_up_on:
        organization.owner_id = None
        return
    for other in others:
        if any(one.startswith("follow_up:") for one in other.changes.get("gave", ())):
            _pass_on(other, claim, {})


def _take_back_stage(organization: Organization, stage: str, note: Note, others: Sequence[Imported]) -> None:
    """It falls to the furthest that anything else bears out: another list, staff's choice or our own dealings."""
    entry, before = organization.events.filter(pk=note["id"]), note["before"]
    said = {one: other for other in others for one in Stage.values if f"stage:{one}" in claims_of(other)}
    inherited = max((one for one in said if rank(before) < rank(one) <= rank(stage)), key=rank, default="")
    if inherited:
        entry.update(code=inherited, text=said[inherited].upload.label)
        _pass_on(said[inherited], f"stage:{inherited}", note)
    else:
        entry.delete()
    for other in others:  # a list that moved it on from here would fall back to this one's stage
        for its_note in other.changes.get("gave", {}).values():
            if its_note.get("before") == stage:
                its_note["before"] = inherited or before
    timeline = list(organization.events.order_by("pk").values_list("kind", "code"))
    entries = [code for kind, code in timeline if kind == Kind.STAGE]
    if organization.stage == stage and stage not in entries:
        may_show = any(kind in (*relationship.DEALINGS, Kind.INTEREST) for kind, _code in timeline)
        shown = _shown_by_dealings(organization) if may_show else []
        organization.stage = max(before, inherited or before, *entries[-1:], *shown, key=rank)


def _shown_by_dealings(organization: Organization) -> list[str]:
    kinds = organization.events.contacts().exclude(message__seems_stop=True).values_list("kind", flat=True)
    return [relationship.DEALINGS.get(kind, Stage.IN_TALKS) for kind in kinds]
