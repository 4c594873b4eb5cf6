"""Looking into a webmaster's complaint: what we asked of a site around a time, and under which robots.txt."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.db.models import Q, QuerySet
from django.utils import timezone

from betfrika import policy
from crawling.gate.robots import Rules
from crawling.models import Request, RobotsFile, Visit
from organizations import search
from organizations.models import Organization
from organizations.values.websites import domain_of, host_of, normalize_website, origin_of

AROUND = timedelta(hours=24)  # either side: the webmaster's log may be in any time zone
MOST_LINES = 1000


@dataclass
class Line:
    request: Request
    pause: float | None  # seconds since the last request to the domain ended
    robots: RobotsFile | None  # in force when it started
    allowed: bool
    hurried: bool


def request_log() -> QuerySet[Request]:
    return Request.objects.filter(started_at__gt=timezone.now() - policy.retention())


def lines(url: str, around: datetime) -> list[Line]:
    """Of the whole domain, since the pause belongs to that."""
    log = request_log().filter(domain=domain_of(url)).order_by("started_at", "pk")
    window = log.filter(started_at__range=(around - AROUND, around + AROUND))
    requests = list(window.select_related("visit")[:MOST_LINES])
    rules = {copy: Rules(copy.text) for copy in robots_files(requests, around)}
    before = log.filter(started_at__lt=around - AROUND).last()
    return [_line(request, last, rules) for last, request in zip([before, *requests], requests, strict=False)]


def robots_files(requests: Iterable[Request], around: datetime) -> QuerySet[RobotsFile]:
    """The latest first. Where one shut us out, the request for it is the only one."""
    return RobotsFile.objects.filter(
        origin__in={origin_of(request.url) for request in requests},
        fetched_at__range=(around - AROUND - policy.ROBOTS_MAX_AGE, around + AROUND + policy.REQUEST_TIME),
    ).order_by("-fetched_at")


def find_requests(log: QuerySet[Request], typed: str) -> QuerySet[Request]:
    """By an address, a part of a host name, or an organization's name."""
    if not typed.strip():
        return log
    named = Organization.objects.filter(search.by_name(typed))
    found = Q(visit__in=Visit.objects.filter(organization__in=named)) | Q(host__contains=typed.strip().lower())
    if url := normalize_website(typed):
        host, path = host_of(url).removeprefix("www."), urlsplit(url).path.rstrip("/")
        on_host = Q(domain=domain_of(url)) & (Q(host=host) | Q(host__endswith=f".{host}"))
        found |= on_host & Q(url__icontains=f"{host}{path}")
    return log.filter(found)


def _line(request: Request, last: Request | None, rules: dict[RobotsFile, Rules]) -> Line:
    pause = (request.started_at - (last.ended_at or last.started_at)).total_seconds() if last else None
    origin = origin_of(request.url)
    copy = next((one for one in rules if one.origin == origin and one.fetched_at <= request.started_at), None)
    if request.url == f"{origin}/robots.txt":
        copy = None
    owed = max(policy.pause().total_seconds(), rules[copy].delay if copy else 0)
    allowed = not copy or (not copy.failure and rules[copy].allows(request.url))
    return Line(request, pause, copy, allowed, hurried=pause is not None and pause < owed)
