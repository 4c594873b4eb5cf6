"""The filters by which a figure on a mailing's page opens its list. Each asks what that figure counted."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from betfrika.lib.admin import id_in
from organizations.models.outreach import Mailing, Recipient
from organizations.outreach import reminders, results


class OfOneMailing(admin.SimpleListFilter):
    """Offered once the list is narrowed to one mailing."""

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        self.mailing = Mailing.objects.filter(pk=id_in(request.GET.get("mailing__id__exact", ""))).first()
        return self.options(self.mailing) if self.mailing else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> QuerySet[Recipient]:
        if not (self.mailing and (chosen := self.value())):
            return queryset
        if chosen not in dict(self.lookup_choices):
            raise IncorrectLookupParameters
        return queryset & self.rows(self.mailing, chosen)

    def options(self, mailing: Mailing) -> list[tuple[str, Any]]:
        raise NotImplementedError

    def rows(self, mailing: Mailing, chosen: str) -> QuerySet[Recipient]:
        raise NotImplementedError


class ResultFilter(OfOneMailing):
    title, parameter_name = gettext_lazy("result"), "result"

    def options(self, mailing: Mailing) -> list[tuple[str, Any]]:
        return list(results.Result.choices)

    def rows(self, mailing: Mailing, chosen: str) -> QuerySet[Recipient]:
        return results.rows(mailing, results.Result(chosen))


class ReminderFilter(OfOneMailing):
    """Such as "1-sent" for the first reminder, or "sent" for either."""

    title, parameter_name = gettext_lazy("reminder"), "reminder"

    def options(self, mailing: Mailing) -> list[tuple[str, Any]]:
        of_each = [
            (f"{number}-{status}", _("Reminder %(number)s: %(status)s") % {"number": number, "status": label})
            for number in range(1, len(mailing.planned_reminders) + 1)
            for status, label in reminders.Status.choices
        ]
        return [*reminders.Status.choices, *of_each] if of_each else []

    def rows(self, mailing: Mailing, chosen: str) -> QuerySet[Recipient]:
        number, _hyphen, status = chosen.rpartition("-")
        return reminders.recipients_with(mailing, reminders.Status(status), id_in(number))
