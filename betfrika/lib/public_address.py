"""The address under which people outside reach this installation, if they do.

To try an address, we put a new question and its answer into our database, and ask the address that question. Only a
web server on this very database knows the answer: a copy that was made earlier does not.
"""

import secrets
import time
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from django.db.models import TextChoices
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from betfrika.lib import jobs, setting
from betfrika.models import Challenge

JOB = "try the public address"
TRY_AGAIN_AFTER = timedelta(minutes=5)
LOOK_AGAIN_AFTER = timedelta(hours=1)  # at one that is confirmed
LONGEST_OUTAGE = timedelta(days=14)  # until then, links stay as they are
TIMEOUT_SECONDS = 8
MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5
UNKNOWN_QUESTION = "This installation of Betfrika did not ask that."


class Fault(TextChoices):
    NOT_HTTPS = "not_https", _("The address must begin with https://, and must not lead on to one that does not.")
    NO_ANSWER = "no_answer", _("Nothing answers at this address. Check its spelling, and our internet connection.")
    CERTIFICATE = (
        "certificate",
        _("The certificate at this address is not valid, so browsers would warn against it."),
    )
    OTHER_SITE = "other_site", _("A website answers at this address, but it is not this Betfrika.")
    OTHER_COPY = "other_copy", _("This address leads to another installation of Betfrika.")
    NO_PAGE = "no_page", _("The website says that there is no page at this address.")
    REFUSED = "refused", _("The website did not show us the page. It may be out of order, or keep programs out.")


class Unreachable(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Failure(NamedTuple):
    fault: Fault  # of the last try
    since: datetime  # the first of the tries that failed in a row


def wanted() -> str:
    """The address that is set, if it is one for the public."""
    return "" if internal() else setting.get("PUBLIC_URL")


def internal() -> str:
    """An address without https, such as http://crm.intern:8000. It is for staff alone, and is never tried."""
    address = setting.get("PUBLIC_URL")
    return address if address.startswith("http://") else ""


def confirmed() -> str:
    """Such as https://crm.example.org. Empty until we have seen that it leads here.

    It stays in use while a new one from the browser, which may be a typo, is not confirmed. One from the environment
    ends it at once, since the proxy's name changes with that.
    """
    if not (address := wanted()):
        return ""
    seen = setting.get("PUBLIC_URL_SEEN")
    return seen if seen == address or not setting.is_fixed("PUBLIC_URL") else ""


def is_pending() -> bool:
    return wanted() != confirmed()


def answered() -> set[str]:
    """The address that is set, and all that were ever confirmed: links that we sent must go on working."""
    return {setting.get("PUBLIC_URL"), *setting.get("PUBLIC_URLS_EVER_SEEN").split()} - {""}


def hosts() -> set[str]:
    return {urlsplit(address).hostname or "" for address in answered()}


def privacy_policy() -> str:
    """Where a reader of our mail or letters finds the policy. Empty if nowhere yet."""
    if address := confirmed():
        return address + reverse("privacy_policy")
    return setting.get("PRIVACY_POLICY_URL")


def for_links(request: HttpRequest | None = None) -> str:
    """What a link to one of our pages begins with. Without a public address, it works on this computer only."""
    if address := confirmed():
        return address
    # A name that we gave up may be somebody else's by now.
    given_up = hosts() - {urlsplit(setting.get("PUBLIC_URL")).hostname}
    if request and split_domain_port(request.get_host())[0] not in given_up:
        return request.build_absolute_uri("/").rstrip("/")
    return setting.get("LOCAL_URL")


def for_staff(request: HttpRequest | None = None) -> str:
    """Likewise, for a link that only colleagues get."""
    return internal() or for_links(request)


def reaches_colleagues() -> bool:
    return bool(internal() or confirmed())


def note_seen(address: str) -> None:
    setting.save("PUBLIC_URL_SEEN", address)
    setting.save("PUBLIC_URLS_EVER_SEEN", " ".join(sorted({*setting.get("PUBLIC_URLS_EVER_SEEN").split(), address})))
    _note_failure(address, None)


def forget() -> None:
    """For when the address is removed, so that it does not come back with the next one."""
    setting.save("PUBLIC_URL_SEEN", "")
    setting.save("PUBLIC_URL_FAILURE", "")


def note_staff_request(request: HttpRequest) -> None:
    """Some servers cannot reach their own public name. A colleague who is logged in under it shows that it works."""
    address = request.headers.get("Origin") or request.build_absolute_uri("/").rstrip("/")
    if not address.startswith("https://") or address not in (wanted(), confirmed()):
        return
    failed = failure(address)
    # Where we did get an answer, it counts for more: a browser can be told to ignore a certificate or the DNS.
    if failed.fault == Fault.NO_ANSWER if failed else address != confirmed():
        note_seen(address)


def failure(address: str) -> Failure | None:
    """Why this address did not lead here at the last try."""
    for line in setting.get("PUBLIC_URL_FAILURE").splitlines():
        tried, fault, since = line.split()
        if tried == address:
            return Failure(Fault(fault), datetime.fromisoformat(since))
    return None


def try_now() -> None:
    """Try the address that is set and, if that fails, the earlier one that is still in use. Keep the results."""
    _try(wanted())
    if is_pending() and confirmed():
        _try(confirmed())


def try_if_due() -> None:
    wait = TRY_AGAIN_AFTER if is_pending() else LOOK_AGAIN_AFTER
    if wanted() and not jobs.is_recent(jobs.last_finished(JOB), wait):
        with jobs.alone(JOB) as is_ours:
            if is_ours:
                try_now()


def await_first_try(seconds: float) -> None:
    """For a start with an address that was never tried. The web server may still be starting too."""
    deadline = time.monotonic() + seconds
    while (address := wanted()) and not confirmed() and not failure(address):
        if not _challenge(address):
            note_seen(address)
        elif time.monotonic() >= deadline:
            try_now()
        else:
            time.sleep(1)


def answer_to(question: str) -> str:
    return Challenge.objects.filter(question=question).values_list("answer", flat=True).first() or UNKNOWN_QUESTION


def read_page(url: str) -> str:
    """A page of our own website. Raises Unreachable."""
    for _hop in range(MAX_REDIRECTS + 1):
        status, location, text = _get(url)
        if status == 200:
            return text
        if not location:
            break
        url = location
    raise Unreachable(Fault.NO_PAGE if status in (404, 410) else Fault.REFUSED)


def _try(address: str) -> None:
    if not (fault := _challenge(address)):
        if address in (wanted(), confirmed()):  # it may have been changed meanwhile
            note_seen(address)
        return
    since = earlier.since if (earlier := failure(address)) else timezone.now()
    _note_failure(address, Failure(fault, since))
    if address == confirmed() and (fault == Fault.OTHER_COPY or timezone.now() - since > LONGEST_OUTAGE):
        setting.save("PUBLIC_URL_SEEN", "")


def _note_failure(address: str, failed: Failure | None) -> None:
    failures = {one: failure(one) for one in (wanted(), confirmed())} | {address: failed}
    lines = (f"{one} {last.fault} {last.since.isoformat()}" for one, last in failures.items() if last)
    setting.save("PUBLIC_URL_FAILURE", "\n".join(lines))


def _challenge(address: str) -> Fault | None:
    ours = Challenge.objects.create(question=secrets.token_hex(16), answer=secrets.token_hex(16))
    try:
        status, _location, text = _get(address + reverse("challenge", args=[ours.question]))
    except Unreachable as error:
        return error.fault
    finally:
        Challenge.objects.filter(pk=ours.pk).delete()
    if text == ours.answer:
        return None
    if text == UNKNOWN_QUESTION:
        return Fault.OTHER_COPY
    return Fault.NO_ANSWER if status in (502, 503, 504) else Fault.OTHER_SITE  # a proxy with nothing behind it


def _get(url: str) -> tuple[int, str, str]:
    """The status, where a redirect leads, and the text. It goes the way of our other requests to websites."""
    if not url.startswith("https://"):
        raise Unreachable(Fault.NOT_HTTPS)
    try:
        with requests.Session() as session:
            session.trust_env = False
            session.proxies = {"https": settings.CRAWLER_PROXY} if settings.CRAWLER_PROXY else {}
            session.verify = settings.CRAWLER_CA_BUNDLE or True
            session.headers["User-Agent"] = "Betfrika (checking its own address)"
            with session.get(url, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True) as answer:
                location = urljoin(url, answer.headers["Location"]) if answer.is_redirect else ""
                text = answer.raw.read(MAX_BYTES, decode_content=True).decode(errors="replace")
                return answer.status_code, location, text
    except requests.exceptions.SSLError as error:
        is_about_certificate = "certificate" in str(error).lower()
        raise Unreachable(Fault.CERTIFICATE if is_about_certificate else Fault.NO_ANSWER) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError):
        raise Unreachable(Fault.NO_ANSWER) from None
