"""Recognizing a refusal, and remembering it."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.db.models import Q
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from betfrika import policy
from betfrika.lib import sql
from crawling.extract.document import parse
from crawling.gate.answer import Answer, NotRead
from crawling.models import Refusal
from crawling.reasons import Reason
from organizations.values.keys import TENANT_STEPS, enclosing_scopes, in_scope, scope_of
from organizations.values.text import fold
from organizations.values.websites import domain_of
from organizations.values.words import phrases

BY_STATUS = {401: Reason.LOGIN, 403: Reason.FORBIDDEN, 429: Reason.TOO_MANY}
CHALLENGE_HEADERS = {"cf-mitigated": "challenge", "x-amzn-waf-action": "challenge|captcha", "sg-captcha": "challenge"}
# Ordinary pages may carry these too, so they count only on a page with little else.
CHALLENGE_MARKERS = (
    b"_cf_chl_opt",
    b"/.well-known/sgcaptcha/",
    b"Incapsula incident ID",
    b"captcha-delivery.com",
    b"/.within.website/x/cmd/anubis/",
    b"sucuri_cloudproxy_js",
    b"px-captcha",
    b"/.well-known/ddos-guard/",
)
CHALLENGE_TITLE = re.compile(
    rb"<title[^>]{0,80}>\s{0,40}(just a moment|one moment, please|checking your browser|attention required"
    rb"|are you (a )?(human|robot)|(bot|human|robot) (verification|check|challenge)|verify(ing)? (that )?you are"
    rb"|security check|captcha\s{0,9}<|access denied)",
    re.I,
)
LITTLE_TEXT = 500
LONGEST_RETRY_AFTER = timedelta(days=10 * 365)
LOGIN_PATH = re.compile(r"/(?:wp-)?(?:log-?in|sign-?in|sign-?up|authwall|checkpoint|challenge)(?:\.\w+)?(?:/|$)", re.I)
LOGIN_WORDS = phrases("pages.login")


def refusal_in(answer: Answer) -> Reason | None:
    if answer.status != 429 and _is_challenge(answer):
        return Reason.CHALLENGE
    return BY_STATUS.get(answer.status)


def remember(answer: Answer, reason: Reason, scope: str) -> NotRead:
    """`scope` is that of the organization being visited."""
    now = timezone.now()
    host = enclosing_scopes(answer.url)[0]
    if reason == Reason.TOO_MANY:
        place, until = domain_of(answer.url), now + max(policy.WAIT_AFTER_429, _retry_after(answer, now))
    elif in_scope(answer.url, scope):
        place, until = scope, now + policy.REVISIT_AFTER
    else:
        of_one_tenant = host in TENANT_STEPS and not answer.url.endswith("/robots.txt")
        place, until = scope_of(answer.url) if of_one_tenant else host, now + policy.REVISIT_AFTER
    Refusal.objects.create(place=place, reason=reason, until=until)
    return NotRead(reason, answer.url, until)


def standing(url: str) -> NotRead | None:
    """The earlier refusal that still holds for this address."""
    scopes, domain = enclosing_scopes(url), domain_of(url)
    if not sql.any_row(Refusal, "place", [*scopes, domain]):
        return None
    here = Q(place__in=scopes) | Q(place=domain, reason=Reason.TOO_MANY)
    refusal = Refusal.objects.filter(here, until__gt=timezone.now()).order_by("-until").first()
    return NotRead(Reason(refusal.reason), url, refusal.until) if refusal else None


def _is_challenge(answer: Answer) -> bool:
    if any(re.search(value, answer.headers.get(name, ""), re.I) for name, value in CHALLENGE_HEADERS.items()):
        return True
    body = answer.body
    if b"anubis_challenge" in body and re.search(rb"id=[\"']?anubis_challenge", body):
        return True
    if any(marker in body for marker in CHALLENGE_MARKERS) or CHALLENGE_TITLE.search(body[:5000]):
        return len(parse(answer.text, answer.url).text) < LITTLE_TEXT
    return b"_Incapsula_Resource" in body and not parse(answer.text, answer.url).text.strip()


def _retry_after(answer: Answer, now: datetime) -> timedelta:
    value = answer.headers.get("retry-after", "").strip()
    seconds = float(value) if re.fullmatch(r"[0-9]+", value) else (parse_http_date_safe(value) or 0) - now.timestamp()
    return timedelta(seconds=min(seconds, LONGEST_RETRY_AFTER.total_seconds()))


def is_login_address(url: str) -> bool:
    return bool(LOGIN_PATH.search(urlsplit(url).path))


def is_login_title(title: str) -> bool:
    return bool(LOGIN_WORDS.search(fold(title)))
