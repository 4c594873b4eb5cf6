from django.contrib import admin
from django.urls import path

from betfrika.mailbox import views

urlpatterns = [
    path("", admin.site.admin_view(views.mailbox), name="mailbox"),
]
