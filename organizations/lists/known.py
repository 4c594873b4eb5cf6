"""The records that rows are matched against: those in the database, and those that earlier rows would add."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from organizations.lists.entries import LENGTHS, Entry
from organizations.models import Contact, Event, Organization
from organizations.models.lists import Imported, ImportRow
from organizations.values.names import name_key
from organizations.values.websites import scope_of

FIELDS = (*LENGTHS, "kind", "country", "website", "languages")
# So many records of one name or site are compared with a row. Among more, a shared value must pick the one.
CROWD = 20


@dataclass(eq=False, slots=True)
class Record:
    """An organization, stored or yet to be, as far as matching needs to know it."""

    pk: int | None = None
    fields: dict[str, str] = field(default_factory=dict)  # none is empty
    scope: str = ""
    settled: Sequence[str] = ()
    closed: str = ""  # the outcome of every row that belongs to it
    values: dict[str, str] = field(default_factory=dict)  # the kind of each digest
    postcodes: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    rejected_scopes: Sequence[str] = ()  # of websites that staff have said are not this organization's


class Known:
    def __init__(self) -> None:
        self.stored: dict[int, Record] = {}
        self.by_scope: dict[str, Record] = {}
        self.index: dict[tuple[str, str], list[Record]] = defaultdict(list)

    def candidates(self, entry: Entry) -> list[Record]:
        """Those of the same name and town, and those of the same name and site where one side names no town."""
        found = list(self.index.get((entry.name_digest, ""), ()))
        if len(found) == CROWD:
            for clue in filter(None, [entry.scope, *entry.values]):
                found += self.index.get((entry.name_digest, clue), ())
        if entry.scope in self.by_scope:
            for name in (_bare_name(entry.fields), ""):
                on_site = self.index.get((name, entry.scope), ())
                found += [one for one in on_site if "city" not in entry.fields or "city" not in one.fields]
        return found

    def add(self, record: Record, name_digest: str, values: Iterable[str]) -> None:
        keys = [(name_digest, "")]
        if len(self.index[name_digest, ""]) == CROWD:
            keys += [(name_digest, clue) for clue in (record.scope, *values) if clue]
        if record.scope:
            if record.scope not in self.by_scope or record.closed == ImportRow.Outcome.RESTRICTED:
                self.by_scope[record.scope] = record
            keys.append((_bare_name(record.fields), record.scope))
        for records in (self.index[key] for key in keys):
            if len(records) < CROWD and record not in records:
                records.append(record)

    def load(self, entries: Sequence[Entry]) -> None:
        """Fetch every stored record that one of these rows could belong to."""
        names, scopes = {entry.name_digest for entry in entries}, {entry.scope for entry in entries} - {""}
        named = _first_few(Organization.objects.all(), "name_digest", names, "pk")
        earlier = _first_few(Imported.objects.all(), "name_digest", names, "organization")
        related = named + earlier + _first_few(Organization.objects.all(), "scope", scopes, "pk")
        if crowded := {name for name, count in Counter(name for _pk, name in named).items() if count == CROWD}:
            values = {one for entry in entries if entry.name_digest in crowded for one in entry.values}
            related += _first_few(Contact.objects.all(), "digest", values, "organization")
        for record, name in _records({pk for pk, _key in related} - self.stored.keys()):
            self.stored[record.pk or 0] = record
            self.add(record, name, record.values)
        for pk, name in earlier:
            if pk in self.stored:
                self.add(self.stored[pk], name, self.stored[pk].values)


def postcode_in(address_key: str) -> set[str]:
    place = address_key.partition("/")[0]
    return set() if place.isalpha() else {place.lstrip("0")}


def _first_few(rows: QuerySet[Any], column: str, wanted: Collection[str], owner: str) -> list[tuple[int, str]]:
    numbered = rows.filter(**{f"{column}__in": wanted}).alias(
        place=Window(RowNumber(), partition_by=column, order_by="pk")
    )
    return list(numbered.filter(place__lte=CROWD).values_list(owner, column))


def _records(pks: set[int]) -> list[tuple[Record, str]]:
    """Each with the digest of its name."""
    if not pks:
        return []
    organizations, records, names = Organization.objects.filter(pk__in=pks), {}, []
    columns = ("pk", "scope", "name_digest", "settled_fields", "restricted_at", "suspended_at", *FIELDS)
    for found in organizations.order_by("pk").values(*columns):
        fields = {name: found[name] for name in FIELDS if found[name]}
        if found["name"] == found["scope"]:  # added by its address alone, so its name is still open
            fields.pop("name", "")
        closed = ImportRow.Outcome.RESTRICTED if found["restricted_at"] or found["suspended_at"] else ""
        records[found["pk"]] = Record(found["pk"], fields, found["scope"], found["settled_fields"], closed)
        names.append(found["name_digest"])
    _add_details(records)
    return list(zip(records.values(), names, strict=True))


def _add_details(records: dict[int, Record]) -> None:
    organizations = Organization.objects.filter(pk__in=records)
    for pk in organizations.objected().values_list("pk", flat=True):
        records[pk].closed = ImportRow.Outcome.OBJECTED
    for pk, url in organizations.filter(website="", candidates__state="rejected").values_list("pk", "candidates__url"):
        records[pk].rejected_scopes = [*records[pk].rejected_scopes, scope_of(url)]
    contacts = Contact.objects.filter(organization__in=records).values_list("organization", "digest", "kind", "key")
    for pk, one, kind, key in contacts:
        records[pk].values[one] = kind
        if kind == "address":
            records[pk].postcodes |= postcode_in(key)
    notes = Event.objects.filter(organization__in=records, kind=Event.Kind.NOTE)
    for pk, text in notes.values_list("organization", "text"):
        records[pk].notes.add(text)


def _bare_name(fields: dict[str, str]) -> str:
    return name_key(fields["name"], "") if "name" in fields else ""
