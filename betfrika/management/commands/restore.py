from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from betfrika.backups import archive
from betfrika.backups.archive import FileCommand


class Command(FileCommand):
    help = "Put a backup in the database's place. The objections and erasures that the database holds stay in force."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--replace", action="store_true", help="even if the database is not empty")

    def may_migrate(self, options: dict[str, Any]) -> bool:
        return True

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        archive.restore(file, replace)
        self.stdout.write(_("Restored. If you have a later file of objections, run replay_objections before starting."))
