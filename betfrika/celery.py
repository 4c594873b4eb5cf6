import logging
import os

from celery import Celery, Task
from django.db import transaction
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "betfrika.settings")

app = Celery("betfrika")
app.config_from_object("django.conf:settings", namespace="CELERY")


def wake(task: Task, *ids: int) -> None:
    """Start a task once the transaction commits. Without a broker that costs time only: Beat finds the row later."""

    def send() -> None:
        try:
            task.apply_async(ids, retry=False)
        except OperationalError:
            logging.getLogger(__name__).warning("The broker did not take %s", task.name)

    transaction.on_commit(send)
