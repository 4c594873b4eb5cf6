"""The one way to an outside service: objections, the pause and the daily cap are checked, and the call is kept."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib import disk
from betfrika.lib.hashing import digest
from crawling.models.services import Call, Fault, Provider, Service, Usage
from organizations.models import KeyFingerprint, Organization
from organizations.models.organization import is_active

logger = logging.getLogger(__name__)

NEEDS_A_PERSON = (Fault.BAD_KEY, Fault.NO_CREDIT, Fault.NOT_FOUND)
FAILURES_BEFORE_REST = 3
REST = timedelta(minutes=15)
MAX_KEPT = 100_000  # characters of a response


class Unavailable(Exception):
    """There is no answer for now. The message says why, in words for staff."""


class Failed(Unavailable):
    """The call was made, and is worth making again later."""


@dataclass
class Response:
    status: int | None = None
    text: str = ""  # as it is to be kept
    fault: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


def service(name: str) -> Service:
    """Its row; unsaved if it was never called."""
    return Service.objects.filter(name=name).first() or Service(name=name)


def is_paused(service: Service) -> bool:
    return bool(service.key and service.paused_for) and service.paused_setup == _setup(service)


def obstacle(service: Service) -> str:
    """Why the service cannot be called now; "" if it can."""
    if not service.key:
        return _("No key is set for this service.")
    if is_paused(service):
        return str(Fault(service.paused_for).label)
    if disk.is_full():  # we would pay for an answer that we cannot keep
        return str(disk.FULL)
    if service.resting_until and service.resting_until > timezone.now():
        return _("The service failed several times in a row. We will try again shortly.")
    if service.daily_cap <= 0 or _today(service).filter(calls__gte=service.daily_cap).exists():
        return _("Today's limit is reached. The work goes on tomorrow.")
    return ""


def make(name: str, organization: Organization, body: dict[str, Any], send: Callable[[Service, Any], Response]) -> Call:
    """Send `body` about an organization. Returns a call that was answered, or raises Unavailable."""
    ours, call = _admit(name, organization, body)
    response = send(ours, body) if fits_a_header(ours.key) else Response(fault=Fault.BAD_KEY)
    call.status, call.fault = response.status, response.fault
    call.response = response.text.replace("\0", "")[:MAX_KEPT]
    if call.fault:
        call.response = call.response.replace(ours.key, "…")
    tokens = {"input_tokens": response.input_tokens, "output_tokens": response.output_tokens}
    # An update, since the organization may have been erased meanwhile.
    Call.objects.filter(pk=call.pk).update(status=call.status, fault=call.fault, response=call.response, **tokens)
    count(ours, **tokens)
    _note_health(ours, call.fault)
    if call.fault:
        raise (Unavailable if call.fault in NEEDS_A_PERSON else Failed)(str(Fault(call.fault).label))
    return call


def fits_a_header(key: str) -> bool:
    """One that was pasted with a stray character does not."""
    return key.isascii() and key.isprintable()


def count(service: Service, **amounts: int) -> None:
    """Add to today's calls or tokens."""
    Usage.objects.get_or_create(service=service.name, day=timezone.localdate())
    _today(service).update(**{field: F(field) + amount for field, amount in amounts.items()})


def fault_of(status: int, *, about_credit: bool = False, about_key: bool = False) -> Fault:
    """What an error status means. The services use 400, 403 and 429 for several things, so their words decide."""
    if about_credit or status == 402:
        return Fault.NO_CREDIT
    if about_key or status in (401, 403):
        return Fault.BAD_KEY
    if status == 404 or status < 400:
        return Fault.NOT_FOUND
    return Fault.BUSY if status in (408, 409, 429) or status >= 500 else Fault.REJECTED


def resume(name: str) -> None:
    """Staff say that the cause is mended: try at once."""
    Service.objects.filter(name=name).update(paused_for="", staff_told=False, failures_in_a_row=0, resting_until=None)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()


@transaction.atomic
def _admit(name: str, organization: Organization, body: dict[str, Any]) -> tuple[Service, Call]:
    KeyFingerprint.verify()
    ours = Service.objects.select_for_update().get_or_create(name=name)[0]
    if reason := obstacle(ours):
        raise Unavailable(reason)
    if not is_active(organization.pk):
        raise Unavailable(_("Someone has objected, or the record is restricted."))
    count(ours, calls=1)
    return ours, Call.objects.create(service=name, organization=organization, request=as_json(body))


def _note_health(service: Service, fault: str) -> None:
    row = Service.objects.filter(name=service.name)
    if not fault:
        row.update(failures_in_a_row=0)
    elif fault in NEEDS_A_PERSON:
        pause = {"paused_for": fault, "paused_setup": _setup(service)}
        if row.exclude(**pause).update(**pause, staff_told=False):
            logger.warning("%s is paused. %s", Provider(service.name), Fault(fault))
    else:
        row.update(failures_in_a_row=F("failures_in_a_row") + 1)
        if row.filter(failures_in_a_row__gte=FAILURES_BEFORE_REST).update(resting_until=timezone.now() + REST):
            logger.warning("%s rests after several failures in a row. %s", Provider(service.name), Fault(fault))


def _setup(service: Service) -> str:
    model = settings.ANTHROPIC_MODEL if service.name == Provider.ANTHROPIC else ""
    return digest("service", f"{service.key} {service.base_url} {model}")


def _today(service: Service) -> QuerySet[Usage]:
    return Usage.objects.filter(service=service.name, day=timezone.localdate())
