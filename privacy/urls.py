from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="public/base.html")

urlpatterns = [
    path("bot", page, name="bot"),
    path("privacy/", page, name="privacy_policy"),
    path("privacy/object/", page, name="object"),
]
