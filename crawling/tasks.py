from django.utils import timezone

from betfrika.celery import app
from crawling import runner, workers
from crawling.dispatch import claim
from crawling.models import Dispatcher

MOST_AT_ONCE = 100  # in one round, so that a long list starts gently


@app.task
def dispatch() -> None:
    Dispatcher.objects.update_or_create(pk=1, defaults={"woken_at": timezone.now()})
    for visit in claim(workers.capacity(), most=MOST_AT_ONCE):
        run_visit.delay(visit.pk, str(visit.claim), visit.by_staff)


@app.task
def run_visit(visit_id: int, claim: str, by_staff: bool) -> None:
    runner.run(visit_id, claim, by_staff)
