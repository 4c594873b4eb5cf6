"""The filters that other pages set, by their links to the list of organizations."""

from functools import cached_property

from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.admin import id_in
from organizations.admin.filter_base import NOBODY, Filter, any_of
from organizations.models.lists import Import, Imported
from organizations.outreach import handover
from organizations.report.figures import MAY_READ_REPORT, Figure, Outcome


class FromLink(Filter):
    """What another page has narrowed the list to. It can only be taken off."""


class HandoverFilter(FromLink):
    title, parameter_name = _("handover"), "handover"

    def chosen(self) -> Q:
        return any_of(handover.part_of(id_in(value)) for value in self.values)

    def summary(self) -> list[object]:
        return []


class ImportFilter(FromLink):
    title, parameter_name = _("imported list"), "imported__upload"

    def chosen(self) -> Q:
        return Q(pk__in=Imported.objects.filter(upload__in=map(id_in, self.values)).values("organization"))

    def summary(self) -> list[object]:
        return [*Import.objects.filter(pk__in=map(id_in, self.values)).order_by("pk").values_list("label", flat=True)]


class FigureFilter(FromLink):
    """Those that one figure of the report counts."""

    title, parameter_name = _("Report"), "figure"

    @cached_property
    def figure(self) -> Figure | None:
        return Figure.parse(self.values[-1], Outcome) if self.request.user.has_perms(MAY_READ_REPORT) else None

    def chosen(self) -> Q:
        return Q(pk__in=self.figure.organizations()) if self.figure else NOBODY

    def summary(self) -> list[object]:
        return [self.figure.in_words() if self.figure else gettext("no such figure")]
