"""Beat's scheduler. It is the one part that runs without being woken, so it also looks after the clock and the disk."""

import logging
import time
from typing import Any

from celery.beat import SchedulingError
from django import db
from django.utils import timezone
from django_celery_beat.schedulers import DatabaseScheduler, ModelEntry

from betfrika import clock
from betfrika.lib import disk
from betfrika.lib.jobs import SKEW

logger = logging.getLogger(__name__)

RECOVER_SECONDS = 60  # a process that read the old clock may store that time only later
RETRY_SECONDS = 5


class Scheduler(DatabaseScheduler):
    """django-celery-beat's own stands still after the clock is set back, and may end when the database is away."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.is_set_up = False
        self.last_tick = timezone.now()
        self.recover_at = time.monotonic()
        super().__init__(*args, **kwargs)

    def setup_schedule(self) -> None:
        """Left to the first tick that reaches the database."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        disk.tend()
        try:
            self.watch_clock()
            db.connection.ensure_connection()  # else the library logs a traceback for each look at the schedule
            if not self.is_set_up:
                self.read_schedule()
            return super().tick(*args, **kwargs)
        except db.Error as error:
            logger.warning("Beat cannot use the database, and will try again: %s", error)
            db.connection.close()
            self.is_set_up = False
            return RETRY_SECONDS

    def apply_entry(self, entry: ModelEntry, producer: Any = None) -> None:
        """The library's own complaint does not say that it is about the broker."""
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except SchedulingError as error:
            logger.warning("Beat's message did not reach the broker: %s", error)

    def watch_clock(self) -> None:
        now = timezone.now()
        went_back = now < self.last_tick - SKEW
        if went_back or time.monotonic() >= self.recover_at:
            if clock.recover() or went_back:
                self._dirty.clear()  # these runs bear the old clock's times, and must not be saved
                self.is_set_up = False
            self.recover_at = time.monotonic() + RECOVER_SECONDS
        self.last_tick = now

    def read_schedule(self) -> None:
        """Forget the times in memory, and begin again from those in the database."""
        self._initial_read, self._last_timestamp, self._heap = True, None, None
        super().setup_schedule()
        self.is_set_up = True
