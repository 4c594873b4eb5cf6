"""The three long-running parts: the web server, the Celery worker and Beat."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import waitress
from celery import beat, bootsteps
from celery.worker import WorkController
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from django.utils.translation import gettext as _

from betfrika.celery import app
from betfrika.lib import commands, public_address
from crawling.queue import loop
from organizations.models.outreach import Mailing

WEB_THREADS = 8
MAX_UPLOAD_BYTES = 60_000_000
FIRST_TRY_SECONDS = 60


def web_server(host: str, port: int) -> Callable[[], None]:
    """Binds at once, so that a taken port is reported before anything else starts."""
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    server = waitress.create_server(
        get_wsgi_application(),
        host=host,
        port=port,
        threads=WEB_THREADS,
        max_request_body_size=MAX_UPLOAD_BYTES,
        asyncore_use_poll=True,  # select() fails beside the crawler's many open sockets
        **(proxy if settings.BEHIND_TLS_PROXY else {}),
    )
    return server.run


def scheduler() -> Callable[[], None]:
    app.conf.is_inside_up = True
    return lambda: beat.Service(app, max_interval=1, scheduler_cls=settings.CELERY_BEAT_SCHEDULER).start()


def worker() -> WorkController:
    app.conf.is_inside_up = True
    return app.WorkController(without_heartbeat=True)


class Visits(bootsteps.StartStopStep):
    """Every Celery worker runs the crawler's loop beside its tasks, however it was started."""

    # So it stops before the pool waits for a long task, and opens the database only after --beat has forked.
    requires = ["celery.worker.components:Pool", "celery.worker.components:Beat"]

    def create(self, worker: WorkController) -> loop.Loop:
        worker.visits = loop.new()
        return worker.visits


class PublicAddress(bootsteps.StartStopStep):
    """A mailing that runs across an upgrade keeps its links: the address is tried before the worker takes any task."""

    requires = Visits.requires

    def start(self, worker: WorkController) -> None:
        with contextlib.suppress(Error):
            if Mailing.objects.filter(state__in=Mailing.RUNNING).exists():
                public_address.await_first_try(FIRST_TRY_SECONDS)
        connection.close()


class _Checks(commands.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        """Every command checks the settings and the schema before it gets here."""


def refuse_if_embedded() -> None:
    if settings.EMBEDDED:
        raise CommandError(
            _(
                "The parts can run apart only with DATABASE_URL and CELERY_BROKER_URL. Without them, messages pass "
                "inside one process: start everything with “betfrika up”."
            )
        )


def check_start_apart() -> None:
    try:
        refuse_if_embedded()
        call_command(_Checks(), skip_checks=False)
    except CommandError as error:
        sys.exit(str(error))
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]  # Celery may fork next, as for --detach or --beat


def run_until_signal(*parts: Callable[[], None]) -> int:
    """Run each part on a thread, until a signal arrives or one of them ends. Gives the exit status."""
    ended, signalled = threading.Event(), threading.Event()

    def run(part: Callable[[], None]) -> None:
        try:
            part()
        finally:
            ended.set()

    def stop(*args: object) -> None:
        signalled.set()
        ended.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    for part in parts:
        threading.Thread(target=run, args=(part,), daemon=True).start()
    ended.wait()
    return 0 if signalled.is_set() else 1


def leave(status: int) -> NoReturn:
    """Without waiting for tasks under way: what they claimed is in the database, and is taken up again."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
