"""Why the crawl stands still, in words for staff."""

from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika import jobs
from crawling import dispatch, workers
from crawling.models import Dispatcher
from organizations.models import KeyFingerprint, KeyMismatch


def key_is_wrong() -> bool:
    try:
        KeyFingerprint.verify()
    except KeyMismatch:
        return True
    return False


def troubles() -> list[str]:
    found = []
    if key_is_wrong():
        found.append(
            _(
                "Visits, imports, exports and mailings are stopped: the secret key by which we recognize objections "
                "(HASH_KEY) is not the right one. Please ask your administrator to restore it."
            )
        )
    if dispatch.is_paused():
        found.append(_("The crawl is paused because our own internet connection is down. It will go on by itself."))
    if not workers.alive().exists():
        found.append(_("The background worker is not running, so no website is read. Please tell your administrator."))
    elif Dispatcher.objects.filter(woken_at__lt=timezone.now() - 4 * jobs.LAPSE).exists():
        found.append(_("The scheduler is not running, so no visit starts. Please tell your administrator."))
    return found
