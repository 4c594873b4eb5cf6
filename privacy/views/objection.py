from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from organizations.models import Objection
from privacy import mail, throttle
from privacy.objecting import ObjectionForm

NOTICES_AN_HOUR = 10  # the admin shows every new objection in any case
SUBJECT = _("A new objection")
BODY = _("Someone has objected on the public form. It is already in effect. Please see that it is genuine:\n\n%(link)s")


@require_http_methods(["GET", "HEAD", "POST"])
def form(request: HttpRequest) -> HttpResponse:
    objection_form = ObjectionForm(request.POST if request.method == "POST" else None)
    if not objection_form.is_valid():
        return render(request, "public/object.html", {"form": objection_form})
    if not throttle.allow_client(request, "objection"):
        return throttle.too_many(request)
    with transaction.atomic():
        objection = objection_form.record(Objection.Channel.FORM)
        if throttle.allow("objection notice", "officer", NOTICES_AN_HOUR):
            link = mail.absolute(reverse("admin:organizations_objection_change", args=[objection.pk]))
            mail.tell_officer(SUBJECT, BODY, {"link": link})
    return redirect("objected")
