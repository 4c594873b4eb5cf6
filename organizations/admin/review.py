"""Reviewing values: the only pages on which a personal one is shown."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations import contacts, records
from organizations.admin.list_filters import closed
from organizations.admin.record import to_record, unstorable_message
from organizations.admin.record_forms import ValueForm
from organizations.admin.record_values import under_review
from organizations.models import Block, Contact
from organizations.models.contact import ContactQuerySet

PER_PAGE = 10


def reviewable() -> ContactQuerySet:
    objected = Block.objects.in_force().filter(reach=Block.Reach.VALUE).values("digest")
    shown = Contact.objects.unexpired().filter(restricted_at=None)
    return shown.exclude(organization__in=closed()).exclude(digest__in=objected)


def review_queue() -> ContactQuerySet:
    """The oldest first, as these expire first."""
    return reviewable().to_review().order_by("first_seen", "pk")


@admin.register(Contact)
class ContactAdmin(PagesAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/decide/", view(self.decide), name="organizations_contact_decide"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Contact]:
        return reviewable().select_related("organization")

    def has_view_permission(self, request: HttpRequest, obj: Contact | None = None) -> bool:
        return self.has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # a value is added on its organization's page

    def has_delete_permission(self, request: HttpRequest, obj: Contact | None = None) -> bool:
        return False  # the next visit would bring it back: it is marked as wrong, or erased

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        queue = review_queue().prefetch_related("organization", "sightings")
        page = Paginator(queue, PER_PAGE).get_page(request.GET.get("p"))
        by_organization: dict[Any, list[Contact]] = {}
        for contact in page:
            by_organization.setdefault(contact.organization, []).append(contact)
        groups = [(one, under_review(one, doubtful)) for one, doubtful in by_organization.items()]
        context = {"page": page, "groups": groups, "queue": True, "opts": None}
        return self.render(request, "organizations/review.html", _("Doubtful values"), **context)

    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        contact = self.readable_or_404(request, object_id)
        organization = contact.organization
        form = ValueForm(organization, request.POST or None, initial={"kind": contact.kind, "text": contact.text})
        form.fields["kind"].disabled = True
        form.fields["kind"].widget = form.fields["kind"].hidden_widget()
        if form.is_valid():
            try:
                records.correct(contact, form.value, request.user)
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
        elif decision in (records.BOUNCED, records.WORKS_AGAIN):
            records.mark_bounced(contact, decision == records.BOUNCED, request.user)
        else:
            raise BadRequest
        if "HX-Request" in request.headers:  # the queue keeps its place, and shows the decision where it was made
            (detail,) = under_review(contact.organization, [contact])
            return self.render(request, "organizations/review_value.html", "", detail=detail, queue=True)
        messages.success(request, _("Saved."))
        return to_record(contact.organization_id)
