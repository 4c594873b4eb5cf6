"""Narrows the list of organizations to those that one figure of the report counts."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.models import Organization
from organizations.report.figures import Figure, Outcome

MAY_READ_REPORT = ["organizations.view_organization", "organizations.view_event"]


class FigureFilter(admin.SimpleListFilter):
    """Only a link sets it. Its one choice then says in words what the list shows."""

    title, parameter_name = _("Report"), "figure"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        if not (value := self.value()):
            return []
        figure = self._figure(request)
        return [(value, figure.in_words() if figure else gettext("no such figure"))]

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Organization]) -> QuerySet[Organization]:
        if not self.value():
            return queryset
        figure = self._figure(request)
        return queryset.filter(pk__in=figure.organizations()) if figure else queryset.none()

    def _figure(self, request: HttpRequest) -> Figure | None:
        return Figure.parse(self.value() or "", Outcome) if request.user.has_perms(MAY_READ_REPORT) else None
