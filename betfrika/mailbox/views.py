from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _


@permission_required("betfrika.change_setting", raise_exception=True)
def mailbox(request: HttpRequest) -> HttpResponse:
    return render(request, "admin/page.html", admin.site.each_context(request) | {"title": _("Mailbox")})
