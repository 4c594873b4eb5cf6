"""The home page: what needs a person today, and how the crawl is doing."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.workbench.troubles import troubles
from crawling.admin.visits import readable_pages
from crawling.models import Visit
from crawling.reasons import Reason
from organizations.admin.contacts import review_queue
from organizations.admin.list_filters import listed
from organizations.models import Organization, WebsiteStatus
from privacy import coverage

LATELY = timedelta(days=14)
LIST = "organizations_organization_changelist"


class Figure(NamedTuple):
    label: object
    count: int
    url: str
    tone: str = ""


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context |= {"title": _("Home"), "troubles": troubles(), "empty": not Organization.objects.exists()}
    allowed = [task for permission, *task in _tasks() if request.user.has_perm(permission)]
    figures = [Figure(label, rows.count(), url, tone) for label, rows, url, tone in allowed]
    context["tasks"] = [figure for figure in figures if figure.count]
    if request.user.has_perm("organizations.view_organization") and not context["empty"]:
        context |= {"crawl": list(_crawl(request))}
    return context


def _url(name: str, **query: Any) -> str:
    return reverse(f"admin:{name}", query=query)


def _tasks() -> Iterator[tuple[str, Any, QuerySet[Any], str, str]]:
    """Permission, label, rows, their list, tone. The most pressing come first."""
    yield (
        "organizations.change_objection",
        _("New objections"),
        coverage.unseen(),
        _url("organizations_objection_changelist", state="new"),
        "warn",
    )
    yield (
        "organizations.change_contact",
        _("Values to review"),
        review_queue(),
        _url("organizations_contact_changelist"),
        "",
    )
    since = timezone.localtime() - LATELY
    yield (
        "crawling.view_visit",
        _("Visits that ended in an error of ours"),
        Visit.objects.filter(reason=Reason.OUR_ERROR, finished_at__gte=since),
        _url("crawling_visit_changelist", reason=Reason.OUR_ERROR, finished_at__gte=since.isoformat()),
        "bad",
    )
    yield (
        "crawling.view_page",
        _("Pages that could not be analysed"),
        readable_pages().filter(crashed=True),
        _url("crawling_page_changelist", crashed=1),
        "bad",
    )


def _crawl(request: HttpRequest) -> Iterator[Figure]:
    yield Figure(_("visit due"), listed().filter(next_visit_at__lte=timezone.now()).count(), _url(LIST, site="due"))
    if request.user.has_perm("crawling.view_visit"):
        running = Visit.objects.filter(state=Visit.State.RUNNING).count()
        yield Figure(_("under way"), running, _url("crawling_visit_changelist", state__exact=Visit.State.RUNNING))
    counts = dict(listed().values_list("website_status").annotate(Count("pk")))
    for status, label in WebsiteStatus.choices:
        yield Figure(label, counts.get(status, 0), _url(LIST, site=status))
    yield Figure(_("no website"), listed().filter(scope="").count(), _url(LIST, site="none"))
