"""Which record a row belongs to, and what it would add. Nothing is written here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from organizations.hashing import digest
from organizations.lists.entries import LENGTHS, Entry
from organizations.lists.screening import FREE_TEXT, shut_out, without_personal_details
from organizations.models import Contact, Event, Organization
from organizations.models.lists import Imported, ImportRow
from organizations.values.names import name_key, name_words

Outcome = ImportRow.Outcome
FIELDS = (*LENGTHS, "kind", "country", "website", "languages")


@dataclass(eq=False, slots=True)
class Record:
    """An organization, stored or yet to be, as far as matching needs to know it."""

    pk: int | None = None
    fields: dict[str, str] = field(default_factory=dict)  # none is empty
    scope: str = ""
    settled: Sequence[str] = ()
    closed: str = ""  # the outcome of every row that belongs to it
    values: dict[str, str] = field(default_factory=dict)  # the kind of each digest
    postcodes: frozenset[str] = frozenset()
    notes: frozenset[str] = frozenset()


@dataclass
class Step:
    """What one row does to its record."""

    entry: Entry
    record: Record
    created: bool
    filled: dict[str, str]
    agreed: list[str]
    note: str


class Matcher:
    """Remembers the rows that it has planned, so that a second row about one organization finds the first."""

    def __init__(self) -> None:
        self.stored: dict[int, Record] = {}
        self.by_name: dict[str, list[Record]] = defaultdict(list)
        self.by_scope: dict[str, Record] = {}
        self.by_scope_and_name: dict[tuple[str, str], list[Record]] = defaultdict(list)

    def plan(self, entries: Sequence[Entry]) -> list[Step]:
        """Set the outcome of each row, and give the steps of those that are to be stored."""
        entries = [entry for entry in entries if entry.row.outcome != Outcome.OBJECTED]
        self._load(entries)
        steps = []
        for entry in entries:
            row, record = entry.row, self._find(entry)
            row.problems, row.match = entry.problems, record.pk if record else None
            if record and record.closed == Outcome.OBJECTED:
                shut_out(row)
            elif entry.faulty:
                row.outcome = Outcome.FAULTY
            elif record and record.closed:
                row.outcome, row.problems = record.closed, []
            else:
                steps.append(self._step(entry, record))
        return steps

    def _find(self, entry: Entry) -> Record | None:
        city = entry.fields.get("city", "")
        candidates = list(self.by_name.get(entry.name_digest, ()))
        if entry.scope in self.by_scope:
            for name in (_bare_name(entry.fields), ""):
                on_site = self.by_scope_and_name.get((entry.scope, name), ())
                candidates += [one for one in on_site if not city or not one.fields.get("city")]
        fitting = [record for record in candidates if not _contradicts(entry, record)]
        return max(fitting, key=lambda record: _likeness(entry, record), default=None)

    def _step(self, entry: Entry, found: Record | None) -> Step:
        record = found or Record()
        if not found and (neighbour := self.by_scope.get(entry.scope)):
            entry.remark("shared_site")
            entry.row.match = neighbour.pk
        entry.fields |= {
            one: without_personal_details(entry.fields[one], entry) for one in FREE_TEXT & entry.fields.keys()
        }
        filled, agreed = _compare(entry, record)
        note = without_personal_details(entry.note, entry)
        note = "" if note in record.notes else note
        adds = filled or note or entry.values.keys() - record.values.keys()
        entry.row.outcome = Outcome.NEW if not found else Outcome.FILLS if adds else Outcome.KNOWN

        record.fields |= filled
        record.scope = entry.scope if "website" in filled else record.scope
        record.values |= {one: value.kind for one, value in entry.values.items()}
        record.postcodes |= _postcodes(entry)
        record.notes |= {note} - {""}
        self._index(record, [entry.name_digest])
        return Step(entry, record, not found, filled, agreed, note)

    def _index(self, record: Record, names: Iterable[str]) -> None:
        lists = [self.by_name[name] for name in names]
        if record.scope:
            self.by_scope.setdefault(record.scope, record)
            lists.append(self.by_scope_and_name[record.scope, _bare_name(record.fields)])
        for records in lists:
            if record not in records:
                records.append(record)

    def _load(self, entries: Sequence[Entry]) -> None:
        names = {entry.name_digest for entry in entries}
        earlier = set(Imported.objects.filter(name_digest__in=names).values_list("organization", "name_digest"))
        scopes = {entry.scope for entry in entries} - {""}
        related = Q(name_digest__in=names) | Q(scope__in=scopes) | Q(pk__in={pk for pk, _name in earlier})
        columns = ("pk", "scope", "name_digest", "settled_fields", "restricted_at", "suspended_at", *FIELDS)
        loaded = {}
        for found in Organization.objects.filter(related).order_by("pk").values(*columns):
            if found["pk"] not in self.stored:
                fields = {name: found[name] for name in FIELDS if found[name]}
                if found["name"] == found["scope"]:  # added by its address alone, so its name is still open
                    del fields["name"]
                closed = Outcome.RESTRICTED if found["restricted_at"] or found["suspended_at"] else ""
                loaded[found["pk"]] = Record(found["pk"], fields, found["scope"], found["settled_fields"], closed)
                self._index(loaded[found["pk"]], [found["name_digest"]])
        _load_details(loaded)
        self.stored |= loaded
        for pk, name in sorted(earlier):
            self._index(self.stored[pk], [name])


def _load_details(records: dict[int, Record]) -> None:
    if not records:
        return
    for pk in Organization.objects.objected().filter(pk__in=records).values_list("pk", flat=True):
        records[pk].closed = Outcome.OBJECTED
    contacts = Contact.objects.filter(organization__in=records).values_list("organization", "digest", "kind", "key")
    for pk, one, kind, key in contacts:
        records[pk].values[one] = kind
        if kind == "address":
            records[pk].postcodes |= _postcode(key)
    notes = Event.objects.filter(organization__in=records, kind=Event.Kind.NOTE)
    for pk, text in notes.values_list("organization", "text"):
        records[pk].notes |= {text}


def _bare_name(fields: dict[str, str]) -> str:
    return name_key(fields["name"], "") if "name" in fields else ""


def _postcode(address_key: str) -> set[str]:
    place = address_key.partition("/")[0]
    return set() if place.isalpha() else {place.lstrip("0")}


def _postcodes(entry: Entry) -> set[str]:
    return {code for value in entry.values.values() if value.kind == "address" for code in _postcode(value.key)}


def _contradicts(entry: Entry, record: Record) -> bool:
    """Whether two of one name are two organizations: there is a St Mary's in many a part of town."""
    if len({entry.fields.get("country"), record.fields.get("country")} - {None}) > 1:
        return True
    if any(record.values.get(one) in ("phone", "address") for one in entry.values):
        return False
    if (postcodes := _postcodes(entry)) and record.postcodes:
        return postcodes.isdisjoint(record.postcodes)
    if entry.scope and record.scope and entry.scope != record.scope and "website" not in record.settled:
        unrelated = entry.values and record.values and entry.values.keys().isdisjoint(record.values)
        tenants = (
            entry.scope.partition("/")[0] == record.scope.partition("/")[0]
            and "/" in entry.scope
            and "/" in record.scope
        )
        return bool(unrelated or tenants) or "city" not in entry.fields
    return False


def _likeness(entry: Entry, record: Record) -> tuple[bool, int, bool]:
    return bool(record.closed), len(entry.values.keys() & record.values.keys()), entry.scope == record.scope


def _compare(entry: Entry, record: Record) -> tuple[dict[str, str], list[str]]:
    """The blanks that the row fills, and the fields on which it agrees with the record."""
    filled, agreed = {}, []
    for name, text in entry.fields.items():
        ours = record.fields.get(name)
        if ours is None and name not in record.settled:
            filled[name] = text
        elif entry.scope == record.scope if name == "website" else name_words(text) == name_words(ours or ""):
            agreed.append(name)
        else:
            entry.remark("differs", name)
    return filled, agreed


def fingerprint(text: str) -> str:
    """Tells later whether a field still holds what an import put there."""
    return digest("field", text)
