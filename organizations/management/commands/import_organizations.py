import io
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from betfrika.lib import commands, disk, jobs
from organizations.imports import columns, history_options, importing, preview, reading, rows, selection
from organizations.imports.tables import Table, Unusable
from organizations.models import Organization
from organizations.models.lists import Import, ImportRow

ROWS_LISTED = 50


class Command(commands.Command):
    help = "Import a list of organizations from a CSV, XLSX or ODS file. Nothing is overwritten, no site is contacted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--kind", choices=Organization.Kind.values, default="", help="where the list gives none")
        parser.add_argument("--country", default="", help="where the list gives none")
        parser.add_argument("--notes", action="store_true", help="keep unknown columns as a note")
        parser.add_argument("--words", default="", help="keep only rows with one of these words, as in: livre,lecture")
        parser.add_argument("--postcodes", default="", help="keep only rows whose postcode begins so, as in: 49,441")
        history_options.add_arguments(parser)

    def handle(self, *args: Any, file: Path, kind: str, country: str, notes: bool, **options: Any) -> None:
        if country and not columns.country_named(country):
            raise CommandError(f"No country is called {country}.")
        if disk.is_full():
            raise CommandError(disk.NOT_IMPORTED)
        only = {"only_words": options["words"][:300], "only_postcodes": options["postcodes"][:300]}
        table = read(file, selection.Selection(**only))
        upload = importing.new_import(
            table, file.name, default_kind=kind, default_country=columns.country_named(country), **only
        )
        if not columns.names_organizations(upload.mapping):
            raise CommandError('The list has no column for the name. Put "name" above the organizations\' names.')
        history_options.answer(upload, importing.wanted_cells(upload, table), options)
        if notes:
            upload.mapping = [column or "note" for column in upload.mapping]
        while not self.run(upload, table):
            time.sleep(1)
        self.report_columns(upload)
        self.report_set_aside(table)
        for line in history_options.report(upload):
            self.say(line)
        self.report(upload)

    def run(self, upload: Import, table: Table) -> bool:
        """False while another import is under way: two at once would not see each other's rows."""
        with jobs.alone(importing.JOB) as ours:
            if ours:
                with tqdm(total=upload.total, unit=" rows", disable=None, leave=False) as progress:
                    importing.run_directly(upload, table, progress.update)
            return ours

    def report_columns(self, upload: Import) -> None:
        if upload.layout:
            self.say(f"Recognized: {preview.layout_title(upload)}")
        if upload.unread_columns:
            self.say(f"Columns not read, being private or of no use here: {', '.join(upload.unread_columns)}")
        pairs = list(zip(upload.headers, upload.mapping, strict=True))
        read_as = [f"{header or place} as {column}" for place, (header, column) in enumerate(pairs, 1) if column]
        self.say(f"Columns read: {'; '.join(read_as)}")
        if unknown := [header or "(no header)" for header, column in pairs if not column]:
            self.say(f"Columns left out (--notes keeps them): {', '.join(unknown)}")
        if upload.skipped_sheets:
            self.say(f"Sheets left out, having no column for the name: {', '.join(upload.skipped_sheets)}")

    def report_set_aside(self, table: Table) -> None:
        if table.unread_rows:
            self.say(f"Rows without the words or postcodes: {table.unread_rows}")
        for reason in dict.fromkeys(table.set_aside.values()):
            lines = [table.lines[index] for index, one in table.set_aside.items() if one == reason]
            listed = ", ".join(f"{line.sheet} {line.number}".strip() for line in lines[:ROWS_LISTED])
            more = f" and {len(lines) - ROWS_LISTED} more" if len(lines) > ROWS_LISTED else ""
            self.say(f"Left out, row {listed}{more}: {selection.REASONS[reason]}")

    def report(self, upload: Import) -> None:
        remarked = upload.rows.exclude(problems=[]).order_by("number")
        for row in remarked[:ROWS_LISTED]:
            self.say(f"{row.sheet} row {row.line} ({row.outcome}): {' '.join(rows.explain(row.problems))}".strip())
        if remarked.count() > ROWS_LISTED:
            self.say(f"... and {remarked.count() - ROWS_LISTED} more, listed in the admin under Imports.")
        outcomes = ImportRow.Outcome.choices
        self.say(", ".join(f"{label}: {upload.counts[code]}" for code, label in outcomes if code in upload.counts))

    def say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


def read(file: Path, only: selection.Selection) -> Table:
    try:
        with file.open("rb") as opened:
            is_pipe = not opened.seekable()
            return reading.read_file(io.BytesIO(opened.read(reading.MAX_BYTES + 1)) if is_pipe else opened, only)
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from None
    except Unusable as error:
        raise CommandError(error) from None
