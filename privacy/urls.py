from django.urls import path

from privacy import views
from privacy.rights import views as rights

urlpatterns = [
    path("bot", views.page, {"template": "privacy/public/bot.html"}, name="bot"),
    path("bot/", views.page, {"template": "privacy/public/bot.html"}),
    path("crawlers", views.page, {"template": "privacy/public/crawlers.html"}, name="crawlers"),
    path("privacy/", views.page, {"template": "privacy/public/privacy_policy.html"}, name="privacy_policy"),
    path("privacy/object/", views.objection_form_page, name="object"),
    path("privacy/object/done/", views.page, {"template": "privacy/public/objected.html"}, name="objected"),
    path("privacy/request/", rights.ask, name="rights_request"),
    path("privacy/request/sent/", rights.asked, name="rights_asked"),
    path("privacy/request/<str:signed>/", rights.link, name="rights_link"),
    path("privacy/request/<str:signed>/data.json", rights.download, name="rights_download"),
    path("robots.txt", views.robots),
    path("sitemap.xml", views.sitemap),
]
