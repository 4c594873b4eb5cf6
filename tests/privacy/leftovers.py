"""Looking for a value without the product's own search: in every cell, and in the bytes of every file."""

import contextlib
import subprocess
import zlib

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection


def places_holding(*fragments):
    files = (path for path in settings.DATA_DIR.rglob("*") if path.is_file())
    return {path.name for path in files if _holds(bytes_of(path), fragments)} | tables_holding(*fragments)


def tables_holding(*fragments):
    found = {"session" for one in Session.objects.all() if _holds(str(one.get_decoded()).encode(), fragments)}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            found |= {table for row in cursor.fetchall() for cell in row if _holds(_unpacked(cell), fragments)}
    return found


def _holds(raw, fragments):
    return any(fragment.lower().encode() in raw.lower() for fragment in fragments)


def bytes_of(path):
    """Read by another process: closing the database's file in this one would drop SQLite's locks."""
    return subprocess.run(["cat", path], capture_output=True, check=False).stdout


def _unpacked(cell):
    with contextlib.suppress(zlib.error, TypeError):
        return zlib.decompress(cell)
    return str(cell).encode()
