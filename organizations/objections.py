"""Recording objections, and asking whether one applies."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from betfrika.lib import sql
from betfrika.lib.hashing import digest
from organizations.models import Block, Contact, KeyFingerprint, Objection, Organization
from organizations.models.outreach import PartnerContact
from organizations.values.emails import is_free_mail
from organizations.values.keys import TENANT_STEPS, enclosing_scopes, scope_of
from organizations.values.social import profile
from organizations.values.types import Value

Reach = Block.Reach


@transaction.atomic
def record(
    channel: str,
    *,
    website: str = "",
    values: Sequence[Value] = (),
    organizations: Iterable[Organization] = (),
    digests: Iterable[str] = (),
    own_details_only: bool = False,
    user: User | None = None,
) -> Objection:
    """Put an objection into effect. `digests` are an organization's `fingerprints`, taken earlier."""
    KeyFingerprint.verify()
    scope = objected_scope(website) if website and not own_details_only else ""
    objection = Objection.objects.create(
        channel=channel,
        own_details_only=own_details_only,
        hint=", ".join(filter(None, [scope, *map(_hint, values)]))[:300],
        recorded_by=user,
        seen_at=timezone.now() if user else None,
    )
    named = [digest(value.kind, value.key) for value in values]
    if own_details_only:
        _block(objection, Reach.VALUE, named)
        return objection
    account = profile(website) if website else None
    _block(objection, Reach.NAMED, [*named, digest("scope", scope), digest("social", account.key if account else "")])
    _block(objection, Reach.MAIL_DOMAIN, [digest("scope", _own_domain(value)) for value in values])
    _block(objection, Reach.DERIVED, digests)
    for organization in {*organizations, *_named_by(objection), *_with_partner(values)}:
        cover(objection, organization)
    return objection


def lift(objection: Objection, user: User, reason: str) -> None:
    objection.lifted_at, objection.lifted_by, objection.lift_reason = timezone.now(), user, reason
    objection.save(update_fields=["lifted_at", "lifted_by", "lift_reason"])
    objection.organizations.exclude(scope="").filter(next_visit_at=None).update(next_visit_at=timezone.now())


def spread(organization: Organization) -> None:
    """Tie an organization to the earlier objections that name it, so that they hold when that one detail goes."""
    blocks = Block.objects.in_force().filter(
        Q(reach__in=[Reach.NAMED, Reach.MAIL_DOMAIN], digest=organization.scope_digest)
        | Q(reach=Reach.NAMED, digest__in=organization.contacts.values("digest"))
    )
    for objection in Objection.objects.filter(pk__in=blocks.values("objection")):
        cover(objection, organization)


def fingerprints(organization: Organization) -> list[str]:
    """The hashes by which the organization is recognized when its record is gone."""
    contacts = organization.contacts.generic().filter(kind__in=["email", "phone"]).exclude(decision="rejected")
    earlier_names = organization.imported.values_list("name_digest", flat=True)
    own = [organization.scope_digest, organization.name_digest, *earlier_names]
    return [*filter(None, own), *contacts.values_list("digest", flat=True)]


def forbids_reading(url: str) -> bool:
    digests = [digest("scope", scope) for scope in enclosing_scopes(url)]
    if not sql.any_row(Block, "digest", digests):
        return False
    return Block.objects.covering_organizations().filter(digest__in=digests).exists()


def objected_scope(url: str) -> str:
    """The whole host, unless the address is that of one tenant among several."""
    host, *deeper = enclosing_scopes(url)
    listed = Organization.objects.filter(scope__in=deeper).order_by("-scope").first()
    if listed:
        return listed.scope
    return scope_of(url) if _is_shared(host) else host


def _is_shared(host: str) -> bool:
    tenants = Organization.objects.filter(host_digest=digest("scope", host)).exclude(scope=host)
    return host in TENANT_STEPS or tenants.exists()


def _own_domain(value: Value) -> str:
    domain = value.key.rpartition("@")[2] if value.kind == "email" else ""
    return "" if not domain or is_free_mail(domain) or _is_shared(domain) else domain


def _named_by(objection: Objection) -> Iterable[Organization]:
    named = objection.blocks.exclude(reach=Reach.DERIVED).values("digest")
    users = Contact.objects.filter(digest__in=named).values("organization")
    return Organization.objects.filter(Q(scope_digest__in=named) | Q(pk__in=users))


def _with_partner(values: Sequence[Value]) -> Iterable[Organization]:
    """Whoever answered us for an organization is the likeliest to object for it, and from that address."""
    keys = [value.key for value in values]
    return Organization.objects.filter(
        pk__in=PartnerContact.objects.filter(Q(email__in=keys) | Q(phone__in=keys)).values("organization")
    )


def cover(objection: Objection, organization: Organization) -> None:
    objection.organizations.add(organization)
    _block(objection, Reach.DERIVED, fingerprints(organization))


def _block(objection: Objection, reach: Block.Reach, digests: Iterable[str]) -> None:
    blocks = [Block(objection=objection, reach=reach, digest=one) for one in digests if one]
    Block.objects.bulk_create(blocks, ignore_conflicts=True)


def _hint(value: Value) -> str:
    return f"…@{value.key.rpartition('@')[2]}" if value.kind == "email" else f"{value.text[:3]}…{value.text[-2:]}"
