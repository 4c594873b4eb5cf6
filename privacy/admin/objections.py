from typing import Any, NamedTuple

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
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
from django_stubs_ext import StrOrPromise

from betfrika.lib.admin import PagesAdmin, StaffRequest, id_in
from organizations import covering, objections
from organizations.exports import exporting
from organizations.models import Objection, Organization
from organizations.models.lists import Import
from organizations.models.objection import DIRECT_SIGNS, SIGNS
from organizations.models.organization import OrganizationQuerySet
from organizations.outreach.inbox import filing
from organizations.values.keys import scope_of
from organizations.values.websites import normalize_website, readable
from privacy.forms import ObjectionForm

Channel = Objection.Channel
DECIDE = "organizations.change_objection"
PAGE_LENGTH = 200
NAMES_IN_LIST = 3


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


class LiftForm(forms.Form):
    reason = forms.CharField(max_length=5000)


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
    list_display = ["__str__", "concerns", "whom", "created_at", "channel", "state"]
    list_filter = [StateFilter, "channel"]
    list_before_template = "privacy/objections/explanation.html"
    list_per_page = 50
    search_fields = ["hint", "organizations__name"]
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

    def get_queryset(self, request: HttpRequest) -> QuerySet[Objection]:
        return Objection.objects.prefetch_related("organizations").order_by("-pk")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Objection], search_term: str) -> Any:
        found, has_doubles = super().get_search_results(request, queryset, search_term)
        if not search_term.strip():
            return found, has_doubles
        typed = search_term.strip().lower()
        typed = readable(scope_of(url)) if (url := normalize_website(typed)) else typed
        as_read = [pk for pk, hint in queryset.values_list("pk", "hint") if typed in readable(hint)]
        return found | queryset.filter(pk__in=as_read), has_doubles

    @admin.display(description=_("concerns"))
    def concerns(self, objection: Objection) -> str:
        return readable(objection.hint)

    @admin.display(description=_("organizations"))
    def whom(self, objection: Objection) -> str:
        """The page of each has them all; asking that for every row would be slow."""
        found = objection.organizations.all() or covering.concerned(objection, with_spared=False)
        names = [one.name for one in found[: NAMES_IN_LIST + 1]]
        return ", ".join(names[:NAMES_IN_LIST]) + (", …" if names[NAMES_IN_LIST:] else "")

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
        page, repeats = _page(objection, request), objections.repeats(objection)
        rows = _rows(objection, list(page))
        return self.render(
            request,
            "privacy/objections/objection.html",
            objection,
            original=objection,
            state=self.state(objection),
            hint=readable(objection.hint),
            page=page,
            rows=rows,
            can_spare=any(row.can_be_spared for row in rows) and request.user.has_perm(DECIDE),
            is_wide=not objection.seen_at and page.paginator.count > objections.HANDFUL,
            repeats=repeats,
            passed_over=covering.passed_over(objection),
            imports=Import.objects.filter(pk__in=_imports_of([objection, *repeats]), started_at__isnull=False),
            exports=exporting.exports_concerning(objection),
            may_lift=_can_be_lifted(objection),
        )

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def seen(self, request: StaffRequest, pk: int) -> HttpResponse:
        self.mark_seen(request, Objection.objects.filter(pk=pk))
        return redirect("admin:organizations_objection_changelist")

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def lift(self, request: StaffRequest, pk: int) -> HttpResponse:
        objection, form = get_object_or_404(Objection, pk=pk), LiftForm(request.POST)
        if not _can_be_lifted(objection):
            return self._done(request, objection, gettext("This objection cannot be lifted."), "error")
        if not form.is_valid():
            return self._done(request, objection, gettext("Say why you lift it."), "error")
        objections.lift(objection, request.user, form.cleaned_data["reason"])
        filing.catch_up()
        return self._done(request, objection, gettext("The objection is lifted."))

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def spare(self, request: StaffRequest, pk: int) -> HttpResponse:
        """Only for those that the page showed: nobody is spared unseen, and no colleague's decision is undone."""
        objection = get_object_or_404(Objection.objects.in_force(), pk=pk, own_details_only=False)

        def posted(name: str) -> set[Organization]:
            return set(covering.concerned(objection).filter(pk__in=map(id_in, request.POST.getlist(name))))

        ticked = posted("shown" if "all" in request.POST else "spared") - covering.objectors(objection)
        unticked = posted("was_spared") - ticked
        for one in (objection, *objections.repeats(objection)):
            objections.spare(one, (set(one.spared.all()) | ticked) - unticked)
            Objection.objects.unseen().filter(pk=one.pk).update(seen_at=timezone.now())
        filing.catch_up()
        self.log_change(request, objection, [{"changed": {"fields": ["spared"]}}])
        return self._done(request, objection, gettext("Your decision is saved."))

    def _done(self, request: HttpRequest, objection: Objection, message: str, level: str = "success") -> HttpResponse:
        self.message_user(request, message, level)
        return redirect("admin:organizations_objection_change", objection.pk)


def _can_be_lifted(objection: Objection) -> bool:
    """An erased value stays forgotten whatever becomes of its objection, and a restriction is ended as such."""
    is_our_own = objection.channel in (Channel.ERASURE, Channel.RESTRICTION) and objection.own_details_only
    return not objection.lifted_at and not is_our_own


class Row(NamedTuple):
    organization: Organization
    reason: StrOrPromise  # why it is covered; empty if it is not
    loses_details: bool
    is_spared: bool
    can_be_spared: bool
    others: list[Objection]  # that keep it closed where this one does not


def _page(objection: Objection, request: HttpRequest) -> Page[Organization]:
    everyone = covering.concerned(objection).order_by("sort_name", "pk")
    return Paginator(everyone, PAGE_LENGTH).get_page(request.GET.get("page"))


def _rows(objection: Objection, organizations: list[Organization]) -> list[Row]:
    shown = Organization.objects.filter(pk__in=[one.pk for one in organizations])
    reasons = _reasons(objection, shown)
    holders, spared, closed = (
        set(shown & covering.holders(objection)),
        set(objection.spared.all()),
        set(shown.closed()),
    )
    objectors = covering.objectors(objection)
    is_open_to_decision = not (objection.lifted_at or objection.own_details_only)
    return [
        Row(
            one,
            reasons.get(one, ""),
            one in holders,
            one in spared,
            is_open_to_decision and one not in objectors,
            covering.against(one) if one in closed and (objection.lifted_at or one not in reasons) else [],
        )
        for one in organizations
    ]


def _reasons(objection: Objection, shown: OrganizationQuerySet) -> dict[Organization, StrOrPromise]:
    """Whoever is tied to it also shows the signs that were derived from itself, and these explain nothing."""
    tied = (shown.covered_by(objection, []), _("the objection named it, or a detail that it had then"))
    direct, others = (
        [(shown.showing(objection, sign), sign.reason) for sign in some] for some in (DIRECT_SIGNS, SIGNS)
    )
    return {one: reason for organizations, reason in reversed([*direct, tied, *others]) for one in organizations}


def _imports_of(some: list[Objection]) -> QuerySet[Any]:
    return Objection.imports.through.objects.filter(objection__in=some).values("import_id")
