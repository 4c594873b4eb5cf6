"""Making a request as its sender does, and deciding it as the officer does."""

import re
from datetime import timedelta

import time_machine
from django.utils import timezone

from privacy import tasks
from privacy.models import RightsRequest

OFFICE, PERSON, OTHER = "info@buecherkiste.example", "tove.marklund@gmail.com", "ruben.achterberg@gmail.com"
FORM = "/privacy/request/"


ADMIN = "/admin/privacy/rightsrequest"


def mail_to(smtp, address):
    tasks.erase_due(), tasks.send_mail()
    return [message.get_content() for message in smtp.messages if message["To"] == address]


def link_in(text):
    return re.search(r"/privacy/request/\S+", text)[0]


def decide(admin_client, verb, **data):
    admin_client.post(f"{ADMIN}/{RightsRequest.objects.latest('pk').pk}/{verb}/", data)
    tasks.erase_due()


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))
