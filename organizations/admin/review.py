"""Reviewing values: the only pages on which a personal one is shown."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations import contacts
from organizations.admin.record import to_record, unstorable_message
from organizations.admin.record_forms import ValueForm
from organizations.admin.record_values import under_review
from organizations.models import Contact

PER_PAGE = 10


class QueuePlace(forms.Form):
    """The last value that was skipped. A page's number would not do: the queue shrinks with each decision."""

    marked_at = forms.DateTimeField()
    pk = forms.IntegerField(min_value=0, max_value=2**62)


@admin.register(Contact)
class ContactAdmin(PagesAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/decide/", view(self.decide), name="organizations_contact_decide"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Contact]:
        return Contact.objects.reviewable().with_obstacle().select_related("organization")

    def has_view_permission(self, request: HttpRequest, obj: Contact | None = None) -> bool:
        return self.has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # a value is added on its organization's page

    def has_delete_permission(self, request: HttpRequest, obj: Contact | None = None) -> bool:
        return False  # the next visit would bring it back: it is marked as wrong, or erased

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        queue = Contact.objects.to_review()
        place = QueuePlace(request.GET)
        ahead = queue.behind(**place.cleaned_data) if place.is_valid() else queue
        page = list(ahead.with_obstacle().prefetch_related("organization", "sightings")[:PER_PAGE])
        by_organization: dict[Any, list[Contact]] = {}
        for contact in page:
            by_organization.setdefault(contact.organization, []).append(contact)
        groups = [(one, under_review(one, doubtful)) for one, doubtful in by_organization.items()]
        context = {
            "groups": groups,
            "queue": True,
            "opts": None,
            "waiting": queue.count(),
            "more": ahead.count() > len(page),
        }
        context["skip"] = urlencode({"marked_at": page[-1].marked_personal_at, "pk": page[-1].pk}) if page else ""
        return self.render(request, "organizations/review.html", _("Doubtful values"), **context)

    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        contact = self.readable_or_404(request, object_id)
        organization = contact.organization
        form = ValueForm(organization, request.POST or None, initial={"kind": contact.kind, "text": contact.text})
        form.fields["kind"].disabled = True
        form.fields["kind"].widget = form.fields["kind"].hidden_widget()
        if form.is_valid():
            try:
                contacts.correct(contact, form.value, request.user)
                return to_record(organization.pk)
            except contacts.Unstorable:
                form.add_error("text", unstorable_message())
        (detail,) = under_review(organization, [contact])
        title = contact.get_kind_display()
        return self.render(request, "organizations/value.html", title, detail=detail, form=form, original=organization)

    @method_decorator([permission_required("organizations.change_contact", raise_exception=True), require_POST])
    def decide(self, request: StaffRequest, pk: int) -> HttpResponse:
        contact = get_object_or_404(self.get_queryset(request), pk=pk)
        decision = request.POST.get("decision", "")
        if decision in Contact.Decision.values:
            contacts.decide(contact, decision, request.user)
        elif decision in (contacts.BOUNCED, contacts.WORKS_AGAIN):
            contacts.mark_bounced(contact, decision == contacts.BOUNCED, request.user)
        else:
            raise BadRequest
        if "HX-Request" in request.headers:  # the queue keeps its place, and shows the decision where it was made
            (detail,) = under_review(contact.organization, [Contact.objects.with_obstacle().get(pk=pk)])
            return self.render(request, "organizations/review_value.html", "", detail=detail, queue=True)
        messages.success(request, _("Saved."))
        return to_record(contact.organization_id)
