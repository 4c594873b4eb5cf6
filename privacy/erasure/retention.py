"""Deleting what has been kept for as long as the inventory allows."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from betfrika import policy
from betfrika.lib import jobs
from organizations.models import Contact, Organization
from organizations.models.consent_proof import ConsentProof
from organizations.models.message import Message
from organizations.models.organization import OrganizationQuerySet
from organizations.models.outreach import PartnerContact
from organizations.models.person import is_restricted
from privacy import inventory
from privacy.erasure import erasing, files
from privacy.inventory import Expiry

JOB = "purge"
BATCH = 200  # rows in one transaction, so that visits and staff get their turn


def purge() -> int | None:
    """Take whatever would expire before the next run. Gives the number of rows, or None if a purge is under way."""
    with jobs.alone(JOB) as ours:
        if not ours:
            return None
        next_run = timezone.now() + policy.PURGE_INTERVAL
        taken = sum(
            _expire(model._default_manager.all(), expiry, next_run)
            for model, rule in inventory.rules()
            for expiry in rule.expiries
        )
        taken += expire_personal_values(next_run - policy.retention())
        taken += files.remove_mail_before(next_run - policy.retention())
        files.flush_database(after_deleting=bool(taken))
        return taken


def last_purge() -> datetime | None:
    return jobs.last_finished(JOB)


def has_run_within(period: timedelta) -> bool:
    return jobs.is_recent(last_purge(), period)


def is_overdue() -> bool:
    return not has_run_within(2 * policy.PURGE_INTERVAL)


def expire_personal_values(marked_before: datetime) -> int:
    """They go from the pages, snippets and notes too and, unless they are mere doubts, from every other record."""
    taken = 0
    for batch in _batches(Contact.objects.expired(marked_before)):
        same = Contact.objects.filter(digest__in=set(batch.values_list("digest", flat=True)))
        due = list(batch)
        sure = {contact.digest for contact in due if not contact.is_mere_doubt}
        contacts = list({*due, *same.personal().filter(digest__in=sure)})
        # What one organization publishes as its own stays that organization's.
        public = set(same.generic().exclude(decision=Contact.Decision.REJECTED).values_list("digest", flat=True))
        erasing.remember_personal(contact for contact in contacts if contact.digest not in public)
        erasing.erase_at_home(contacts)
        taken += len(contacts)
    return taken


def dormant(among: OrganizationQuerySet | None = None) -> OrganizationQuerySet:
    """Those that nobody has worked with and no visit has confirmed for two years. Restricted ones must be kept."""
    since = timezone.now() - policy.DORMANT_AFTER
    among = Organization.objects.all() if among is None else among
    old = among.filter(created_at__lte=since, restricted_at=None, suspended_at=None)
    old = old.exclude(pk__in=Contact.objects.filter(restricted_at__isnull=False).values("organization"))
    old = old.exclude(pk__in=PartnerContact.objects.filter(restricted_at__isnull=False).values("organization"))
    old = old.exclude(pk__in=Message.objects.restricted().filter(organization__isnull=False).values("organization"))
    old = old.exclude(pk__in=ConsentProof.objects.filter(is_restricted()).values("organization"))
    return old.exclude(worked_at__gt=since).exclude(confirmed_at__gt=since)


def keep(organizations: OrganizationQuerySet) -> int:
    return organizations.update(worked_at=timezone.now())


def _expire(rows: QuerySet[Any], expiry: Expiry, next_run: datetime) -> int:
    # A sign-in or a rate limit names its own end, and must not be cut short.
    limit = next_run - expiry.period() if expiry.period is not inventory.AT_ONCE else timezone.now()
    expired = rows.filter(expiry.only, **{f"{expiry.since}__lte": limit})
    return sum(batch.update(**expiry.clear) if expiry.clear else _delete(batch) for batch in _batches(expired))


def _delete(rows: QuerySet[Any]) -> int:
    return rows.only("pk").delete()[1].get(rows.model._meta.label, 0)


def _batches(rows: QuerySet[Any]) -> Iterator[QuerySet[Any]]:
    """The caller must take each batch out of `rows`."""
    while keys := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        yield rows.filter(pk__in=keys)
