"""A password that stood in the terminal, or that an administrator typed, opens only the page for choosing another."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from betfrika.accounts.two_factor import OPEN_WITHOUT_CODE
from betfrika.middleware import View
from betfrika.models import FirstPassword

IN_SESSION = "first_password"
STILL_OPEN = (*OPEN_WITHOUT_CODE, "/admin/welcome/")


def mark(user: User) -> None:
    FirstPassword.objects.get_or_create(user=user)


def forget(user: User) -> None:
    FirstPassword.objects.filter(user=user).delete()


def note_at_login(request: HttpRequest, user: User, **signal: Any) -> None:
    """So that nobody else's requests cost a query. A new password ends the sessions that were open."""
    if FirstPassword.objects.filter(user=user).exists():
        request.session[IN_SESSION] = True


def is_in_use(request: HttpRequest) -> bool:
    return IN_SESSION in request.session and FirstPassword.objects.filter(pk=request.user.pk).exists()


def change_first(view: View) -> View:
    """Middleware."""

    def middleware(request: HttpRequest) -> HttpResponse:
        guarded = request.path_info.startswith("/admin/") and not request.path_info.startswith(STILL_OPEN)
        return redirect("welcome") if guarded and is_in_use(request) else view(request)

    return middleware
