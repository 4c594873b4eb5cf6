"""The visible sheets of an XLSX, XLS or ODS file, read by a process of their own.

A tiny workbook can stand for gigabytes: one text in every row, a repeated cell, a stray one in a far corner. The
library unpacks a sheet whole, and aborts its process when memory runs out. So this file is also a program, which reads
a workbook from its input with limited memory and time, and writes a line of JSON for each row. It imports nothing of
ours, so that it starts quickly.
"""

import contextlib
import io
import json
import os
import resource
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Generator, Iterator
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_MEMORY_BYTES = 700_000_000
MAX_CPU_SECONDS = 30
MAX_SECONDS = 180  # by the clock, for a reader that hangs
MAX_ROW_BYTES = 4_000_000
DAMAGED, TOO_LARGE = 1, 3  # exit statuses

Row = tuple[str, int, list[Any]]  # the sheet's name, the row's number, its cells


class Damaged(Exception):
    pass


class TooLarge(Exception):
    pass


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def rows(content: bytes) -> Generator[Row, None, None]:
    """Those that are not empty. Closing the iterator ends the process."""
    command = [sys.executable, "-P", __file__]
    # What it says when it fails may quote a cell, which belongs in no log.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as reader:
        assert reader.stdin and reader.stdout
        try:
            with reader.stdin:
                reader.stdin.write(content)
            while (line := reader.stdout.readline(MAX_ROW_BYTES)).endswith(b"\n"):
                yield json.loads(line)
            if len(line) == MAX_ROW_BYTES or reader.wait() < 0 or reader.returncode == TOO_LARGE:
                raise TooLarge
            if reader.returncode:
                raise Damaged
        finally:
            reader.kill()


def _main() -> None:
    limits = {resource.RLIMIT_AS: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_CPU_SECONDS, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        with contextlib.suppress(ValueError):  # the limit is lower already, or the system has no such limit
            resource.setrlimit(kind, (most, most))
    signal.alarm(MAX_SECONDS)
    os.environ["RUST_BACKTRACE"] = "0"  # short of memory, the library hangs while it writes one
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                for number, cells in _filled_rows(book.get_sheet_by_name(about.name)):
                    sys.stdout.write(json.dumps([about.name[:100], number, cells], default=str) + "\n")
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:  # its own limit has no class of error to itself
        sys.exit(TOO_LARGE if str(error).startswith("Cell limit exceeded") else DAMAGED)


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """A cell that spans several rows holds for each of them."""
    if not sheet.start:
        return
    margin = [""] * sheet.start[1]  # the library leaves out the empty columns at the left
    merged_from = defaultdict(list)
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or []:
        merged_from[top].append((left, bottom))
    spanning: dict[int, tuple[int, Any]] = {}  # by column: the last row, and what the cell holds
    for index, row in enumerate(sheet.iter_rows()):
        if row.count("") == len(row):
            continue
        cells = margin + row
        spanning = {left: span for left, span in spanning.items() if span[0] >= index}
        for left, (_bottom, cell) in spanning.items():
            cells[left] = cell
        spanning |= {left: (bottom, cells[left]) for left, bottom in merged_from.pop(index, []) if left < len(cells)}
        while cells and cells[-1] == "":
            cells.pop()
        yield index + 1, cells


if __name__ == "__main__":
    _main()
