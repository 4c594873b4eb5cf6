"""Mailings, and what became of each organization in one."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from betfrika.celery import wake
from betfrika.lib.admin import PagesAdmin, ReadOnlyAdmin, StaffRequest
from betfrika.lib.mail import smtp
from betfrika.lib.mail.smtp import Outcome
from organizations import tasks
from organizations.models import Organization
from organizations.models.outreach import Mailing, Recipient, Step
from organizations.outreach import door, letters, mailings, outgoing, overview, pdf, sending, wording
from organizations.outreach.approach import Approach, assess
from organizations.outreach.forms import MailingForm

VIEW, CHANGE = "organizations.view_mailing", "organizations.change_mailing"
EXPORT = "organizations.export_organization"


@admin.action(description=gettext_lazy("Write to them (start a mailing)"), permissions=["mail"])
def start_mailing(
    modeladmin: admin.ModelAdmin, request: StaffRequest, queryset: QuerySet[Organization]
) -> HttpResponse:
    mailing = mailings.create(queryset, request.user)
    wake(tasks.send_mailings)
    return redirect("admin:organizations_mailing_write", mailing.pk)


@admin.register(Mailing)
class MailingAdmin(PagesAdmin):
    list_display = ["name", "state", "sent", "printed", "author", "created_at"]
    list_before_template = "organizations/outreach/mailings.html"
    list_select_related = ["author"]
    ordering = ["-pk"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/write/", view(self.write), name="organizations_mailing_write"),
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
            path("<int:pk>/calls/", view(self.download_calls), name="organizations_mailing_download_calls"),
            *super().get_urls(),
        ]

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
        mailing = self.readable_or_404(request, object_id)
        page = overview.Overview(mailing)
        return self.render(
            request, "organizations/outreach/mailing.html", mailing.name, original=mailing, mailing=mailing, page=page
        )

    @method_decorator(permission_required(CHANGE, raise_exception=True))
    def write(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        named_town = wording.names_town(mailing)
        form = MailingForm(request.POST or None, instance=mailing)
        if not form.is_valid():
            languages = overview.site_languages(mailing)
            return self.render(
                request,
                "organizations/outreach/write.html",
                _("Write the text"),
                original=mailing,
                form=form,
                languages=languages,
            )
        mailings.pause(mailing)  # so that the new text is seen in the preview before anyone gets it
        mailing.save(update_fields=["name", "language", "follow_up_days", "texts"])
        if named_town != wording.names_town(mailing):
            mailings.check_again(mailing)
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def check_again(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailings.check_again(get_object_or_404(Mailing, pk=pk))
        wake(tasks.send_mailings)
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def send_test(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not smtp.wire_address(request.user.email):
            messages.error(request, _("Your account has no e-mail address. Ask your administrator to add one."))
        elif _ready(request, mailing, outgoing.missing_for_mail()):
            sample = _sample(mailing, Step.MAIL, request.POST.get("language", ""))
            outcome, reply = sending.send_test(mailing, sample, request.user)
            if outcome == Outcome.SENT:
                messages.success(request, _("The test is on its way to you."))
            else:
                messages.error(request, f"{_('The mail server did not take the test.')} {reply}")
        return _back(pk)

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def send(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if _ready(request, mailing, outgoing.missing_for_mail()):
            mailings.start(mailing)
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
        letter = letters.letter(mailing, _sample(mailing, Step.LETTER, language))
        return HttpResponse(pdf.render([letter], stamp=_("Sample, not to be posted")), "application/pdf")

    @method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])
    def make_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if _ready(request, mailing, outgoing.missing_for_letters()):
            letters.make_batch(mailing, number)
        return _back(pk)

    @method_decorator([permission_required(EXPORT, raise_exception=True), require_POST])
    def download_letters(self, request: StaffRequest, pk: int, number: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if not _ready(request, mailing, outgoing.missing_for_letters()):
            return _back(pk)
        window = "right" if request.POST.get("window") == "right" else "left"
        if content := letters.export_batch(mailing, number, window, request.user):
            return _download(content, f"letters-{pk}-{number}.pdf", "application/pdf")
        messages.warning(request, _("Nobody in this batch may be written to any more."))
        return _back(pk)

    @method_decorator([permission_required(EXPORT, raise_exception=True), require_POST])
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


@admin.register(Recipient)
class RecipientAdmin(ReadOnlyAdmin):
    list_display = ["organization_link", "state", "step", "address", "reason"]
    list_display_links = None
    list_filter = ["mailing", "state", "step", "reason"]
    list_select_related = ["organization"]
    list_before_template = "organizations/outreach/recipients.html"
    search_fields = ["organization__name"]
    ordering = ["pk"]
    fields = ["organization", "state", "step", "reason"]
    actions = ["leave_out", "mark_bounced"]
    show_full_result_count = False

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("organizations.change_mailing")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Staff use these addresses by hand, so those on the page are asked for again."""
        changelist = super().get_changelist_instance(request)
        rows = changelist.result_list
        approaches = assess([row.organization_id for row in rows])
        written_to = door.usable_contacts().in_bulk([row.contact_id for row in rows if row.outgoing_id])
        for row in rows:
            approach = approaches.get(row.organization_id)
            still_open = approach.ways.get(row.step) if approach and approach.step else None
            row.contact = still_open if row.state in mailings.UNSERVED else written_to.get(row.contact_id)
        return changelist

    @admin.display(description=gettext_lazy("organization"), ordering="organization__sort_name")
    def organization_link(self, row: Recipient) -> str:
        url = reverse("admin:organizations_organization_change", args=[row.organization_id])
        return format_html('<a class="bf-link" href="{}">{}</a>', url, row.organization.name)

    @admin.display(description=gettext_lazy("address"))
    def address(self, row: Recipient) -> str | None:
        if row.contact and row.step in (Step.FORM, Step.SOCIAL):
            return format_html(
                '<a class="bf-link" href="{0}" target="_blank" rel="noreferrer">{0}</a>', row.contact.text
            )
        return row.contact.text if row.contact else None

    @admin.action(description=gettext_lazy("Leave out of this mailing"), permissions=["decide"])
    def leave_out(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        messages.success(request, _("Left out: %(count)s.") % {"count": mailings.leave_out(queryset)})

    @admin.action(description=gettext_lazy("The e-mail came back: the address does not exist"), permissions=["decide"])
    def mark_bounced(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        rows = list(queryset.filter(state__in=[Recipient.State.SENT, Recipient.State.UNKNOWN]))
        for row in rows:
            mailings.mark_bounced(row)
        messages.success(request, _("Addresses marked as bounced: %(count)s.") % {"count": len(rows)})
