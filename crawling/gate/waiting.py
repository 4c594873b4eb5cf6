"""Hundreds of visits are under way at once, and nearly all of them are waiting.

Only one works at a time. So a process needs one database connection for them all, and holds one parsed page.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from betfrika.lib import tuning
from crawling.gate.answer import Interrupted


class Line:
    """A semaphore that serves strictly in order. In Python's own, a thread can lose its place again and again."""

    def __init__(self, places: int) -> None:
        self._free, self._lock = places, threading.Lock()
        self._waiting: deque[threading.Event] = deque()

    def acquire(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(our_turn := threading.Event())
        our_turn.wait()

    def release(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


_at_work = Line(1)  # Python runs one thread at a time anyway
_this_thread = threading.local()
stopping = threading.Event()  # set while this process's visits are being called off


@contextmanager
def working() -> Iterator[None]:
    """Wait until this thread may work."""
    _at_work.acquire()
    _this_thread.is_working = True
    try:
        yield
    finally:
        _this_thread.is_working = False
        _step_aside()


@contextmanager
def not_working() -> Iterator[None]:
    """Let another thread work, and have our database connection, until the block ends."""
    if not getattr(_this_thread, "is_working", False):
        yield
        return
    _step_aside()
    try:
        yield
    finally:
        _at_work.acquire()


def _step_aside() -> None:
    try:
        connection.close()  # it goes back to the pool
        tuning.return_freed_memory()
    finally:
        _at_work.release()


def sleep(seconds: float) -> None:
    if stopping.wait(seconds):
        raise Interrupted
