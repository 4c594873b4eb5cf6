"""Hundreds of visits, a few database connections.

A visit mostly waits. It works only while it has a desk, which is one of the process's few connections, and gives
the desk up whenever it waits for its turn or for an answer.
"""

import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from crawling.gate.errors import Interrupted

DESKS = 1 if connection.vendor == "sqlite" else 3  # SQLite has one writer, and never keeps Python waiting
stopping = threading.Event()
_free: queue.SimpleQueue[BaseDatabaseWrapper | None] = queue.SimpleQueue()
_this_thread = threading.local()
for _ in range(DESKS):
    _free.put(None)


@contextmanager
def at_desk() -> Iterator[None]:
    own = connections[DEFAULT_DB_ALIAS]
    _sit_down()
    try:
        yield
    finally:
        _get_up()
        connections[DEFAULT_DB_ALIAS] = own


@contextmanager
def away() -> Iterator[None]:
    if not getattr(_this_thread, "seated", False):
        if not connection.in_atomic_block:
            connection.close()
        yield
        return
    _get_up()
    try:
        yield
    finally:
        _sit_down()


def sleep(seconds: float) -> None:
    if seconds > 0:
        with away():
            stopping.wait(seconds)
    if stopping.is_set():
        raise Interrupted


def close_all() -> None:
    for desk in [_free.get() for _ in range(DESKS)]:
        if desk:
            desk.close()
        _free.put(None)


def _sit_down() -> None:
    desk = _free.get()
    if desk is None:
        desk = connections.create_connection(DEFAULT_DB_ALIAS)
        desk.inc_thread_sharing()
    connections[DEFAULT_DB_ALIAS] = desk
    _this_thread.seated = True


def _get_up() -> None:
    desk = connections[DEFAULT_DB_ALIAS]
    del connections[DEFAULT_DB_ALIAS]
    _this_thread.seated = False
    try:
        if desk.errors_occurred:  # the server may have restarted
            desk.close()
    finally:
        _free.put(desk)
