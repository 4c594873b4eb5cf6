import pytest
from django.db import connection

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
