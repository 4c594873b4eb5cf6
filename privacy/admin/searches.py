"""The privacy officer's search of all stored text, and what can be done with its result."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from betfrika.lib.admin import PagesAdmin, StaffRequest, id_in
from crawling.models import Page
from crawling.queue import workers
from organizations.models import Organization
from organizations.models.lists import Export
from organizations.models.message import Message
from privacy import inventory
from privacy.erasure import searches
from privacy.models import Search
from privacy.rights import cases, report, restriction
from privacy.rights.staff_forms import QueryForm
from privacy.rights.views import as_file

DECIDE = "privacy.change_rightsrequest"
ERASE = "organizations.delete_organization"
RECENT = 10


class Row(NamedTuple):
    key: str
    place: StrOrPromise
    organization: Organization | None
    excerpt: str
    is_left_to_officer: bool
    message_id: int | None  # of a message, which has a page of its own


@admin.register(Search)
class SearchAdmin(PagesAdmin):
    def has_view_permission(self, request: Any, obj: Search | None = None) -> bool:
        return request.user.has_perm(DECIDE) or request.user.has_perm(ERASE)

    def has_add_permission(self, request: HttpRequest, obj: Search | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    @method_decorator(permission_required(DECIDE, raise_exception=True))
    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        """By POST, so that what is looked for stands in no URL and no log."""
        case = id_in(request.GET.get("request", "")) or None
        form = QueryForm(request.POST if request.method == "POST" else None, initial={"request": case})
        if form.is_valid():
            return redirect(searches.begin(form.what, request.user, form.cleaned_data["request"]))
        recent = Search.objects.order_by("-pk")[:RECENT]
        return self.render(request, "privacy/searches/new.html", _("Search all stored text"), form=form, recent=recent)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if self.has_view_permission(request) and not self.get_object(request, object_id):
            self.message_user(request, gettext("That search is no longer kept. Please search again."), "warning")
            return redirect("admin:privacy_search_changelist")
        search = self.readable_or_404(request, object_id)
        if not search.of_organizations and not request.user.has_perm(DECIDE):
            raise PermissionDenied
        if request.method == "POST":
            return self._act(request, search)
        return self.render(
            request,
            "privacy/searches/search.html",
            search,
            original=search,
            search=search,
            rows=[] if search.is_busy else _rows(search),
            erased=erased_places([search]),
            restrictions=restriction.states_of(search.value) if search.value else set(),
            exports=Export.objects.filter(pk__in=search.export_ids).order_by("-created_at"),
            **progress_of(search if search.is_busy else None),
        )

    @method_decorator(permission_required(DECIDE, raise_exception=True))
    def _act(self, request: StaffRequest, search: Search) -> HttpResponse:
        action, value = request.POST.get("action"), search.value
        if value and action == "download":
            return as_file(report.about(value))
        if action == "erase" and search.can_be_erased and searches.repeat_if_outdated(search):
            self.message_user(
                request, gettext("Nothing was erased yet: there are new places. Please look again."), "warning"
            )
            return redirect(search)
        if action == "erase" and search.can_be_erased:
            tickable = {row.key for row in _rows(search) if not row.is_left_to_officer} if search.words else set()
            searches.erase(search, request.user, tickable - set(request.POST.getlist("hit")))
        elif value and action == "restrict":
            restriction.restrict_value(value, search.request)
        elif value and action == "release":
            restriction.release_value(value, request.user)
        if search.request and action in ("erase", "restrict"):
            cases.note_exports(search.request, search.export_ids)
        return redirect(search)


def progress_of(search: Search | None) -> dict[str, Any]:
    """For privacy/searches/progress.html."""
    return {"busy": search, "no_worker": bool(search) and not workers.alive().exists()}


def erased_places(some: Iterable[Search]) -> list[tuple[StrOrPromise, int]]:
    counts = sum((Counter(search.erased) for search in some), Counter[str]())
    return [
        (_("mail file") if label == searches.MAIL_FILES else inventory.name_of(label), count)
        for label, count in counts.items()
    ]


def _rows(search: Search) -> list[Row]:
    """After an erasure we no longer know what was looked for, so the rows are named and not quoted."""
    hits = searches.hits_again(search)
    owners = Organization.objects.only("name").in_bulk({hit.organization_id for hit in hits} - {None})
    is_erased = search.state == Search.State.ERASED
    return [
        Row(
            hit.key,
            inventory.name_of(hit.label),
            owners.get(hit.organization_id),
            str(hit.row.first()) if is_erased else next(iter(hit.excerpts.values()), ""),
            is_erased or hit.is_left_to_officer(),
            hit.pk if hit.model is Message else None,
        )
        for hit in hits
        if is_erased or hit.excerpts or (hit.row.model is Page and hit.row.exclude(packed_html=None).exists())
    ]
