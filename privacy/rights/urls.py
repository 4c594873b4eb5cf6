from django.urls import path

from privacy.rights import views

urlpatterns = [
    path("request/", views.ask, name="rights_request"),
    path("request/sent/", views.asked, name="rights_asked"),
    path("request/<str:signed>/", views.link, name="rights_link"),
    path("request/<str:signed>/data.json", views.download, name="rights_download"),
]
