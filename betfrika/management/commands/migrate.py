from typing import Any

from django.core.management.commands import migrate

from betfrika.lib import schema


class Command(migrate.Command):
    """Django's own, which waits for any other process that is migrating."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        with schema.locked():
            return super().execute(*args, **options)
