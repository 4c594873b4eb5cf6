"""Which workers are alive, and why the crawl stands still."""

import os
import socket

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib import disk, jobs
from crawling.models import Dispatcher, Worker
from crawling.queue import dispatch
from organizations.models import KeyFingerprint


def alive() -> QuerySet[Worker]:
    """A sign of life in the future is none: it was given before the clock was set back."""
    now = timezone.now()
    return Worker.objects.filter(seen_at__range=(now - jobs.LAPSE, now + jobs.SKEW))


def sign_in() -> None:
    """It lapses unless it is repeated."""
    Worker.objects.update_or_create(name=_name(), defaults={"seen_at": timezone.now()})


def sign_out() -> None:
    Worker.objects.filter(name=_name()).delete()


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def troubles() -> list[str]:
    """Why the crawl stands still, in words for staff."""
    found = []
    if not KeyFingerprint.fits():
        found.append(
            _(
                "Website readings, imports, exports and mailings are stopped: the secret key by which we recognize "
                "objections (HASH_KEY) is not the right one. Please ask your administrator to restore it."
            )
        )
    if disk.is_full():
        found.append(
            _(
                "The server's disk is full, so no website is read. Please ask your administrator to make room. "
                "The work then goes on by itself."
            )
        )
    if dispatch.is_network_down():
        found.append(_("The crawl is paused because our own internet connection is down. It will go on by itself."))
    if not alive().exists():
        found.append(_("The background worker is not running, so no website is read. Please tell your administrator."))
    elif Dispatcher.objects.filter(woken_at__lt=timezone.now() - 4 * jobs.LAPSE).exists():
        found.append(
            _("The scheduler is not running, so no mail is sent and nothing is erased. Please tell your administrator.")
        )
    return found
