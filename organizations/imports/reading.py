"""From a file, however it was saved, to headers and rows of text."""

import csv
import html
import io
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from typing import IO, Any

import chardet
import clevercsv
from django.utils.translation import gettext as _

from organizations.imports import contents, extracts, layouts, links, sections, translating, workbooks
from organizations.imports.columns import guess_mapping, is_bare_name
from organizations.imports.selection import Selection
from organizations.imports.tables import Line, Linked, Table, Unusable
from organizations.values.text import unguard

MAX_MEGABYTES = 30
MAX_BYTES = MAX_MEGABYTES * 1_000_000
MAX_UPLOAD_MEGABYTES = 59  # of a register's extract; the web server takes no more
MAX_ROWS = 100_000
MAX_COLUMNS = 100
MAX_ROW_CHARACTERS = 100_000
# Of a whole file, with the sheets that are no list. A small workbook can repeat a long text in every cell.
MAX_SHEETS = 200
MAX_FILE_ROWS = 2 * MAX_ROWS
MAX_CELLS = 6_000_000
MAX_CHARACTERS = 50_000_000
MAX_TEXT_LINES = 2_000_000  # a spreadsheet may save its million empty rows too
ROWS_ABOVE_HEADER = 30
# What spreadsheets write in our languages. Given all to choose from, a detector turns Liège into Ličge.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman", "cp850")
SEPARATORS = "\t;,|"  # the tab first, so that a single column is split nowhere
NO_LIST = ("%PDF", "{\\rtf", "<?xml", "<!DOCTYPE", "<!doctype", "<html")
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how some programs keep a spreadsheet from dropping a leading zero
LINK_FORMULA = re.compile(r'=(?:HYPERLINK|LIEN_HYPERTEXTE)\("([^"]+)"(?:[,;] ?"([^"]*)")?\)', re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{2,8};")  # in lists that were taken from a website
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|_x000D_")
# Normalizing sorts the accents on a letter, in a time that grows with the square of their number.
HEAPED_MARKS = re.compile(r"((?:[^\w\x00-\xff]|[\uff9e\uff9f]){30})(?:[^\w\x00-\xff]|[\uff9e\uff9f])++")

_one_at_a_time = threading.Lock()  # so that the limits hold for the server, however many upload at once


def read_file(file: IO[bytes], selection: Selection) -> Table:
    """Of a register's extract, only the selected rows are read. Any other list is read whole."""
    with _one_at_a_time:
        if extract := extracts.find(file):
            table = _table(_lines(extract.rows(selection, MAX_ROWS)))
            if extract.unselected and not table.lines:
                raise Unusable(_("No row of the extract has these words or postcodes."))
            return replace(_recognized(table), unread_rows=extract.unselected)
    file.seek(0)
    return read(file.read(MAX_BYTES + 1))


def read(content: bytes | str) -> Table:
    """A workbook, a CSV file, or rows pasted from a spreadsheet."""
    if len(content) > MAX_BYTES:
        raise too_large()
    with _one_at_a_time:
        if isinstance(content, bytes) and workbooks.is_workbook(content):
            return _recognized(_workbook(content))
        return _recognized(_table(_lines(_csv_rows(content if isinstance(content, str) else _decoded(content)))))


def _recognized(table: Table) -> Table:
    """With what its headers mean, and which of its lines are no records."""
    if not table.lines:
        raise Unusable(_("The list has no rows."))
    if layout := layouts.layout_of(table.headers):
        check_size(len(table.lines), 0)
        return translating.translate(table, layout, MAX_COLUMNS)
    _refuse_nameless_extract(table)
    check_size(len(table.lines), max(len(table.headers), *(len(line.cells) for line in table.lines)))
    table.set_aside = sections.find(table)
    table.mapping = contents.settle_name(table, guess_mapping(table.headers))
    links.unfold(table, MAX_COLUMNS)
    return table


def _refuse_nameless_extract(table: Table) -> None:
    """Read as any other list, it would give dissolved bodies and people's homes, named after their purposes."""
    headers = table.headers if any(table.headers) else table.lines[0].cells
    for layout in layouts.LAYOUTS.values():
        is_extract = layout.register and len(layouts.places(layout.signs, headers)) > 3
        if is_extract and "name" not in guess_mapping(headers):
            message = _("This extract lacks the column “%(column)s”. Upload it as it comes from the register.")
            raise Unusable(message % {"column": layout.columns["name"]})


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
    text = ENTITY.sub(lambda entity: html.unescape(entity[0]), "" if cell is None else str(cell))
    text = INVISIBLE.sub("", text)
    text = (text if text.isascii() else unicodedata.normalize("NFC", HEAPED_MARKS.sub(r"\1", text))).strip()
    return wrapped[1] if (wrapped := KEPT_AS_TEXT.fullmatch(text)) else unguard(text).strip()


def _cell(cell: object) -> str:
    """A workbook's reader gives a cell with a link as [text, link]. A text file may hold the formula for one."""
    if isinstance(cell, list):
        text, link = map(cell_text, cell)
    elif formula := LINK_FORMULA.fullmatch(text := cell_text(cell)):
        text, link = formula[2], formula[1]
    else:
        return text
    linked = Linked(text or link)
    linked.link = link
    return linked


def _unreadable() -> Unusable:
    return Unusable(_("This file cannot be read as a list. Save it as XLSX, ODS or CSV, without a password."))


def _too_much() -> Unusable:
    return Unusable(
        _(
            "The file holds too much text, or a cell far outside the list. "
            "Copy the list alone into a new file, or split it into several."
        )
    )


def _decoded(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=ENCODINGS)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except (UnicodeError, LookupError):
        raise _unreadable() from None


def _csv_rows(text: str) -> Iterator[workbooks.Row]:
    if text.count("\x00") > 1 + len(text) // 100 or text.startswith(NO_LIST):
        raise _unreadable()
    lines = list(islice(io.StringIO(text, newline=None), MAX_TEXT_LINES + 1))
    if len(lines) > MAX_TEXT_LINES:
        raise _too_much()
    style: dict[str, Any] = {"delimiter": _separator(lines), "skipinitialspace": True}
    reader, number, first = csv.reader(lines, **style), 0, 0
    try:
        for row in reader:
            if reader.line_num > first + 1:  # a cell of several lines, or a quotation mark that swallows other rows
                list(csv.reader((line.rstrip(" \n") for line in lines[first : reader.line_num]), strict=True, **style))
            number, first = number + 1, reader.line_num
            yield "", number, row
    except csv.Error:
        message = _("Row %(number)s has a quotation mark that is not closed, or a cell that is far too long.")
        raise Unusable(message % {"number": number + 1}) from None


def _separator(lines: list[str]) -> str:
    """The one under which a header appears. Only a list without one is left to statistics."""
    top = [line[:5000] for line in islice(filter(str.strip, lines), ROWS_ABOVE_HEADER)]
    scores = {one: max((_header_score(line.split(one)) for line in top), default=0) for one in SEPARATORS}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    dialect = clevercsv.Sniffer().sniff("".join(top)[:5000], delimiters=list(SEPARATORS))
    return (dialect and dialect.delimiter) or "\t"


def _workbook(content: bytes) -> Table:
    sheets: dict[str, Table] = {}
    try:
        with closing(workbooks.rows(content)) as rows:
            for count, (name, lines) in enumerate(groupby(_lines(rows), attrgetter("sheet")), 1):
                if count > MAX_SHEETS:
                    raise _too_much()
                sheets[name] = _table(lines)
    except workbooks.Damaged:
        raise _unreadable() from None
    except workbooks.TooLarge:
        raise _too_much() from None
    return _joined(sheets)


def _lines(rows: Iterable[workbooks.Row]) -> Iterator[Line]:
    """The rows that hold something, as clean text. Each is counted before any work is spent on it."""
    row_count = cell_count = characters = 0
    for sheet, number, row in rows:
        if not (filled := len(row) - row.count("")):
            continue
        if (length := sum(map(len, map(str, row)))) > MAX_ROW_CHARACTERS:
            message = _("Row %(number)s holds more than %(count)s characters. Shorten it.")
            raise Unusable(message % {"number": number, "count": MAX_ROW_CHARACTERS})
        row_count, cell_count, characters = row_count + 1, cell_count + filled, characters + length
        if row_count > MAX_FILE_ROWS or cell_count > MAX_CELLS or characters > MAX_CHARACTERS:
            raise _too_much()
        cells = [_cell(cell) if cell != "" else "" for cell in row[: workbooks.MAX_WIDTH]]
        if any(map(cell_text, filter(None, islice(row, workbooks.MAX_WIDTH, None)))):
            check_size(0, len(row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Line(sheet, number, cells)


def _table(sheet: Iterable[Line]) -> Table:
    lines, has_layout = [], False
    for line in sheet:
        lines.append(line)
        if len(lines) <= ROWS_ABOVE_HEADER:
            has_layout = has_layout or bool(layouts.layout_of(line.cells))  # which may be wider than our limit
        check_size(len(lines) - ROWS_ABOVE_HEADER, 0 if has_layout else len(line.cells))
    header = max(lines[:ROWS_ABOVE_HEADER], key=lambda line: _header_score(line.cells), default=None)
    if not header or not _header_score(header.cells):
        untitled = Table([""] * max((len(line.cells) for line in lines), default=0), lines)
        if not (lines and len(lines[0].cells) == len(untitled.headers) and contents.begins_with_header(untitled)):
            return untitled
        header = lines[0]
    # A list that was printed on several pages, or put together from several, repeats its header.
    return Table(header.cells, [line for line in lines if line.number > header.number and line.cells != header.cells])


def _header_score(cells: list[str]) -> int:
    """One known word among several cells is no header: "association" may as well be a row's kind."""
    if layouts.layout_of(cells):
        return 3 * MAX_COLUMNS  # more than any other header can have
    mapping = guess_mapping(cells[:MAX_COLUMNS])
    has_persons = any(is_bare_name(cell) and not column for cell, column in zip(cells, mapping, strict=False))
    known = len(set(mapping) - {""}) + has_persons
    is_header = known > 1 or (known and (len(cells) == 1 or mapping[0] == "name"))
    if any(contents.MAILBOX.search(cell) or contents.is_web_address(cell) for cell in cells if len(cell) < 200):
        return 0
    return 2 * known + ("name" in mapping) + (len(cells) > 1) if is_header else 0


def _is_list(sheet: Table) -> bool:
    return "name" in guess_mapping(sheet.headers) or bool(layouts.layout_of(sheet.headers))


def _joined(sheets: dict[str, Table]) -> Table:
    """Every sheet that is a list of organizations, with equal headers in one column."""
    filled = {name: table for name, table in sheets.items() if table.lines}
    lists = {name: table for name, table in filled.items() if _is_list(table)}
    lists = lists or dict(sorted(filled.items(), key=lambda sheet: -len(sheet[1].lines))[:1])
    places: dict[tuple[str, int], int] = {}
    lines: list[Line] = []
    for name, table in lists.items():
        seen: Counter[str] = Counter()
        own = []
        for header in table.headers + [""] * (max(len(line.cells) for line in table.lines) - len(table.headers)):
            seen[header] += 1
            own.append(places.setdefault((header, seen[header]), len(places)))
        check_size(len(lines) + len(table.lines), len(places) if len(lists) > 1 else 0)
        sheet = cell_text(name)[:100] if len(lists) > 1 else ""
        for line in table.lines:
            cells = [""] * len(places)
            for place, cell in zip(own, line.cells, strict=False):
                cells[place] = cell
            lines.append(Line(sheet, line.number, cells))
    skipped = [cell_text(name)[:100] for name in filled if name not in lists]
    return Table([header for header, _count in places], lines, skipped)
