"""The sidebar and the user's menu. An entry shows only to those who may open it, and only with something in it."""

from collections.abc import Callable
from functools import cache as once
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from betfrika.accounts.groups import CHANGE_SETTINGS
from betfrika.lib import sql
from crawling.models import Candidate, Request, Visit
from crawling.models.checks import SiteCheck
from crawling.models.services import Usage
from organizations.models import Contact, Tag
from organizations.models.contact import TO_REVIEW
from organizations.models.lists import Duplicate, Export
from organizations.models.message import Message
from privacy.models import RightsRequest

MOST_SHOWN = 99
MOST_COUNTED = 300  # of the rows that may wait
KEPT_SECONDS = 60


class Waiting(NamedTuple):
    """What waits behind an entry.

    The menu is on every page, and leaving out the objected and restricted takes too long for that. So each page counts
    only what waits `at_most`, and what waits `exactly` is counted when that figure changes, or after a minute.
    """

    at_most: QuerySet[Any]
    exactly: Callable[[], QuerySet[Any]] | None = None  # where that may be fewer


class MenuItem(NamedTuple):
    title: Any
    icon: str  # a name from Material Symbols
    page: str  # the name of its URL
    permissions: str  # between spaces
    rows: QuerySet[Any] | None = None  # without any, the entry is left out, unless something waits
    waiting: Waiting | None = None


def _list(title: Any, icon: str, model: str, action: str = "view", **contents: Any) -> MenuItem:
    page, permission = f"admin:{model.replace('.', '_')}_changelist", model.replace(".", f".{action}_")
    return MenuItem(title, icon, page, permission, **contents)


# An entry from which something is started names no `rows`, so that it is there on the first day.
GROUPS: dict[Any, list[MenuItem]] = {
    "": [
        MenuItem(_("Home"), "home", "admin:index", ""),
        _list(_("Organizations"), "apartment", "organizations.organization"),
        _list(_("Mailings"), "send", "organizations.mailing"),
        _list(
            _("Messages"),
            "inbox",
            "organizations.message",
            rows=Message.objects.filter(Q(organization__isnull=False) | Q(needs_officer=True)),
            waiting=Waiting(Message.objects.unsettled(), Message.objects.waiting),
        ),
        MenuItem(_("Report"), "monitoring", "report", "organizations.view_organization organizations.view_event"),
    ],
    _("To review"): [
        _list(
            _("Doubtful values"),
            "rule",
            "organizations.contact",
            "change",
            rows=Contact.objects.none(),
            waiting=Waiting(Contact.objects.filter(TO_REVIEW), Contact.objects.to_review),
        ),
        _list(
            _("Websites to review"),
            "language",
            "crawling.candidate",
            rows=Candidate.objects.none(),
            waiting=Waiting(Candidate.objects.filter(state=Candidate.State.DOUBTFUL), Candidate.objects.to_review),
        ),
        _list(
            _("Possible duplicates"),
            "join_inner",
            "organizations.duplicate",
            rows=Duplicate.objects.all(),
            waiting=Waiting(Duplicate.objects.suggested()),
        ),
    ],
    _("Lists"): [
        _list(_("Imports"), "upload", "organizations.import"),
        _list(_("Exports"), "download", "organizations.export", rows=Export.objects.all()),
        _list(_("Public directories"), "map", "crawling.directorysearch"),
        _list(_("Tags"), "sell", "organizations.tag", rows=Tag.objects.all()),
    ],
    _("Privacy"): [
        _list(_("Objections"), "block", "organizations.objection"),
        _list(
            _("Rights requests"),
            "shield_person",
            "privacy.rightsrequest",
            waiting=Waiting(RightsRequest.objects.awaiting_officer()),
        ),
        MenuItem(
            _("Search all stored text"), "search", "admin:privacy_search_changelist", "privacy.change_rightsrequest"
        ),
        MenuItem(
            _("Retention"), "auto_delete", "admin:privacy_dormantorganization_retention", "privacy.view_rightsrequest"
        ),
        _list(_("Country rules"), "gavel", "organizations.countryrule"),
    ],
    _("Crawler"): [
        _list(_("Website readings"), "travel_explore", "crawling.visit", rows=Visit.objects.all()),
        _list(_("Site checks"), "fact_check", "crawling.sitecheck", rows=SiteCheck.objects.all()),
        _list(_("Outside services"), "cloud", "crawling.service", rows=Usage.objects.all()),
        _list(_("Request log"), "receipt_long", "crawling.request", rows=Request.objects.all()),
        MenuItem(
            _("Look into a complaint"), "manage_search", "admin:crawling_request_complaint", "crawling.view_request"
        ),
    ],
    _("Administration"): [
        MenuItem(_("Settings"), "settings", "settings", CHANGE_SETTINGS),
        _list(_("Users"), "person", "auth.user"),
        _list(_("Groups"), "group", "auth.group"),
    ],
}
ALWAYS_OPEN = 3  # the first groups; the others unfold on a click, or when something waits in them


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = []
    figures = _figures()
    for position, (title, entries) in enumerate(GROUPS.items()):
        allowed = [entry for entry in entries if request.user.has_perms(entry.permissions.split())]
        if items := [item for entry in allowed if (item := _item(entry, figures, request.path))]:
            is_folded = position >= ALWAYS_OPEN and not any(item["badge"] for item in items)
            groups.append({"title": title, "items": items, "collapsible": is_folded})
    _mark_current([item for group in groups for item in group["items"]], request.path)
    return groups


def _item(entry: MenuItem, figures: dict[tuple[str, str], int], path: str) -> dict[str, Any] | None:
    """The entry of the page that is open stays, also when its last row has just been dealt with."""
    link, waiting = reverse(entry.page), _number_waiting(entry, figures.get((entry.page, "waiting"), 0))
    if not (entry.rows is None or figures.get((entry.page, "rows")) or waiting or path.startswith(link)):
        return None
    badge = f"{MOST_SHOWN}+" if waiting > MOST_SHOWN else waiting
    return {"title": entry.title, "icon": entry.icon, "link": link, "badge": badge, "badge_variant": "primary"}


def _number_waiting(entry: MenuItem, at_most: int) -> int:
    if not (at_most and entry.waiting and (exactly := entry.waiting.exactly)):
        return at_most
    key = f"menu:{entry.page}:{at_most}"
    return cache.get_or_set(key, lambda: exactly().order_by()[: MOST_SHOWN + 1].count(), KEPT_SECONDS) or 0


def _figures() -> dict[tuple[str, str], int]:
    """For each entry's page, whether it has "rows", and how many are "waiting" at most."""
    names, statement, parameters = _figures_sql()
    return dict(zip(names, sql.execute(statement, *parameters)[0], strict=True))


@once
def _figures_sql() -> tuple[list[tuple[str, str]], str, list[Any]]:
    """One statement, built once."""
    asked = {}
    for entry in (entry for entries in GROUPS.values() for entry in entries):
        if entry.rows is not None and not entry.rows.query.is_empty():
            asked[entry.page, "rows"] = entry.rows.order_by().values("pk")[:1]
        if entry.waiting:
            asked[entry.page, "waiting"] = entry.waiting.at_most.order_by().values("pk")[:MOST_COUNTED]
    parts = [rows.query.sql_with_params() for rows in asked.values()]
    counts = ", ".join(f"(SELECT COUNT(*) FROM ({text}) AS found)" for text, _parameters in parts)
    return list(asked), f"SELECT {counts}", [one for _text, parameters in parts for one in parameters]


def _mark_current(items: list[dict[str, Any]], path: str) -> None:
    """One entry only, where one address begins with another's."""
    home = reverse("admin:index")
    current = max((item["link"] for item in items if path.startswith(item["link"])), key=len, default=home)
    for item in items:
        item["active"] = item["link"] == current and (current != home or path == home)


def account_links(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {"title": _("Your name and e-mail address"), "link": reverse("own_details")},
        {"title": _("Change password"), "link": reverse("admin:password_change")},
        {"title": _("Two-factor login"), "link": reverse("two_factor")},
        {"title": _("What we promise webmasters"), "link": reverse("bot")},
    ]
