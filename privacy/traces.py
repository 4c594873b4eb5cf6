"""What holds data outside the tables: mail that was written to files, and SQLite's write-ahead log."""

import contextlib
import email
import email.policy
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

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


def flush_database() -> None:
    """Empty SQLite's write-ahead log, which holds rows as they were. If a reader prevents it, the next purge does."""

    def checkpoint() -> None:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    if connection.vendor == "sqlite":
        transaction.on_commit(checkpoint)


def _readable(raw: bytes) -> str:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    texts = [part.get_content() for part in message.walk() if part.get_content_maintype() == "text"]
    return "\n".join([*map(str, message.values()), *texts])
