from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _


class Command(BaseCommand):
    """Checks the settings alone, which is quick, and the schema. It reports a fault of the set-up in one line."""

    requires_system_checks = ["settings"]

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.bring_schema_up_to_date(options)
            return super().execute(*args, **options)
        except ImproperlyConfigured as error:
            raise CommandError(error) from None
        except KeyboardInterrupt:
            raise SystemExit(130) from None

    def may_migrate(self, options: dict[str, Any]) -> bool:
        """A database server may have workers of the earlier version on it, so there a person picks the moment."""
        return connection.vendor == "sqlite"

    def bring_schema_up_to_date(self, options: dict[str, Any]) -> None:
        loader = MigrationLoader(connection)
        if loader.applied_migrations.keys() - known_migrations(loader):
            raise CommandError(_("A later version of Betfrika has used this database. Install that version."))
        if loader.graph.nodes.keys() - loader.applied_migrations.keys():
            if not self.may_migrate(options):
                raise CommandError(_("The database is not ready for this version. Run: betfrika migrate"))
            call_command("migrate", verbosity=0)


def known_migrations(loader: MigrationLoader) -> set[tuple[str, str]]:
    squashed = (replaced for migration in loader.disk_migrations.values() for replaced in migration.replaces)
    return {*loader.disk_migrations, *squashed}
