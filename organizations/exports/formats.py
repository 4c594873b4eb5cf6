"""Exported records as JSON, CSV and XLSX. The two tables import back the same."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import IO

import xlsxwriter
from django.contrib.auth.models import User
from django.db.models import TextChoices
from django.utils import translation
from django.utils.formats import get_format
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from organizations.countries import country_name, origin_name
from organizations.exports.exporting import OF_A_PERSON, ExportedRecord
from organizations.forms import colleague_name
from organizations.imports.columns import LABELS
from organizations.models import Organization, WebsiteStatus
from organizations.models.outreach import Offer, PartnerContact, Reason
from organizations.values.text import guard

Cell = str | date
Columns = dict[str, tuple[StrOrPromise, int]]

# The field's name, its header for staff, and its width in a workbook.
COLUMNS: Columns = {
    "name": (LABELS["name"], 40),
    "kind": (LABELS["kind"], 14),
    "street": (LABELS["street"], 28),
    "postcode": (LABELS["postcode"], 11),
    "postal_town": (LABELS["postal_town"], 20),
    "city": (LABELS["city"], 20),
    "country": (LABELS["country"], 14),
    "emails": (LABELS["email"], 34),
    "phones": (LABELS["phone"], 18),
    "website": (LABELS["website"], 34),
    "contact_forms": (LABELS["form"], 30),
    "no_advertising": (LABELS["no_advertising"], 30),
    "social": (LABELS["social"], 30),
    "other_addresses": (LABELS["other_addresses"], 30),
    "legal_form": (LABELS["legal_form"], 14),
    "registrations": (LABELS["registration"], 22),
    "vat": (LABELS["vat"], 16),
    "languages": (LABELS["languages"], 12),
    "denomination": (LABELS["denomination"], 18),
    "origin": (LABELS["origin"], 18),
    "description": (LABELS["description"], 60),
    "website_status": (_("website status"), 18),
    "stage": (LABELS["stage"], 12),
    "owner": (LABELS["owner"], 18),
    "tags": (LABELS["tags"], 22),
    "priority": (LABELS["priority"], 10),
    "last_contact": (LABELS["last_contact"], 16),
    "follow_up_on": (LABELS["follow_up_on"], 20),
    "follow_up_task": (LABELS["follow_up_task"], 30),
    "offers": (LABELS["offers"], 22),
    "origin_countries": (LABELS["chosen_origins"], 22),
    "withheld": (_("why addresses are withheld"), 30),
}
PERSON_COLUMNS: Columns = {f"person_{name}": (LABELS[f"person_{name}"], 26) for name in OF_A_PERSON}
CHOICES: dict[str, type[TextChoices]] = {
    "kind": Organization.Kind,
    "website_status": WebsiteStatus,
    "stage": Organization.Stage,
    "priority": Organization.Priority,
    "withheld": Reason,
}
NO_DETAIL = "–"  # keeps the lines of several contact persons in step from column to column
SHORT_DATE = 14  # the number of the format that a spreadsheet shows in its reader's own way


def as_json(records: Iterable[ExportedRecord]) -> Iterator[str]:
    yield "["
    for number, record in enumerate(records):
        yield (",\n" if number else "\n") + json.dumps(record, ensure_ascii=False, default=date.isoformat)
    yield "\n]\n"


def as_csv(records: Iterable[ExportedRecord], with_people: bool = False) -> Iterator[str]:
    """For programs: field names and codes."""
    columns = _columns(with_people)
    yield csv_line(list(columns))
    for record in records:
        yield csv_line(_cells(record, columns))


def as_csv_in_words(records: Iterable[ExportedRecord]) -> Iterator[str]:
    """For staff, in the language of this moment, although the lines are written later."""
    language = translation.get_language()
    separator = ";" if get_format("DECIMAL_SEPARATOR") == "," else ","  # as their spreadsheet expects it
    headers, names = _headers(COLUMNS), _owners_names()

    def line(record: ExportedRecord) -> str:
        with translation.override(language):
            cells = _cells(_in_words(record, names), COLUMNS)
        return csv_line(list(map(_keeping_zero, COLUMNS, cells)), separator)

    return chain([csv_line(headers, separator)], map(line, records))


def _keeping_zero(column: str, cell: Cell) -> Cell:
    """A spreadsheet makes 1067 of the postcode 01067, even in quotes. An import takes the apostrophe off again."""
    return f"'{cell}" if column in ("postcode", "registrations") and re.fullmatch(r"0\d+", str(cell)) else cell


def csv_line(cells: Sequence[Cell], separator: str = ",") -> str:
    # Every cell is quoted: a spreadsheet that splits at the other separator must not find a formula inside one.
    line = io.StringIO()
    csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(guard(str(cell)) for cell in cells)
    return line.getvalue()


def write_xlsx(records: Iterable[ExportedRecord], file: IO[bytes], with_people: bool = False) -> None:
    columns, names = _columns(with_people), _owners_names()
    rows = (_cells(_in_words(record, names), columns) for record in records)
    write_sheet(_headers(columns), rows, file, [width for _label, width in columns.values()])


def write_sheet(headers: Sequence[str], rows: Iterable[Sequence[Cell]], file: IO[bytes], widths: Sequence[int]) -> None:
    """Every cell but a date is text, so that none is a formula and no number loses its zero."""
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet, text, bold = book.add_worksheet(), book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        day = book.add_format({"num_format": SHORT_DATE})
        for place, (header, width) in enumerate(zip(headers, widths, strict=True)):
            sheet.set_column(place, place, width, text)
            sheet.write_string(0, place, header, bold)
        number = 0
        for number, cells in enumerate(rows, 1):
            for place, cell in enumerate(cells):
                if isinstance(cell, date):
                    sheet.write_datetime(number, place, cell, day)
                elif cell:
                    sheet.write_string(number, place, cell, text)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(headers) - 1)


def _columns(with_people: bool) -> Columns:
    return COLUMNS | PERSON_COLUMNS if with_people else COLUMNS


def _headers(columns: Columns) -> list[str]:
    return [capfirst(str(label)) for label, _width in columns.values()]


def _cells(record: ExportedRecord, columns: Columns) -> list[Cell]:
    first, *others = record["addresses"] or [{"street": "", "postcode": "", "city": ""}]
    cells = record | {
        "street": first["street"],
        "postcode": first["postcode"],
        "postal_town": first["city"],
        "other_addresses": "\n".join(" | ".join(other.values()) for other in others),
        "tags": _tags(record["tags"]),
    }
    if "people" in record:
        cells |= {f"person_{name}": _lines([one[name] for one in record["people"]]) for name in OF_A_PERSON}
    return ["; ".join(cells[name]) if isinstance(cells[name], list) else cells[name] or "" for name in columns]


def _tags(names: list[str]) -> str:
    """Where no semicolon parts them, an import takes a comma to do so."""
    return "; ".join(names) + (";" if len(names) == 1 and "," in names[0] else "")


def _lines(details: list[Cell]) -> Cell:
    return details[0] if len(details) == 1 else "\n".join(str(detail or NO_DETAIL) for detail in details)


def _owners_names() -> dict[str, str]:
    """By username, which stays where two colleagues have one name."""
    names = {user.username: colleague_name(user) for user in User.objects.all()}
    bearers = Counter(names.values())
    return {username: name if bearers[name] == 1 else username for username, name in names.items()}


def _in_words(record: ExportedRecord, owners_names: dict[str, str]) -> ExportedRecord:
    words = {name: _label(choices, record[name]) for name, choices in CHOICES.items()} | {
        "country": country_name(record["country"]),
        "owner": owners_names.get(record["owner"], record["owner"]),
        "offers": [_label(Offer, offer) for offer in record["offers"]],
        "origin_countries": [origin_name(code) for code in record["origin_countries"]],
    }
    if "people" in record:
        words["people"] = [one | {"basis": _label(PartnerContact.Basis, one["basis"])} for one in record["people"]]
    return record | words


def _label(choices: type[TextChoices], code: str | None) -> str:
    return str(choices(code).label) if code else ""
