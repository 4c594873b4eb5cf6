from django.urls import path, re_path

from organizations.outreach.views import unsubscribe

urlpatterns = [
    path("u/<slug:token>", unsubscribe, name="unsubscribe"),
    re_path(r"^[uU]/(?P<token>[A-Za-z0-9]+)[/.]?$", unsubscribe),  # as it may be typed from a letter
]
