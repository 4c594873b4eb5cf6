"""Writing a mailing: its texts, reminders and attachment, from nothing, from a ready text or from another mailing."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from betfrika.celery import wake
from betfrika.lib.admin import PagesAdmin, StaffRequest, id_in
from organizations import tasks
from organizations.models.outreach import Attachment, Mailing, Offer
from organizations.outreach import mailings, overview, results, writing
from organizations.outreach.mailing_form import MailingForm

VIEW, ADD, CHANGE = (f"organizations.{action}_mailing" for action in ("view", "add", "change"))
EARLIER_SHOWN = 50  # mailings to start from


class WritingPages(PagesAdmin):
    """A base class of the mailings' admin."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/write/", view(self.write), name="organizations_mailing_write"),
            path("<int:pk>/copy/", view(self.copy), name="organizations_mailing_copy"),
            path("<int:pk>/attachment/", view(self.attachment), name="organizations_mailing_attachment"),
            *super().get_urls(),
        ]

    @method_decorator(permission_required(CHANGE, raise_exception=True))
    def write(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        if "fill_in" in request.POST:
            return self._start_from(request, mailing, request.POST.get("start_from", ""))
        is_new = not mailing.texts
        form = MailingForm(request.POST or None, request.FILES or None, instance=mailing)
        if not form.is_valid():
            return self._writing_page(request, form, is_new)
        writing.save(mailing, form.cleaned_data["pdf"], drop_attachment=form.cleaned_data["drop_pdf"])
        return self._saved(mailing, "change")

    def _start_from(self, request: StaffRequest, mailing: Mailing, choice: str) -> HttpResponse:
        """The choice is an offer or a mailing's id. Where it would replace a text, staff are asked first."""
        is_new = not mailing.texts
        offer = choice if choice in Offer.values else None
        source = Mailing.objects.exclude(texts={}).filter(pk=id_in(choice)).first() if is_new else None
        must_ask = bool(offer or source) and MailingForm.has_text(request.POST) and request.POST["fill_in"] != "replace"
        if source and not must_ask:
            writing.copy(source, mailing)
            messages.success(request, _("Copied. Look it over, then save."))
            return self._saved(mailing, "write")
        form = MailingForm.with_ready_text(mailing, request.POST, None if must_ask else offer)
        return self._writing_page(request, form, is_new, must_ask=must_ask, choice=choice if must_ask else "")

    def _writing_page(self, request: StaffRequest, form: MailingForm, is_new: bool, **page: Any) -> HttpResponse:
        earlier = Mailing.objects.exclude(texts={}).order_by("-pk").values_list("pk", "name")
        page |= {
            "original": form.instance,
            "form": form,
            "languages": overview.likely_languages(form.instance),
            "offers": Offer.choices,
            "earlier": [(str(pk), name) for pk, name in earlier[:EARLIER_SHOWN]] if is_new else [],
            "lost_upload": bool(request.FILES) and not form.errors.get("pdf"),
        }
        return self.render(request, "organizations/outreach/write.html", _("Write the text"), **page)

    def _saved(self, mailing: Mailing, next_page: str) -> HttpResponse:
        if not mailings.is_checked(mailing):
            wake(tasks.send_mailings)
        return redirect(f"admin:organizations_mailing_{next_page}", mailing.pk)

    @method_decorator([permission_required([ADD, CHANGE], raise_exception=True), require_POST])
    def copy(self, request: StaffRequest, pk: int) -> HttpResponse:
        source = get_object_or_404(Mailing, pk=pk)
        mailing = writing.copy_for_the_same(source, request.user)
        messages.success(request, _("This is a copy, to the same organizations. Nothing has been sent."))
        if count := results.rows(source, results.Result.SENT).count():
            had_it = _("Organizations that have had this text already: %(count)s. Change it before you send it again.")
            messages.warning(request, had_it % {"count": count})
        return self._saved(mailing, "write")

    @method_decorator([permission_required(VIEW, raise_exception=True), require_GET])
    def attachment(self, request: StaffRequest, pk: int) -> HttpResponse:
        attachment = get_object_or_404(Attachment, mailing=pk)
        return download(bytes(attachment.content), attachment.name, "application/pdf")


def download(content: bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})
