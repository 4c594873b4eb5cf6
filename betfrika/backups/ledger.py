"""What a restore must never take back: every "no" that we were told, and the messages and letters that left."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from crawling.models import Refusal
from organizations import objections
from organizations.models import Block, Contact, Event, Forgotten, Objection, Organization
from organizations.models.outreach import Consent, Mailing, Outgoing, PartnerContact
from organizations.outreach import outgoing
from privacy import notices
from privacy.erasure.replay import replay as erase_again
from privacy.models import RightsRequest
from privacy.rights import cases, restriction

Ledger = dict[str, list[Any]]

OBJECTION_FIELDS = ["created_at", "channel", "own_details_only", "hint", "seen_at", "lifted_at", "lift_reason"]
OUTGOING_FIELDS = ["token", "step", "at", "failed", "address_digest", "fingerprints"]
REQUEST_FIELDS = [
    "token", "kind", "state", "about_mailbox", "email_digest", "language", "created_at", "due_on", "confirmed_at",
    "erased_at", "closed_at", "is_restricting", "restricted_values", "recipients_told_at",
]  # fmt: skip
# Ids are given out again after a restore, so a row is known by its id together with its moment of creation.
IDENTITY = ["pk", "created_at"]
DECLINED = Organization.Stage.DECLINED


def read(*, with_addresses: bool = False) -> Ledger:
    """`with_addresses` of those whom we must tell before their restriction ends. These never go into a file."""
    recorded = Objection.objects.order_by("pk").prefetch_related("blocks", "organizations", "spared")
    restricted = Organization.objects.exclude(restricted_at=None)
    withdrawn = Consent.objects.exclude(withdrawn_at=None).select_related("organization")
    partners = PartnerContact.objects.exclude(restricted_at=None)
    return {
        "objections": [_written(objection) for objection in recorded.iterator(500)],
        "forgotten": list(Forgotten.objects.values("digest", "created_at", "doubtful", "namesakes")),
        "organizations": list(restricted.values_list(*IDENTITY, "name_digest", "scope_digest", "restricted_at")),
        "contacts": list(Contact.objects.exclude(restricted_at=None).values_list("digest", "restricted_at")),
        "partners": [(one.pk, sorted(restriction.digests_of(one)), one.restricted_at) for one in partners],
        "consents": [(_known_by(one.organization), one.pk, one.step, one.withdrawn_at) for one in withdrawn],
        "stages": list(_ever_declined()),
        "requests": [_closed(case, with_addresses) for case in RightsRequest.objects.exclude(closed_at=None)],
        "switched_off": list(User.objects.filter(is_active=False).values_list("pk", "date_joined")),
        "refusals": list(Refusal.objects.filter(until__gt=timezone.now()).values("place", "reason", "until")),
        "outgoing": list(Outgoing.objects.values(*OUTGOING_FIELDS, "mailing__created_at")),
    }


@transaction.atomic
def replay(ledger: Ledger) -> None:
    """Add to the database what it lacks of the ledger. Doing so twice changes nothing.

    A ledger of an earlier version lacks some parts.
    """
    for objection in ledger["objections"]:
        _object_again(**objection)
    forgotten = _forget_again(ledger["forgotten"])
    for fields, restricted in ledger.get("requests", []):
        _close_again(fields, restricted)
    _restrict_again(ledger)
    for known_by, pk, step, moment in ledger.get("consents", []):
        consent = Consent.objects.filter(pk=pk, step=step, organization__in=_organizations(*known_by))
        consent.filter(withdrawn_at=None).update(withdrawn_at=moment)
    for known_by, stage, moment in ledger.get("stages", []):
        _set_stage_again(_organizations(*known_by), stage, moment)
    for pk, date_joined in ledger.get("switched_off", []):
        User.objects.filter(pk=pk, date_joined=date_joined).update(is_active=False)
    for refusal in ledger["refusals"]:
        if not Refusal.objects.filter(**refusal).exists():
            Refusal.objects.create(**refusal)
    _remember_sent(ledger["outgoing"])
    erase_again(forgotten)


def count_unknown_objections(ledger: Ledger) -> int:
    known = set(Objection.objects.values_list("created_at", flat=True))
    return sum(_moment(one["fields"]["created_at"]) not in known for one in ledger["objections"])


def _written(objection: Objection) -> dict[str, Any]:
    return {
        "fields": {name: getattr(objection, name) for name in OBJECTION_FIELDS},
        "blocks": [(block.digest, block.reach) for block in objection.blocks.all()],
        "named": [(one.pk, one.created_at) for one in objection.organizations.all()],
        "spared_at": objection.spared_at,
        "spared": [(one.pk, one.created_at) for one in objection.spared.all()],
    }


def _object_again(
    fields: dict[str, Any], blocks: list[Any], named: list[Any], spared: list[Any], spared_at: Any = None
) -> None:
    same = Objection.objects.filter(created_at=fields["created_at"])
    if fields["lifted_at"]:
        same.filter(lifted_at=None).update(lifted_at=fields["lifted_at"], lift_reason=fields["lift_reason"])
    objection = same.first() or Objection.objects.create(**fields)
    rows = [Block(objection=objection, digest=digest, reach=reach) for digest, reach in blocks]
    Block.objects.bulk_create(rows, ignore_conflicts=True)
    objection.organizations.add(*_found(named))
    # The later decision holds. Either way, what it spares loses the ties that were added just now.
    is_later = not objection.spared_at or (spared_at and _moment(spared_at) > objection.spared_at)
    if is_later and (spared or spared_at):
        objections.spare(objection, _found(spared), _moment(spared_at or objection.created_at))
    elif objection.spared_at:
        objections.spare(objection, objection.spared.all(), objection.spared_at)


def _found(identities: Iterable[Any]) -> list[Organization]:
    return [one for pk, created_at in identities for one in Organization.objects.filter(pk=pk, created_at=created_at)]


def _known_by(organization: Organization) -> tuple[Any, ...]:
    """In the backup it may still be two records, or have its former website."""
    former = list(organization.aliases.values_list("name_digest", "scope_digest"))
    names, scopes = zip((organization.name_digest, organization.scope_digest), *former, strict=True)
    return organization.pk, organization.created_at, names, scopes


def _organizations(pk: int, created_at: Any, names: list[str], scopes: list[str]) -> QuerySet[Organization]:
    same = Q(name_digest__in=set(names) - {""}, scope_digest__in=scopes)
    return Organization.objects.filter(Q(pk=pk, created_at=created_at) | same)


def _forget_again(rows: list[dict[str, Any]]) -> list[Forgotten]:
    """Gives those that the database lacked, or that were erased once more."""
    known = {
        one: (moment, doubtful)
        for one, moment, doubtful in Forgotten.objects.values_list("digest", "created_at", "doubtful")
    }
    news = []
    for one in (Forgotten(**row | {"created_at": _moment(row["created_at"])}) for row in rows):
        since, was_doubtful = known.get(one.digest, (None, False))
        if not since or (not one.doubtful and (was_doubtful or one.created_at > since)):
            news.append(one)
    Forgotten.renew(news)
    return news


def _closed(case: RightsRequest, with_address: bool) -> tuple[dict[str, Any], list[Any]]:
    names = [*REQUEST_FIELDS, "email"] if with_address and case.is_restricting else REQUEST_FIELDS
    restricted = case.organizations.all() if case.is_restricting else []
    return {name: getattr(case, name) for name in names}, [_known_by(one) for one in restricted]


def _close_again(fields: dict[str, Any], restricted: list[Any]) -> None:
    """Without a mail: the requester has had the answer. One that came after the backup is kept as proof of that."""
    case, is_new = RightsRequest.objects.get_or_create(token=fields["token"], defaults=fields)
    case.organizations.add(*(one for known_by in restricted for one in _organizations(*known_by)))
    if case.is_restricting and not fields["is_restricting"]:
        restriction.end(case, None)
    if fields["recipients_told_at"]:
        RightsRequest.objects.filter(pk=case.pk).update(recipients_told_at=fields["recipients_told_at"])
    if not is_new and not case.closed_at:
        RightsRequest.objects.filter(pk=case.pk).update(**fields)
        case.refresh_from_db()
        for notice in case.notices.filter(sent_at=None):
            notices.withdraw(notice)
        cases.drop_contents(case)


def _restrict_again(ledger: Ledger) -> None:
    for pk, created_at, name, scope, since in ledger["organizations"]:
        _organizations(pk, created_at, [name], [scope]).filter(restricted_at=None).update(restricted_at=since)
    for hashed, since in ledger["contacts"]:
        Contact.objects.filter(digest=hashed, restricted_at=None).update(restricted_at=since)
    for pk, digests, since in ledger.get("partners", []):
        same = PartnerContact.objects.filter(pk=pk, restricted_at=None)
        if any(restriction.digests_of(partner).intersection(digests) for partner in same):
            same.update(restricted_at=since)


def _ever_declined() -> Iterator[tuple[Any, ...]]:
    """With their stage today, and since when: a "no" that was taken back must not return either."""
    once = Event.objects.filter(kind=Event.Kind.STAGE, code=DECLINED).values("organization")
    declined = Organization.objects.filter(Q(stage=DECLINED) | Q(pk__in=once))
    for one in declined.annotate(since=Max("events__at", filter=Q(events__kind=Event.Kind.STAGE))):
        yield _known_by(one), one.stage, one.since or one.created_at


def _set_stage_again(organizations: QuerySet[Organization], stage: str, moment: Any) -> None:
    decided_later = Event.objects.filter(kind=Event.Kind.STAGE, at__gt=moment).values("organization")
    differing = organizations.exclude(stage=stage) if stage == DECLINED else organizations.filter(stage=DECLINED)
    for organization in differing.exclude(pk__in=decided_later):
        organization.stage, organization.follow_up_on = stage, None
        organization.save(update_fields=["stage", "follow_up_on"])
        organization.events.create(kind=Event.Kind.STAGE, code=stage, at=moment)


def _remember_sent(rows: list[dict[str, Any]]) -> None:
    """So that their unsubscribe links work, and no mailing serves anyone twice."""
    mailings = {created_at: pk for pk, created_at in Mailing.objects.values_list(*IDENTITY)}
    known = set(Outgoing.objects.values_list("token", flat=True))
    for row in (row for row in rows if row["token"] not in known):
        mailing = mailings.get(_moment(row["mailing__created_at"])) if row["mailing__created_at"] else None
        fields = {key: row[key] for key in OUTGOING_FIELDS} | {"at": _moment(row["at"])}
        outgoing.record_again(Outgoing(mailing_id=mailing, **fields))


def _moment(written: str | datetime) -> datetime:
    """A ledger from a file holds text."""
    return written if isinstance(written, datetime) else datetime.fromisoformat(written)
