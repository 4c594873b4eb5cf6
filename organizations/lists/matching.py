"""Which record a row belongs to, and what it would add. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import dataclass

from organizations.lists.entries import Entry
from organizations.lists.known import Known, Record, postcode_in
from organizations.lists.screening import FREE_TEXT, shut_out, without_personal_details
from organizations.models.lists import ImportRow
from organizations.values.names import name_words

Outcome = ImportRow.Outcome


@dataclass
class Step:
    """What one row does to its record."""

    entry: Entry
    record: Record
    created: bool
    filled: dict[str, str]
    agreed: list[str]
    note: str


def plan(entries: Sequence[Entry], known: Known) -> list[Step]:
    """Set the outcome of each row, and give the steps of those to be stored. `known` learns what they would add."""
    entries = [entry for entry in entries if entry.row.outcome != Outcome.OBJECTED]
    known.load(entries)
    steps = []
    for entry in entries:
        row, record = entry.row, _best(entry, known.candidates(entry))
        on_site = known.by_scope.get(entry.scope)
        if on_site and on_site.closed == Outcome.RESTRICTED and not (record and record.closed):
            record = on_site  # under another name, its website would be read again
        row.problems, row.match = entry.problems, record.pk if record else None
        if record and record.closed == Outcome.OBJECTED:
            shut_out(row)
        elif entry.faulty:
            row.outcome = Outcome.FAULTY
        elif record and record.closed:
            row.outcome, row.problems = record.closed, []
        else:
            if not record and entry.scope in known.by_scope:
                entry.remark("shared_site")
            steps.append(_step(entry, record))
            known.add(steps[-1].record, entry.name_digest, entry.values)
    return steps


def _best(entry: Entry, candidates: list[Record]) -> Record | None:
    def likeness(record: Record) -> tuple[bool, int, bool]:
        return bool(record.closed), sum(one in record.values for one in entry.values), entry.scope == record.scope

    return max((record for record in candidates if not _contradicts(entry, record)), key=likeness, default=None)


def _contradicts(entry: Entry, record: Record) -> bool:
    """Whether two of one name are two organizations: there is a St Mary's in many a part of town."""
    if len({entry.fields.get("country"), record.fields.get("country")} - {None}) > 1:
        return True
    shared = {record.values[one] for one in entry.values if one in record.values}
    if "address" in shared:
        return False
    if record.postcodes and (postcodes := _postcodes(entry)):
        return postcodes.isdisjoint(record.postcodes)
    if "phone" in shared:
        return False
    unrelated = bool(entry.values and record.values) and not shared
    if not (entry.scope and record.scope):
        return unrelated and "city" not in entry.fields
    if entry.scope == record.scope or "website" in record.settled:
        return False
    (host, _, path), (other_host, _, other_path) = entry.scope.partition("/"), record.scope.partition("/")
    return unrelated or "city" not in entry.fields or (host == other_host and bool(path and other_path))


def _postcodes(entry: Entry) -> set[str]:
    return {code for value in entry.values.values() if value.kind == "address" for code in postcode_in(value.key)}


def _step(entry: Entry, found: Record | None) -> Step:
    record = found or Record()
    for name in FREE_TEXT & entry.fields.keys():
        entry.fields[name] = without_personal_details(entry.fields[name], entry)
    filled, agreed = _compare(entry, record)
    note = without_personal_details(entry.note, entry)
    note = "" if note in record.notes else note
    adds = filled or note or any(one not in record.values for one in entry.values)
    entry.row.outcome = Outcome.NEW if not found else Outcome.FILLS if adds else Outcome.KNOWN

    record.fields |= filled
    record.scope = entry.scope if "website" in filled else record.scope
    record.values |= {one: value.kind for one, value in entry.values.items()}
    record.postcodes |= _postcodes(entry)
    record.notes |= {note} - {""}
    return Step(entry, record, not found, filled, agreed, note)


def _compare(entry: Entry, record: Record) -> tuple[dict[str, str], list[str]]:
    """The blanks that the row fills, and the fields on which it agrees with the record."""
    filled, agreed = {}, []
    for name, text in entry.fields.items():
        ours, is_website = record.fields.get(name, ""), name == "website"
        if not (ours or name in record.settled or (is_website and entry.scope in record.rejected_scopes)):
            filled[name] = text
        elif (entry.scope == record.scope) if is_website else (name_words(text) == name_words(ours)):
            agreed.append(name)
        else:
            entry.remark("differs", name)
    return filled, agreed
