"""What staff are shown of the services' work."""

import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from crawling.models.services import Call, Lookup, Provider, Service, Usage
from crawling.queue import services
from crawling.services import calls
from organizations.values.websites import host_of

PERIOD_DAYS = 30
PURPOSES = {
    Provider.SERPER: _("Finds the website of an organization of which we know only the name and the town."),
    Provider.PLACES: _("Looks for a website on Google Maps where the web search found none."),
    Provider.ANTHROPIC: _("Writes a short description of each organization, with a church's denomination and origin."),
}


@dataclass
class Standing:
    service: Service
    purpose: object
    is_paused: bool
    obstacle: str
    is_stand_in: bool
    today: int
    period: dict[str, int]
    waiting: int
    failed: int


def standings() -> list[Standing]:
    return [_standing(calls.service(name)) for name in Provider]


def paused() -> list[Service]:
    return list(filter(calls.is_paused, Service.objects.exclude(paused_for="")))


def is_stand_in(service: Service) -> bool:
    return host_of(service.base_url) in ("127.0.0.1", "localhost")


def sent_text(call: Call) -> str:
    """The part of a request that is about the organization."""
    body = _parsed(call.request)
    return body.get("q") or body.get("textQuery") or "\n".join(one["content"] for one in body.get("messages", []))


def indented(text: str) -> str:
    return json.dumps(body, indent=2, ensure_ascii=False) if (body := _parsed(text)) else text


def received_text(call: Call) -> str:
    """The model's own words where there are any, else the whole response."""
    blocks = _parsed(call.response).get("content", []) if not call.fault else []
    return indented("".join(block.get("text", "") for block in blocks) or call.response)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:  # an error page, or redacted by an erasure
        return {}


def _standing(service: Service) -> Standing:
    today = timezone.localdate()
    usage = Usage.objects.filter(service=service.name, day__gt=today - timedelta(days=PERIOD_DAYS))
    failed = Lookup.objects.filter(service=service.name, failures__gt=0, not_before__gt=timezone.now())
    return Standing(
        service=service,
        purpose=PURPOSES[Provider(service.name)],
        is_paused=calls.is_paused(service),
        obstacle=calls.obstacle(service),
        is_stand_in=is_stand_in(service),
        today=usage.filter(day=today).values_list("calls", flat=True).first() or 0,
        period=usage.aggregate(
            count=Sum("calls", default=0), sent=Sum("input_tokens", default=0), received=Sum("output_tokens", default=0)
        ),
        waiting=services.waiting(service.name).count(),
        failed=failed.count(),
    )
