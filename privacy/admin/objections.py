from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations import objections
from organizations.exports import exporting
from organizations.models import Objection, Organization
from privacy.forms import ObjectionForm

Channel = Objection.Channel
DECIDE = "organizations.change_objection"
SHOWN = 50


class RecordForm(ObjectionForm):
    channel = forms.ChoiceField(
        label=_("It came by"), choices=[(one.value, one.label) for one in (Channel.MAIL, Channel.PHONE, Channel.LETTER)]
    )
    organization = forms.ModelChoiceField(Organization.objects.all(), required=False, widget=forms.HiddenInput)
    field_order = ["channel"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["own_details_only"].label = _("Only the person’s own details")

    def organizations(self) -> list[Organization]:
        return [chosen] if (chosen := self.cleaned_data.get("organization")) else []


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("new", _("new")), ("in_force", _("in force")), ("lifted", _("lifted"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Objection]) -> QuerySet[Objection]:
        if self.value() == "new":
            return queryset & Objection.objects.unseen()
        return queryset.filter(lifted_at__isnull=self.value() == "in_force") if self.value() else queryset


@admin.register(Objection)
class ObjectionAdmin(PagesAdmin):
    list_display = ["__str__", "hint", "created_at", "channel", "state"]
    list_filter = [StateFilter, "channel"]
    list_before_template = "privacy/objections/explanation.html"
    search_fields = ["hint"]
    ordering = ["-pk"]
    actions = ["mark_seen"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/seen/", view(self.seen), name="organizations_objection_seen"),
            path("<int:pk>/lift/", view(self.lift), name="organizations_objection_lift"),
            path("<int:pk>/tenants/", view(self.spare), name="organizations_objection_spare"),
            *super().get_urls(),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Objection | None = None) -> bool:
        return False

    @admin.display(description=_("state"))
    def state(self, objection: Objection) -> str:
        tone, label = ("good", _("in force")) if objection.seen_at else ("warn", _("new"))
        if objection.lifted_at:
            tone, label = "", _("lifted")
        return format_html('<span class="bf-badge {}">{}</span>', tone, label)

    @admin.action(description=_("Mark as seen"), permissions=["change"])
    def mark_seen(self, request: HttpRequest, queryset: QuerySet[Objection]) -> None:
        queryset.filter(seen_at=None).update(seen_at=timezone.now())
        self.message_user(request, gettext("Marked as seen."))

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = RecordForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return self.render(request, "privacy/objections/record.html", _("Record an objection"), form=form)
        objection = form.record(form.cleaned_data["channel"], request.user)
        return self._done(request, objection, gettext("The objection is in effect."))

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        objection = self.readable_or_404(request, object_id)
        covered = objections.covered(objection).order_by("sort_name")
        return self.render(
            request,
            "privacy/objections/objection.html",
            objection,
            original=objection,
            state=self.state(objection),
            covered=covered[:SHOWN],
            more=max(covered.count() - SHOWN, 0),
            tenants=objections.tenants(objection).order_by("sort_name"),
            spared=set(objection.spared.values_list("pk", flat=True)),
            exports=exporting.exports_concerning(objection),
            may_lift=_can_be_lifted(objection),
        )

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def seen(self, request: StaffRequest, pk: int) -> HttpResponse:
        self.mark_seen(request, Objection.objects.filter(pk=pk))
        return redirect("admin:organizations_objection_changelist")

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def lift(self, request: StaffRequest, pk: int) -> HttpResponse:
        objection, reason = get_object_or_404(Objection, pk=pk), request.POST.get("reason", "").strip()
        if not _can_be_lifted(objection):
            return self._done(request, objection, gettext("This objection cannot be lifted."), "error")
        if not reason:
            return self._done(request, objection, gettext("Say why you lift it."), "error")
        objections.lift(objection, request.user, reason)
        return self._done(request, objection, gettext("The objection is lifted."))

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def spare(self, request: StaffRequest, pk: int) -> HttpResponse:
        objection = get_object_or_404(Objection, pk=pk)
        ticked = set(request.POST.getlist("spared"))
        tenants = objections.tenants(objection).values_list("pk", flat=True)
        objection.spared.set([one for one in tenants if "all" in request.POST or str(one) in ticked])
        self.log_change(request, objection, [{"changed": {"fields": ["others on this host that outreach may use"]}}])
        return self._done(request, objection, gettext("Your decision is saved."))

    def _done(self, request: HttpRequest, objection: Objection, message: str, level: str = "success") -> HttpResponse:
        self.message_user(request, message, level)
        return redirect("admin:organizations_objection_change", objection.pk)


def _can_be_lifted(objection: Objection) -> bool:
    """An erased value stays forgotten whatever becomes of its objection."""
    return not objection.lifted_at and not (objection.channel == Channel.ERASURE and objection.own_details_only)
