from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.workbench.pages import PagesAdmin, StaffRequest, view
from organizations.lists import comparing, duplicates, merging
from organizations.models import Organization
from organizations.models.lists import Duplicate

MAY_DECIDE = "organizations.change_duplicate"


@admin.action(description=_("Compare two, to merge them"), permissions=["change"])
def compare_two(
    modeladmin: admin.ModelAdmin, request: HttpRequest, selection: QuerySet[Organization]
) -> HttpResponse | None:
    if not request.user.has_perm(MAY_DECIDE):
        raise PermissionDenied
    if len(chosen := list(selection[:3])) != 2:
        messages.warning(request, gettext("Select exactly two organizations."))
        return None
    return redirect(duplicates.pair(*chosen))


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [("dismissed", gettext("Not the same"))]

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        waiting, *others = super().choices(changelist)
        return iter([{**waiting, "display": gettext("To decide")}, *others])

    def queryset(self, request: HttpRequest, pairs: QuerySet[Duplicate]) -> QuerySet[Duplicate]:
        return pairs.filter(dismissed_at__isnull=self.value() != "dismissed")


@admin.register(Duplicate)
class DuplicateAdmin(PagesAdmin):
    list_display = ["one", "other", "why", "compare"]
    list_display_links = ["one", "other"]
    list_filter = [StateFilter]
    list_select_related = ["first", "second"]
    ordering = ["-strength", "pk"]
    actions = None
    list_before_template = "lists/duplicates_lead.html"

    @admin.display(description=_("organization"))
    def one(self, pair: Duplicate) -> str:
        return _with_town(pair.first)

    @admin.display(description=_("may be the same as"))
    def other(self, pair: Duplicate) -> str:
        return _with_town(pair.second)

    @admin.display(description=_("why"))
    def why(self, pair: Duplicate) -> str:
        return pair.explanation

    @admin.display(description="")
    def compare(self, pair: Duplicate) -> str:
        return format_html('<a class="bf-button small" href="{}">{}</a>', pair.get_absolute_url(), gettext("Compare"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Duplicate | None = None) -> bool:
        return False

    @view("<int:pk>/change/", "organizations.view_duplicate")
    def change(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not (pair := Duplicate.objects.filter(pk=pk).first()):
            return _gone(request)
        return self.render(
            request,
            "lists/compare.html",
            _("Are these the same organization?"),
            original=pair,
            pair=pair,
            fields=comparing.fields(pair.first, pair.second),
            sides=comparing.sides(pair.first, pair.second),
        )

    @view("<int:pk>/merge/", MAY_DECIDE, methods=["POST"])
    def merge(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm("organizations.change_organization"):
            raise PermissionDenied
        chosen = {name: int(side) for name in merging.CHOICES if (side := request.POST.get(name, "")).isdecimal()}
        try:
            pair = Duplicate.objects.get(pk=pk)
            kept = merging.merge(pair.first, pair.second, request.user, chosen)
        except (Duplicate.DoesNotExist, Organization.DoesNotExist):
            return _gone(request)
        link = reverse("admin:organizations_organization_change", args=[kept.pk])
        if not duplicates.suggested().exists():
            messages.success(request, gettext("The two records are now one."))
            return redirect(link)
        texts = gettext("The two records are now one."), link, gettext("Open it")
        messages.success(request, format_html('{} <a href="{}" class="bf-link">{}</a>', *texts))
        return _next()

    @view("<int:pk>/dismiss/", MAY_DECIDE, methods=["POST"])
    def dismiss(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not (pair := Duplicate.objects.filter(pk=pk).first()):
            return _gone(request)
        duplicates.dismiss(pair, request.user)
        messages.success(request, gettext("These two will not be suggested again."))
        return _next()


def _with_town(organization: Organization) -> str:
    return format_html('{} <span class="bf-muted">{}</span>', organization.name, organization.city)


def _next() -> HttpResponse:
    return redirect(duplicates.suggested().first() or "admin:organizations_duplicate_changelist")


def _gone(request: HttpRequest) -> HttpResponse:
    messages.info(request, gettext("This pair has been dealt with in the meantime."))
    return redirect("admin:organizations_duplicate_changelist")
