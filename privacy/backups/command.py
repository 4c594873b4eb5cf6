from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from betfrika import commands
from privacy.backups.archive import Unusable


class FileCommand(commands.Command):
    """Takes a backup file, and reports what is wrong with it in one line."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Unusable as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{options['file']}: {error.strerror}") from None
