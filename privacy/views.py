"""The public pages, whose every figure and name comes from the policy and the settings, and the objection form."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe

from betfrika.lib import public_address, throttle
from organizations.models import Objection
from privacy import notices, public_pages
from privacy.forms import ObjectionForm

PUBLIC_PAGES = ["bot", "privacy_policy", "object", "crawlers"]
TRAINING_CRAWLERS = ["Applebot-Extended", "Bytespider", "CCBot", "ClaudeBot", "Google-Extended", "GPTBot"]
NOTICES_AN_HOUR = 10  # the admin shows every new objection in any case
SUBJECT = gettext_lazy("A new objection")
BODY = gettext_lazy(
    "Someone has objected on the public form. It is already in effect. Please see that it is genuine:\n\n%(link)s"
)


@require_safe
def page(request: HttpRequest, template: str) -> HttpResponse:
    return render(request, template, public_pages.facts())


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"root": public_address.for_links(request), "paths": _paths(), "training_crawlers": TRAINING_CRAWLERS}
    return render(request, "privacy/public/robots.txt", context, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    context = {"root": public_address.for_links(request), "paths": _paths()}
    return render(request, "privacy/public/sitemap.xml", context, content_type="application/xml")


def _paths() -> list[str]:
    return [reverse(name) for name in PUBLIC_PAGES]


@require_http_methods(["GET", "HEAD", "POST"])
def objection_form_page(request: HttpRequest) -> HttpResponse:
    objection_form = ObjectionForm(request.POST if request.method == "POST" else None)
    if not objection_form.is_valid():
        return render(request, "privacy/public/object.html", {"form": objection_form})
    if not throttle.allow_client(request, "objection"):
        return throttle.too_many(request)
    with transaction.atomic():
        objection = objection_form.record(Objection.Channel.FORM)
        if throttle.allow("objection notice", "officer", NOTICES_AN_HOUR):
            link = notices.absolute(reverse("admin:organizations_objection_change", args=[objection.pk]))
            notices.tell_officer(SUBJECT, BODY, {"link": link})
    return redirect("objected")


def controller(request: HttpRequest) -> dict[str, object]:
    """Every public page names who answers for the data. Lazy, so that the admin's pages do not look it up."""
    return {"controller": SimpleLazyObject(public_pages.controller)}
