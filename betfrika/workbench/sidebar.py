from typing import Any

from django.contrib import admin
from django.http import HttpRequest


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {"title": app["name"], "items": [{"title": one["name"], "link": one["admin_url"]} for one in app["models"]]}
        for app in admin.site.get_app_list(request)
    ]
