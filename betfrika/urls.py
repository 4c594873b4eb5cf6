from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from betfrika.health import health

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("health", health),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include("privacy.urls")),
    path("privacy/", include("privacy.rights.urls")),
    path("", include("organizations.outreach.urls")),
    path("admin/", include("betfrika.accounts.urls")),
    path("admin/", admin.site.urls),
]

handler403 = "betfrika.errors.forbidden"
handler404 = "betfrika.errors.not_found"
handler500 = "betfrika.errors.server_error"
