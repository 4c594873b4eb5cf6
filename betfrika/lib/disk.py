"""Whether there is room left to store more, and a last bit of room for when there is none."""

import contextlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django import db
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.translation import gettext_lazy as _

MEGABYTE = 2**20
# Work that only adds data stops this early, so that staff can still log in and erasures can still be written.
RESERVE = 200 * MEGABYTE
SPARE = 4 * MEGABYTE  # the size of a file that we give up when another program has taken even the reserve
DISK_FULL = "53100"  # PostgreSQL's error code
BELIEVED_SECONDS = 120  # after that, only trying again tells whether the database's disk is still full

FULL = _("The server's disk is full. Please ask your administrator to make room.")
NOT_IMPORTED = _("The server's disk is full, so nothing was imported. Please try again when there is room.")


def is_full() -> bool:
    """Whether the data folder's disk is nearly full, or a database server has just said that its own is full."""
    usage = shutil.disk_usage(settings.DATA_DIR)
    return usage.free < min(RESERVE, usage.total // 5) or _database_is_full()


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def tend() -> None:
    """Keep the spare file while there is room, and make do with little when there is not. Call it every few seconds."""
    with contextlib.suppress(OSError, db.Error):
        if not is_full():
            if not _spare().exists():
                _spare().write_bytes(os.urandom(SPARE))  # some file systems store no zeros
            return
        give_up_spare_if_needed()
        if db.connection.vendor == "sqlite":
            with db.connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # so that the log is used again instead of growing


def give_up_spare_if_needed() -> None:
    """Without a few free blocks, SQLite cannot even open its database."""
    if free_bytes() < MEGABYTE:
        _spare().unlink(missing_ok=True)


def watch(connection: BaseDatabaseWrapper, **kwargs: object) -> None:
    """For `connection_created`. A database server does not tell how much room it has, only that it has none."""
    if connection.vendor == "postgresql" and _note_full_database not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _note_full_database)


def _note_full_database(execute: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return execute(*arguments)
    except db.OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) == DISK_FULL:
            with contextlib.suppress(OSError):
                _database_full().touch()
        raise


def _database_is_full() -> bool:
    try:
        return abs(time.time() - _database_full().stat().st_mtime) < BELIEVED_SECONDS
    except FileNotFoundError:
        return False


def _database_full() -> Path:
    """Its date says when the database last said so. It is a file, since the database could not store it."""
    return settings.DATA_DIR / "database-full"


def _spare() -> Path:
    return settings.DATA_DIR / "spare-room"
