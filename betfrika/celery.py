import logging
import os

from celery import Celery, Task, signals
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

from betfrika import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "betfrika.settings")

app = Celery("betfrika")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].update(["betfrika.processes:Visits", "betfrika.processes:PublicAddress"])
app.conf.is_inside_up = False


@signals.import_modules.connect
def check_start(**kwargs: object) -> None:
    """`celery worker` and `celery beat` make the checks that `up --only` makes."""
    if not app.conf.is_inside_up:
        from betfrika import processes  # it needs Django, which Celery has only just set up

        processes.check_start_apart()


@signals.after_setup_logger.connect
@signals.after_setup_task_logger.connect
def keep_data_out_of_logs(logger: logging.Logger, **kwargs: object) -> None:
    """Celery's own commands replace Django's handlers with theirs."""
    for handler in logger.handlers:
        handler.setFormatter(logs.Formatter(settings.LOG_FORMAT))


def wake(task: Task, *ids: int) -> None:
    """Start a task once the transaction commits. Without a broker that costs time only: Beat finds the row later."""

    def send() -> None:
        try:
            task.apply_async(ids, retry=False)
        except OperationalError:
            logging.getLogger(__name__).warning("The broker did not take %s", task.name)

    transaction.on_commit(send)
