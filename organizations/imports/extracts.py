"""A register's extract, which may be far larger than a list. It is read row by row, keeping the selected ones."""

import codecs
import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO

from django.utils.translation import gettext as _

from organizations.imports import layouts, translating, workbooks
from organizations.imports.selection import Selection
from organizations.imports.tables import Unusable

MAX_MEGABYTES = 700  # unpacked
MAX_ROWS = 1_000_000
CHUNK = 200_000  # characters; no row is longer
SEPARATORS = "\t;,"
TEXT_FILES = (".csv", ".txt", ".json")
STARTS_WITH_DATE = re.compile(r"[\d/.-]{8,10}[^\t]{0,20}\t")
NEXT_OBJECT = re.compile(r"[^\s,\[\]]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Registers write UTF-8 or Windows-1252. A file's beginning may not tell which, so each stray byte does."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("as_windows", _as_windows)


class Extract:
    def __init__(self, text: IO[str], layout: layouts.Layout, headers: list[str], separator: str) -> None:
        self.text, self.layout, self.headers = text, layout, headers
        self.separator = separator  # none in JSON
        self.unselected = 0
        self._characters = 0

    def rows(self, selection: Selection, most: int) -> Iterator[workbooks.Row]:
        """The header and the selected rows, with the columns that are never read emptied."""
        sources = {column: layouts.places(listed, self.headers) for column, listed in self.layout.columns.items()}
        described = sources["name"] + sources.get("description", []) + sources.get("city", sources["doubtful_street"])
        unread = set(range(len(self.headers))) - translating.places_read(self.layout, self.headers)
        yield "", 1, self.headers
        for number, cells in enumerate(self._records(), 2):
            if number > MAX_ROWS + 1:
                raise too_large()
            cells += [""] * (len(self.headers) - len(cells))
            postcodes = [cells[place].strip() for place in sources["postcode"]]
            postcodes += [code.zfill(5) for code in postcodes if code.isdigit()]  # a spreadsheet drops the zero
            if not selection.takes((cells[place] for place in described), postcodes):
                self.unselected += 1
            elif number - 1 - self.unselected > most:
                message = _("The extract has more than %(count)s rows. Give words or postcodes that keep fewer.")
                raise Unusable(message % {"count": most})
            else:
                yield "", number, ["" if place in unread else cell for place, cell in enumerate(cells)]

    def _records(self) -> Iterator[list[str]]:
        try:
            if not self.separator:
                yield from self._objects()
            elif self.layout.unquoted and self.separator == "\t":
                yield from self._unquoted_records()
            else:
                yield from csv.reader(self._lines(), delimiter=self.separator)
        except (csv.Error, ValueError, RecursionError, zipfile.BadZipFile, zlib.error, EOFError):
            raise Unusable(_("The extract is damaged or cut off. Download it again.")) from None

    def _counted(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > MAX_MEGABYTES * 1_000_000:
            raise too_large()
        return text

    def _lines(self) -> Iterator[str]:
        self.text.readline()  # the header
        return iter(lambda: self._counted(self.text.readline(CHUNK)), "")

    def _unquoted_records(self) -> Iterator[list[str]]:
        """A line break in a cell is not marked: a row goes on until it has all its cells, or the next one begins."""
        record = ""
        for line in chain(self._lines(), [""]):
            is_open = record and record.count("\t") < len(self.headers) - 1 and len(record) < CHUNK
            if is_open and line and not STARTS_WITH_DATE.match(line):
                record = record.rstrip("\\\n") + " " + line
                continue
            if record.strip():
                cells = record.rstrip("\n").split("\t")
                yield [*map(_without_quotes, cells)] if '"' in record else cells
            record = line

    def _objects(self) -> Iterator[list[str]]:
        decoder, text, start = json.JSONDecoder(strict=False), "", 0
        while True:
            if len(text) - start < CHUNK:
                text, start = text[start:] + self._counted(self.text.read(5 * CHUNK)), 0
            if not (beginning := NEXT_OBJECT.search(text, start)):
                return
            found, start = decoder.raw_decode(text, beginning.start())
            if not isinstance(found, dict):
                raise ValueError
            yield ["" if (value := found.get(header)) is None else str(value) for header in self.headers]


def too_large() -> Unusable:
    message = _("An extract may have %(count)s rows and %(size)s MB at most. Take that of a smaller area.")
    return Unusable(message % {"count": MAX_ROWS, "size": MAX_MEGABYTES})


def find(file: IO[bytes]) -> Extract | None:
    """The extract that this file is, or that it holds as a ZIP archive."""
    text = io.TextIOWrapper(_unpacked(file), encoding="utf-8-sig", errors="as_windows")
    try:
        start = text.read(CHUNK)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        start = ""
    for separator, headers in _possible_headers(start):
        if (layout := layouts.layout_of(headers)) and layout.register:
            text.seek(0)
            return Extract(text, layout, headers, separator)
    text.detach()  # or it would close the file
    return None


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    try:
        archive = zipfile.ZipFile(file)
        names = [name for name in archive.namelist() if name.lower().endswith(TEXT_FILES) and "__MACOSX" not in name]
        if names and {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):  # which a workbook has
            if len(names) > 1:
                raise Unusable(_("The archive holds several files. Unpack it, and choose one of them."))
            return archive.open(names[0])
    except (zipfile.BadZipFile, RuntimeError, ValueError):  # no archive, or one with a password
        pass
    file.seek(0)
    return file


def _possible_headers(start: str) -> Iterator[tuple[str, list[str]]]:
    if start.lstrip().startswith("["):
        yield "", re.findall(r'"(\w+)"\s*:', start.partition("}")[0])[: workbooks.MAX_WIDTH]
    for separator in SEPARATORS:
        yield separator, [cell.strip('" ') for cell in start.partition("\n")[0][:5000].split(separator)]


def _without_quotes(cell: str) -> str:
    """Those that a spreadsheet put around it, when somebody saved the extract again."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
