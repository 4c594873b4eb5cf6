"""What a restore must never take back: objections, erasures, restrictions, refusals and the links that we sent."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from crawling.models import Refusal
from organizations.models import Block, Contact, Forgotten, Objection, Organization
from organizations.models.outreach import Mailing, Outgoing
from privacy.erasure import erasing

Ledger = dict[str, list[Any]]

OBJECTION_FIELDS = ["created_at", "channel", "own_details_only", "hint", "seen_at", "lifted_at", "lift_reason"]
OUTGOING_FIELDS = ["token", "step", "at", "failed", "address_digest", "fingerprints"]
# Ids are given out again after a restore, so a row is known by its id together with its moment of creation.
IDENTITY = ["pk", "created_at"]


def read() -> Ledger:
    objections = Objection.objects.order_by("pk").prefetch_related("blocks", "organizations", "spared")
    restricted = Organization.objects.exclude(restricted_at=None)
    return {
        "objections": [_written(objection) for objection in objections.iterator(500)],
        "forgotten": list(Forgotten.objects.values("digest", "created_at", "doubtful")),
        "organizations": list(restricted.values_list(*IDENTITY, "name_digest", "scope_digest", "restricted_at")),
        "contacts": list(Contact.objects.exclude(restricted_at=None).values_list("digest", "restricted_at")),
        "refusals": list(Refusal.objects.filter(until__gt=timezone.now()).values("place", "reason", "until")),
        "outgoing": list(Outgoing.objects.values(*OUTGOING_FIELDS, "mailing__created_at")),
    }


@transaction.atomic
def replay(ledger: Ledger) -> None:
    """Add to the database what it lacks of the ledger. Doing so twice changes nothing."""
    for objection in ledger["objections"]:
        _object_again(**objection)
    Forgotten.remember(Forgotten(**row) for row in ledger["forgotten"])
    for pk, created_at, name, scope, since in ledger["organizations"]:
        same = Q(pk=pk, created_at=created_at) | (Q(name_digest=name, scope_digest=scope) & ~Q(name_digest=""))
        Organization.objects.filter(same, restricted_at=None).update(restricted_at=since)
    for digest, since in ledger["contacts"]:
        Contact.objects.filter(digest=digest, restricted_at=None).update(restricted_at=since)
    for refusal in ledger["refusals"]:
        if not Refusal.objects.filter(**refusal).exists():
            Refusal.objects.create(**refusal)
    _remember_sent(ledger["outgoing"])
    erasing.replay()


def _written(objection: Objection) -> dict[str, Any]:
    return {
        "fields": {name: getattr(objection, name) for name in OBJECTION_FIELDS},
        "blocks": [(block.digest, block.reach) for block in objection.blocks.all()],
        "named": [(one.pk, one.created_at) for one in objection.organizations.all()],
        "spared": [(one.pk, one.created_at) for one in objection.spared.all()],
    }


def _object_again(fields: dict[str, Any], blocks: list[Any], named: list[Any], spared: list[Any]) -> None:
    same = Objection.objects.filter(created_at=fields["created_at"], channel=fields["channel"])
    if fields["lifted_at"]:
        same.filter(lifted_at=None).update(lifted_at=fields["lifted_at"], lift_reason=fields["lift_reason"])
    objection = same.first() or Objection.objects.create(**fields)
    rows = [Block(objection=objection, digest=digest, reach=reach) for digest, reach in blocks]
    Block.objects.bulk_create(rows, ignore_conflicts=True)
    objection.organizations.add(*_found(named))
    objection.spared.set(_found(spared))


def _found(identities: Iterable[Any]) -> list[Organization]:
    return [one for pk, created_at in identities for one in Organization.objects.filter(pk=pk, created_at=created_at)]


def _remember_sent(rows: list[dict[str, Any]]) -> None:
    """So that their unsubscribe links work, and no mailing serves anyone twice."""
    mailings = {str(created_at): pk for pk, created_at in Mailing.objects.values_list(*IDENTITY)}
    sent = [
        Outgoing(mailing_id=mailings.get(str(row["mailing__created_at"])), **{key: row[key] for key in OUTGOING_FIELDS})
        for row in rows
    ]
    Outgoing.objects.bulk_create(sent, ignore_conflicts=True)
