"""The visible sheets of an XLSX, XLS or ODS file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 300_000_000
# A sheet is unpacked into a rectangle, so one stray cell in a far corner of a tiny file can take all memory.
MAX_AREA = 11_000_000
FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
ODS_TAG = re.compile(rb"<table:(?:covered-)?(table|table-row|table-cell)\b(?!-)([^<>]*)")
REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")


class Damaged(Exception):
    pass


class TooLarge(Exception):
    pass


class StrayCell(Exception):
    pass


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def sheets(content: bytes) -> Iterator[tuple[str, list[list[Any]]]]:
    try:
        if content.startswith(ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                yield about.name, _unmerged(sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges or [])
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Damaged from error


def _unmerged(rows: list[list[Any]], merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> list[list[Any]]:
    """A cell that spans several rows holds for each of them."""
    for (top, left), (bottom, _right) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    return rows


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge
    for name in archive.namelist():
        area = _ods_area if name == "content.xml" else _xlsx_area
        if name.endswith(".xml") and area(archive.read(name)) > MAX_AREA:
            raise StrayCell


def _xlsx_area(xml: bytes) -> int:
    columns, last_row = set(), 0
    for cell in FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    widths = (sum((letter - 64) * 26**place for place, letter in enumerate(one.upper()[::-1])) for one in columns)
    return last_row * max(widths, default=0)


def _ods_area(xml: bytes) -> int:
    area = row = column = width = 0
    for tag in ODS_TAG.finditer(xml):
        times = int(repeated[1]) if (repeated := REPEATED.search(tag[2])) else 1
        if tag[1] == b"table":
            row = width = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type" in tag[2]:
                width = max(width, column)
                area = max(area, row * width)
    return area
