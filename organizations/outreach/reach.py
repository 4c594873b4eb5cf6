"""Whom we may e-mail or call, as a condition that the list's filter and the home page's charts share."""

from django.core.cache import cache
from django.db.models import Count, Max, Q
from django.db.models.expressions import RawSQL

from organizations.models import KeyFingerprint, Organization
from organizations.models.message import Message
from organizations.models.outreach import Consent, Step
from organizations.outreach.permission import Rules, permissions_of_many

LARGE, KEPT_SECONDS = 2000, 300  # from so many organizations on, asking is slow enough to keep the answer for a while


def may_be_reached_by(*steps: str) -> Q:
    """By one of these steps, of e-mail and call. A wait of 30 days does not count against it."""
    permitted = _permitted() if KeyFingerprint.fits() else {}  # under a wrong key, nobody may be approached
    # The ids stand in the SQL itself, since a database takes only so many parameters.
    ids = ",".join(filter(None, (permitted.get(step) for step in steps)))
    return Q(pk__in=RawSQL(ids or "NULL", ()))


def _permitted() -> dict[str, str]:
    """For each step, the organizations' ids between commas. A decision, consent or hold shows at once, everywhere."""
    consents = Consent.objects.aggregate(Count("pk"), Max("pk"), Count("withdrawn_at"))
    grounds = Rules().by_channel, consents, set(Message.objects.holding().values_list("organization", flat=True))
    kept_grounds, permitted = cache.get("reach", (None, {}))
    if kept_grounds == grounds:
        return permitted
    ids: dict[str, list[int]] = {Step.MAIL: [], Step.CALL: []}
    for pk, permission in permissions_of_many(Organization.objects.all()):
        for step in ids.keys() & permission.ways.keys():
            ids[step].append(pk)
    permitted = {step: ",".join(map(str, sorted(listed))) for step, listed in ids.items()}
    if Organization.objects.count() >= LARGE:
        cache.set("reach", (grounds, permitted), KEPT_SECONDS)
    return permitted
