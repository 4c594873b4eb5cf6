from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

View = Callable[[HttpRequest], HttpResponse]

PUBLIC_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
# Unfold's scripts are inline and evaluated, so the admin's policy can only keep other hosts out.
ADMIN_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; object-src 'none'; base-uri 'none'"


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
