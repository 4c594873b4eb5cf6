"""Whom an objection covers, and who must hear of it."""

from django.db.models import Q, QuerySet

from organizations.exports.exporting import exports_concerning
from organizations.models import Block, Contact, Objection, Organization
from organizations.models.lists import Export


def unseen() -> QuerySet[Objection]:
    return Objection.objects.filter(seen_at=None, lifted_at=None)


def covered(objection: Objection) -> QuerySet[Organization]:
    """The organizations that it names or that share a detail with them; for own details, those that hold them."""
    digests = objection.blocks.values("digest")
    return Organization.objects.filter(
        Q(pk__in=objection.organizations.values("pk"))
        | Q(scope_digest__in=digests)
        | Q(name_digest__in=digests)
        | Q(pk__in=Contact.objects.filter(digest__in=digests).values("organization"))
    )


def tenants(objection: Objection) -> QuerySet[Organization]:
    """Those that it reaches only because their website is on the same host."""
    hosts = objection.blocks.covering_organizations().values("digest")
    return Organization.objects.filter(host_digest__in=hosts).exclude(pk__in=covered(objection))


def against(organization: Organization) -> QuerySet[Objection]:
    """The objections in force that name the organization, one of its details or its host."""
    own = [organization.scope_digest, organization.name_digest, organization.host_digest]
    blocks = Block.objects.filter(Q(digest__in=own) | Q(digest__in=organization.contacts.values("digest")))
    named = Q(pk__in=blocks.values("objection")) | Q(pk__in=organization.objections.values("pk"))
    return Objection.objects.filter(named, lifted_at=None).order_by("pk")


def exports_to_tell(objection: Objection) -> QuerySet[Export]:
    """Whoever took these holds a copy that the objection does not reach (Article 19)."""
    return exports_concerning(objection).filter(created_at__lte=objection.created_at).select_related("user")
