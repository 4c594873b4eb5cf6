"""Plain SQL, for the few statements that run at every request to a website.

Building them with the ORM cost a quarter of the crawler's time. Everything else uses the ORM.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Model


def execute(statement: str, *parameters: object) -> list[tuple[Any, ...]]:
    """The rows that it selects or returns."""
    with connection.cursor() as cursor:
        cursor.execute(statement, [adapted(parameter) for parameter in parameters])
        return cursor.fetchall() if cursor.description else []


def any_row(model: type[Model], column: str, values: Sequence[str]) -> bool:
    """A quick first look, before a fuller question that nearly always finds nothing."""
    placeholders = ", ".join(["%s"] * len(values))
    return bool(execute(f"SELECT 1 FROM {model._meta.db_table} WHERE {column} IN ({placeholders}) LIMIT 1", *values))


def adapted(value: object) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) else value
