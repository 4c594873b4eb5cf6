import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from betfrika.lib import commands, disk, jobs
from organizations.imports import columns, importing, reading, rows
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

    def handle(self, *args: Any, file: Path, kind: str, country: str, notes: bool, **options: Any) -> None:
        if country and not columns.country_named(country):
            raise CommandError(f"No country is called {country}.")
        if disk.is_full():
            raise CommandError(disk.NOT_IMPORTED)
        table = read(file)
        upload = importing.new_import(
            table, file.name, default_kind=kind, default_country=columns.country_named(country)
        )
        if "name" not in upload.mapping:
            raise CommandError('The list has no column for the name. Put "name" above the organizations\' names.')
        if notes:
            upload.mapping = [column or "note" for column in upload.mapping]
        while not self.run(upload, table):
            time.sleep(1)
        self.report(upload)

    def run(self, upload: Import, table: reading.Table) -> bool:
        """False while another import is under way: two at once would not see each other's rows."""
        with jobs.alone(importing.JOB) as ours:
            if ours:
                with tqdm(total=upload.total, unit=" rows", disable=None, leave=False) as progress:
                    importing.run_directly(upload, table, progress.update)
            return ours

    def report(self, upload: Import) -> None:
        pairs = zip(upload.headers, upload.mapping, strict=True)
        if unknown := [header or "(no header)" for header, column in pairs if not column]:
            self.say(f"Columns left out (--notes keeps them): {', '.join(unknown)}")
        if upload.skipped_sheets:
            self.say(f"Sheets left out, having no column for the name: {', '.join(upload.skipped_sheets)}")
        remarked = upload.rows.exclude(problems=[]).order_by("number")
        for row in remarked[:ROWS_LISTED]:
            self.say(f"{row.sheet} row {row.line} ({row.outcome}): {' '.join(rows.explain(row.problems))}".strip())
        if remarked.count() > ROWS_LISTED:
            self.say(f"... and {remarked.count() - ROWS_LISTED} more, listed in the admin under Imports.")
        outcomes = ImportRow.Outcome.choices
        self.say(", ".join(f"{label}: {upload.counts[code]}" for code, label in outcomes if code in upload.counts))

    def say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


def read(file: Path) -> reading.Table:
    try:
        with file.open("rb") as opened:
            return reading.read(opened.read(reading.MAX_BYTES + 1))
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from None
    except reading.Unusable as error:
        raise CommandError(error) from None
