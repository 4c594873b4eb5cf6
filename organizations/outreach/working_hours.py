"""When people in a country are at work, so that our e-mail does not reach them at night or on a holiday."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from babel.core import get_global
from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from organizations.countries import country_name
from organizations.models.outreach import Delivery

OPENS, CLOSES = time(9), time(17)
SATURDAY = 5
Row = TypeVar("Row", bound=Delivery)


def next_opening(country: str, moment: datetime) -> datetime:
    """`moment` itself, if they are at work then. For an unknown country: Monday to Friday, by our own clock."""
    zone = _zone(country) or timezone.get_default_timezone()
    there = moment.astimezone(zone)
    day = there.date() + timedelta(days=1) if there.time() >= CLOSES else there.date()
    while not _is_working_day(country, day):
        day += timedelta(days=1)
    return max(moment, datetime.combine(day, OPENS, zone))


@cache
def _zone(country: str) -> tzinfo | None:
    """Of a country with several, the middle one."""
    zones = [ZoneInfo(name) for name in sorted(get_global("territory_zones").get(country, []))]
    zones.sort(key=lambda zone: timezone.now().astimezone(zone).utcoffset() or timedelta())
    return zones[(len(zones) - 1) // 2] if zones else None


@lru_cache(maxsize=2000)
def _is_working_day(country: str, day: date) -> bool:
    import holidays  # here, since the crawl's start-up has no time for it

    try:
        return holidays.country_holidays(country, years=day.year).is_working_day(day)
    except NotImplementedError:  # it does not know the country
        return day.weekday() < SATURDAY


class Wait(NamedTuple):
    until: datetime
    countries: list[str]
    number: int  # of rows

    @property
    def names(self) -> list[str]:
        return sorted(country_name(country) if country else _("country unknown") for country in self.countries)


def waits(rows: QuerySet[Row]) -> list[Wait]:
    """Those of the rows that are not at work now, by when they will be, the soonest first."""
    now = timezone.now()
    counts: dict[datetime, dict[str, int]] = defaultdict(dict)
    for country, count in rows.order_by().values_list("organization__country").annotate(Count("pk")):
        if (opening := next_opening(country, now)) > now:
            counts[opening][country] = count
    return [Wait(until, sorted(counts[until]), sum(counts[until].values())) for until in sorted(counts)]


def at_work(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Decided for each country, so that no row is looked at while it has to wait."""
    return rows.exclude(organization__country__in=[country for wait in waits(rows) for country in wait.countries])
