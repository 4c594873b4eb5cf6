import json
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from betfrika.lib import commands
from betfrika.lib.mail import account
from betfrika.lib.mail.trouble import Trouble
from organizations.outreach.inbox import filing, parsing, reading
from organizations.outreach.inbox.incoming import Incoming


class Command(commands.Command):
    help = "Put saved e-mails (.eml) on their organizations' timelines or, without files, read the mailbox now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="only say what each file is, and store nothing")
        parser.add_argument("--json", action="store_true", dest="as_json", help="say it as JSON")

    def handle(self, *args: Any, files: list[Path], dry_run: bool, as_json: bool, **options: Any) -> None:
        if not files:
            if dry_run or as_json:
                raise CommandError("--dry-run and --json need at least one file.")
            return self.read_mailbox()
        messages = [read(file) for file in files]  # all of them first, so that a wrong name changes nothing
        for file, incoming in zip(files, messages, strict=True):
            line = f"{file}: {describe(incoming)}. {'' if dry_run else take(incoming)}".strip()
            if as_json:
                self.stderr.write(line, style_func=str)
            else:
                self.stdout.write(line)
        if as_json:
            self.stdout.write(json.dumps([{"kind": one.kind, "dead": is_dead(one)} for one in messages]))

    def read_mailbox(self) -> None:
        if not account.inbox_address():
            raise CommandError("No mailbox is connected for reading. Connect one under Settings, or set IMAP_URL.")
        try:
            while not reading.read_mailbox():
                time.sleep(0.5)
        except Trouble as trouble:
            raise CommandError(f"{trouble.cause.label} {trouble.answer}".strip()) from None
        self.stderr.write("The mailbox was read to its end.", style_func=str)


def read(file: Path) -> Incoming:
    try:
        with file.open("rb") as opened:
            return parsing.parse(opened.read(parsing.MAX_BYTES + 1))
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from None
    except parsing.NoMail as error:
        raise CommandError(f"{file}: {error}") from None


def take(incoming: Incoming) -> str:
    try:
        filing.file_or_refuse(incoming)
    except filing.NotFiled as reason:
        return str(reason)
    return "Stored."


def describe(incoming: Incoming) -> str:
    remarks = {
        "the address does not exist": is_dead(incoming),
        "seems to say stop": incoming.seems_stop,
        "too large or malformed, so only its headers were read": incoming.is_skipped,
    }
    return ", ".join([incoming.kind, *(remark for remark, holds in remarks.items() if holds)])


def is_dead(incoming: Incoming) -> bool:
    return bool(incoming.failure and incoming.failure.is_dead)
