"""The privacy officer's pages for requests, and for erasing or restricting an organization."""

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
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from betfrika.lib.mail import smtp
from organizations.contacts import Unstorable
from organizations.exports.exporting import exports_of
from organizations.models import Organization
from privacy import notices
from privacy.admin.searches import DECIDE, ERASE, erased_places, progress_of
from privacy.erasure import searches
from privacy.models import DUE_SOON, RightsRequest
from privacy.rights import cases, corrections, letters, report, restriction
from privacy.rights.staff_forms import AnswerForm, EntryForm, NotesForm

State = RightsRequest.State
TONES = {State.OPEN: "warn", State.ERASING: "info", State.DONE: "good"}


class WorkFilter(admin.SimpleListFilter):
    title = _("needs a person")
    parameter_name = "waiting"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Yes"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[RightsRequest]:
        return queryset.awaiting_officer() if self.value() else queryset


@admin.register(RightsRequest)
class RightsRequestAdmin(PagesAdmin):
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
            path("<int:pk>/told/", view(self.told), name="privacy_rightsrequest_told"),
            path("<int:pk>/end/", view(self.end_restriction), name="privacy_rightsrequest_end"),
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
            path("notice/<int:pk>/", view(self.notice), name="privacy_rightsrequest_notice"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"mail_is_set_up": smtp.is_set_up()})

    def has_delete_permission(self, request: HttpRequest, obj: RightsRequest | None = None) -> bool:
        return False

    @admin.display(description=_("state"), ordering="state")
    def status(self, case: RightsRequest) -> str:
        badges = [(TONES.get(State(case.state), ""), case.get_state_display())]
        if case.export_ids and case.has_recipients_to_tell:
            badges.append(("warn", gettext("recipients to tell")))
        return format_html_join(" ", '<span class="bf-badge {}">{}</span>', badges)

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
        notes = NotesForm(_notes_to_release(case), request.POST)
        try:
            if cases.can_be_approved(case) and notes.is_valid():
                cases.approve(case, request.user, notes.cleaned_data)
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

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def told(self, request: StaffRequest, pk: int) -> HttpResponse:
        cases.note_recipients_told(get_object_or_404(RightsRequest, pk=pk), request.user)
        return _back_to(pk)

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def end_restriction(self, request: StaffRequest, pk: int) -> HttpResponse:
        case = get_object_or_404(RightsRequest, pk=pk)
        if case.is_restricting:
            restriction.end(case, request.user)
            self.message_user(request, gettext("The restriction has ended."))
        return _back_to(pk)

    @method_decorator(permission_required(ERASE, raise_exception=True))
    def erase_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        organization = get_object_or_404(Organization, pk=pk)
        if request.method != "POST":
            context = {"opts": None, "organization": organization, "exports": exports_of([organization])}
            return self.render(request, "privacy/rights/erase_organization.html", _("Erase an organization"), **context)
        return redirect(searches.erase_organization(organization, request.user))

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def restrict_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        chosen = Organization.objects.filter(pk=get_object_or_404(Organization, pk=pk).pk)
        if "release" in request.POST:
            restriction.release(chosen, request.user)
        else:
            restriction.restrict(chosen)
            if holders := sorted(set(exports_of(chosen).values_list("taken_by", flat=True))):
                text = gettext("These people hold an exported copy. Please tell them of the restriction: %(names)s")
                self.message_user(request, text % {"names": ", ".join(holders)}, messages.WARNING)
        return redirect("admin:organizations_organization_change", pk)

    def _show(self, request: HttpRequest, case: RightsRequest, form: AnswerForm) -> HttpResponse:
        organizations, approvable = list(case.organizations.all()), cases.can_be_approved(case)
        proposed = case.corrections.select_related("organization", "contact").order_by("pk")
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
            notes=NotesForm(_notes_to_release(case)),
            erased=erased_places(case.searches.all()),
            **progress_of(case.searches.unfinished().order_by("pk").first()),
            notices=written,
            exports=cases.exports_to_recall(case),
        )


def _back_to(pk: int) -> HttpResponse:
    return redirect("admin:privacy_rightsrequest_change", pk)


def _notes_to_release(case: RightsRequest) -> dict[str, report.Section]:
    is_asked = case.kind == RightsRequest.Kind.ACCESS and cases.can_be_approved(case)
    organizations = case.organizations.all() if is_asked else ()
    return {pk: note for one in organizations for pk, note in report.notes(one, timezone.now()).items()}
