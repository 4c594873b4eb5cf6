from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection


class Command(BaseCommand):
    """Checks the settings alone, which is quick, and reports a fault of the set-up in one line."""

    requires_system_checks = ["settings"]

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if connection.vendor == "sqlite" and not connection.introspection.table_names():  # the very first start
                call_command("migrate", verbosity=0)
            return super().execute(*args, **options)
        except ImproperlyConfigured as error:
            raise CommandError(error) from None
        except KeyboardInterrupt:
            raise SystemExit(130) from None
