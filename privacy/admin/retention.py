"""How long things are kept, and the organizations that are up for review."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations.models import Organization
from organizations.models.organization import OrganizationQuerySet
from privacy import inventory
from privacy.admin.searches import DECIDE, ERASE
from privacy.erasure import retention, searches
from privacy.models import DormantOrganization

MOST_ERASED = 500  # at one click


@admin.register(DormantOrganization)
class DormantAdmin(PagesAdmin):
    list_display = ["name", "city", "country", "stage", "confirmed_at", "created_at"]
    list_before_template = "privacy/retention/explanation.html"
    ordering = ["pk"]
    actions = ["keep", "erase"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("retention/", view(self.retention), name="privacy_dormantorganization_retention"),
            path("purge/", view(self.purge), name="privacy_dormantorganization_purge"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return retention.dormant(DormantOrganization.objects.all())

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: Any, obj: Organization | None = None) -> bool:
        return request.user.has_perm("organizations.view_organization")

    def has_keep_permission(self, request: StaffRequest) -> bool:
        return request.user.has_perm("organizations.change_organization") or self.has_erase_permission(request)

    def has_erase_permission(self, request: StaffRequest) -> bool:
        return request.user.has_perm(ERASE)

    def has_add_permission(self, request: HttpRequest, obj: Organization | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return redirect("admin:organizations_organization_change", object_id)

    @admin.action(description=_("Keep for two more years"), permissions=["keep"])
    def keep(self, request: HttpRequest, chosen: OrganizationQuerySet) -> None:
        self.message_user(request, gettext("Organizations kept: %(count)s") % {"count": retention.keep(chosen)})

    @admin.action(description=_("Erase…"), permissions=["erase"])
    def erase(self, request: StaffRequest, chosen: OrganizationQuerySet) -> HttpResponse | None:
        batch = list(chosen[:MOST_ERASED])
        if "sure" not in request.POST:
            context = {"organizations": batch, "total": chosen.count()}
            return self.render(request, "privacy/retention/erase.html", _("Erase dormant organizations"), **context)
        searches.discard(Organization.objects.filter(pk__in=[one.pk for one in batch]), request.user)
        self.message_user(request, gettext("Organizations erased: %(count)s") % {"count": len(batch)})
        return None

    @method_decorator([permission_required("privacy.view_rightsrequest", raise_exception=True), require_GET])
    def retention(self, request: StaffRequest) -> HttpResponse:
        rows = [
            (rule.name or model._meta.verbose_name_plural, inventory.how_long(rule), rule.erasure.label)
            for model, rule in inventory.rules()
            if rule.erasure != inventory.Erasure.NOTHING
        ]
        context = {"rows": rows, "last": retention.last_purge(), "overdue": retention.is_overdue()}
        return self.render(request, "privacy/retention/table.html", _("Retention"), opts=None, **context)

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def purge(self, request: StaffRequest) -> HttpResponse:
        if retention.purge() is None:
            self.message_user(request, gettext("Another purge is under way."))
        return redirect("admin:privacy_dormantorganization_retention")
