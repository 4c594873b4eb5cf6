"""Exported records as JSON, CSV and XLSX. The two tables import back the same."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

import xlsxwriter
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from organizations.countries import country_name
from organizations.exports.exporting import ExportedRecord
from organizations.imports.columns import LABELS
from organizations.models import Organization, WebsiteStatus
from organizations.values.text import guard

# The header in a CSV file, the header in a workbook, and the width there.
COLUMNS = {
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
    "stage": (_("stage"), 12),
}


def as_json(records: Iterable[ExportedRecord]) -> Iterator[str]:
    yield "["
    for number, record in enumerate(records):
        yield (",\n" if number else "\n") + json.dumps(record, ensure_ascii=False)
    yield "\n]\n"


def as_csv(records: Iterable[ExportedRecord]) -> Iterator[str]:
    yield csv_line(list(COLUMNS))
    for record in records:
        yield csv_line(list(_cells(record).values()))


def csv_line(cells: Sequence[str]) -> str:
    # Every cell is quoted: a spreadsheet that splits at semicolons must not find a formula inside one.
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(guard, cells))
    return line.getvalue()


def write_xlsx(records: Iterable[ExportedRecord], file: IO[bytes]) -> None:
    headers = [capfirst(str(label)) for label, _width in COLUMNS.values()]
    rows = (list((_cells(record) | _in_words(record)).values()) for record in records)
    write_sheet(headers, rows, file, [width for _label, width in COLUMNS.values()])


def write_sheet(headers: Sequence[str], rows: Iterable[Sequence[str]], file: IO[bytes], widths: Sequence[int]) -> None:
    """Every cell is text, so that none is a formula and no number loses its zero."""
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet, text, bold = book.add_worksheet(), book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        for place, (header, width) in enumerate(zip(headers, widths, strict=True)):
            sheet.set_column(place, place, width, text)
            sheet.write_string(0, place, header, bold)
        number = 0
        for number, cells in enumerate(rows, 1):
            for place, cell in enumerate(cells):
                if cell:
                    sheet.write_string(number, place, cell, text)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(headers) - 1)


def _cells(record: ExportedRecord) -> dict[str, str]:
    first, *others = record["addresses"] or [{"street": "", "postcode": "", "city": ""}]
    cells = record | {
        "street": first["street"],
        "postcode": first["postcode"],
        "postal_town": first["city"],
        "other_addresses": "\n".join(" | ".join(other.values()) for other in others),
        "website_status": record["website_status"] or "",
    }
    return {name: "; ".join(cells[name]) if isinstance(cells[name], list) else cells[name] for name in COLUMNS}


def _in_words(record: ExportedRecord) -> dict[str, str]:
    return {
        "kind": str(dict(Organization.Kind.choices).get(record["kind"], "")),
        "country": country_name(record["country"]),
        "stage": str(Organization.Stage(record["stage"]).label),
        "website_status": str(dict(WebsiteStatus.choices).get(record["website_status"], "")),
    }
