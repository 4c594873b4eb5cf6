import contextlib
import secrets
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError
from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from betfrika import clock, processes
from betfrika.accounts import first_password
from betfrika.lib import commands, setting
from privacy.erasure import retention

PARTS = ["web", "worker", "beat"]
FIRST_ACCOUNT = "admin"


class Command(commands.Command):
    help = "Run the web server, a Celery worker and Beat until interrupted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--only", choices=PARTS, help="run one part; needs DATABASE_URL and CELERY_BROKER_URL")

    def may_migrate(self, options: dict[str, Any]) -> bool:
        return options["only"] in (None, "web") or super().may_migrate(options)

    def handle(self, *args: Any, host: str, port: int, only: str | None, **options: Any) -> None:
        if only:
            processes.refuse_if_embedded()
        chosen = [only] if only else PARTS
        parts = []
        if "web" in chosen:
            try:
                parts.append(processes.web_server(host, port))
            except OSError as error:
                message = _("Port %(port)s cannot be used (%(cause)s). Choose another with --port.")
                raise CommandError(message % {"port": port, "cause": error.strerror}) from None
            setting.save("LOCAL_URL", f"http://{'[::1]' if host == '::1' else '127.0.0.1'}:{port}")
            clock.recover()
            retention.purge()
            self.make_first_account()
            self.stdout.write(_("Betfrika is at %(url)s. Ctrl-C stops it.") % {"url": f"http://{host}:{port}/"})
            self.stdout.flush()
        if "beat" in chosen:
            parts.append(processes.scheduler())
        connection.close()
        with contextlib.ExitStack() as at_the_end:
            if "worker" in chosen:
                worker = processes.worker()
                parts.append(worker.start)
                at_the_end.callback(worker.visits.stop)
            status = processes.run_until_signal(*parts)
        processes.leave(status)

    def make_first_account(self) -> None:
        if User.objects.exists():
            return
        password = secrets.token_urlsafe(12)
        # Of two first starts at once, the other may be quicker.
        with contextlib.suppress(IntegrityError), transaction.atomic():
            first_password.mark(User.objects.create_superuser(FIRST_ACCOUNT, password=password))
            message = _("Sign in as %(name)s with the password %(password)s (shown only this once).")
            self.stdout.write(message % {"name": FIRST_ACCOUNT, "password": password})
