"""The privacy officer's pages: requests, the search of all stored text, and erasing or restricting an organization."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import formats, timezone
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from betfrika.lib import smtp
from betfrika.lib.admin import PagesAdmin, StaffRequest
from betfrika.lib.hashing import digest
from organizations.contacts import Unstorable
from organizations.exports.exporting import exports_of
from organizations.models import Contact, Organization
from privacy import notices
from privacy.erasure import erasing, retention, search
from privacy.erasure.search import Hit
from privacy.models import DUE_SOON, RightsRequest
from privacy.rights import cases, corrections, letters, report, restriction
from privacy.rights.staff_forms import AnswerForm, EntryForm, Query, QueryForm
from privacy.rights.views import as_file

DECIDE = "privacy.change_rightsrequest"
ERASE = "organizations.delete_organization"
SHOWN = 200
State = RightsRequest.State
TONES = {State.OPEN: "warn", State.ERASING: "info", State.DONE: "good"}


class PrivacyTools(PagesAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("search/", view(self.search), name="privacy_rightsrequest_search"),
            path(
                "organization/<int:pk>/erase/",
                view(self.erase_organization),
                name="privacy_rightsrequest_erase_organization",
            ),
            path(
                "organization/<int:pk>/restrict/",
                view(self.restrict_organization),
                name="privacy_rightsrequest_restrict_organization",
            ),
            *super().get_urls(),
        ]

    @method_decorator(permission_required(DECIDE, raise_exception=True))
    def search(self, request: StaffRequest) -> HttpResponse:
        """By POST, so that what is looked for stands in no URL and no log."""
        form = QueryForm(request.POST if request.method == "POST" else None)
        found: dict[str, Any] = {}
        if form.is_valid():
            retention.purge()  # if the purge is late, what has expired must not show here
            query, action = form.query, request.POST.get("action", "")
            if query.value and action == "download":
                return as_file(report.about(query.value))
            found = {"query": query, "exports": _exports(query)} | _act(request, query, action)
        return self.render(
            request, "privacy/rights/search.html", _("Search all stored text"), opts=None, form=form, **found
        )

    @method_decorator(permission_required(ERASE, raise_exception=True))
    def erase_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        organization = get_object_or_404(Organization, pk=pk)
        if request.method == "GET":
            context = {"opts": None, "organization": organization, "exports": exports_of([organization])}
            return self.render(request, "privacy/rights/erase_organization.html", _("Erase an organization"), **context)
        erasing.erase_organization(organization, request.user)
        self.message_user(request, gettext("The organization is erased."))
        return redirect("admin:organizations_organization_changelist")

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def restrict_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        chosen = Organization.objects.filter(pk=get_object_or_404(Organization, pk=pk).pk)
        if "release" in request.POST:
            restriction.release(chosen)
        else:
            restriction.restrict(chosen)
        return redirect("admin:organizations_organization_change", pk)


def _act(request: StaffRequest, query: Query, action: str) -> dict[str, Any]:
    if action == "erase" and query.can_be_erased:
        left = erasing.erase_value(query.value, request.user) if query.value else erasing.erase_name(query.text)
        return {"erased": True, "rows": _rows(left[:SHOWN])}
    if query.value and action == "restrict":
        restriction.restrict_value(query.value)
    elif query.value and action == "release":
        restriction.release_value(query.value)
    hits = list(islice(search.everywhere(query.finder), SHOWN + 1))
    return {
        "rows": _rows(hits[:SHOWN]),
        "more": len(hits) > SHOWN,
        "files": len(search.mail_files(query.finder)),
        "restrictions": restriction.states_of(query.value) if query.value else set(),
    }


def _rows(hits: Iterable[Hit]) -> list[dict[str, Any]]:
    hits = list(hits)
    owners = Organization.objects.only("name").in_bulk({hit.organization_id for hit in hits} - {None})
    return [
        {
            "place": hit.rule.name or hit.model._meta.verbose_name,
            "organization": owners.get(hit.organization_id),
            "excerpt": next(iter(hit.excerpts.values())),
        }
        for hit in hits
    ]


def _exports(query: Query) -> list[Any]:
    """A person's value is never exported."""
    hashed = digest(query.value.kind, query.value.key) if query.value else ""
    holders = Contact.objects.generic().filter(digest=hashed).values("organization")
    return list(exports_of(Organization.objects.filter(pk__in=holders)))


class WorkFilter(admin.SimpleListFilter):
    title = _("needs a person")
    parameter_name = "waiting"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Yes"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[RightsRequest]:
        return queryset.awaiting_officer() if self.value() else queryset


@admin.register(RightsRequest)
class RightsRequestAdmin(PrivacyTools):
    list_display = ["__str__", "kind", "status", "created_at", "deadline"]
    list_filter = [WorkFilter, "state", "kind"]
    list_before_template = "privacy/rights/explanation.html"
    ordering = [F("closed_at").desc(nulls_first=True), "due_on"]
    actions = None

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/approve/", view(self.approve), name="privacy_rightsrequest_approve"),
            path("<int:pk>/answer/", view(self.answer), name="privacy_rightsrequest_answer"),
            path("notice/<int:pk>/", view(self.notice), name="privacy_rightsrequest_notice"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"mail_is_set_up": smtp.is_set_up()})

    def has_delete_permission(self, request: HttpRequest, obj: RightsRequest | None = None) -> bool:
        return False

    @admin.display(description=_("state"), ordering="state")
    def status(self, case: RightsRequest) -> str:
        tone = TONES.get(State(case.state), "")
        return format_html('<span class="bf-badge {}">{}</span>', tone, case.get_state_display())

    @admin.display(description=_("answer by"), ordering="due_on")
    def deadline(self, case: RightsRequest) -> str:
        day = formats.date_format(case.due_on)
        if case.closed_at or case.state == State.UNCONFIRMED or case.due_on > timezone.localdate() + DUE_SOON:
            return day
        tone, label = ("bad", _("overdue")) if case.is_overdue else ("warn", _("due soon"))
        return format_html('{} <span class="bf-badge {}">{}</span>', day, tone, label)

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = EntryForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return self.render(request, "privacy/rights/enter.html", _("Record a request"), form=form)
        cases.enter(form.instance)
        return _back_to(form.instance.pk)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        case = self.readable_or_404(request, object_id)
        return self._show(request, case, AnswerForm())

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def approve(self, request: StaffRequest, pk: int) -> HttpResponse:
        case = get_object_or_404(RightsRequest, pk=pk)
        try:
            if cases.can_be_approved(case):
                cases.approve(case, request.user)
        except Unstorable:
            text = gettext("Nothing was changed: one of the new values was erased before, and cannot be stored.")
            self.message_user(request, text, messages.ERROR)
        return _back_to(pk)

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def answer(self, request: StaffRequest, pk: int) -> HttpResponse:
        case, form = get_object_or_404(RightsRequest, pk=pk), AnswerForm(request.POST)
        if not form.is_valid():
            return self._show(request, case, form)
        if "extend" in request.POST:
            cases.extend(case, form.cleaned_data["message"])
        else:
            cases.answer(case, request.user, form.cleaned_data["message"], refuse="refuse" in request.POST)
        return _back_to(pk)

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def notice(self, request: StaffRequest, pk: int) -> HttpResponse:
        case = get_object_or_404(RightsRequest, notices=pk)
        notice = case.notices.get(pk=pk)
        if "again" in request.POST:
            notices.send_again(notice, letters.with_fresh_link(case, notice.body))
        elif notice.needs_a_person:
            notices.mark_sent_by_hand(notice)
        return _back_to(case.pk)

    def _show(self, request: HttpRequest, case: RightsRequest, form: AnswerForm) -> HttpResponse:
        organizations, approvable = list(case.organizations.all()), cases.can_be_approved(case)
        proposed = case.corrections.select_related("organization", "contact").order_by("pk")
        to_release = organizations if approvable and case.kind == RightsRequest.Kind.ACCESS else []
        written = list(case.notices.order_by("pk"))
        for notice in written:
            notice.body = letters.with_fresh_link(case, notice.body)
        return self.render(
            request,
            "privacy/rights/case.html",
            str(case),
            mail_is_set_up=smtp.is_set_up(),
            original=case,
            case=case,
            form=form,
            status=self.status(case),
            deadline=self.deadline(case),
            organizations=organizations,
            approvable=approvable,
            may_extend=cases.may_extend(case),
            corrections=[(one, corrections.label(one.field), corrections.current(one)) for one in proposed],
            notes=[note for one in to_release for note in report.notes(one, timezone.now())],
            notices=written,
            exports=cases.exports_to_recall(case),
        )


def _back_to(pk: int) -> HttpResponse:
    return redirect("admin:privacy_rightsrequest_change", pk)
