"""Doing all that is due without Celery, on the same claims and at the same pace as any worker."""

import math
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor

from django.db import connection

from betfrika.cli import call_in_django
from crawling.gate import connections
from crawling.queue import dispatch, runner, services, workers

ROUND_SECONDS = 0.25
COUNT_SECONDS = 3
VISITS_PER_PROCESS = 100  # fewer are not worth starting another
MAX_PROCESSES = 4


def crawl(only: Collection[int] | None = None, progress: Callable[[int], None] = lambda left: None) -> None:
    """Returns when nothing is due, or our network is down. `progress` is told how many visits are left."""
    threads = workers.visit_threads()
    wanted = min(dispatch.visits_left(only), threads) // VISITS_PER_PROCESS
    processes = max(min(wanted, (os.cpu_count() or 1) + 1, MAX_PROCESSES), 1)  # one is mostly waiting to write
    share = math.ceil(threads / processes)
    connection.close()  # a forked process must open its own
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
    others = [
        context.Process(
            target=call_in_django, args=("crawling.queue.crawl.work_off", threads, share, only), daemon=True
        )
        for _ in range(processes - 1)
    ]
    for process in others:
        process.start()
    searches = _Services(only)
    work_off(threads, share, only, progress, searches.busy)
    for process in others:
        process.join()


def work_off(
    threads: int,
    share: int,
    only: Collection[int] | None,
    progress: Callable[[int], None] = lambda left: None,
    more_to_come: Callable[[bool], bool] = lambda idle: False,
) -> None:
    """One process's part: `share` of the `threads` visits that are under way at once."""
    running: set[Future[None]] = set()
    left, counted_at, more_due = 0, float("-inf"), True
    connections.stopping.clear()
    workers.visit_threads()
    with ThreadPoolExecutor(share + dispatch.STAFF_THREADS) as pool, workers.on_duty(threads=0):
        while True:
            for finished in [future for future in running if future.done()]:
                running.remove(finished)
                finished.result()
            look_again = not running or time.monotonic() > counted_at + COUNT_SECONDS
            free = share - len(running)
            if free > 0 and (look_again or (more_due and free > share / 4)):  # a claim holds up all other writers
                claimed = dispatch.claim(threads, most=min(free, VISITS_PER_PROCESS), only=only)
                running.update(pool.submit(_run, visit.pk, visit.claim, visit.by_staff) for visit in claimed)
                more_due = bool(claimed)
            if look_again:
                left, counted_at = dispatch.visits_left(only), time.monotonic()
                progress(left)
            idle = not running and (not left or dispatch.is_paused())
            if not more_to_come(idle) and idle:
                break
            time.sleep(ROUND_SECONDS)
    connections.stopping.clear()
    connections.close_all()


def _run(visit_id: int, claim: object, by_staff: bool) -> None:
    runner.run(visit_id, claim, by_staff)
    connection.close()


class _Services:
    """Searches and descriptions, on a thread of their own so that they hold up no visit."""

    REST_SECONDS = 5

    def __init__(self, only: Collection[int] | None) -> None:
        self._only = only
        self._thread: threading.Thread | None = None
        self._rest_until = 0.0
        self._finished = False

    def busy(self, idle: bool) -> bool:
        """They are finished when a round that began with no visit left found nothing to do."""
        if self._thread and self._thread.is_alive():
            return True
        if self._finished and idle:
            return False
        if idle or time.monotonic() > self._rest_until:
            self._thread = threading.Thread(target=self._round, args=(idle,), daemon=True)
            self._thread.start()
        return True

    def _round(self, idle: bool) -> None:
        done = 0
        try:
            done = services.run_due(self._only)
        finally:
            connection.close()
            self._finished = idle and not done
            self._rest_until = 0 if done else time.monotonic() + self.REST_SECONDS
