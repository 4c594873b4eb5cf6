"""The sidebar and the user's menu. An entry shows only to those who may open it."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from betfrika.accounts.groups import CHANGE_SETTINGS


class MenuItem(NamedTuple):
    title: Any
    icon: str  # a name from Material Symbols
    page: str  # the name of its URL
    permission: str


def _list(title: Any, icon: str, model: str, action: str = "view") -> MenuItem:
    return MenuItem(title, icon, f"admin:{model.replace('.', '_')}_changelist", model.replace(".", f".{action}_"))


GROUPS: dict[Any, list[MenuItem]] = {
    "": [
        MenuItem(_("Home"), "home", "admin:index", ""),
        _list(_("Organizations"), "apartment", "organizations.organization"),
        _list(_("Mailings"), "send", "organizations.mailing"),
        _list(_("Messages"), "inbox", "organizations.message"),
    ],
    _("To review"): [
        _list(_("Doubtful values"), "rule", "organizations.contact", "change"),
        _list(_("Websites to review"), "language", "crawling.candidate"),
        _list(_("Possible duplicates"), "join_inner", "organizations.duplicate"),
    ],
    _("Lists"): [
        _list(_("Imports"), "upload", "organizations.import"),
        _list(_("Exports"), "download", "organizations.export"),
        _list(_("Public directories"), "map", "crawling.directorysearch"),
        _list(_("Tags"), "sell", "organizations.tag"),
    ],
    _("Privacy"): [
        _list(_("Objections"), "block", "organizations.objection"),
        _list(_("Rights requests"), "shield_person", "privacy.rightsrequest"),
        MenuItem(
            _("Search all stored text"), "search", "admin:privacy_search_changelist", "privacy.change_rightsrequest"
        ),
        MenuItem(
            _("Retention"), "auto_delete", "admin:privacy_dormantorganization_retention", "privacy.view_rightsrequest"
        ),
        _list(_("Country rules"), "gavel", "organizations.countryrule"),
    ],
    _("Crawler"): [
        _list(_("Visits"), "travel_explore", "crawling.visit"),
        _list(_("Site checks"), "fact_check", "crawling.sitecheck"),
        _list(_("Outside services"), "cloud", "crawling.service"),
        _list(_("Request log"), "receipt_long", "crawling.request"),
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
ALWAYS_OPEN = 3  # the first groups; the others unfold on a click


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = []
    for position, (title, entries) in enumerate(GROUPS.items()):
        allowed = [entry for entry in entries if not entry.permission or request.user.has_perm(entry.permission)]
        items = [{"title": one.title, "icon": one.icon, "link": reverse(one.page)} for one in allowed]
        if items:
            groups.append({"title": title, "items": items, "collapsible": position >= ALWAYS_OPEN})
    _mark_current([item for group in groups for item in group["items"]], request.path)
    return groups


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
