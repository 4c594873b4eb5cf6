"""What programs ask, and the error pages, which need no database and repeat nothing from the request."""

import logging
import sys
from datetime import timedelta

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from betfrika.lib import disk, jobs, public_address
from crawling.models import Dispatcher
from crawling.queue import workers
from organizations.models.objection import KeyFingerprint, KeyMismatch
from privacy.erasure import retention

logger = logging.getLogger(__name__)

BEAT_SILENCE = timedelta(minutes=2)


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        parts = {
            "database": True,
            "hash_key": KeyFingerprint.fits(),
            "worker": workers.alive().exists(),
            "beat": jobs.is_recent(Dispatcher.objects.values_list("woken_at", flat=True).first(), BEAT_SILENCE),
            "purge": not retention.is_overdue(),
        }
    except Error as error:
        logger.warning("The health check cannot use the database: %s", error)
        parts = {"database": False}
    parts["disk"] = not disk.is_full()
    failing = [part for part, works in parts.items() if not works]
    for part in failing:
        logger.warning("The health check fails at: %s", part)
    return JsonResponse(parts, status=503 if failing else 200)


@require_safe
@never_cache
def challenge(request: HttpRequest, question: str) -> HttpResponse:
    return HttpResponse(public_address.answer_to(question), content_type="text/plain")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("If you need this for your work, ask your administrator for the permission.")
    return _page(request, 403, _("You are not allowed to do this"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Check the address. If it came in a message, the link may have been cut in two.")
    return _page(request, 404, _("There is no page here"), advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Go back, reload the page and send it again. Your browser must accept cookies from this site.")
    return _page(request, 403, _("The form was not accepted"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("Please try again later, or write to the address below.")
    if isinstance(error := sys.exception(), KeyMismatch) and request.path.startswith("/admin/"):
        advice = str(error)
    elif request.path.startswith("/admin/") and disk.is_full():
        advice = str(disk.FULL)
    return _page(request, 500, _("Something went wrong on our side"), advice)


def _page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    context = {"title": title, "advice": advice, "for_staff": request.path.startswith("/admin/")}
    return render(request, "privacy/public/error.html", context, status=status)
