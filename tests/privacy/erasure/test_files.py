import random
import re
import subprocess
import sys
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from privacy import tasks
from privacy.erasure import files, retention
from tests.privacy.leftovers import bytes_of

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="concerns SQLite's file"),
]


@pytest.fixture
def remnants():
    """Writes and deletes rows so that SQLite moves them between pages. Gives a count of deleted ones in its file."""
    chance, numbers = random.Random(1), range(6000)
    deleted = set(chance.sample(numbers, 3000))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE shuffled (id integer PRIMARY KEY, place integer, text text, UNIQUE (place, text))")
        rows = [(number, chance.randrange(999), f"moved{number}@") for number in numbers]
        cursor.executemany("INSERT INTO shuffled VALUES (%s, %s, %s)", rows)
        cursor.executemany("DELETE FROM shuffled WHERE id = %s", [(number,) for number in deleted])
    path = connection.settings_dict["NAME"]
    yield lambda: len(deleted & set(map(int, re.findall(rb"moved(\d+)@", bytes_of(path)))))
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE shuffled")


def test_no_copy_of_a_deleted_row_stays_in_the_file(remnants):
    files.flush_database()
    assert remnants() == 0


def test_a_large_database_is_rebuilt_by_the_purge_a_day_later(remnants, monkeypatch):
    monkeypatch.setattr(files, "LARGE_BYTES", 0)
    files.flush_database()
    assert remnants() > 0
    with time_machine.travel(timezone.now() + timedelta(days=1, minutes=1)):
        retention.purge()
    assert remnants() == 0


def test_a_purge_does_not_wait_for_a_long_reader_and_the_worker_finishes_later(remnants):
    """Waiting would keep every writer out."""
    reader = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN')"
    reader += "; db.execute('SELECT * FROM shuffled').fetchone(); print(flush=True); input()"
    command = [sys.executable, "-c", reader, connection.settings_dict["NAME"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as backup:
        backup.stdout.readline()
        with CaptureQueriesContext(connection) as queries:
            files.flush_database()
        backup.communicate(b"\n")
    statements = [query["sql"] for query in queries]
    assert statements[-3:] == [
        "PRAGMA busy_timeout=200",
        "PRAGMA wal_checkpoint(TRUNCATE)",
        "PRAGMA busy_timeout=0",
    ]
    tasks.erase_due()
    assert remnants() == 0
