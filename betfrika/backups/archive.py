"""The backup file: gzipped lines of JSON. The first holds the ledger, each of the others some rows of a table."""

import gzip
import json
import os
import tempfile
import zlib
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DatabaseError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika import environment
from betfrika.backups import ledger, tables
from betfrika.lib import commands
from betfrika.lib.hashing import digest
from crawling.queue import workers
from organizations.models import Forgotten, KeyFingerprint, Objection, Organization
from organizations.models.outreach import Mailing
from privacy.erasure import files, retention
from privacy.models import RightsRequest

FULL, OBJECTIONS = "betfrika backup 1", "betfrika objections 1"


class Unusable(Exception):
    """Says why, in one line. Nothing has been changed."""


def write(path: Path, kind: str = FULL, with_html: bool = False) -> None:
    if not tables.schema():
        raise Unusable(_("There is no database to back up. Check BETFRIKA_DATA_DIR and DATABASE_URL."))
    if path.exists() and not _is_of_kind(path, kind):
        raise Unusable(_("%(file)s exists and is something else. Choose another name.") % {"file": path})
    KeyFingerprint.verify()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # so that a failure spares the last backup
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with gzip.open(draft, "wt", compresslevel=3) as file, tables.snapshot():
            print(json.dumps(_head(kind), default=tables.as_text), file=file)
            for batch in tables.batches(with_html) if kind == FULL else ():
                print(json.dumps(batch, default=tables.as_text), file=file)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)


def restore(path: Path, replace: bool) -> None:
    """Put the backup in the database's place, keeping the ledger of what is there."""
    lines = _lines(path)
    head = next(lines)
    if head["kind"] != FULL:
        raise Unusable(_("This file holds objections only. It is for replay_objections."))
    _check_version(head)
    _check_room(replace)
    _agree_on_key(head)
    try:
        with tables.upgraded(head["schema"], lines) as content, transaction.atomic():
            since = ledger.read()
            tables.replace_all(content)
            ledger.replay(since)
            Mailing.objects.filter(state=Mailing.State.SENDING).update(state=Mailing.State.PAUSED)
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise Unusable(_("The database did not take the backup: %(cause)s") % {"cause": cause}) from None
    retention.purge()
    files.flush_database()


def replay_objections(path: Path) -> int:
    """From a backup of either kind. Gives the number of objections that the database lacked."""
    head, before = next(_lines(path)), Objection.objects.count()
    _check_version(head)
    if head["fingerprint"] != _fingerprint():
        raise _other_key()
    ledger.replay(head["ledger"])
    return Objection.objects.count() - before


def _head(kind: str) -> dict[str, Any]:
    # A key that the program made itself exists nowhere else, and without it the backup would be of no use.
    key = settings.HASH_KEY if kind == FULL and not environment.text("HASH_KEY") else ""
    facts = {"kind": kind, "made_at": timezone.now(), "schema": tables.schema()}
    return facts | {"fingerprint": _fingerprint(), "hash_key": key, "ledger": ledger.read()}


def _lines(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path, "rt") as file:
            head = json.loads(file.readline())
            if not isinstance(head, dict) or head.get("kind") not in (FULL, OBJECTIONS):
                raise ValueError
            yield head
            yield from map(json.loads, file)
    except (gzip.BadGzipFile, EOFError, ValueError, zlib.error):
        raise Unusable(_("%(file)s is no backup of Betfrika, or it is damaged.") % {"file": path}) from None


def _is_of_kind(path: Path, kind: str) -> bool:
    try:
        return next(_lines(path))["kind"] == kind
    except Unusable:
        return False


def _is_empty() -> bool:
    return not any(model._default_manager.exists() for model in (Organization, Objection, Forgotten, RightsRequest))


def _check_version(head: dict[str, Any]) -> None:
    if tables.is_later(head["schema"]):
        raise Unusable(_("A later version of Betfrika made this backup. Install that version."))


def _check_room(replace: bool) -> None:
    if workers.alive().exists():
        raise Unusable(_("Betfrika is running. Stop it first, and wait half a minute."))
    if not replace and not _is_empty():
        raise Unusable(_("The database is not empty. Add --replace to put the backup in its place."))


def _agree_on_key(head: dict[str, Any]) -> None:
    """A new installation takes the backup's key. One that is in use must have it already."""
    if head["fingerprint"] != _fingerprint():
        if not head["hash_key"] or environment.text("HASH_KEY") or not _is_empty():
            raise _other_key()
        (settings.DATA_DIR / "hash_key").write_text(head["hash_key"])
        settings.HASH_KEY = head["hash_key"]
        KeyFingerprint.objects.all().delete()
    if not _is_empty():
        KeyFingerprint.verify()


def _other_key() -> Unusable:
    return Unusable(_("This backup was made under another HASH_KEY. Set that key; the manual says where to find it."))


def _fingerprint() -> str:
    return digest("key", "backup")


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
