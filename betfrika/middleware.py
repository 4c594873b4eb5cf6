import contextlib
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port
from django.middleware.csrf import CsrfViewMiddleware
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from betfrika.lib import public_address, setting

View = Callable[[HttpRequest], HttpResponse]

PUBLIC_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
# Unfold's scripts are inline and evaluated, so the admin's policy can only keep other hosts out.
ADMIN_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; object-src 'none'; base-uri 'none'"


def known_hosts(view: View) -> View:
    """Answer only under this computer's own names and our public addresses."""

    def middleware(request: HttpRequest) -> HttpResponse:
        host = split_domain_port(request.get_host())[0]
        # Without the database there is nothing to give away, and /health and the error pages must still answer.
        with contextlib.suppress(Error):
            if host not in settings.ALLOWED_HOSTS and host not in public_address.hosts():
                raise DisallowedHost
        return view(request)

    return middleware


class Csrf(CsrfViewMiddleware):
    """Django's own reads the trusted origins once. The public address can change while we run."""

    @property
    def allowed_origins_exact(self) -> set[str]:
        return public_address.answered()


class Locale(LocaleMiddleware):
    """Where the browser asks for none of our languages, pages are in that of the staff."""

    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        asked = [code for code, _weight in parse_accept_lang_header(request.headers.get("Accept-Language", ""))]
        asked.append(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""))
        if request.path != "/health" and not any(code.partition("-")[0] in dict(settings.LANGUAGES) for code in asked):
            with contextlib.suppress(Error):
                request.LANGUAGE_CODE = setting.get("STAFF_LANGUAGE")
                translation.activate(request.LANGUAGE_CODE)


def security_headers(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        policy = ADMIN_POLICY if request.path.startswith("/admin/") else PUBLIC_POLICY
        response.setdefault("Content-Security-Policy", policy)
        response.setdefault("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
        return response

    return middleware


def language_links(view: View) -> View:
    """`?language=fr` chooses the language until the browser closes. Stands before Django's LocaleMiddleware."""

    def middleware(request: HttpRequest) -> HttpResponse:
        language = request.GET.get("language", "")
        if request.path.startswith("/admin/") or language not in dict(settings.LANGUAGES):
            return view(request)
        request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = language
        response = view(request)
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, language, secure=request.is_secure(), httponly=True, samesite="Lax"
        )
        return response

    return middleware


def no_nul(view: View) -> View:
    """PostgreSQL takes no NUL even in a question. Forms refuse it by themselves; this is for the address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return HttpResponseBadRequest() if "%00" in request.get_full_path() else view(request)

    return middleware
