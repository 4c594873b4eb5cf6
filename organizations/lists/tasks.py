import logging
import traceback
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError

from betfrika import jobs
from betfrika.celery import app, wake
from organizations.lists import duplicates, importing, screening, undoing
from organizations.models.lists import Import

State = Import.State
WORK = {State.CHECKING: importing.check, State.RUNNING: importing.run, State.UNDOING: undoing.run}
LONGEST_SEARCH = timedelta(minutes=2)  # what changed while the last search ran may have escaped it


@app.task
def run_imports() -> None:
    with jobs.alone(importing.JOB) as ours:
        if not ours:
            return
        while upload := Import.objects.filter(state__in=WORK).order_by("pk").first():
            _work_on(upload)
            if upload.state == State.DONE:
                wake(find_duplicates)
        screening.rescreen()


def _work_on(upload: Import) -> None:
    try:
        WORK[State(upload.state)](upload)
    except (OperationalError, InterfaceError, ImproperlyConfigured):
        raise  # no fault of this list: the next round goes on with it
    except Exception as error:
        # Not the error's text, which may quote a row.
        where = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("Import %s stopped by %s\n%s", upload.pk, type(error).__name__, where)
        Import.objects.filter(pk=upload.pk, round=upload.round).update(state=State.STOPPED)


@app.task
def find_duplicates() -> None:
    last = jobs.last_finished(duplicates.JOB)
    if not last or duplicates.changed_since(last - LONGEST_SEARCH):
        with jobs.alone(duplicates.JOB) as ours:
            if ours:
                duplicates.refresh()
