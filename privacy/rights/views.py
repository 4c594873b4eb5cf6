"""The requester's pages. A link changes nothing until its button is pressed: mail scanners open links."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from betfrika.lib import public_address, throttle
from betfrika.lib.mail import smtp
from privacy.models import LINK_LIFETIME, RightsRequest
from privacy.rights import cases, forms, letters, report

Kind, State = RightsRequest.Kind, RightsRequest.State

LINKS_A_DAY = 5  # to one mailbox: each of the four rights, and one slip
ARRIVALS_AN_HOUR = 10  # reported to the privacy contact; the admin shows them all


@require_http_methods(["GET", "HEAD", "POST"])
def ask(request: HttpRequest) -> HttpResponse:
    form = forms.RequestForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "privacy/rights/ask.html", {"form": form})
    if not throttle.allow_client(request, "rights"):
        return throttle.too_many(request)
    if throttle.allow_inbox("rights link", form.cleaned_data["email"], LINKS_A_DAY):
        site = public_address.for_links(request)
        case = cases.receive(**form.cleaned_data, language=request.LANGUAGE_CODE, site=site)
        if throttle.allow("rights arrival", "officer", ARRIVALS_AN_HOUR):
            letters.report_arrival(case)
    return redirect("rights_asked")


@require_safe
def asked(request: HttpRequest) -> HttpResponse:
    context = {"days": LINK_LIFETIME.days, "limit": LINKS_A_DAY, "by_hand": not smtp.is_set_up()}
    return render(request, "privacy/rights/asked.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def link(request: HttpRequest, signed: str) -> HttpResponse:
    case = letters.opened_by(signed)
    if not case or (case.state == State.UNCONFIRMED and not case.has_mailbox):
        return render(request, "privacy/rights/expired.html", status=410)
    if case.state != State.UNCONFIRMED:
        shown = report.for_request(case) if _opens_data(case) else None
        return render(
            request,
            "privacy/rights/status.html",
            {"case": case, "report": shown, "signed": signed, "awaits_approval": cases.can_be_approved(case)},
        )
    form_class = forms.CorrectionForm if case.kind == Kind.RECTIFICATION else forms.ExtentForm
    form = form_class(case, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "privacy/rights/confirm.html", {"case": case, "form": form})
    cases.confirm(case, **form.choice())
    return redirect("rights_link", signed)


@never_cache
@require_safe
def download(request: HttpRequest, signed: str) -> HttpResponse:
    case = letters.opened_by(signed)
    if not case or not _opens_data(case):
        return render(request, "privacy/rights/expired.html", status=410)
    return as_file(report.for_request(case))


def as_file(data: report.Section) -> JsonResponse:
    response = JsonResponse(data, json_dumps_params={"indent": 2, "ensure_ascii": False})
    response["Content-Disposition"] = 'attachment; filename="betfrika-data.json"'
    return response


def _opens_data(case: RightsRequest) -> bool:
    return case.kind == Kind.ACCESS and bool(case.confirmed_at) and case.has_mailbox
