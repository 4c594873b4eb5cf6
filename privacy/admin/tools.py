"""The privacy officer's tools: the search of all stored text, and erasing or restricting an organization."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.workbench.pages import PagesAdmin, StaffRequest, view
from organizations.hashing import digest
from organizations.lists.exporting import exports_of
from organizations.models import Contact, Organization
from privacy import erasure, retention, search
from privacy.rights import report, restriction
from privacy.rights.query import Query, QueryForm
from privacy.rights.views import as_file
from privacy.search import Hit

DECIDE = "privacy.change_rightsrequest"
ERASE = "organizations.delete_organization"
SHOWN = 200


class PrivacyTools(PagesAdmin):
    @view("search/", DECIDE, methods=["GET", "POST"])
    def search(self, request: StaffRequest) -> HttpResponse:
        """By POST, so that what is looked for stands in no URL and no log."""
        form = QueryForm(request.POST if request.method == "POST" else None)
        found: dict[str, Any] = {}
        if form.is_valid():
            retention.purge()  # if the purge is late, what has expired must not show here
            query, action = form.query, request.POST.get("action", "")
            if query.value and action == "download":
                return as_file(report.about(query.value))
            found = {"query": query, "exports": _exports(query)} | _act(request, query, action)
        return self.render(request, "rights/search.html", _("Search all stored text"), opts=None, form=form, **found)

    @view("organization/<int:pk>/erase/", ERASE, methods=["GET", "POST"])
    def erase_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        organization = get_object_or_404(Organization, pk=pk)
        if request.method == "GET":
            context = {"opts": None, "organization": organization, "exports": exports_of([organization])}
            return self.render(request, "rights/erase_organization.html", _("Erase an organization"), **context)
        erasure.erase_organization(organization, request.user)
        self.message_user(request, gettext("The organization is erased."))
        return redirect("admin:organizations_organization_changelist")

    @view("organization/<int:pk>/restrict/", DECIDE, methods=["POST"])
    def restrict_organization(self, request: StaffRequest, pk: int) -> HttpResponse:
        chosen = Organization.objects.filter(pk=get_object_or_404(Organization, pk=pk).pk)
        if "release" in request.POST:
            restriction.release(chosen)
        else:
            restriction.restrict(chosen)
        return redirect("admin:organizations_organization_change", pk)


def _act(request: StaffRequest, query: Query, action: str) -> dict[str, Any]:
    if action == "erase" and query.can_be_erased:
        left = erasure.erase_value(query.value, request.user) if query.value else erasure.erase_name(query.text)
        return {"erased": True, "rows": _rows(left[:SHOWN])}
    if query.value and action == "restrict":
        restriction.restrict_value(query.value)
    elif query.value and action == "release":
        restriction.release_value(query.value)
    hits = list(islice(search.everywhere(query.finder), SHOWN + 1))
    return {
        "rows": _rows(hits[:SHOWN]),
        "more": len(hits) > SHOWN,
        "files": len(search.mail_files(query.finder)),
        "restrictions": restriction.states_of(query.value) if query.value else set(),
    }


def _rows(hits: Iterable[Hit]) -> list[dict[str, Any]]:
    hits = list(hits)
    owners = Organization.objects.only("name").in_bulk({hit.organization_id for hit in hits} - {None})
    return [
        {
            "place": hit.rule.name or hit.model._meta.verbose_name,
            "organization": owners.get(hit.organization_id),
            "excerpt": next(iter(hit.excerpts.values())),
        }
        for hit in hits
    ]


def _exports(query: Query) -> list[Any]:
    """A person's value is never exported."""
    hashed = digest(query.value.kind, query.value.key) if query.value else ""
    holders = Contact.objects.generic().filter(digest=hashed).values("organization")
    return list(exports_of(Organization.objects.filter(pk__in=holders)))
