import getpass
import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from betfrika.lib import commands
from organizations.exports import exporting, formats
from organizations.models import Organization


class Command(commands.Command):
    help = "Write what outreach may use to standard output, and record who took it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=["csv", "json", "xlsx"], default="csv")
        parser.add_argument("--recipient", default="", help="who gets the file, and is to be told of objections")
        parser.add_argument("--with-people", action="store_true", help="add the partner contacts: personal data")

    def handle(self, *args: Any, format: str, recipient: str, with_people: bool, **options: Any) -> None:
        if format == "xlsx" and sys.stdout.isatty():
            raise CommandError("A workbook cannot be shown here. Add: > organizations.xlsx")
        export = exporting.begin(format, taken_by=recipient or f"{system_user()} (command line)")
        records = exporting.records(export, Organization.objects.all(), with_people)
        if format == "xlsx":
            workbook = io.BytesIO()  # the library would hide a closed pipe behind an error of its own
            formats.write_xlsx(records, workbook, with_people)
            self.stdout.buffer.write(workbook.getvalue())
            return
        if hasattr(self.stdout, "reconfigure"):
            self.stdout.reconfigure(encoding="utf-8", newline="")
        for text in formats.as_json(records) if format == "json" else formats.as_csv(records, with_people):
            self.stdout.write(text, ending="")


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under a number without a name
        return "?"
