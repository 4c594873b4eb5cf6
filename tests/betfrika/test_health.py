from datetime import timedelta

import pytest
from django.utils import timezone

from betfrika.models import Job
from crawling.models import Dispatcher, Worker


@pytest.fixture(autouse=True)
def running(db):
    now = timezone.now()
    Worker.objects.create(name="one", seen_at=now)
    Dispatcher.objects.create(pk=1, woken_at=now)
    Job.objects.create(name="purge", finished_at=now)


def failing(client):
    response = client.get("/health")
    return response.status_code, [part for part, works in response.json().items() if not works]


@pytest.mark.parametrize(
    ("part", "model", "field"),
    [("worker", Worker, "seen_at"), ("beat", Dispatcher, "woken_at"), ("purge", Job, "finished_at")],
)
@pytest.mark.parametrize("hours_ago", [3, -3])
def test_it_names_the_part_that_fell_silent(client, log, part, model, field, hours_ago):
    assert failing(client) == (200, [])
    model.objects.update(**{field: timezone.now() - timedelta(hours=hours_ago)})
    assert failing(client) == (503, [part])
    assert f"The health check fails at: {part}" in log.getvalue()


def test_it_notices_another_hash_key(client, settings):
    assert failing(client) == (200, [])
    settings.HASH_KEY = "another"
    assert failing(client) == (503, ["hash_key"])
