"""What holds data outside the tables: mail that was written to files, and SQLite's own files."""

import contextlib
import email
import email.policy
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

LARGE_BYTES = 200_000_000
LARGE_WAITS = timedelta(days=1)
MESSAGE_SEPARATOR = re.compile(rb"^-{79}\r?\n", re.MULTILINE)  # in the files of Django's mail backend


def mail_folder() -> Path:
    return settings.DATA_DIR / "mail"


def mail_texts() -> Iterator[tuple[Path, str]]:
    """Each mail file with its headers and text, decoded."""
    for path in sorted(mail_folder().glob("*")):
        with contextlib.suppress(FileNotFoundError):
            yield path, "\n".join(map(_readable, MESSAGE_SEPARATOR.split(path.read_bytes())))


def remove_mail_before(moment: datetime) -> int:
    removed = 0
    for path in mail_folder().glob("*"):
        with contextlib.suppress(FileNotFoundError):
            if path.stat().st_mtime <= moment.timestamp():
                path.unlink()
                removed += 1
    return removed


def flush_database(*, after_deleting: bool = True) -> None:
    """Once the transaction commits, rid SQLite's files of deleted rows. What fails here, the next purge does."""
    if connection.vendor == "sqlite":
        transaction.on_commit(lambda: _flush(after_deleting), robust=True)


def _flush(after_deleting: bool) -> None:
    """secure_delete misses the copies that SQLite leaves when it moves rows between pages; only VACUUM takes those.

    It stops all writing while it runs, so a large database waits a day and does it once for all that went meanwhile.
    """
    wanted = settings.DATA_DIR / "vacuum-wanted"  # its date says since when
    if after_deleting and not wanted.exists():
        wanted.touch()
    with connection.cursor() as cursor, contextlib.suppress(FileNotFoundError):
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        has_waited = wanted.stat().st_mtime <= (timezone.now() - LARGE_WAITS).timestamp()
        if has_waited or Path(connection.settings_dict["NAME"]).stat().st_size < LARGE_BYTES:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            wanted.unlink()


def _readable(raw: bytes) -> str:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    texts = [part.get_content() for part in message.walk() if part.get_content_maintype() == "text"]
    return "\n".join([*map(str, message.values()), *texts])
