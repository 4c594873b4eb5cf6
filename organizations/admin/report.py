"""The report for the board, and the list of goods or money that one of its totals opens."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from betfrika.lib import setting
from organizations.report import figures, periods
from organizations.report.figures import MAY_READ_REPORT, Figure, Total
from organizations.report.periods import Period
from organizations.report.tables import Report

ROWS_PER_PAGE = 200


def _day(label: Any) -> forms.DateField:
    limits = {"type": "date", "min": periods.EARLIEST.isoformat(), "max": periods.LATEST.isoformat()}
    return forms.DateField(label=label, widget=forms.DateInput(limits, format="%Y-%m-%d"))


class PeriodForm(forms.Form):
    first = _day(pgettext_lazy("report", "First day"))
    last = _day(pgettext_lazy("report", "Last day"))

    def clean(self) -> None:
        if self.errors:
            return
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        if first > last:
            raise forms.ValidationError(_("The last day cannot be before the first."))
        if first < periods.EARLIEST or last > periods.LATEST:
            years = {"first": periods.EARLIEST.year, "last": periods.LATEST.year}
            raise forms.ValidationError(_("Choose days in the years %(first)s to %(last)s.") % years)


@require_safe
@permission_required(MAY_READ_REPORT, raise_exception=True)
def report(request: HttpRequest) -> HttpResponse:
    quarter = Period.around(timezone.localdate(), periods.QUARTER)
    is_chosen = "first" in request.GET or "last" in request.GET
    form = PeriodForm(request.GET if is_chosen else {"first": quarter.first, "last": quarter.last})
    shown = Report(Period(**form.cleaned_data)) if form.is_valid() else None
    return _render(request, "report", _("Report"), form=form, usual=periods.usual(), report=shown)


@require_safe
@permission_required(MAY_READ_REPORT, raise_exception=True)
def goods(request: HttpRequest) -> HttpResponse:
    if not (figure := Figure.parse(request.GET.get("figure", ""), Total)):
        raise Http404
    total, entries = Total(figure.what), figure.goods()
    page = Paginator(entries, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(entry, figures.as_number(total, entry.amounts[total])) for entry in page]
    in_all = figures.as_number(total, sum(entry.amounts[total] for entry in entries))
    return _render(request, "goods", figure.in_words(entries), figure=figure, page=page, rows=rows, in_all=in_all)


def _render(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    shared = {"title": title, "our_name": setting.get("CONTROLLER_NAME"), "today": timezone.localdate()}
    return TemplateResponse(
        request, f"organizations/report/{template}.html", admin.site.each_context(request) | shared | context
    )


urlpatterns = [
    path("", admin.site.admin_view(report), name="report"),
    path("goods/", admin.site.admin_view(goods), name="report_goods"),
]
