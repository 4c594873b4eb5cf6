import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from organizations.models import Tag

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has Django's own pool"),
]


def test_a_closed_connection_is_used_again():
    connection.ensure_connection()
    first = connection.connection
    connection.close()
    connection.ensure_connection()
    assert connection.connection is first


def test_one_that_is_closed_in_a_transaction_passes_nothing_on():
    connection.cursor().execute("BEGIN")
    Tag.objects.create(name="half done")
    connection.close()
    assert not Tag.objects.exists()


def test_a_write_waits_for_another_writer_but_not_for_ever(monkeypatch):
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch, pytest.raises(OperationalError, match="locked"):
            patch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.01)
            Tag.objects.create(name="too late")
        (ending := threading.Timer(0.05, other.commit)).start()
        Tag.objects.create(name="patient")
        ending.join()
    assert Tag.objects.get().name == "patient"
