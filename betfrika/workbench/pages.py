"""Pages and buttons of our own in a ModelAdmin."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods
from unfold.admin import ModelAdmin

View = TypeVar("View", bound=Callable[..., Any])


class StaffRequest(HttpRequest):
    """A request that has passed the admin's login."""

    user: User


def view(route: str, permission: str, methods: Sequence[str] = ("GET",)) -> Callable[[View], View]:
    """Serve a method of a `PagesAdmin` under the model's URL, named `admin:<app>_<model>_<method>`."""

    def mark(method: View) -> View:
        method.served_at = (route, permission, methods)  # type: ignore[attr-defined]
        return method

    return mark


class PagesAdmin(ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        names = [name for name in dir(type(self)) if hasattr(getattr(type(self), name), "served_at")]
        return [*map(self._url, names), *super().get_urls()]

    def _url(self, name: str) -> URLPattern:
        method = getattr(self, name)
        route, permission, methods = method.served_at
        guarded = permission_required(permission, raise_exception=True)(require_http_methods(methods)(method))
        return path(
            route, self.admin_site.admin_view(guarded), name=f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        )

    def readable_or_404(self, request: HttpRequest, object_id: str) -> Any:
        """For a page of our own in place of Django's change form."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (row := self.get_object(request, object_id)):
            raise Http404
        return row

    def render(self, request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
        """Show a template that extends workbench/page.html."""
        request.current_app = self.admin_site.name
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, template, shared | context)


class ReadOnlyAdmin(PagesAdmin):
    list_per_page = 50
    ordering = ["-pk"]
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
