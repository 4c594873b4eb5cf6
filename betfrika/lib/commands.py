import os
import signal
import sys
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.core.management.commands import migrate
from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import translation
from django.utils.translation import gettext as _

from betfrika.lib import disk, schema, setting


class Command(BaseCommand):
    """Checks the settings alone, which is quick, and the schema. It reports a fault of the set-up in one line."""

    requires_system_checks = ["settings"]

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with schema.locked():
                self.bring_schema_up_to_date(options)
            with translation.override(setting.get("STAFF_LANGUAGE")):
                output = super().execute(*args, **options)
            self.stdout.flush()  # so that a closed pipe shows here, and not while Python ends
            return output
        except ImproperlyConfigured as error:
            raise CommandError(error) from None
        except OperationalError as error:
            cause = disk.FULL if disk.is_full() else _("The database cannot be used: %(cause)s") % {"cause": error}
            raise CommandError(cause) from None
        except KeyboardInterrupt:
            raise SystemExit(128 + signal.SIGINT) from None
        except BrokenPipeError:  # the reader has had enough, as `head` does
            nowhere = os.open(os.devnull, os.O_WRONLY)
            for stream in (sys.stdout, sys.stderr):  # Python flushes both once more
                os.dup2(nowhere, stream.fileno())
            raise SystemExit(128 + signal.SIGPIPE) from None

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
            call_command(migrate.Command(), verbosity=0)  # Django's, since ours would wait for our own lock


def known_migrations(loader: MigrationLoader) -> set[tuple[str, str]]:
    squashed = (replaced for migration in loader.disk_migrations.values() for replaced in migration.replaces)
    return {*loader.disk_migrations, *squashed}
