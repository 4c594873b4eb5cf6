"""The pages that state our promises. Every figure and name on them comes from the policy and the settings."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from betfrika import policy

PUBLIC_PAGES = ["bot", "privacy_policy", "object", "crawlers"]
TRAINING_CRAWLERS = ["Applebot-Extended", "Bytespider", "CCBot", "ClaudeBot", "Google-Extended", "GPTBot"]


@require_safe
def page(request: HttpRequest, template: str) -> HttpResponse:
    facts = {
        "policy": policy,
        "crawler_email": settings.CRAWLER_CONTACT_EMAIL,
        "hosting": settings.HOSTING_PROVIDER,
        "mail_provider": settings.MAIL_PROVIDER,
        "uses": {
            "serper": bool(settings.SERPER_API_KEY),
            "places": bool(settings.PLACES_API_KEY),
            "model": bool(settings.ANTHROPIC_API_KEY),
            "mail": bool(settings.EMAIL_URL),
        },
    }
    return render(request, template, facts)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"root": _root(request), "paths": _paths(), "training_crawlers": TRAINING_CRAWLERS}
    return render(request, "public/robots.txt", context, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    context = {"root": _root(request), "paths": _paths()}
    return render(request, "public/sitemap.xml", context, content_type="application/xml")


def _root(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def _paths() -> list[str]:
    return [reverse(name) for name in PUBLIC_PAGES]
