"""Ending a request when its time is up. No socket timeout stops a server that drips bytes; cutting the socket does.

One thread watches all the requests of a process. So it also notices when the process itself has stood still.
"""

import threading
import time
from collections.abc import Callable
from functools import cache

from betfrika import policy

TICK_SECONDS = 0.05
STANDSTILL_SECONDS = 2  # between two ticks

_watches: set["Watch"] = set()
_has_work = threading.Event()


class Watch:
    """Around one request. Calls `cut` when the time is up."""

    def __init__(self, cut: Callable[[], None]) -> None:
        self._cut = cut
        self.deadline = time.monotonic() + policy.REQUEST_TIME.total_seconds()
        self._ticked_at = time.time()  # not the monotonic clock, which stops while a laptop sleeps
        self.we_stood_still = False  # then a failure is not the site's

    def __enter__(self) -> "Watch":
        _start_ticking()
        _watches.add(self)
        _has_work.set()
        return self

    def __exit__(self, *exception: object) -> None:
        _watches.discard(self)
        self._note_time()

    def tick(self) -> None:
        self._note_time()
        if time.monotonic() >= self.deadline:
            self._cut()

    def _note_time(self) -> None:
        now = time.time()
        if now - self._ticked_at > STANDSTILL_SECONDS:
            self.we_stood_still = True
        self._ticked_at = now


@cache
def _start_ticking() -> None:
    threading.Thread(target=_tick_forever, daemon=True).start()


def _tick_forever() -> None:
    while _has_work.wait():
        _has_work.clear()
        while watches := _watches.copy():
            for watch in watches:
                watch.tick()
            time.sleep(TICK_SECONDS)
