from django.urls import path

from betfrika.mailbox import views

urlpatterns = [
    path("", views.mailbox, name="mailbox"),
    path("providers/", views.choose_provider, name="mailbox_providers"),
    path("providers/<slug:key>/", views.connect, name="mailbox_connect"),
    path("providers/<slug:key>/password/", views.connect, {"by_password": True}, name="mailbox_password"),
    # Administrators have registered this address at Microsoft or Google, so it must not change.
    path("signed-in/", views.back_from_provider, name="mailbox_signed_in"),
    path("try/", views.try_out, name="mailbox_try"),
    path("disconnect/", views.disconnect, name="mailbox_disconnect"),
]
