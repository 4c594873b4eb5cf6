"""The organizations in one mailing, and what became of each."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from betfrika.workbench.pages import ReadOnlyAdmin
from organizations.models.outreach import Recipient, Step
from organizations.outreach import door, mailings
from organizations.outreach.approach import assess


@admin.register(Recipient)
class RecipientAdmin(ReadOnlyAdmin):
    list_display = ["organization_link", "state", "step", "address", "reason"]
    list_display_links = None
    list_filter = ["mailing", "state", "step", "reason"]
    list_select_related = ["organization"]
    list_before_template = "outreach/recipients.html"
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

    @admin.display(description=_("organization"), ordering="organization__sort_name")
    def organization_link(self, row: Recipient) -> str:
        url = reverse("admin:organizations_organization_change", args=[row.organization_id])
        return format_html('<a class="bf-link" href="{}">{}</a>', url, row.organization.name)

    @admin.display(description=_("address"))
    def address(self, row: Recipient) -> str | None:
        if row.contact and row.step in (Step.FORM, Step.SOCIAL):
            return format_html(
                '<a class="bf-link" href="{0}" target="_blank" rel="noreferrer">{0}</a>', row.contact.text
            )
        return row.contact.text if row.contact else None

    @admin.action(description=_("Leave out of this mailing"), permissions=["decide"])
    def leave_out(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        messages.success(request, _("Left out: %(count)s.") % {"count": mailings.leave_out(queryset)})

    @admin.action(description=_("The e-mail came back: the address does not exist"), permissions=["decide"])
    def mark_bounced(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        rows = list(queryset.filter(state__in=[Recipient.State.SENT, Recipient.State.UNKNOWN]))
        for row in rows:
            mailings.mark_bounced(row)
        messages.success(request, _("Addresses marked as bounced: %(count)s.") % {"count": len(rows)})
