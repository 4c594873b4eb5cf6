from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from betfrika.views import challenge, health
from organizations.outreach.views import confirm_consent, say_yes, unsubscribe

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("health", health),
    path("is-it-you/<slug:question>", challenge, name="challenge"),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include("privacy.urls")),
    path("u/<slug:token>", unsubscribe, name="unsubscribe"),
    re_path(r"^[uU]/(?P<token>[A-Za-z0-9]+)[/.]?$", unsubscribe),  # as it may be typed from a letter
    path("y/<slug:token>", say_yes, name="say_yes"),
    re_path(r"^[yY]/(?P<token>[A-Za-z0-9]+)[/.]?$", say_yes),
    path("consent/<slug:token>", confirm_consent, name="confirm_consent"),
    path("admin/", include("betfrika.accounts.urls")),
    path("admin/settings/mailbox/", include("betfrika.mailbox.urls")),
    path("admin/settings/", include("betfrika.setup.urls")),
    path("admin/report/", include("organizations.admin.report")),
    path("admin/", admin.site.urls),
]

handler403 = "betfrika.views.forbidden"
handler404 = "betfrika.views.not_found"
handler500 = "betfrika.views.server_error"
