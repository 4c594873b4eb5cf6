"""Recording objections, and asking whether one applies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, product

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from betfrika.lib import sql
from betfrika.lib.hashing import digest
from organizations.models import Alias, Block, Contact, KeyFingerprint, Objection, Organization
from organizations.models.contact import ONE_READER
from organizations.models.objection import SIGNS
from organizations.models.organization import OrganizationQuerySet, is_active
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


@contextmanager
def still_covering(organization: Organization, *absorbed: Organization) -> Iterator[None]:
    """Most objections reach a record through its name, site or values. They hold whatever the block does to these."""
    before = set()
    for one in (organization, *absorbed):
        if covering := against(one):
            spread(one)
            before.update(covering)
    yield
    if before:
        Objection.spared.through.objects.filter(organization=organization, objection__in=before).delete()
        organization.objections.add(*before.difference(against(organization)))
    spread(organization)


def against(organization: Organization) -> list[Objection]:
    """The objections in force that cover it."""
    if is_active(organization.pk):
        return []
    itself = Organization.objects.filter(pk=organization.pk)
    tables = {
        itself: ("scope_digest", "name_digest", "host_digest"),
        organization.aliases.all(): ("scope_digest", "name_digest"),
        organization.contacts.all(): ("digest", "domain_digest"),
    }
    digests = {one for rows, columns in tables.items() for row in rows.values_list(*columns) for one in row}
    touching = Q(pk__in=Block.objects.filter(digest__in=digests).values("objection"))
    touching |= Q(pk__in=organization.objections.values("pk"))
    return [
        one for one in Objection.objects.in_force().filter(touching).order_by("pk") if itself.covered_by(one).exists()
    ]


def concerning(organization: Organization) -> list[Objection]:
    """Also those of people whose own details it holds."""
    blocks = Block.objects.of_own_details().filter(digest__in=organization.contacts.values("digest"))
    return [*against(organization), *Objection.objects.filter(pk__in=blocks.values("objection")).order_by("pk")]


def covered(objection: Objection) -> OrganizationQuerySet:
    """Without its `tenants`. For a person's own details, the organizations that hold them."""
    if objection.own_details_only:
        return holders(objection)
    return Organization.objects.covered_by(objection, [sign for sign in SIGNS if sign.detail != "host"])


def tenants(objection: Objection) -> OrganizationQuerySet:
    """Those that it reaches only because their website is on the same host, spared or not."""
    hosts = objection.blocks.covering_organizations().values("digest")
    return Organization.objects.filter(host_digest__in=hosts).exclude(pk__in=covered(objection))


def holders(objection: Objection) -> OrganizationQuerySet:
    """Those that have a value which it withholds."""
    values = Contact.objects.filter(digest__in=objection.blocks.values("digest"))
    return Organization.objects.filter(pk__in=values.values("organization"))


def covers_unlisted(details: Mapping[str, set[str]], blocks: set[tuple[str, str]]) -> bool:
    """For an organization that has no record: `details` are its digests by sign, `blocks` pairs of digest and reach."""
    signs = (sign for sign in SIGNS if not (sign.only_without_website and details["scope"]))
    shown = {sign.detail for sign in signs if not blocks.isdisjoint(product(details[sign.detail], sign.reaches))}
    if shown == {"host"}:  # the privacy officer may have spared this tenant
        return not Organization.objects.active().filter(scope_digest__in=details["scope"]).exists()
    return bool(shown)


def fingerprints(organization: Organization) -> list[str]:
    """The hashes by which the organization is recognized when its record is gone."""
    contacts = organization.contacts.generic().filter(kind__in=ONE_READER).exclude(decision="rejected")
    listed_names = organization.imported.values_list("name_digest", flat=True)
    aliases = chain(*organization.aliases.values_list("name_digest", "scope_digest"))
    own = [organization.scope_digest, organization.name_digest, *listed_names, *aliases]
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
    former = Alias.objects.filter(scope_digest__in=named).values("organization")
    return Organization.objects.filter(Q(scope_digest__in=named) | Q(pk__in=users) | Q(pk__in=former))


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
