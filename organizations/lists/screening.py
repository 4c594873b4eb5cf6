"""Keeping what was objected to or erased out of an import, and out of its stored rows."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from organizations.hashing import digest
from organizations.lists.entries import BLANK, Entry, understand
from organizations.models import Block, Forgotten, Objection, Organization
from organizations.models.lists import Import, ImportRow
from organizations.phrases import forgotten_phrases, phrase_spans
from organizations.values.emails import is_free_mail
from organizations.values.normalize import classify, normalize
from organizations.values.types import Value
from organizations.values.websites import enclosing_scopes

DETAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]{1,64}@[\w.-]{3,250}|(?<![\w+])\(?\+?\d[\d ()./-]{5,22}\d|\S*\w\.\w+/\S+")
BATCH = 500
UNCOMMITTED = timedelta(seconds=10)  # how long after its date an objection may have become visible
FREE_TEXT = ("description", "no_advertising")


def screen(entries: Sequence[Entry]) -> None:
    """Empty the rows of those who objected, and take single erased values out of the others."""
    if not (Block.objects.exists() or Forgotten.objects.exists()):
        return
    found = [[pair for cell in entry.row.cells for pair in _details(cell, entry)] for entry in entries]
    identities = [_identity(entry) for entry in entries]
    asked = {digest(value.kind, value.key) for details in found for _text, value in details}
    asked.update(*identities)
    blocks = set(Block.objects.in_force().filter(digest__in=asked).values_list("digest", "reach"))
    covering = {one for one, reach in blocks if reach in (Block.Reach.NAMED, Block.Reach.DERIVED)}
    mail_domains = {one for one, reach in blocks if reach == Block.Reach.MAIL_DOMAIN}
    banned = {one for one, _reach in blocks} | set(Forgotten.objects.filter(digest__in=asked).values_list(flat=True))

    phrases = forgotten_phrases()

    for entry, details, identity in zip(entries, found, identities, strict=True):
        scope = digest("scope", entry.scope)
        if identity & covering == {digest("scope", entry.scope.partition("/")[0])} and _is_spared(scope):
            identity = set()
        if identity & covering or scope in mail_domains:
            shut_out(entry.row)
        else:
            spellings = {text for text, value in details if digest(value.kind, value.key) in banned}
            spellings.update(
                cell[start:end] for cell in _not_identity(entry) for start, end in phrase_spans(cell, phrases)
            )
            _erase(entry, banned, spellings)


def rescreen() -> None:
    """Apply the objections and erasures that came after an upload to its stored rows."""
    for upload in Import.objects.filter(Exists(ImportRow.objects.filter(upload=OuterRef("pk")))):
        began, since = timezone.now(), upload.screened_at - UNCOMMITTED
        news = Objection.objects.filter(created_at__gt=since), Forgotten.objects.filter(created_at__gt=since)
        if any(rows.exists() for rows in news):
            for first in range(0, upload.total, BATCH):
                _screen_stored(upload, first)
            Import.objects.filter(pk=upload.pk).update(screened_at=began)


def _screen_stored(upload: Import, first: int) -> None:
    rows = upload.rows.filter(number__range=(first + 1, first + BATCH))
    before = {row.pk: row.cells for row in rows}
    screen([understand(row, upload) for row in rows if row.cells])
    for row in rows:
        if row.cells != before[row.pk]:
            upload.rows.filter(number=row.number).update(cells=row.cells, outcome=row.outcome, problems=row.problems)


def shut_out(row: ImportRow) -> None:
    row.outcome, row.cells, row.problems = ImportRow.Outcome.OBJECTED, [], []


def without_personal_details(text: str, entry: Entry) -> str:
    """In free text, a person's mailbox or number would neither be masked nor expire."""
    for written, value in _details(text, entry):
        if classify(value, entry.subject).personal:
            text = text.replace(written, BLANK)
    return text


def _details(text: str, entry: Entry) -> Iterator[tuple[str, Value]]:
    for written in DETAIL.findall(text):
        country = entry.fields.get("country", "")
        if "@" in written and "/" not in written:
            value = normalize("email", written)
        else:
            value = normalize("social" if re.search("[a-z]", written) else "phone", written, country)
        if value:
            yield written, value


def _identity(entry: Entry) -> set[str]:
    """The hashes by which an objection covers the whole row."""
    scopes = enclosing_scopes(entry.fields["website"]) if entry.scope else []
    places = {digest("scope", scope) for scope in scopes} if scopes else _mail_domains(entry)
    return {entry.name_digest, *entry.values, *places}


def _not_identity(entry: Entry) -> list[str]:
    """An erased person may share a name with an organization or a town, which stay as they are."""
    return [cell for cell in entry.row.cells if cell not in (entry.fields.get("name"), entry.fields.get("city"))]


def _mail_domains(entry: Entry) -> set[str]:
    domains = {value.key.rpartition("@")[2] for value in entry.values.values() if value.kind == "email"}
    return {digest("scope", domain) for domain in domains if not is_free_mail(domain)}


def _is_spared(scope_digest: str) -> bool:
    """The host objected, but the privacy officer has decided that this tenant is not covered."""
    return Organization.objects.active().filter(scope_digest=scope_digest).exists()


def _erase(entry: Entry, banned: set[str], spellings: set[str]) -> None:
    def blanked(text: str) -> str:
        for spelling in sorted(spellings, key=len, reverse=True):
            text = text.replace(spelling, BLANK)
        return text

    for one in banned & entry.values.keys():  # a street or a register number is one only by its column
        spellings |= {entry.values[one].parts.get("street") or entry.values[one].text}
    if spellings:
        entry.remark("erased")
        entry.values = {one: value for one, value in entry.values.items() if one not in banned}
        free = _not_identity(entry)
        entry.row.cells = [blanked(cell) if cell in free else cell for cell in entry.row.cells]
        entry.note = blanked(entry.note)
        entry.fields |= {name: blanked(entry.fields[name]) for name in FREE_TEXT if name in entry.fields}
