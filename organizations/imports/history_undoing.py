"""Taking back the history that only one list gave, as far as nobody has changed it or borne it out since."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils import timezone

from organizations.imports.history_changes import Tagged, follow_up_claim, person_details, rank, tag_claim
from organizations.models import Event, Organization, Tag
from organizations.models.lists import Import, Imported
from organizations.models.outreach import PartnerContact
from organizations.outreach import relationship

Stage, Kind = Organization.Stage, Event.Kind
Note = dict[str, Any]  # what `history_changes` noted about a claim that it applied
RowsByRecord = Mapping[int, Sequence[Imported]]
# The stage goes by the entries that are left, and the owner by whether a follow-up is.
ORDER = ("person", "tag", "offer", "priority", "contact", "follow_up", "stage", "owner")


def take_back(organizations: Mapping[int, Organization], ours: RowsByRecord, others: RowsByRecord) -> None:
    """What one of the `others` says too stays, and from now on counts as that list's. The caller saves the rows."""
    gone = _Gone()
    records = {pk: _Record(organizations[pk], rows, others[pk], gone) for pk, rows in ours.items()}
    for entry in Event.objects.filter(organization__in=records).defer("text", "search_text").order_by("pk"):
        records[entry.organization_id].timeline.append(entry)
    for person in PartnerContact.objects.filter(organization__in=records):
        records[person.organization_id].people[person.pk] = person
    for record in records.values():
        record.take_back()
    gone.delete()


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


@dataclass
class _Gone:
    """What goes, to be deleted for many records at a time."""

    entries: set[int] = field(default_factory=set)
    people: set[int] = field(default_factory=set)
    tagged: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # by tag, the records that lose it

    def delete(self) -> None:
        Event.objects.filter(pk__in=self.entries).delete()
        PartnerContact.objects.filter(pk__in=self.people).delete()
        for tag, records in self.tagged.items():
            Tagged.objects.filter(tag=tag, organization__in=records).delete()


@dataclass
class _Record:
    organization: Organization
    rows: Sequence[Imported]  # a list can name an organization twice, and a merge brings two rows together
    others: Sequence[Imported]
    gone: _Gone
    timeline: list[Event] = field(default_factory=list)
    people: dict[int, PartnerContact] = field(default_factory=dict)

    def take_back(self) -> None:
        gave = []
        for row in reversed(self.rows):
            row.changes.pop("said", None)
            gave += row.changes.pop("gave", {}).items()
        before = {name: getattr(self.organization, name) for name in relationship.COLUMNS}
        for claim, note in sorted(gave, key=lambda pair: ORDER.index(pair[0].partition(":")[0])):
            self.claim(claim, note)
        if changed := [name for name, value in before.items() if getattr(self.organization, name) != value]:
            self.organization.save(update_fields=changed)

    def entries(self, *kinds: str) -> list[Event]:
        return [entry for entry in self.timeline if entry.kind in kinds and entry.pk not in self.gone.entries]

    def claim(self, claim: str, note: Note) -> None:
        organization, (kind, _, value) = self.organization, claim.partition(":")
        if kind == "stage":
            self.stage(value, note)
        elif heir := next((other for other in self.others if claim in claims_of(other)), None):
            _pass_on(heir, claim, note)
        elif kind == "person":
            self.person(note)
        elif kind == "tag":
            self.gone.tagged[note["id"]].append(organization.pk)
        elif kind == "offer" and not any(value in entry.code for entry in self.entries(Kind.INTEREST)):
            organization.offers = [offer for offer in organization.offers if offer != value]
        elif kind == "priority" and organization.priority == value:
            organization.priority = ""
        elif kind == "contact":
            self.contact(claim, note)
        elif kind == "follow_up":
            self.follow_up(note)
        elif kind == "owner" and str(organization.owner_id) == value:
            self.owner(claim)

    def person(self, note: Note) -> None:
        """One whom staff have corrected or corresponded with stays, and a restricted one must."""
        person = self.people.get(note["id"])
        if not person or person.restricted_at or person_details(person) != note["details"]:
            return
        if not (person.email and self.organization.messages.filter(address=person.email).exists()):
            self.gone.people.add(person.pk)

    def contact(self, claim: str, note: Note) -> None:
        """An earlier day that another list gave, and that this one had made needless, takes its place."""
        if not any(entry.pk == note["id"] and not entry.corrected_at for entry in self.entries(Kind.CONTACT)):
            return
        earlier = {one: other for other in self.others for one in claims_of(other) if "contact:" < one < claim}
        latest = max(earlier, default="")
        if latest and not any(latest in other.changes.get("gave", ()) for other in self.others):
            day = date.fromisoformat(latest.partition(":")[2])
            Event.objects.filter(pk=note["id"]).update(at=relationship.moment_of(day, timezone.now()))
            _pass_on(earlier[latest], latest, note)
        else:
            self.gone.entries.add(note["id"])

    def follow_up(self, note: Note) -> None:
        """Also where a list's refusal has ended it, or undoing that list would bring it back."""
        organization = self.organization
        if follow_up_claim(organization.follow_up_on, organization.follow_up_task) == note["details"]:
            organization.follow_up_on, organization.follow_up_task = None, ""
        for entry in self.entries(Kind.STAGE):
            if entry.changes and follow_up_claim(*_ended_by(entry)) == note["details"]:
                entry.changes = {}
                Event.objects.filter(pk=entry.pk).update(changes={})

    def owner(self, claim: str) -> None:
        """A follow-up that stays needs its owner, who goes with it if it is another list's."""
        began = self.rows[0].upload.started_at
        if began and any(entry.at >= began for entry in self.entries(Kind.HANDOVER)):
            return
        if not self.organization.follow_up_on:
            self.organization.owner_id = None
            return
        for other in self.others:
            if any(one.startswith("follow_up:") for one in other.changes.get("gave", ())):
                _pass_on(other, claim, {})

    def stage(self, stage: str, note: Note) -> None:
        """It falls to the furthest that anything else bears out: another list, staff's choice or our own dealings."""
        organization, before = self.organization, note["before"]
        own = next((entry for entry in self.entries(Kind.STAGE) if entry.pk == note["id"]), None)
        said = {one: other for other in self.others for one in Stage.values if f"stage:{one}" in claims_of(other)}
        inherited = max((one for one in said if rank(before) < rank(one) <= rank(stage)), key=rank, default="")
        if inherited and own:
            own.code = inherited
            Event.objects.filter(pk=own.pk).update(code=inherited, text=said[inherited].upload.label)
            _pass_on(said[inherited], f"stage:{inherited}", note)
        elif own:
            self.gone.entries.add(own.pk)
        for other in self.others:  # a list that moved it on from here would fall back to this one's stage
            for its_note in other.changes.get("gave", {}).values():
                if its_note.get("before") == stage:
                    its_note["before"] = inherited or before
        stages = [entry.code for entry in self.entries(Kind.STAGE)]
        if organization.stage == stage and stage not in stages:
            organization.stage = max(before, inherited or before, *stages[-1:], *self.shown_by_dealings(), key=rank)
            if own and own.changes and not organization.follow_up_on:
                organization.follow_up_on, organization.follow_up_task = _ended_by(own)

    def shown_by_dealings(self) -> list[str]:
        if not (dealings := [entry.pk for entry in self.entries(*relationship.DEALINGS)]):
            return []
        contacts = Event.objects.filter(pk__in=dealings).contacts().exclude(message__seems_stop=True)
        return [relationship.DEALINGS.get(kind, Stage.IN_TALKS) for kind in contacts.values_list("kind", flat=True)]


def _ended_by(refusal: Event) -> tuple[date, str]:
    """The follow-up that there was until then. It stands in the timeline's entry, where an erasure finds it."""
    return date.fromisoformat(refusal.changes["follow_up_on"][0]), refusal.changes["follow_up_task"][0]
