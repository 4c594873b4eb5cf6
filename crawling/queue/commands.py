"""Running the loop for a command, which ends when its work is done. It shares the claims and the pace of any worker."""

import time
from collections.abc import Callable, Collection

from django.core.management import CommandError
from django.utils import timezone

from betfrika.lib import disk
from crawling.models import Visit
from crawling.queue import dispatch, loop, services
from crawling.queue.dispatch import Selection
from crawling.reasons import Reason
from organizations.models import KeyFingerprint

LOOK_SECONDS = 0.2
SERVICES_SECONDS = 5


def crawl(only: Collection[int] | None = None, progress: Callable[[int], None] = lambda left: None) -> None:
    """Do all that is due, for these organizations or all. `progress` is told how many visits are left."""
    selection = dispatch.EVERYTHING if only is None else Selection.of_organizations(only)
    with loop.running(loop.new(selection)):
        while True:
            # A search leads to a visit, and a visit to a description: we are done when neither finds work.
            had_visits = _has_visits_to_make(selection)
            if not services.run_due(only):
                if not had_visits:
                    return
                _wait_for_visits(selection, SERVICES_SECONDS)
            progress(dispatch.visits_left(selection))


def make_visit(visit: Visit) -> Visit:
    """Make a visit that is in line, or wait for the worker that was quicker. Gives it as it ended."""
    selection = Selection.of_visit(visit)
    try:
        KeyFingerprint.verify()
        with loop.running(loop.new(selection)):
            _wait_for_visits(selection)
    finally:  # nobody would see the result if a worker made it later
        unmade = Visit.objects.filter(pk=visit.pk, state=Visit.State.WAITING)
        if dispatch.is_network_down():
            unmade.update(state=Visit.State.DONE, reason=Reason.OUR_NETWORK, finished_at=timezone.now())
        was_called_off = unmade.delete()[0]  # by Ctrl-C, or by a full disk
    if was_called_off:
        raise CommandError(disk.FULL)
    visit.refresh_from_db()
    return visit


def _wait_for_visits(selection: Selection, seconds: float = float("inf")) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and _has_visits_to_make(selection):
        time.sleep(LOOK_SECONDS)


def _has_visits_to_make(selection: Selection) -> bool:
    """While the crawl is paused, only those that are under way count."""
    if selection.visits().filter(state=Visit.State.RUNNING).exists():
        return True
    return not dispatch.is_paused() and bool(dispatch.visits_left(selection))
