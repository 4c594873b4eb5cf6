from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from organizations.models.outreach import Outgoing
from organizations.outreach import outgoing
from organizations.outreach.wording import SAMPLE_TOKEN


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


def say_yes(request: HttpRequest, token: str) -> HttpResponse:
    raise Http404
