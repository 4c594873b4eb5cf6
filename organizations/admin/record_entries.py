"""The pages on which staff record goods or money, and correct or remove what they typed into a timeline."""

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.forms import ModelForm
from django.http import HttpResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _

from betfrika.lib.admin import StaffRequest
from organizations.admin.record import RecordPages, active_or_404, surviving, to_record
from organizations.models import Event, Organization
from organizations.outreach import corrections, relationship
from organizations.outreach.entry_forms import GoodsForm, earlier_destinations, form_to_correct

CHANGE = "organizations.change_organization"


class EntryPages(RecordPages):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/goods/", view(self.goods), name="organizations_organization_goods"),
            path("<int:pk>/entry/<int:entry_id>/", view(self.entry), name="organizations_organization_entry"),
            *super().get_urls(),
        ]

    @method_decorator(permission_required(CHANGE, raise_exception=True))
    def goods(self, request: StaffRequest, pk: int) -> HttpResponse:
        pk = surviving(pk)
        organization, form = active_or_404(pk), GoodsForm(request.POST or None)
        if not form.is_valid():
            return self._entry_page(request, _("Record goods or money"), organization, form)
        relationship.record_goods(form.instance, pk, request.user, form.cleaned_data["day"], form.cleaned_data["text"])
        messages.success(request, _("Added to the timeline."))
        return to_record(pk)

    @method_decorator(permission_required([CHANGE, "organizations.view_event"], raise_exception=True))
    def entry(self, request: StaffRequest, pk: int, entry_id: int) -> HttpResponse:
        pk = surviving(pk)
        organization = active_or_404(pk)
        if not (entry := organization.events.filter(pk=entry_id, logged_at__isnull=False).first()):
            messages.info(request, _("This entry has been removed, or is not one that staff typed."))
            return to_record(pk)
        if corrections.is_restricted(entry):
            messages.warning(request, _("This entry holds restricted details, so it must stay as it is."))
            return to_record(pk)
        form = form_to_correct(entry, request.POST or None)
        if "remove" in request.POST:
            if form.is_up_to_date():
                corrections.remove(entry.pk, request.user)
                messages.success(request, _("The entry is removed."))
                return to_record(pk)
            messages.warning(request, _("This entry was corrected in the meantime. Read it again before removing it."))
            form = form_to_correct(entry, None)
        elif form.is_valid():
            corrections.correct(entry.pk, request.user, form.changes)
            messages.success(request, _("Saved."))
            return to_record(pk)
        return self._entry_page(request, _("Correct an entry"), organization, form, entry)

    def _entry_page(
        self, request: StaffRequest, title: str, organization: Organization, form: ModelForm, entry: Event | None = None
    ) -> HttpResponse:
        destinations = earlier_destinations() if "destination" in form.fields else []
        context = {"original": organization, "form": form, "entry": entry, "destinations": destinations}
        return self.render(request, "organizations/record_entry_form.html", title, **context)
