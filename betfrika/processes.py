"""The three long-running parts: the web server, the Celery worker and Beat."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

import waitress
from celery import beat
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from betfrika.celery import app
from crawling.queue import workers

WEB_THREADS = 8
MAX_UPLOAD_BYTES = 60_000_000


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
    return lambda: beat.Service(app, max_interval=1, scheduler_cls=settings.CELERY_BEAT_SCHEDULER).start()


def worker(threads: int) -> Callable[[], None]:
    controller = app.WorkController(pool_cls="threads", concurrency=threads + workers.RESERVE, without_heartbeat=True)
    return controller.start


def run_until_signal(*parts: Callable[[], None]) -> int:
    """Run each part on a thread, until a signal arrives or one of them ends. Gives the exit status."""
    ended, signalled = threading.Event(), threading.Event()

    def run(part: Callable[[], None]) -> None:
        try:
            part()
        finally:
            ended.set()

    def stop(*_: object) -> None:
        signalled.set()
        ended.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    # At Python's default of 5 ms, a visit that parses a page would stall the admin's queries, row by row.
    sys.setswitchinterval(0.0005)
    for part in parts:
        threading.Thread(target=run, args=(part,), daemon=True).start()
    ended.wait()
    return 0 if signalled.is_set() else 1


def leave(status: int) -> NoReturn:
    """Without waiting for tasks under way: what they claimed is in the database, and is taken up again."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
