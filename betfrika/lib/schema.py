"""Keeps processes that start together from migrating one database at once."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

LOCK_NUMBER = int.from_bytes(b"betfrika")  # PostgreSQL knows its locks by number


@contextmanager
def locked() -> Iterator[None]:
    """Wait until no other process is in such a block. The lock needs no table, and ends with a killed process."""
    if connection.vendor == "sqlite":
        # Before the first connection: of two that turn a new file to WAL, one fails without waiting.
        with (settings.DATA_DIR / "schema.lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK_NUMBER])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK_NUMBER])
