"""Hundreds of visits, a few database connections.

A visit mostly waits. It works only while it has borrowed one of the process's few connections, and hands that
back whenever it waits for its turn or for an answer.
"""

import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from crawling.gate.answer import Interrupted

POOL_SIZE = 1 if connection.vendor == "sqlite" else 3  # SQLite has one writer, and never keeps Python waiting
stopping = threading.Event()
_free: queue.SimpleQueue[BaseDatabaseWrapper | None] = queue.SimpleQueue()
_this_thread = threading.local()
for _ in range(POOL_SIZE):
    _free.put(None)


@contextmanager
def borrowed() -> Iterator[None]:
    own = connections[DEFAULT_DB_ALIAS]
    _borrow()
    try:
        yield
    finally:
        _hand_back()
        connections[DEFAULT_DB_ALIAS] = own


@contextmanager
def handed_back() -> Iterator[None]:
    if not getattr(_this_thread, "has_one", False):
        if not connection.in_atomic_block:
            connection.close()
        yield
        return
    _hand_back()
    try:
        yield
    finally:
        _borrow()


def sleep(seconds: float) -> None:
    if seconds > 0:
        with handed_back():
            stopping.wait(seconds)
    if stopping.is_set():
        raise Interrupted


def close_all() -> None:
    for shared in [_free.get() for _ in range(POOL_SIZE)]:
        if shared:
            shared.close()
        _free.put(None)


def _borrow() -> None:
    shared = _free.get()
    if shared is None:
        shared = connections.create_connection(DEFAULT_DB_ALIAS)
        shared.inc_thread_sharing()
    connections[DEFAULT_DB_ALIAS] = shared
    _this_thread.has_one = True


def _hand_back() -> None:
    shared = connections[DEFAULT_DB_ALIAS]
    del connections[DEFAULT_DB_ALIAS]
    _this_thread.has_one = False
    try:
        if shared.errors_occurred:  # the server may have restarted
            shared.close()
    finally:
        _free.put(shared)
