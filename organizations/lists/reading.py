"""From a file, however it was saved, to headers and rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import chardet
import clevercsv
from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from organizations.lists.columns import guess_mapping
from organizations.lists.formulas import unguard

MAX_MEGABYTES = 30
MAX_BYTES = MAX_MEGABYTES * 1_000_000
MAX_UNPACKED_BYTES = 10 * MAX_BYTES
MAX_ROWS = 100_000
MAX_COLUMNS = 100
ROWS_ABOVE_HEADER = 30
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|_x000D_")


class Unusable(Exception):
    """Why a list cannot be read, in one line for the person who brought it."""


class Line(NamedTuple):
    sheet: str
    number: int
    cells: list[str]


@dataclass
class Table:
    headers: list[str]  # all empty where the list has none that we know
    lines: list[Line]
    skipped_sheets: list[str] = field(default_factory=list)


def read(content: bytes | str) -> Table:
    """A workbook, a CSV file, or rows pasted from a spreadsheet."""
    if len(content) > MAX_BYTES:
        raise too_large()
    if isinstance(content, bytes) and content.startswith(WORKBOOK_MARKS):
        table = _joined({name: _table(rows) for name, rows in _sheets(content)})
    else:
        table = _table(_csv_rows(content if isinstance(content, str) else _decoded(content)))
    if not table.lines:
        raise Unusable(_("The list has no rows."))
    check_size(len(table.lines), len(table.headers))
    return table


def too_large() -> Unusable:
    return Unusable(_("The file is larger than %(size)s MB. Split it into several.") % {"size": MAX_MEGABYTES})


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Unusable(_("The list has more than %(count)s rows. Split it into several.") % {"count": MAX_ROWS})
    if columns > MAX_COLUMNS:
        raise Unusable(_("The list has more than %(count)s columns. Delete some.") % {"count": MAX_COLUMNS})


def cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = INVISIBLE.sub("", "" if cell is None else str(cell))
    return unguard(unicodedata.normalize("NFC", text).strip()).strip()


def _unreadable() -> Unusable:
    return Unusable(_("This file cannot be read as a list. Save it as XLSX, ODS or CSV, without a password."))


def _decoded(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) or 1)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except (UnicodeError, LookupError):
        raise _unreadable() from None


def _csv_rows(text: str) -> Iterator[list[str]]:
    if "\x00" in text.rstrip("\x00") or text.startswith("%PDF"):
        raise _unreadable()
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=_separator(text), skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise _unreadable() from None


def _separator(text: str) -> str:
    dialect = clevercsv.Sniffer().sniff(text[:10_000], delimiters=[",", ";", "\t", "|"])
    return (dialect and dialect.delimiter) or "\t"


def _sheets(content: bytes) -> Iterator[tuple[str, Iterable[list]]]:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise too_large()
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                yield sheet.name, book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile):
        raise _unreadable() from None


def _table(rows: Iterable[list]) -> Table:
    lines = []
    for number, row in enumerate(rows, 1):
        cells = [cell_text(cell) if cell != "" else "" for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(Line("", number, cells))
            check_size(len(lines) - ROWS_ABOVE_HEADER, len(cells))
    header = max(lines[:ROWS_ABOVE_HEADER], key=_header_score, default=None)
    if not header or not _header_score(header):
        return Table([""] * max((len(line.cells) for line in lines), default=0), lines)
    # A list that was printed on several pages, or put together from several, repeats its header.
    return Table(header.cells, [line for line in lines if line.number > header.number and line.cells != header.cells])


def _header_score(line: Line) -> int:
    mapping = guess_mapping(line.cells)
    known = len(set(mapping) - {""})
    return known + ("name" in mapping) if known > 1 or (known and len(line.cells) <= 2) else 0


def _joined(sheets: dict[str, Table]) -> Table:
    """Every sheet that is a list of organizations, with equal headers in one column."""
    filled = {name: table for name, table in sheets.items() if table.lines}
    lists = {name: table for name, table in filled.items() if "name" in guess_mapping(table.headers)}
    lists = lists or dict(sorted(filled.items(), key=lambda sheet: -len(sheet[1].lines))[:1])
    places: dict[tuple[str, int], int] = {}
    lines = []
    for name, table in lists.items():
        seen: Counter[str] = Counter()
        own = []
        for header in table.headers + [""] * (max(len(line.cells) for line in table.lines) - len(table.headers)):
            seen[header] += 1
            own.append(places.setdefault((header, seen[header]), len(places)))
        for line in table.lines:
            cells = [""] * len(places)
            for place, cell in zip(own, line.cells, strict=False):
                cells[place] = cell
            lines.append(Line(name[:100] if len(lists) > 1 else "", line.number, cells))
    return Table([header for header, _count in places], lines, [name for name in filled if name not in lists])
