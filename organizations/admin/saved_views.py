"""Saving, changing and deleting the views of the list of organizations, and starting a mailing from one."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from betfrika.lib.admin import PagesAdmin, StaffRequest
from organizations.admin.list_forms import ViewForm
from organizations.admin.list_selection import COUNTED, SHOWN, as_shown, ask_about_change
from organizations.admin.mailings import MAY_START, to_writing
from organizations.models.saved_view import SavedView, query_of
from organizations.outreach import mailings

may_look = permission_required("organizations.view_organization", raise_exception=True)
get_or_post = require_http_methods(["GET", "POST"])


class SavedViewPages(PagesAdmin):
    """A base class of the organizations' admin. The search and filters to save come in the page's own address."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("views/new/", view(self.save_view), name="organizations_savedview_add"),
            path("views/<int:pk>/", view(self.edit_view), name="organizations_savedview_change"),
            path("views/<int:pk>/update/", view(self.update_view), name="organizations_savedview_update"),
            path("views/<int:pk>/remove/", view(self.remove_view), name="organizations_savedview_delete"),
            path("views/<int:pk>/write/", view(self.write_to_view), name="organizations_savedview_write"),
            *super().get_urls(),
        ]

    @method_decorator([may_look, get_or_post, transaction.atomic])
    def save_view(self, request: StaffRequest) -> HttpResponse:
        view = SavedView(user=request.user, query=query_of(request.GET))
        same = SavedView.objects.filter(user=view.user, query=view.query, name=request.POST.get("name", "").strip())
        if twin := same.first():  # as after a double click
            return _to_list(twin.link)
        return self._view_form_page(request, view, _("Save this view"))

    @method_decorator([may_look, get_or_post])
    def edit_view(self, request: StaffRequest, pk: int) -> HttpResponse:
        view = _changeable_or_404(request, pk)
        if not view.has_maker:
            view.user = request.user  # or nobody would see it once it is no longer shared
        return self._view_form_page(request, view, _("Rename, share or delete this view"))

    @method_decorator([may_look, require_POST])
    def update_view(self, request: StaffRequest, pk: int) -> HttpResponse:
        view = _changeable_or_404(request, pk)
        view.query = query_of(request.GET)
        view.save(update_fields=["query"])
        messages.success(request, _("The view was saved."))
        return _to_list(view.link)

    @method_decorator([may_look, require_POST])
    def remove_view(self, request: StaffRequest, pk: int) -> HttpResponse:
        if SavedView.objects.filter(pk=pk).exists():  # not after a double click
            _changeable_or_404(request, pk).delete()
        messages.success(request, _("The view was deleted. Its organizations stay as they are."))
        return _to_list()

    @method_decorator([permission_required(MAY_START, raise_exception=True), may_look, require_POST])
    def write_to_view(self, request: StaffRequest, pk: int) -> HttpResponse:
        """To exactly those whom the list shows for it."""
        view = get_object_or_404(SavedView.objects.seen_by(request.user), pk=pk)
        as_if_opened: Any = copy(request)
        as_if_opened.GET = view.parameters
        try:
            page: Any = self.get_changelist_instance(as_if_opened)
        except IncorrectLookupParameters:
            page = None
        if not (page and page.result_count):
            messages.warning(request, _("This view holds no organization today, so no mailing was started."))
            return _to_list(view.link)
        has_seen_list = SHOWN in request.POST or COUNTED in request.POST
        if not has_seen_list and (page.lost_filters or page.may_lack_some):
            messages.warning(request, _("No mailing was started yet. Please read the notice above this list first."))
            return _to_list(view.link)
        if (selection := as_shown(request, page.queryset)) is None:
            return ask_about_change(self, request, page.queryset, back=_to_list(view.link)["Location"])
        return to_writing(mailings.create_once(selection, request.user, view.name))

    def _view_form_page(self, request: StaffRequest, view: SavedView, title: str) -> HttpResponse:
        form = ViewForm(request.POST if request.method == "POST" else None, instance=view)
        if not form.is_valid():
            return self.render(request, "organizations/saved_view.html", title, form=form, view=view)
        messages.success(request, _("The view was saved."))
        return _to_list(form.save().link)


def _changeable_or_404(request: StaffRequest, pk: int) -> SavedView:
    view = get_object_or_404(SavedView.objects.seen_by(request.user), pk=pk)
    if not view.may_be_changed_by(request.user):
        raise PermissionDenied
    return view


def _to_list(query: str = "") -> HttpResponse:
    return redirect(reverse("admin:organizations_organization_changelist") + query)
