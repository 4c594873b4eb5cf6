from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from betfrika.celery import wake
from betfrika.workbench.pages import PagesAdmin, StaffRequest, view
from organizations.admin import recipients  # noqa: F401
from organizations.models import Organization
from organizations.models.outreach import Mailing, Recipient, Step
from organizations.outreach import letters, mailings, outgoing, overview, pdf, sending, tasks, wording
from organizations.outreach.approach import Approach
from organizations.outreach.forms import MailingForm
from organizations.outreach.smtp import Outcome

VIEW, CHANGE = "organizations.view_mailing", "organizations.change_mailing"
EXPORT = "organizations.export_organization"


@admin.action(description=gettext_lazy("Write to them (start a mailing)"), permissions=["mail"])
def start_mailing(
    modeladmin: admin.ModelAdmin, request: StaffRequest, queryset: QuerySet[Organization]
) -> HttpResponse:
    mailing = mailings.create(queryset, request.user)
    wake(tasks.send_due)
    return redirect("admin:organizations_mailing_write", mailing.pk)


@admin.register(Mailing)
class MailingAdmin(PagesAdmin):
    list_display = ["name", "state", "sent", "printed", "author", "created_at"]
    list_before_template = "outreach/mailings.html"
    list_select_related = ["author"]
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # a mailing starts from a selection in the list of organizations

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the thousands of recipients. What was sent stays on record."""
        return [mailing.name for mailing in objs], {}, set(), []

    @admin.display(description=gettext_lazy("e-mails sent"))
    def sent(self, mailing: Mailing) -> int:
        return mailing.recipients.filter(state=Recipient.State.SENT).count()

    @admin.display(description=gettext_lazy("letters"))
    def printed(self, mailing: Mailing) -> int:
        return mailing.recipients.filter(state=Recipient.State.PRINTED).count()

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (mailing := self.get_object(request, object_id)):
            raise Http404
        page = overview.Overview(mailing)
        return self.render(request, "outreach/mailing.html", mailing.name, original=mailing, mailing=mailing, page=page)

    @view("<int:pk>/write/", CHANGE, methods=["GET", "POST"])
    def write(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        named_town = wording.names_town(mailing)
        form = MailingForm(request.POST or None, instance=mailing)
        if not form.is_valid():
            languages = overview.site_languages(mailing)
            return self.render(
                request, "outreach/write.html", _("Write the text"), original=mailing, form=form, languages=languages
            )
        mailings.pause(mailing)  # so that the new text is seen in the preview before anyone gets it
        mailing.save(update_fields=["name", "language", "follow_up_days", "texts"])
        if named_town != wording.names_town(mailing):
            mailings.check_again(mailing)
        return _back(pk)

    @view("<int:pk>/check/", CHANGE, methods=["POST"])
    def check_again(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailings.check_again(get_object_or_404(Mailing, pk=pk))
        wake(tasks.send_due)
        return _back(pk)

    @view("<int:pk>/test/", CHANGE, methods=["POST"])
    def send_test(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not wording.wire_address(request.user.email):
            messages.error(request, _("Your account has no e-mail address. Ask your administrator to add one."))
        elif _ready(request, mailing, outgoing.missing_for_mail()):
            sample = _sample(mailing, Step.MAIL, request.POST.get("language", ""))
            outcome, reply = sending.send_test(mailing, sample, request.user)
            if outcome == Outcome.SENT:
                messages.success(request, _("The test is on its way to you."))
            else:
                messages.error(request, f"{_('The mail server did not take the test.')} {reply}")
        return _back(pk)

    @view("<int:pk>/send/", CHANGE, methods=["POST"])
    def send(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if _ready(request, mailing, outgoing.missing_for_mail()):
            mailings.start(mailing)
            self.log_change(request, mailing, _("Started sending."))
            wake(tasks.send_due)
        return _back(pk)

    @view("<int:pk>/pause/", CHANGE, methods=["POST"])
    def pause(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailings.pause(get_object_or_404(Mailing, pk=pk))
        return _back(pk)

    @view("<int:pk>/sample/<slug:language>.pdf", EXPORT)
    def sample_letter(self, request: StaffRequest, pk: int, language: str) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        letter = letters.letter(mailing, _sample(mailing, Step.LETTER, language))
        return HttpResponse(pdf.render([letter], stamp=_("Sample, not to be posted")), "application/pdf")

    @view("<int:pk>/letters/<int:number>/make/", CHANGE, methods=["POST"])
    def make_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if _ready(request, mailing, outgoing.missing_for_letters()):
            letters.make_batch(mailing, number)
        return _back(pk)

    @view("<int:pk>/letters/<int:number>/", EXPORT, methods=["POST"])
    def download_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not _ready(request, mailing, outgoing.missing_for_letters()):
            return _back(pk)
        window = "right" if request.POST.get("window") == "right" else "left"
        if content := letters.export_batch(mailing, number, window, request.user):
            return _download(content, f"letters-{pk}-{number}.pdf", "application/pdf")
        messages.warning(request, _("Nobody in this batch may be written to any more."))
        return _back(pk)

    @view("<int:pk>/calls/", EXPORT, methods=["POST"])
    def download_calls(self, request: StaffRequest, pk: int) -> HttpResponse:
        content = letters.export_calls(get_object_or_404(Mailing, pk=pk), request.user)
        return _download(
            content, f"calls-{pk}.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        )


def _ready(request: HttpRequest, mailing: Mailing, missing: list[str]) -> bool:
    if missing:
        problem = _("Nothing was sent. Your administrator must first set: %(what)s.") % {"what": ", ".join(missing)}
    elif not mailing.texts:
        problem = _("Write the text first.")
    elif not mailings.is_checked(mailing):
        problem = _("We are still checking who may be written to.")
    else:
        return True
    messages.error(request, problem)
    return False


def _sample(mailing: Mailing, step: Step, language: str) -> Approach:
    if sample := mailings.samples(mailing, step).get(language):
        return sample[1]
    raise Http404


def _download(content: bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})


def _back(pk: int) -> HttpResponse:
    return redirect("admin:organizations_mailing_change", pk)
