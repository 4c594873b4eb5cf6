"""What holds data outside the tables: mail that was written to files, and SQLite's own files."""

import contextlib
import email
import email.policy
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper

from betfrika.lib import disk, jobs

LARGE_BYTES = 100_000_000  # up to here, rebuilding the file stops writers for well under a second
LARGE_WAITS = timedelta(days=1)
PATIENCE_MS = 200  # with readers; all writers wait meanwhile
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
    """Once the transaction commits, rid SQLite's files of deleted rows. What has to wait, the worker does."""
    if after_deleting:
        want_flush()
    if connection.vendor == "sqlite":
        transaction.on_commit(_flush, robust=True)


def want_flush() -> None:
    if connection.vendor == "sqlite" and not _wanted().exists():
        _wanted().touch()


def _wanted() -> Path:
    """Its date says since when."""
    return settings.DATA_DIR / "vacuum-wanted"


def _flush() -> None:
    """secure_delete misses the copies that SQLite leaves when it moves rows between pages; only VACUUM takes those.

    It stops all writing while it runs, so a large database waits a day and does it once for all that went meanwhile.
    """
    with connection.cursor() as cursor, contextlib.suppress(FileNotFoundError):
        has_waited = not jobs.is_recent(datetime.fromtimestamp(_wanted().stat().st_mtime, UTC), LARGE_WAITS)
        size = Path(connection.settings_dict["NAME"]).stat().st_size
        # It writes the database twice more. Trying that without the room would take the last of it from others.
        if _empty_log(cursor) and (has_waited or size < LARGE_BYTES) and disk.free_bytes() > 2 * size:
            cursor.execute("VACUUM")
            if _empty_log(cursor):
                _wanted().unlink()


def _empty_log(cursor: CursorWrapper) -> bool:
    """False while a long reader, such as a backup, still needs the write-ahead log."""
    cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the bulk of the work, and it holds up nobody
    (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
    cursor.execute(f"PRAGMA busy_timeout={PATIENCE_MS}")
    try:
        is_busy, *_frames = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        cursor.execute(f"PRAGMA busy_timeout={usual}")
    return not is_busy


def _readable(raw: bytes) -> str:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    texts = [part.get_content() for part in message.walk() if part.get_content_maintype() == "text"]
    return "\n".join([*map(str, message.values()), *texts])
