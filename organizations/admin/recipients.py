"""What became of each organization in a mailing, and the messages that staff send by hand."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from betfrika.celery import wake
from betfrika.lib.admin import ReadOnlyAdmin, StaffRequest
from organizations import tasks
from organizations.admin.mailing_writing import CHANGE
from organizations.admin.mailings import is_ready
from organizations.admin.recipient_filters import ReminderFilter, ResultFilter
from organizations.models.outreach import BY_HAND, Delivery, Reason, Recipient, Reminder, Step
from organizations.outreach import door, languages, mailings, outgoing, recipients, reminders, sending, silence, wording
from organizations.outreach.approach import assess

State = Recipient.State


@admin.register(Recipient)
class RecipientAdmin(ReadOnlyAdmin):
    list_display = ["organization_link", "state", "step", "address", "language", "why", "reminded"]
    list_display_links = None
    list_filter = ["mailing", ResultFilter, ReminderFilter, "state", "step", "reason"]
    list_select_related = ["organization", "mailing", "text", "outgoing"]
    list_before_template = "organizations/outreach/recipients.html"
    # A token stands in the subject of an "Unsubscribe".
    search_fields = ["organization__name", "=outgoing__token", "=reminders__outgoing__token"]
    ordering = ["pk"]
    fields = ["organization", "state", "step", "reason"]
    actions = ["leave_out", "put_back", "leave_out_of_reminders", "put_back_into_reminders", "mark_bounced"]
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        by_hand = self.admin_site.admin_view(self.by_hand)
        return [path("<int:pk>/by-hand/", by_hand, name="organizations_recipient_by_hand"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Recipient]:
        theirs = Reminder.objects.select_related("mailing", "outgoing").order_by("pk")
        theirs = theirs.annotate(is_undecided=silence.undecided())
        return super().get_queryset(request).prefetch_related(Prefetch("reminders", theirs))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "organization__country__in" or super().lookup_allowed(lookup, value, request)

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CHANGE)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        for code, name in settings.LANGUAGES if actions else []:
            label = _("Change the language: %(language)s") % {"language": name}
            actions[code] = partial(RecipientAdmin.choose_language, language=code), code, label
        return actions

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Staff use these addresses by hand, so those on the page are asked for again."""
        changelist = super().get_changelist_instance(request)
        served = [row.contact_id for row in changelist.result_list if row.outgoing_id]
        written_to = door.usable_contacts().in_bulk(served)
        by_mailing = defaultdict(list)
        for row in changelist.result_list:
            by_mailing[row.mailing].append(row)
        for mailing, rows in by_mailing.items():
            approaches = assess([row.organization_id for row in rows], mailing)
            for row in rows:
                approach = approaches.get(row.organization_id)
                still_open = approach.ways.get(row.step) if approach and approach.step else None
                row.contact = still_open if row.state in mailings.UNSERVED else written_to.get(row.contact_id)
                row.approach, row.may_write = approach, self.has_decide_permission(request)
        return changelist

    @admin.display(description=gettext_lazy("organization"), ordering="organization__sort_name")
    def organization_link(self, row: Recipient) -> str:
        return _link(
            reverse("admin:organizations_organization_change", args=[row.organization_id]), row.organization.name
        )

    @admin.display(description=gettext_lazy("address"))
    def address(self, row: Any) -> str | None:
        if row.contact and row.step in BY_HAND and row.may_write:
            return _link(reverse("admin:organizations_recipient_by_hand", args=[row.pk]), row.contact.text)
        return row.contact.text if row.contact else None

    @admin.display(description=gettext_lazy("language"))
    def language(self, row: Recipient) -> object:
        return dict(settings.LANGUAGES).get(languages.of(row)) if row.step else None

    @admin.display(description=gettext_lazy("why no e-mail"), ordering="reason")
    def why(self, row: Any) -> str | None:
        lines = [row.get_reason_display()]
        if row.reason in (Reason.RECENT, Reason.SAME_MAILBOX) and row.approach and row.approach.waits_until:
            lines.append(_("We may write again on %(date)s.") % {"date": date_format(row.approach.waits_until)})
        has_no_way = row.state == State.LEFT_OUT and row.approach and not row.approach.ways
        if has_no_way and set(row.approach.ruled_out) - {Step.MAIL}:
            lines.append(_("Their country's rule closes the other ways that we have."))
        return _paragraphs([*lines, *_tries(row)])

    @admin.display(description=gettext_lazy("reminders"))
    def reminded(self, row: Recipient) -> str | None:
        lines = [line for reminder in row.reminders.all() for line in (_news_of(reminder), *_tries(reminder))]
        return _paragraphs(lines or ([] if row.gets_reminders else [_("A member of staff left them out")]))

    @admin.action(description=gettext_lazy("Leave out of this mailing"), permissions=["decide"])
    def leave_out(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        messages.success(request, _("Left out: %(count)s.") % {"count": recipients.leave_out(queryset)})

    @admin.action(description=gettext_lazy("Put back into this mailing"), permissions=["decide"])
    def put_back(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        if count := recipients.put_back(queryset):
            messages.success(request, _("Put back: %(count)s.") % {"count": count})
            wake(tasks.send_mailings)
        else:
            messages.warning(request, _("You can put back only those whom staff left out, or whose address failed."))

    @admin.action(description=gettext_lazy("Leave out of the reminders"), permissions=["decide"])
    def leave_out_of_reminders(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        messages.success(request, _("Left out: %(count)s.") % {"count": reminders.leave_out(queryset)})

    @admin.action(description=gettext_lazy("Put back into the reminders"), permissions=["decide"])
    def put_back_into_reminders(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        found = reminders.put_back(queryset)
        if count := found.pop("", 0):
            messages.success(request, _("Put back: %(count)s.") % {"count": count})
        elif not found:
            messages.warning(request, _("None of these had a reminder that was dropped."))
        for reason, count in found.items():
            why = Reminder(reason=reason).get_reason_display()
            messages.warning(request, _("Still no reminder (%(count)s): %(reason)s") % {"count": count, "reason": why})

    @admin.action(description=gettext_lazy("The e-mail came back: the address does not exist"), permissions=["decide"])
    def mark_bounced(self, request: StaffRequest, queryset: QuerySet[Recipient]) -> None:
        rows = list(queryset.filter(recipients.WAS_TRIED))
        for row in rows:
            recipients.mark_bounced(row, request.user)
        messages.success(request, _("Addresses marked as bounced: %(count)s.") % {"count": len(rows)})

    def choose_language(self, request: HttpRequest, queryset: QuerySet[Recipient], language: str) -> None:
        if count := recipients.choose_language(queryset, language):
            messages.success(request, _("Language changed: %(count)s.") % {"count": count})
        else:
            problem = _("Nothing was changed. The mailing has no text in that language, or they already have theirs.")
            messages.warning(request, problem)

    @method_decorator(permission_required(CHANGE, raise_exception=True))
    def by_hand(self, request: StaffRequest, pk: int) -> HttpResponse:
        row = get_object_or_404(Recipient, pk=pk, step__in=BY_HAND)
        to_mailing = redirect("admin:organizations_mailing_change", row.mailing_id)
        if not is_ready(request, row.mailing, outgoing.missing_for_letters()):
            return to_mailing
        next_row = recipients.next_by_hand(row.mailing, after=pk)
        if "undo" in request.POST:
            recipients.undo_written_by_hand(row)
            return redirect(request.path)
        if request.method == "POST" and recipients.mark_written_by_hand(row, request.user):
            messages.success(request, _("The message to %(name)s is on their timeline.") % {"name": row.organization})
            return redirect("admin:organizations_recipient_by_hand", next_row.pk) if next_row else to_mailing
        page: dict[str, Any] = {"row": row, "next_row": next_row, "original": row.mailing}
        if approach := recipients.approach_by_hand(row):
            contact = approach.ways[row.step]
            page |= {"contact": contact, "message": wording.compose(row, approach.organization, contact)}
        return self.render(request, "organizations/outreach/by_hand.html", row.organization.name, **page)


def _news_of(reminder: Any) -> str:
    if reminder.state == State.WAITING and reminder.is_undecided:
        status = str(reminders.Status.UNDECIDED.label)
    elif reminder.state == State.WAITING and reminder.number <= len(reminder.mailing.planned_reminders):
        status = _("due on %(date)s") % {"date": date_format(reminder.due_on)}
    elif reminder.state == State.SENT and reminder.outgoing:
        status = _("sent on %(date)s") % {"date": date_format(timezone.localdate(reminder.outgoing.at))}
    elif reminder.reason:
        return _("No reminder %(number)s: %(reason)s") % {
            "number": reminder.number,
            "reason": reminder.get_reason_display(),
        }
    else:
        status = reminder.get_state_display()
    return _("Reminder %(number)s: %(status)s") % {"number": reminder.number, "status": status}


def _tries(row: Delivery) -> Iterator[str]:
    if row.server_reply:
        yield _("The mail server said: %(words)s") % {"words": row.server_reply}
    if moment := sending.next_try(row):
        yield _("Next try: from %(time)s") % {"time": date_format(timezone.localtime(moment), "DATETIME_FORMAT")}


def _paragraphs(lines: list[str]) -> str | None:
    paragraphs = format_html_join("", "<p>{}</p>", ([line] for line in lines if line))
    return format_html("<div>{}</div>", paragraphs) if paragraphs else None


def _link(url: str, text: str) -> str:
    return format_html('<a class="bf-link" href="{}">{}</a>', url, text)
