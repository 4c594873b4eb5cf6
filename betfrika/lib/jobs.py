"""Background work that must not overlap, however many workers and Beats run."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import Error, connection
from django.utils import timezone

from betfrika.models import Job

HEARTBEAT = timedelta(seconds=5)
LAPSE = timedelta(seconds=30)  # what a killed process held is free again after this long
SKEW = timedelta(seconds=5)  # by how much the clocks of two machines may differ


@contextmanager
def alone(name: str) -> Iterator[bool]:
    """Yield True and hold the job until the block ends, or yield False if someone else holds it."""
    holder, now = uuid.uuid4(), timezone.now()
    Job.objects.bulk_create([Job(name=name)], ignore_conflicts=True)
    if not Job.objects.filter(name=name).exclude(held_until__gt=now).update(holder=holder, held_until=now + LAPSE):
        yield False
        return
    ours = Job.objects.filter(name=name, holder=holder)
    try:
        with heartbeat(lambda: ours.update(held_until=timezone.now() + LAPSE)):
            yield True
        ours.update(finished_at=timezone.now())
    finally:
        ours.update(holder=None, held_until=None)


def last_finished(name: str) -> datetime | None:
    return Job.objects.filter(name=name).values_list("finished_at", flat=True).first()


def is_recent(moment: datetime | None, age: timedelta) -> bool:
    """A time in the future is not: it was stored before the clock was set back, and may be of any age."""
    return moment is not None and -SKEW <= timezone.now() - moment <= age


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` every few seconds, on a thread of its own, until the block ends."""
    ended = threading.Event()

    def keep_beating() -> None:
        while not ended.wait(HEARTBEAT.total_seconds()):
            try:
                beat()
            except Error as error:
                logging.getLogger(__name__).warning("A heartbeat did not reach the database: %s", error)
            finally:
                connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
