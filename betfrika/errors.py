"""Plain error pages. They need no database, and repeat nothing from the request."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from organizations.models.objection import KeyMismatch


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
    return _page(request, 500, _("Something went wrong on our side"), advice)


def _page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    context = {"title": title, "advice": advice, "for_staff": request.path.startswith("/admin/")}
    return render(request, "public/error.html", context, status=status)
