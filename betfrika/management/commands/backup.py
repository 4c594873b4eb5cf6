from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from betfrika.backups import archive, tables
from betfrika.backups.archive import FileCommand


class Command(FileCommand):
    help = "Write the database to one file, while Betfrika runs. SQLite and PostgreSQL can both restore it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--objections-only", action="store_true", help="a small file for replay_objections")
        choice.add_argument("--with-html", action="store_true", help="also the pages' HTML, as for a move")

    def bring_schema_up_to_date(self, options: dict[str, Any]) -> None:
        if not tables.schema():
            raise archive.nothing_to_back_up()
        super().bring_schema_up_to_date(options)

    def handle(self, *args: Any, file: Path, objections_only: bool, with_html: bool, **options: Any) -> None:
        archive.write(file, archive.OBJECTIONS if objections_only else archive.FULL, with_html)
        self.stdout.write(_("Written to %(file)s.") % {"file": file})
