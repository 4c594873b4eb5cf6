import time

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from betfrika import jobs
from betfrika.celery import app
from crawling.models.services import Fault, Service
from crawling.services import calls, work
from privacy import mail

WORK_SECONDS = 60
SUBJECT = _("%(service)s is paused")
BODY = _(
    "The outreach CRM has stopped using %(service)s. %(reason)s\n\n"
    "Nothing is lost, and websites are still being read. When the cause is mended, choose “Try again” here:\n%(link)s"
)


@app.task
def run_due() -> None:
    with jobs.alone(run_due.name) as ours:
        if ours:
            until = time.monotonic() + WORK_SECONDS
            while work.run_due() and time.monotonic() < until:
                pass
            _tell_of_pauses()


@transaction.atomic
def _tell_of_pauses() -> None:
    untold = Service.objects.filter(staff_told=False)
    for service in filter(calls.is_paused, untold):
        link = mail.absolute(reverse("admin:crawling_service_changelist"))
        untold.filter(pk=service.pk).update(staff_told=True)
        values = {"service": service, "reason": Fault(service.paused_for).label, "link": link}
        mail.tell_administrators(SUBJECT, BODY, values)
