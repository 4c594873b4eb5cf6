"""/health, for a monitor: 200 while every part does its work, else 503 and the names of those that don't."""

from datetime import datetime, timedelta

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from betfrika import jobs, policy
from crawling import workers
from crawling.models import Dispatcher
from organizations.models.objection import KeyFingerprint, KeyMismatch

BEAT_SILENCE = timedelta(minutes=2)


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        parts = {
            "database": True,
            "hash_key": _key_fits(),
            "worker": workers.alive().exists(),
            "beat": _within(Dispatcher.objects.values_list("woken_at", flat=True).first(), BEAT_SILENCE),
            "purge": _within(jobs.last_finished("purge"), 2 * policy.PURGE_INTERVAL),
        }
    except Error:
        parts = {"database": False}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _within(moment: datetime | None, age: timedelta) -> bool:
    return moment is not None and timezone.now() - moment < age


def _key_fits() -> bool:
    try:
        KeyFingerprint.verify()
    except KeyMismatch:
        return False
    return True
