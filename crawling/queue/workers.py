"""Which workers are alive, and how many visits they can make at once."""

import contextlib
import gc
import os
import socket
import sys
from collections.abc import Iterator

from django.conf import settings
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib import jobs
from crawling.gate import connections
from crawling.models import Dispatcher, Worker
from crawling.queue import claims, dispatch
from crawling.queue.dispatch import STAFF_THREADS
from organizations.models import KeyFingerprint

TASK_THREADS = 12  # for mail, imports, the purge and the dispatcher itself
RESERVE = STAFF_THREADS + TASK_THREADS
FILES_PER_VISIT = 2
OTHER_FILES = 200


def visit_threads() -> int:
    """CRAWLER_THREADS, or as many as the system lets us hold connections for."""
    if sys.platform == "win32":
        return settings.CRAWLER_THREADS
    import resource

    needed = settings.CRAWLER_THREADS * FILES_PER_VISIT + OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < needed:
        soft = needed if hard < 0 else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        return max((soft - OTHER_FILES) // FILES_PER_VISIT, 1)
    return settings.CRAWLER_THREADS


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - jobs.LAPSE)


def capacity() -> int:
    return alive().aggregate(threads=Sum("threads"))["threads"] or 0


@contextlib.contextmanager
def on_duty(threads: int) -> Iterator[None]:
    """Show this process as a worker and keep its claims alive; at the end, hand its visits back."""
    name = f"{socket.gethostname()}:{os.getpid()}"

    def beat() -> None:
        Worker.objects.update_or_create(name=name, defaults={"threads": threads, "seen_at": timezone.now()})
        claims.renew_all()

    gc.set_threshold(50_000)  # the collector need not walk hundreds of waiting visits after every few lines of a page
    Worker.objects.exclude(pk__in=alive()).delete()
    beat()
    try:
        with jobs.heartbeat(beat):
            yield
    finally:
        claims.give_all_back()
        connections.stopping.set()
        Worker.objects.filter(name=name).delete()


def troubles() -> list[str]:
    """Why the crawl stands still, in words for staff."""
    found = []
    if not KeyFingerprint.fits():
        found.append(
            _(
                "Visits, imports, exports and mailings are stopped: the secret key by which we recognize objections "
                "(HASH_KEY) is not the right one. Please ask your administrator to restore it."
            )
        )
    if dispatch.is_paused():
        found.append(_("The crawl is paused because our own internet connection is down. It will go on by itself."))
    if not alive().exists():
        found.append(_("The background worker is not running, so no website is read. Please tell your administrator."))
    elif Dispatcher.objects.filter(woken_at__lt=timezone.now() - 4 * jobs.LAPSE).exists():
        found.append(_("The scheduler is not running, so no visit starts. Please tell your administrator."))
    return found
