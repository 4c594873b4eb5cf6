"""Rate limits for the public forms, shared by all web processes."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from betfrika.lib.hashing import digest
from betfrika.models import Allowance

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def allow(purpose: str, key: str, limit: int, per: timedelta = HOUR) -> bool:
    """Count one use by `key`, unless it has had its `limit`. The period starts with the first use."""
    now, hashed = timezone.now(), digest(f"throttle {purpose}", key or "unknown")
    Allowance.objects.filter(expires_at__lte=now).delete()
    Allowance.objects.bulk_create([Allowance(digest=hashed, expires_at=now + per)], ignore_conflicts=True)
    return bool(Allowance.objects.filter(digest=hashed, used__lt=limit).update(used=F("used") + 1))


def allow_client(request: HttpRequest, purpose: str, limit: int = 20, per: timedelta = HOUR) -> bool:
    return allow(purpose, client(request), limit, per)


def allow_inbox(purpose: str, address: str, limit: int) -> bool:
    """So many mails a day. Spellings that mail services deliver to one inbox count as one."""
    local, _, domain = address.rpartition("@")
    return allow(purpose, f"{local.partition('+')[0].replace('.', '')}@{domain}", limit, DAY)


def client(request: HttpRequest) -> str:
    """Behind a proxy, the web server has already put the visitor's address into REMOTE_ADDR."""
    written = request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(written)
    except ValueError:
        return written
    if isinstance(address, IPv6Address):  # one household has a whole /64
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return written


def too_many(request: HttpRequest) -> HttpResponse:
    response = render(request, "privacy/public/too_many.html", status=429)
    response["Retry-After"] = int(HOUR.total_seconds())
    return response
