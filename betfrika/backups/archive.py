"""The backup file: gzipped lines of JSON. The first holds the ledger, each of the others some rows of a table."""

import contextlib
import gzip
import json
import os
import shutil
import tempfile
import time
import zlib
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DatabaseError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika import environment
from betfrika.backups import ledger, tables
from betfrika.lib import commands, setting
from betfrika.lib.hashing import digest
from betfrika.models import Job
from crawling.queue import workers
from organizations.models import Forgotten, KeyFingerprint, Objection, Organization
from organizations.models.inbox import Inbox
from organizations.models.outreach import Mailing
from privacy.erasure import files, retention
from privacy.models import RightsRequest
from privacy.rights import cases

FULL, OBJECTIONS = "betfrika backup 1", "betfrika objections 1"
DRAFT, DRAFT_SECONDS = ".betfrika-draft", 600


class Unusable(Exception):
    """Says why, in one line. Nothing has been changed."""


def write(path: Path, kind: str = FULL, with_html: bool = False) -> None:
    if _is_empty():
        raise nothing_to_back_up()
    KeyFingerprint.verify()
    if path.exists():
        _check_replaceable(path, kind)
    _remove_old_drafts(path.parent)
    # It has no name, so a backup that is killed leaves no personal data behind.
    with tempfile.TemporaryFile(dir=path.parent) as nameless:
        with gzip.open(nameless, "wt", compresslevel=3) as file, tables.snapshot():
            print(json.dumps(_head(kind), default=tables.as_text), file=file)
            for batch in tables.batches(with_html) if kind == FULL else ():
                print(json.dumps(batch, default=tables.as_text), file=file)
        _put_in_place(nameless, path)


def nothing_to_back_up() -> Unusable:
    return Unusable(_("There is nothing to back up here. Check BETFRIKA_DATA_DIR and DATABASE_URL."))


def _check_replaceable(path: Path, kind: str) -> None:
    try:
        head = next(_lines(path))
    except Unusable:
        head = {}
    if head.get("kind") != kind:
        raise Unusable(_("%(file)s exists and is something else. Choose another name.") % {"file": path})
    if head["fingerprint"] != _fingerprint():
        text = _("%(file)s is the backup of another installation. Check BETFRIKA_DATA_DIR and DATABASE_URL.")
        raise Unusable(text % {"file": path})
    if ledger.count_unknown_objections(head["ledger"]):
        text = _("%(file)s holds objections that this database lacks. Run replay_objections with it first.")
        raise Unusable(text % {"file": path})


def _put_in_place(content: IO[bytes], path: Path) -> None:
    """By way of a draft, so that a failure spares the last backup."""
    draft = path.with_name(path.name + DRAFT)
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            content.seek(0)
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_old_drafts(folder: Path) -> None:
    """Of a backup that was killed in its last moments. A younger draft may be that of one which still runs."""
    for draft in folder.glob(f"*{DRAFT}"):
        with contextlib.suppress(FileNotFoundError):
            if draft.stat().st_mtime < time.time() - DRAFT_SECONDS:
                draft.unlink()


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
            since = ledger.read(in_full=True)
            with setting.outlasting_a_restore():
                tables.replace_all(content)
            ledger.replay(since)
            Job.objects.update(holder=None, held_until=None)
            Inbox.objects.update(read_at=None)  # no reminder goes out until what came since is read again
            Mailing.objects.filter(state__in=Mailing.RUNNING).update(state=Mailing.State.PAUSED)
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise Unusable(_("The database did not take the backup: %(cause)s") % {"cause": cause}) from None
    cases.erase_due()  # what was being erased while the backup was made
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
