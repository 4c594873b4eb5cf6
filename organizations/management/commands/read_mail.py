import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from betfrika.lib import commands
from organizations.outreach.inbox import parsing
from organizations.outreach.inbox.incoming import Incoming


class Command(commands.Command):
    help = "Put saved e-mails (.eml) on their organizations' timelines or, without files, read the mailbox now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="only say what each file is, and store nothing")
        parser.add_argument("--json", action="store_true", dest="as_json", help="say it as JSON")

    def handle(self, *args: Any, files: list[Path], dry_run: bool, as_json: bool, **options: Any) -> None:
        messages = [read(file) for file in files]
        self.stdout.write(
            json.dumps([{"kind": one.kind, "dead": bool(one.failure and one.failure.is_dead)} for one in messages])
        )


def read(file: Path) -> Incoming:
    try:
        with file.open("rb") as opened:
            return parsing.parse(opened.read(parsing.MAX_BYTES + 1))
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from None
    except parsing.NoMail as error:
        raise CommandError(f"{file}: {error}") from None
