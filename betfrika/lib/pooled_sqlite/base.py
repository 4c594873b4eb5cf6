"""Django's SQLite backend with what its PostgreSQL backend has built in: closing puts the connection in a pool.

A visit closes its connection whenever it waits, and SQLite reads the whole schema each time that one is opened.
"""

import atexit
import contextlib
import sqlite3
import time
from collections import defaultdict
from typing import Any

from django.db.backends.sqlite3 import base

MOST_IDLE = 4
BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)
STEP_SECONDS = 0.001
_idle: defaultdict[str, list[sqlite3.Connection]] = defaultdict(list)  # by file


class Cursor(base.SQLiteCursorWrapper):
    patience: float  # seconds

    def execute(self, query: str, params: Any = None) -> Any:
        """Wait for the one writer in short steps. SQLite's own grow to 100 ms, and a crawl writes every few."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return super().execute(query, params)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode not in BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(STEP_SECONDS)

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        """Django's regular expression takes longer than SQLite needs to answer "is this record closed?"."""
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self.idle = _idle[str(conn_params["database"])]
        with contextlib.suppress(IndexError):
            return self.idle.pop()
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA busy_timeout=0")  # the cursor does the waiting
        return connection

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor = self.connection.cursor(factory=Cursor)
        cursor.patience = self.settings_dict["OPTIONS"]["timeout"]
        return cursor

    def _close(self) -> None:
        if self.errors_occurred or self.connection.in_transaction or len(self.idle) >= MOST_IDLE:
            self.connection.close()
        else:
            self.idle.append(self.connection)


@atexit.register
def _close_idle() -> None:
    """The last connection to close moves the write-ahead log into the database's file."""
    for idle in _idle.values():
        while idle:
            idle.pop().close()
