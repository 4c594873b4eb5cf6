from django.urls import path

from privacy.views import objection, pages

urlpatterns = [
    path("bot", pages.page, {"template": "public/bot.html"}, name="bot"),
    path("bot/", pages.page, {"template": "public/bot.html"}),
    path("crawlers", pages.page, {"template": "public/crawlers.html"}, name="crawlers"),
    path("privacy/", pages.page, {"template": "public/privacy_policy.html"}, name="privacy_policy"),
    path("privacy/object/", objection.form, name="object"),
    path("privacy/object/done/", pages.page, {"template": "public/objected.html"}, name="objected"),
    path("robots.txt", pages.robots),
    path("sitemap.xml", pages.sitemap),
]
