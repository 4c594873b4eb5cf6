"""Mailings: sending, and the letters and call list that go with one."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from betfrika.celery import wake
from betfrika.lib.admin import StaffRequest, id_in
from betfrika.lib.mail import smtp
from betfrika.lib.mail.smtp import Outcome
from organizations import tasks
from organizations.admin.mailing_reminders import ReminderButtons
from organizations.admin.mailing_writing import CHANGE, WritingPages, download
from organizations.models import Organization
from organizations.models.outreach import Mailing, Recipient, Step
from organizations.models.saved_view import SavedView
from organizations.outreach import letters, mailings, outgoing, overview, pdf, previews, reminders, results, sending

EXPORT = "organizations.export_organization"
MAY_START = ["organizations.add_mailing", CHANGE]


@admin.action(description=gettext_lazy("Write to them (start a mailing)"), permissions=["mail"])
def start_mailing(
    modeladmin: admin.ModelAdmin, request: StaffRequest, queryset: QuerySet[Organization]
) -> HttpResponse:
    return to_writing(mailings.create_once(queryset, request.user))


def to_writing(mailing: Mailing) -> HttpResponse:
    """The worker checks the rest of a long selection meanwhile."""
    wake(tasks.send_mailings)
    return redirect("admin:organizations_mailing_write", mailing.pk)


@admin.register(Mailing)
class MailingAdmin(WritingPages, ReminderButtons):
    list_display = ["name", "state", "sent", "printed", "author", "created_at"]
    change_list_template = "organizations/outreach/mailings.html"
    list_select_related = ["author"]
    ordering = ["-pk"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("new/", view(self.new), name="organizations_mailing_new"),
            path("<int:pk>/check/", view(self.check_again), name="organizations_mailing_check_again"),
            path("<int:pk>/test/", view(self.send_test), name="organizations_mailing_send_test"),
            path("<int:pk>/send/", view(self.send), name="organizations_mailing_send"),
            path("<int:pk>/pause/", view(self.pause), name="organizations_mailing_pause"),
            path(
                "<int:pk>/sample/<slug:language>.pdf",
                view(self.sample_letter),
                name="organizations_mailing_sample_letter",
            ),
            path(
                "<int:pk>/letters/<int:number>/make/",
                view(self.make_letters),
                name="organizations_mailing_make_letters",
            ),
            path(
                "<int:pk>/letters/<int:number>/",
                view(self.download_letters),
                name="organizations_mailing_download_letters",
            ),
            path(
                "<int:pk>/letters/<int:number>/take-back/",
                view(self.take_back_letters),
                name="organizations_mailing_take_back_letters",
            ),
            path("<int:pk>/calls/", view(self.download_calls), name="organizations_mailing_download_calls"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # a mailing starts from a view or a selection in the list of organizations

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the thousands of recipients. What was sent stays on record."""
        return [line for mailing in objs for line in (mailing.name, _lost_with(mailing)) if line], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Mailing) -> None:
        letters.delete_with_batches(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Mailing]) -> None:
        for mailing in queryset:
            letters.delete_with_batches(mailing)

    @admin.display(description=gettext_lazy("e-mails sent"))
    def sent(self, mailing: Mailing) -> int:
        return results.sent_by(mailing)["mails"]

    @admin.display(description=gettext_lazy("letters"))
    def printed(self, mailing: Mailing) -> int:
        return mailing.recipients.filter(state=Recipient.State.PRINTED).count()

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        mailing = self.readable_or_404(request, object_id)
        page = overview.Overview(mailing)
        return self.render(
            request, "organizations/outreach/mailing.html", mailing.name, original=mailing, mailing=mailing, page=page
        )

    @method_decorator([permission_required(MAY_START, raise_exception=True), require_GET])
    def new(self, request: StaffRequest) -> HttpResponse:
        views = SavedView.objects.seen_by(request.user)
        return self.render(request, "organizations/outreach/new_mailing.html", _("New mailing"), views=views)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def check_again(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailings.check_again(get_object_or_404(Mailing, pk=pk))
        wake(tasks.send_mailings)
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def send_test(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not smtp.wire_address(request.user.email):
            messages.error(request, _("Your account has no e-mail address yet."))
        elif is_ready(request, mailing, outgoing.missing_for_mail()):
            preview = _preview(mailing, request.POST.get("language", ""), id_in(request.POST.get("reminder", "")))
            outcome, reply = sending.send_test(preview.message, request.user)
            if outcome == Outcome.SENT:
                messages.success(request, _("The test is on its way to you."))
            else:
                messages.error(request, f"{_('The mail server did not take the test.')} {reply}")
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def send(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if is_ready(request, mailing, outgoing.missing_for_mail()):
            mailings.start(mailing, at_once="at_once" in request.POST)
            self.log_change(request, mailing, _("Started sending."))
            wake(tasks.send_mailings)
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def pause(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailings.pause(get_object_or_404(Mailing, pk=pk))
        return _back(pk)

    @method_decorator([permission_required(EXPORT, raise_exception=True), require_GET])
    def sample_letter(self, request: StaffRequest, pk: int, language: str) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        sample = _sample(mailing, Step.LETTER, language)
        letter = letters.letter(sample.row, sample.approach)
        return HttpResponse(pdf.render([letter], stamp=_("Sample, not to be posted")), "application/pdf")

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def make_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if is_ready(request, mailing, outgoing.missing_for_letters()):
            letters.make_batch(mailing, number, request.user)
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def take_back_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        letters.take_back(get_object_or_404(Mailing, pk=pk), number)
        messages.success(request, _("These letters no longer count as sent. You can make them again."))
        return _back(pk)

    @method_decorator([permission_required(EXPORT, raise_exception=True), require_POST])
    def download_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not is_ready(request, mailing, outgoing.missing_for_letters()):
            return _back(pk)
        window = "right" if request.POST.get("window") == "right" else "left"
        if content := letters.export_batch(mailing, number, window, request.user):
            return download(content, f"letters-{pk}-{number}.pdf", "application/pdf")
        messages.warning(request, _("Nobody in this batch may be written to any more."))
        return _back(pk)

    @method_decorator([permission_required(EXPORT, raise_exception=True), require_POST])
    def download_calls(self, request: StaffRequest, pk: int) -> HttpResponse:
        content = letters.export_calls(get_object_or_404(Mailing, pk=pk), request.user)
        return download(
            content, f"calls-{pk}.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        )


def is_ready(request: HttpRequest, mailing: Mailing, missing: list[str]) -> bool:
    if missing:
        problem = _("Nothing was sent. These settings are still missing: %(what)s.") % {"what": ", ".join(missing)}
    elif not mailing.texts:
        problem = _("Write the text first.")
    elif not mailings.is_checked(mailing):
        problem = _("We are still checking who may be written to.")
    else:
        return True
    messages.error(request, problem)
    return False


def _lost_with(mailing: Mailing) -> list[str]:
    downloaded = _("PDF %(number)s: its letters still count as sent, but you can no longer download them.")
    unused = _("PDF %(number)s was never downloaded: its letters will no longer count as sent.")
    lost = [(downloaded if one.downloaded else unused) % {"number": one.number} for one in letters.batches(mailing)]
    if count := reminders.to_come(mailing).count():
        lost.append(_("Reminders that are still to come and will not be sent: %(count)s.") % {"count": count})
    if results.rows(mailing, results.Result.SENT).exists():
        lost.append(_("Its results are deleted too. Messages and replies stay on each organization’s timeline."))
    return lost


def _sample(mailing: Mailing, step: Step, language: str) -> mailings.Sample:
    if sample := mailings.samples(mailing, step).get(language):
        return sample
    raise Http404


def _preview(mailing: Mailing, language: str, reminder: int) -> previews.Preview:
    for preview in previews.of(mailing, Step.MAIL):
        if (preview.message.language, preview.reminder) == (language, reminder):
            return preview
    raise Http404


def _back(pk: int) -> HttpResponse:
    return redirect("admin:organizations_mailing_change", pk)
