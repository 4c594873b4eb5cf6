from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.urls import URLPattern, path

from betfrika.accounts.groups import CHANGE_SETTINGS
from betfrika.setup import views


def _page(route: str, view: views.View, name: str, *more_permissions: str) -> URLPattern:
    guarded = permission_required([CHANGE_SETTINGS, *more_permissions], raise_exception=True)(view)
    return path(route, admin.site.admin_view(guarded), name=name)


urlpatterns = [
    _page("", views.overview, "settings"),
    _page("skip/<slug:step>/", views.skip, "skip_step"),
    _page("who-we-are/", views.who_we_are, "who_we_are"),
    _page("public-address/", views.addresses, "public_address"),
    _page("public-address/pages.zip", views.download_pages, "download_pages"),
    _page("keys/", views.service_keys, "service_keys"),
    # Whoever invites can make an administrator, so they need the right to manage accounts.
    _page("colleagues/", views.colleagues, "colleagues", "auth.add_user", "auth.change_user"),
    _page("colleagues/<int:pk>/again/", views.invite_again, "invite_again", "auth.add_user", "auth.change_user"),
]
