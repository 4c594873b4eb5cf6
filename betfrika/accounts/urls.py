from django.contrib import admin
from django.urls import path

from betfrika.accounts import views

urlpatterns = [
    path("welcome/", admin.site.admin_view(views.welcome), name="welcome"),
    path("account/", admin.site.admin_view(views.own_details), name="own_details"),
    path("handovers/<int:pk>/dismiss/", admin.site.admin_view(views.dismiss_handover), name="dismiss_handover"),
    path("invitation/<uidb64>/<token>/", views.AcceptInvitation.as_view(), name="invitation"),
    path("code/", admin.site.admin_view(views.code), name="two_factor_code"),
    path("two-factor/", admin.site.admin_view(views.own_two_factor), name="two_factor"),
    path("password-reset/", views.AskForReset.as_view(), name="admin_password_reset"),
    path("password-reset/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="password_reset_confirm"),
]
