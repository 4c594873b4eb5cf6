import contextlib
from datetime import UTC, datetime
from http.client import responses
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from betfrika import policy
from betfrika.lib.admin import ReadOnlyAdmin, StaffRequest
from crawling import complaints
from crawling.models import Request
from organizations.values.websites import MAX_URL_LENGTH, domain_of, normalize_website

ACCESS_LOG_TIMES = ["%d/%b/%Y:%H:%M:%S %z", "[%d/%b/%Y:%H:%M:%S %z]"]


class TimeField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        for pattern in ACCESS_LOG_TIMES:
            with contextlib.suppress(ValueError):
                return datetime.strptime(str(value).strip(), pattern).astimezone(UTC)
        return super().to_python(value)


class ComplaintForm(forms.Form):
    host = forms.CharField(label=_("Host name or address"), max_length=MAX_URL_LENGTH)
    time = TimeField(
        label=_("Time"),
        help_text=_("Such as 2026-03-17 14:30, or as it stands in their log. Leave it empty for the latest visit."),
        required=False,
        input_formats=["%d/%m/%Y %H:%M", "%d/%m/%Y", "%d.%m.%Y %H:%M", "%d.%m.%Y"],
    )

    def clean_host(self) -> str:
        if not (url := normalize_website(self.cleaned_data["host"])):
            raise forms.ValidationError(_("This is not the address of a website, such as example.org."))
        return url

    def clean_time(self) -> datetime | None:
        time = self.cleaned_data["time"]
        if time and time > timezone.now() + complaints.AROUND:
            raise forms.ValidationError(_("This time lies in the future."))
        if time and time < timezone.now() - policy.retention() - complaints.AROUND:
            raise forms.ValidationError(_("Our request log no longer reaches back so far."))
        return time


@admin.register(Request)
class RequestAdmin(ReadOnlyAdmin):
    list_display = ["started", "url", "outcome", "size"]
    list_display_links = None
    list_before_template = "crawling/complaints/explanation.html"
    search_fields = ["host"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("complaint/", view(self.complaint), name="crawling_request_complaint"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Request]:
        return complaints.request_log().order_by("-pk")

    @admin.display(description=_("started"), ordering="pk")
    def started(self, request: Request) -> str:
        return f"{timezone.localtime(request.started_at):%Y-%m-%d %H:%M:%S}"

    @admin.display(description=_("outcome"))
    def outcome(self, request: Request) -> str:
        return f"{request.status or ''} {request.get_reason_display() or responses.get(request.status or 0, '')}"

    @method_decorator([permission_required("crawling.view_request", raise_exception=True), require_GET])
    def complaint(self, request: StaffRequest) -> HttpResponse:
        form = ComplaintForm(request.GET or None)
        found = _findings(form.cleaned_data["host"], form.cleaned_data["time"]) if form.is_valid() else {}
        return self.render(
            request, "crawling/complaints/complaint.html", _("Look into a complaint"), form=form, **found
        )


def _findings(url: str, time: datetime | None) -> dict[str, Any]:
    latest = complaints.request_log().filter(domain=domain_of(url)).order_by("started_at").last()
    around = time or (latest.started_at if latest else timezone.now())
    lines = complaints.lines(url, around)
    return {
        "domain": domain_of(url),
        "since": around - complaints.AROUND,
        "until": around + complaints.AROUND,
        "latest": latest,
        "lines": lines,
        "cut_off": len(lines) == complaints.MOST_LINES,
        "faulty": any(line.hurried or not line.allowed for line in lines),
        "robots_files": list(dict.fromkeys(line.robots for line in lines if line.robots)),
    }
