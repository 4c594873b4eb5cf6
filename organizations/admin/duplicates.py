"""Possible duplicates: their list, and two records side by side."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations.duplicates import merging, suggesting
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
    return redirect(suggesting.pair(*chosen))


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
    list_before_template = "organizations/duplicates/lead.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/change/", view(self.change), name="organizations_duplicate_change"),
            path("<int:pk>/merge/", view(self.merge), name="organizations_duplicate_merge"),
            path("<int:pk>/dismiss/", view(self.dismiss), name="organizations_duplicate_dismiss"),
            *super().get_urls(),
        ]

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

    @method_decorator([permission_required("organizations.view_duplicate", raise_exception=True), require_GET])
    def change(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not (pair := Duplicate.objects.filter(pk=pk).first()):
            return _gone(request)
        return self.render(
            request,
            "organizations/duplicates/compare.html",
            _("Are these the same organization?"),
            original=pair,
            pair=pair,
            fields=_fields_side_by_side(pair.first, pair.second),
            sides=_details_side_by_side(pair.first, pair.second),
        )

    @method_decorator([permission_required(MAY_DECIDE, raise_exception=True), require_POST])
    def merge(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm("organizations.change_organization"):
            raise PermissionDenied
        chosen = {name: int(side) for name in merging.CHOICES if (side := request.POST.get(name, "")).isdecimal()}
        try:
            pair = Duplicate.objects.get(pk=pk)
            kept = merging.merge(
                pair.first, pair.second, request.user, chosen, other_site_is_wrong="wrong_site" in request.POST
            )
        except (Duplicate.DoesNotExist, Organization.DoesNotExist):
            return _gone(request)
        link = reverse("admin:organizations_organization_change", args=[kept.pk])
        if not Duplicate.objects.suggested().exists():
            messages.success(request, gettext("The two records are now one."))
            return redirect(link)
        texts = gettext("The two records are now one."), link, gettext("Open it")
        messages.success(request, format_html('{} <a href="{}" class="bf-link">{}</a>', *texts))
        return _next()

    @method_decorator([permission_required(MAY_DECIDE, raise_exception=True), require_POST])
    def dismiss(self, request: StaffRequest, pk: int) -> HttpResponse:
        if not (pair := Duplicate.objects.filter(pk=pk).first()):
            return _gone(request)
        suggesting.dismiss(pair, request.user)
        messages.success(request, gettext("These two will not be suggested again."))
        return _next()


def _with_town(organization: Organization) -> str:
    return format_html('{} <span class="bf-muted">{}</span>', organization.name, organization.city)


def _next() -> HttpResponse:
    return redirect(Duplicate.objects.suggested().first() or "admin:organizations_duplicate_changelist")


def _gone(request: HttpRequest) -> HttpResponse:
    messages.info(request, gettext("This pair has been dealt with in the meantime."))
    return redirect("admin:organizations_duplicate_changelist")


def _fields_side_by_side(first: Organization, second: Organization) -> list[dict[str, Any]]:
    """A line for each field that either has. There is a choice where they differ, unless one is merely empty."""
    lines = []
    for name in merging.CHOICES:
        stays = merging.preferred(name, first, second)
        sides = [{"pk": one.pk, "text": _text(one, name), "stays": one is stays} for one in (first, second)]
        texts = {side["text"] for side in sides}
        if any(texts):
            label = capfirst(str(getattr(Organization._meta.get_field(name), "verbose_name", name)))
            choice = len(texts) > 1 and (all(texts) or not _text(stays, name))
            if name == "chosen_origins" and not stays.source_of(name):
                choice = False  # they go with the text of the origin
            lines.append({"name": name, "label": label, "sides": sides, "choice": choice})
    return lines


def _details_side_by_side(first: Organization, second: Organization) -> list[dict[str, Any]]:
    """The values of a record that is closed to outreach are not shown."""
    both = Organization.objects.filter(pk__in=[first.pk, second.pk])
    active = set(both.active().values_list("pk", flat=True))
    shared = set(first.contacts.filter(digest__in=second.contacts.values("digest")).values_list("digest", flat=True))
    return [
        {
            "organization": one,
            "active": one.pk in active,
            "contacts": [
                (contact, contact.digest in shared)
                for contact in (one.contacts.unexpired().order_by("kind", "rank") if one.pk in active else ())
            ],
            "events": one.events.count(),
        }
        for one in (first, second)
    ]


def _text(organization: Organization, name: str) -> str:
    display = getattr(organization, f"get_{name}_display", None)
    return str((display() if display else getattr(organization, name)) or "")
