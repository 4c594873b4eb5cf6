"""An import's stored rows, as its page and its download show them."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from organizations.countries import country_name
from organizations.exports import formats
from organizations.imports import columns, history, layouts, selection
from organizations.imports.rows import ListedOrganization, explain, understand
from organizations.imports.screening import without_personal_details
from organizations.models import Organization
from organizations.models.lists import Import, ImportRow

Outcome = ImportRow.Outcome
REMARKS = "remarks"
TONES = {"new": "good", "fills": "info", "objected": "warn", "restricted": "warn", "faulty": "bad", REMARKS: "warn"}
GONE_ONCE_IMPORTED = (Outcome.NEW, Outcome.FILLS, Outcome.KNOWN, Outcome.LEFT_OUT)
HIDDEN = "•••••"
SAMPLE_ROWS, SAMPLES = 30, 3


def figures(upload: Import) -> list[dict[str, Any]]:
    """Once a list is imported, only some rows are still there to be listed."""
    labels = {**dict(Outcome.choices), REMARKS: _("with a remark")}
    return [
        {
            "code": code,
            "label": label,
            "count": upload.counts[code],
            "tone": TONES.get(code, ""),
            "listed": not upload.started_at or code not in GONE_ONCE_IMPORTED,
        }
        for code, label in labels.items()
        if upload.counts.get(code)
    ]


def layout_title(upload: Import) -> str:
    return layouts.LAYOUTS[upload.layout].title if upload.layout in layouts.LAYOUTS else ""


def rows(upload: Import, shown: str) -> QuerySet[ImportRow]:
    stored = upload.rows.exclude(outcome="").order_by("number")
    if shown == REMARKS:
        return stored.exclude(problems=[]).exclude(outcome=Outcome.FAULTY)
    return stored.filter(outcome=shown) if shown in Outcome.values else stored


def describe(upload: Import, page: Iterable[ImportRow]) -> Iterator[dict[str, Any]]:
    page = list(page)
    matches = Organization.objects.only("name").in_bulk({row.match for row in page} - {None})
    for row in page:
        listed = understand(row, upload).judge()
        if row.outcome == Outcome.LEFT_OUT:
            yield _describe_left_out(listed)
            continue
        kind, country = listed.fields.get("kind", ""), country_name(listed.fields.get("country", ""))
        facts = (Organization.Kind(kind).label if kind else "", listed.fields.get("city"), country)
        yield {
            "row": row,
            "tone": TONES.get(row.outcome, ""),
            "name": listed.fields.get("name", ""),
            "facts": [fact for fact in facts if fact] if row.cells else [],
            "website": listed.scope,
            "values": ["" if listed.verdicts[one].personal else value.text for one, value in listed.values.items()],
            "history": history.describe(listed),
            "problems": explain(row.problems),
            "match": matches.get(row.match),
        }


def _describe_left_out(listed: ListedOrganization) -> dict[str, Any]:
    """No more than it takes to decide about the row, which may be a private person's."""
    row = listed.row
    is_no_record = row.set_aside in ("section", "total")
    name = " ".join(filter(None, row.cells)) if is_no_record else listed.fields.get("name", "")
    shows_town = "city" in listed.fields and not is_no_record and row.set_aside != "no_organization"
    return {
        "row": row,
        "name": without_personal_details(name, listed),
        "facts": [listed.fields["city"]] if shows_town else [],
        "values": [],
        "problems": [selection.REASONS.get(selection.reason(row, listed), "")],
    }


def samples(upload: Import) -> list[list[str]]:
    """A few cells of each column."""
    found: list[dict[str, None]] = [{} for _header in upload.headers]
    layout = layouts.LAYOUTS.get(upload.layout)
    hidden = ("doubtful_street", "") if layout and layout.register else ("doubtful_street",)
    for row in upload.rows.filter(set_aside="").order_by("number")[:SAMPLE_ROWS]:
        listed = understand(row, upload)
        for cells, column, cell in zip(found, upload.mapping, row.cells, strict=False):
            if cell and len(cells) < SAMPLES:
                cells[HIDDEN if column in hidden else without_personal_details(cell, listed)] = None
    return [list(cells) for cells in found]


def to_mend(upload: Import) -> QuerySet[ImportRow]:
    return upload.rows.exclude(problems=[]).order_by("number")


def write_rows_to_mend(upload: Import, file: IO[bytes]) -> None:
    """Under the list's own headers, so that the mended file can be imported in its turn."""
    own = upload.headers
    if upload.layout:  # its columns have become ours
        own = [str(columns.LABELS.get(column, header)) for header, column in zip(own, upload.mapping, strict=True)]
    headers = [_("Row"), _("Problem"), *own]
    lines = (
        [f"{row.sheet} {row.line}".strip(), " ".join(explain(row.problems)), *row.cells]
        for row in to_mend(upload).iterator()
    )
    formats.write_sheet(headers, lines, file, [8, 50, *[22] * len(upload.headers)])
