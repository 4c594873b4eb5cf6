"""The home page's charts: how many organizations of each country and kind we may e-mail or call."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from organizations.admin.filter_base import NONE
from organizations.countries import country_name
from organizations.models import Organization
from organizations.models.outreach import Step
from organizations.outreach.reach import Reach

MOST_BARS = 8


class Bar(NamedTuple):
    label: object
    value: str  # of the list's filter
    total: int
    reached: int
    width: int  # percent of the longest


def charts(reach: Reach) -> list[dict[str, Any]]:
    groups = _count(reach)
    kinds = dict(Organization.Kind.choices)
    return [
        {"title": _("By country"), "filter": "country", **_bars(groups, "country", country_name)},
        {"title": _("By kind"), "filter": "kind", **_bars(groups, "kind", kinds.get)},
    ]


def _count(reach: Reach) -> list[dict[str, Any]]:
    reached = Count("pk", filter=reach.allows(Step.MAIL, Step.CALL))
    groups: Any = Organization.objects.active().values("country", "kind").annotate(total=Count("pk"), reached=reached)
    return list(groups)


def _bars(groups: list[dict[str, Any]], field: str, name: Callable[[str], object]) -> dict[str, list[Bar]]:
    totals, reached = Counter[str](), Counter[str]()
    for group in groups:
        totals[group[field]] += group["total"]
        reached[group[field]] += group["reached"]
    longest = max(totals.values(), default=1)
    bars = [
        Bar(name(key) if key else _("not set"), key or NONE, total, reached[key], max(100 * total // longest, 1))
        for key, total in totals.most_common()
    ]
    return {"bars": bars[:MOST_BARS], "more": bars[MOST_BARS:]}
