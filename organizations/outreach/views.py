from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from betfrika import policy
from betfrika.lib import throttle
from organizations.models import Organization
from organizations.models.outreach import Outgoing
from organizations.outreach import interest, outgoing
from organizations.outreach.wording import SAMPLE_TOKEN

ANSWERS_A_DAY = 5  # by one link


@csrf_exempt  # a mail program posts here without cookies (RFC 8058); the token is the proof
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """GET only asks, because mail filters open every link."""
    sent = Outgoing.objects.filter(token=token.lower()).first()
    if not sent:
        state = "sample" if token == SAMPLE_TOKEN else "unknown"
    elif request.method == "POST":
        outgoing.unsubscribe(sent.token)
        state = "done"
    else:
        state = "done" if outgoing.has_objected(sent) else "ask"
    return render(
        request, "organizations/outreach/unsubscribe.html", {"state": state}, status=404 if state == "unknown" else 200
    )


@csrf_exempt  # the token is the proof, so the page also works where a phone's scanner keeps no cookies
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def say_yes(request: HttpRequest, token: str) -> HttpResponse:
    """GET only shows the form, and nothing records that it was opened."""
    sent = Outgoing.objects.filter(token=token.lower()).first()
    _speak(request, sent.language if sent else "")
    if token.lower() == SAMPLE_TOKEN:
        return _yes_page(request, "sample", form=interest.YesForm(Organization()), token=SAMPLE_TOKEN)
    if not sent:
        return _yes_page(request, "unknown", status=404)
    if not (organization := interest.invited(sent)):
        return _yes_page(request, "closed")
    form = interest.YesForm(organization, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _yes_page(request, "ask", form=form, organization=organization, token=sent.token)
    if not throttle.allow_client(request, "yes"):
        return _for_its_holder(throttle.too_many(request))
    if not throttle.allow("yes link", sent.token, ANSWERS_A_DAY, throttle.DAY):
        return _yes_page(request, "too_many", status=429)
    return _yes_page(request, "thanks", form=form, has_link=interest.record(sent, form))


@csrf_exempt  # likewise
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def confirm_consent(request: HttpRequest, token: str) -> HttpResponse:
    """GET only asks, because mail filters open every link."""
    proof = interest.confirm(token) if request.method == "POST" else interest.opened_by(token)
    _speak(request, proof.language if proof else "")
    template = "organizations/outreach/confirm_consent.html"
    return _for_its_holder(render(request, template, {"proof": proof}, status=200 if proof else 410))


def _speak(request: HttpRequest, language: str) -> None:
    """The language that we wrote in, unless the visitor has switched to another."""
    ours = dict(settings.LANGUAGES)
    if language in ours and request.GET.get("language") not in ours:
        translation.activate(language)


def _yes_page(request: HttpRequest, state: str, status: int = 200, **context: object) -> HttpResponse:
    context |= {"state": state, "policy": policy}
    return _for_its_holder(render(request, "organizations/outreach/say_yes.html", context, status=status))


def _for_its_holder(response: HttpResponse) -> HttpResponse:
    """The page's address holds a token, which neither another page nor a search engine is to learn."""
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    return response
