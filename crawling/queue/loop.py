"""The one run loop: claim the visits that are due, and make each on a thread of its own.

A Celery worker runs it for as long as it lives, and a command until its own visits are done.
"""

import logging
import math
import multiprocessing
import os
import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import Error, OperationalError, connection

from betfrika import policy
from betfrika.cli import call_in_django
from betfrika.lib import jobs, tuning
from crawling.gate import waiting
from crawling.models import Visit
from crawling.queue import claims, dispatch, runner, workers
from crawling.queue.dispatch import Selection

logger = logging.getLogger(__name__)

ROUND_SECONDS = 1
AFTER_FAULT_SECONDS = 5
WORTH_A_PROCESS = 100  # visits at once
HELPERS = min(os.cpu_count() or 1, 2)  # each needs memory, and all of them together must fit a small server
CALL_AGAIN_SECONDS = 30  # a helper takes a second or two to start, and may find nothing left to do
FILES_PER_VISIT = 2
OTHER_FILES = 200


class Loop:
    def __init__(self, selection: Selection, places: int, places_of_a_helper: int = 0) -> None:
        """`places`: how many regular visits may be under way at once. Staff's visits come on top."""
        self._selection, self._places_of_a_helper = selection, places_of_a_helper
        self._places = max(min(places, (tuning.allow_open_files() - OTHER_FILES) // FILES_PER_VISIT), 1)
        self._under_way: dict[threading.Thread, Visit] = {}  # a visit that is claimed again may be in it twice
        self._helpers: list[BaseProcess] = []
        self._called_helpers_at = -math.inf
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self.is_idle = False  # the last round found nothing to do, and nothing under way

    def start(self) -> None:
        waiting.stopping.clear()
        with suppress(Error):  # the heartbeat tries again
            workers.sign_in()
        self._thread.start()

    def stop(self) -> None:
        """Hand the unfinished visits back. A request that is under way gets the time to end, and to be logged."""
        self._stopped.set()
        waiting.stopping.set()
        if self._thread.is_alive():
            self._thread.join(ROUND_SECONDS)  # any longer, and it is in line to work, and will claim nothing
        for helper in self._helpers:
            helper.terminate()
        with suppress(Error):  # without the database, the claims lapse by themselves
            claims.give_back_all(list(self._under_way.values()))
            workers.sign_out()
        deadline = time.monotonic() + policy.REQUEST_TIME.total_seconds()
        unfinished: list[threading.Thread | BaseProcess] = [*self._under_way, *self._helpers]
        for one in unfinished:
            one.join(max(deadline - time.monotonic(), 0))
        waiting.stopping.clear()

    def _run(self) -> None:
        with jobs.heartbeat(self._show_life):
            while not self._stopped.is_set():
                try:
                    has_claimed = self._round()
                except Exception as error:  # a loop that ended would stand still unseen
                    is_outage = isinstance(error, OperationalError)
                    logger.error("No visit could be started: %s", error, exc_info=not is_outage)
                    self._stopped.wait(AFTER_FAULT_SECONDS)
                else:
                    self._stopped.wait(0 if has_claimed else ROUND_SECONDS)

    def _round(self) -> bool:
        self._under_way = {thread: visit for thread, visit in self._under_way.items() if thread.is_alive()}
        self._helpers = [helper for helper in self._helpers if helper.is_alive()]
        with waiting.working():
            if self._stopped.is_set():
                return False
            claimed = dispatch.claim(self._places, self._under_way.values(), self._selection)
        if len(claimed) >= WORTH_A_PROCESS or len(self._under_way) >= self._places:
            self._call_helpers()
        for visit in claimed:
            thread = threading.Thread(target=_make, args=(visit,), daemon=True)
            thread.start()
            self._under_way[thread] = visit
        self.is_idle = not self._under_way
        return bool(claimed)

    def _call_helpers(self) -> None:
        """One Python process uses one core, so a long list is shared with others that run the same loop."""
        if not self._places_of_a_helper or time.monotonic() < self._called_helpers_at + CALL_AGAIN_SECONDS:
            return
        self._called_helpers_at = time.monotonic()
        task = pickle.dumps(partial(help_out, self._selection.without_staff(), self._places_of_a_helper))
        while len(self._helpers) < HELPERS:
            helper = multiprocessing.get_context("spawn").Process(target=call_in_django, args=(task,), daemon=True)
            helper.start()
            self._helpers.append(helper)

    def _show_life(self) -> None:
        claims.renew(list(self._under_way.values()))
        workers.sign_in()


def _make(visit: Visit) -> None:
    with waiting.working():
        runner.run(visit)


def new(selection: Selection = dispatch.EVERYTHING) -> Loop:
    """A loop for CRAWLER_THREADS visits at once, which it shares evenly with its helpers if they are that many."""
    threads = settings.CRAWLER_THREADS
    share = threads // (1 + HELPERS)
    return Loop(selection, threads - HELPERS * share, share) if share >= WORTH_A_PROCESS else Loop(selection, threads)


@contextmanager
def running(loop: Loop) -> Iterator[None]:
    loop.start()
    try:
        yield
    finally:
        loop.stop()


def help_out(selection: Selection, places: int) -> None:
    """The life of a helper process. It ends when the work does, or the process that called it."""
    caller = multiprocessing.parent_process()
    with running(loop := Loop(selection, places)):
        connection.close()
        while not loop.is_idle and caller and caller.is_alive():
            caller.join(ROUND_SECONDS)
