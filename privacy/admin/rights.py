"""The privacy officer's list of requests, and the page of one."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.workbench.pages import StaffRequest, view
from organizations.contacts import Unstorable
from privacy import mail
from privacy.admin.tools import DECIDE, PrivacyTools
from privacy.models.rights import DUE_SOON, RightsRequest
from privacy.rights import cases, corrections, letters, report
from privacy.rights.staff_forms import AnswerForm, EntryForm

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
class RightsRequestAdmin(PrivacyTools):
    list_display = ["__str__", "kind", "status", "created_at", "deadline"]
    list_filter = [WorkFilter, "state", "kind"]
    list_before_template = "rights/explanation.html"
    ordering = [F("closed_at").desc(nulls_first=True), "due_on"]
    actions = None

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
            return self.render(request, "rights/enter.html", _("Record a request"), form=form)
        cases.enter(form.instance)
        return _back_to(form.instance.pk)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (case := self.get_object(request, object_id)):
            raise Http404
        return self._show(request, case, AnswerForm())

    @view("<int:pk>/approve/", DECIDE, methods=["POST"])
    def approve(self, request: StaffRequest, pk: int) -> HttpResponse:
        case = get_object_or_404(RightsRequest, pk=pk)
        try:
            if cases.can_be_approved(case):
                cases.approve(case, request.user)
        except Unstorable:
            text = gettext("Nothing was changed: one of the new values was erased before, and cannot be stored.")
            self.message_user(request, text, messages.ERROR)
        return _back_to(pk)

    @view("<int:pk>/answer/", DECIDE, methods=["POST"])
    def answer(self, request: StaffRequest, pk: int) -> HttpResponse:
        case, form = get_object_or_404(RightsRequest, pk=pk), AnswerForm(request.POST)
        if not form.is_valid():
            return self._show(request, case, form)
        if "extend" in request.POST:
            cases.extend(case, form.cleaned_data["message"])
        else:
            cases.answer(case, request.user, form.cleaned_data["message"], refuse="refuse" in request.POST)
        return _back_to(pk)

    @view("notice/<int:pk>/", DECIDE, methods=["POST"])
    def notice(self, request: StaffRequest, pk: int) -> HttpResponse:
        case = get_object_or_404(RightsRequest, notices=pk)
        notice = case.notices.get(pk=pk)
        if "again" in request.POST:
            mail.send_again(notice, letters.with_fresh_link(case, notice.body))
        elif notice.needs_a_person:
            mail.mark_sent_by_hand(notice)
        return _back_to(case.pk)

    def _show(self, request: HttpRequest, case: RightsRequest, form: AnswerForm) -> HttpResponse:
        organizations, approvable = list(case.organizations.all()), cases.can_be_approved(case)
        proposed = case.corrections.select_related("organization", "contact").order_by("pk")
        to_release = organizations if approvable and case.kind == RightsRequest.Kind.ACCESS else []
        notices = list(case.notices.order_by("pk"))
        for notice in notices:
            notice.body = letters.with_fresh_link(case, notice.body)
        return self.render(
            request,
            "rights/case.html",
            str(case),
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
            notices=notices,
            exports=cases.exports_to_recall(case),
        )


def _back_to(pk: int) -> HttpResponse:
    return redirect("admin:privacy_rightsrequest_change", pk)
