"""The buttons for a mailing's reminders."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from betfrika.celery import wake
from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations import tasks
from organizations.admin.mailing_writing import CHANGE
from organizations.models.outreach import Mailing
from organizations.outreach import reminders

is_button = method_decorator([permission_required(CHANGE, raise_exception=True), require_POST])


class ReleaseForm(forms.Form):
    shown_on = forms.DateField(input_formats=["%Y-%m-%d"])
    replies_are_recorded = forms.BooleanField()


class ReminderButtons(PagesAdmin):
    """A base class of the mailings' admin."""

    def get_urls(self) -> list[URLPattern]:
        buttons = {"pause": self.pause_reminders, "resume": self.resume_reminders, "release": self.release_reminders}
        view = self.admin_site.admin_view
        own = [
            path(f"<int:pk>/reminders/{name}/", view(button), name=f"organizations_mailing_{name}_reminders")
            for name, button in buttons.items()
        ]
        return [*own, *super().get_urls()]

    @is_button
    def pause_reminders(self, request: StaffRequest, pk: int) -> HttpResponse:
        reminders.pause(get_object_or_404(Mailing, pk=pk))
        return redirect("admin:organizations_mailing_change", pk)

    @is_button
    def resume_reminders(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing = get_object_or_404(Mailing, pk=pk)
        reminders.resume(mailing)
        self.log_change(request, mailing, _("Started the reminders."))
        wake(tasks.send_mailings)
        return redirect("admin:organizations_mailing_change", pk)

    @is_button
    def release_reminders(self, request: StaffRequest, pk: int) -> HttpResponse:
        mailing, form = get_object_or_404(Mailing, pk=pk), ReleaseForm(request.POST)
        if form.is_valid():
            count = reminders.release(mailing, form.cleaned_data["shown_on"])
            done = _("Reminders released: %(count)s.") % {"count": count}
            self.log_change(request, mailing, done)
            messages.success(request, done)
            wake(tasks.send_mailings)
        else:
            messages.error(request, _("Nothing was released. Record the replies first, and tick the box."))
        return redirect("admin:organizations_mailing_change", pk)
