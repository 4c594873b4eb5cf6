"""Making one record of two, without losing a contact, source, note, objection or decision."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import ForeignObjectRel, Model, Q, QuerySet

from organizations import objections, timeline
from organizations.models import Block, Contact, Event, KeyFingerprint, Objection, Organization
from organizations.models.lists import Duplicate, Imported

# What a person chooses between, each with the columns that go with it.
CHOICES = {
    "name": (),
    "kind": (),
    "city": (),
    "country": (),
    "website": (
        "website_status",
        "website_reason",
        "visited_at",
        "confirmed_at",
        "next_visit_at",
        "failed_visits",
        "scope",
    ),
    "legal_form": (),
    "description": ("description_by_model",),
    "denomination": (),
    "origin": (),
    "languages": (),
    "owner": (),
}
EARLIEST = ("created_at", "follow_up_on", "restricted_at", "suspended_at")
STRICTEST_FIRST = (Contact.Decision.PERSONAL, Contact.Decision.REJECTED, Contact.Decision.GENERIC, "")
Rows = QuerySet[Any]


def preferred(field: str, one: Organization, other: Organization) -> Organization:
    """Whose value stays unless a person chooses: what staff have set, else any value, else the first one's."""

    def merit(record: Organization) -> tuple[bool, bool, bool]:
        value = getattr(record, field)
        was_read = field == "website" and bool(record.confirmed_at)
        return field in record.settled_fields, bool(value) and value != record.scope, was_read

    return max(one, other, key=merit)


@transaction.atomic
def merge(
    first: Organization, second: Organization, user: User, chosen: Mapping[str, int] | None = None
) -> Organization:
    """Fold the second into the first. `chosen` gives, for a field, the id of the record whose value is to stay."""
    KeyFingerprint.verify()
    kept, absorbed = (Organization.objects.select_for_update().get(pk=one.pk) for one in (first, second))
    covering = _objections_to(kept) | _objections_to(absorbed)
    names = {kept.name_digest, absorbed.name_digest}
    given_up = _merge_fields(kept, absorbed, chosen or {})
    _merge_contacts(kept, absorbed)
    _merge_pairs(kept, absorbed)
    hand_over(absorbed, kept)
    absorbed.delete()
    kept.save()

    Imported.objects.bulk_create(Imported(organization=kept, name_digest=name) for name in names - {kept.name_digest})
    Objection.spared.through.objects.filter(organization=kept, objection__in=covering).delete()
    kept.objections.add(*covering - _objections_to(kept))
    for objection in kept.objections.filter(lifted_at=None):
        objections.cover(objection, kept)
    objections.spread(kept)
    timeline.log(kept, Event.Kind.MERGED, user, text=" · ".join(given_up))
    return kept


def _objections_to(organization: Organization) -> set[int]:
    """Most reach a record through its name, site or values, and would end with those that a merge gives up."""
    contacts = organization.contacts.all()
    telling = contacts.exclude(kind=Contact.Kind.PHONE) if organization.scope else contacts
    reached = Q(digest__in=[organization.scope_digest, organization.name_digest])
    reached |= Q(digest__in=telling.values("digest")) | Q(digest__in=contacts.values("digest"), reach=Block.Reach.NAMED)
    reached |= Q(digest=organization.host_digest) & ~Q(objection__spared=organization)
    if not organization.scope:
        reached |= Q(digest__in=contacts.values("domain_digest"))
    by_domain = Block.objects.in_force().filter(reach=Block.Reach.MAIL_DOMAIN, digest=organization.scope_digest)
    blocks = Block.objects.covering_organizations().filter(reached) | by_domain
    return {*blocks.values_list("objection", flat=True), *organization.objections.values_list("pk", flat=True)}


def _merge_fields(kept: Organization, absorbed: Organization, chosen: Mapping[str, int]) -> list[str]:
    """Gives the texts that had to give way, for the timeline."""
    given_up = []
    sources = {field: chosen.get(field) or preferred(field, kept, absorbed).pk for field in CHOICES}
    for field, companions in CHOICES.items():
        stays, goes = (absorbed, kept) if sources[field] == absorbed.pk else (kept, absorbed)
        if isinstance(text := getattr(goes, field), str) and text and text != getattr(stays, field):
            given_up.append(text)
        for name in (field, *companions):
            setattr(kept, name, getattr(stays, name))
    for name in EARLIEST:
        setattr(kept, name, _earliest(getattr(kept, name), getattr(absorbed, name)))
    kept.no_advertising = kept.no_advertising or absorbed.no_advertising
    kept.stage = max(kept.stage, absorbed.stage, key=Organization.Stage.values.index)  # "declined" comes last
    kept.offers = list(dict.fromkeys([*kept.offers, *absorbed.offers]))
    kept.settle(*absorbed.settled_fields)
    return given_up


def _merge_contacts(kept: Organization, absorbed: Organization) -> None:
    ours = {(contact.kind, contact.key): contact for contact in kept.contacts.all()}
    for double in absorbed.contacts.all():
        if contact := ours.get((double.kind, double.key)):
            _combine(contact, double)
            hand_over(double, contact)
            double.delete()
            contact.save()


def _combine(contact: Contact, double: Contact) -> None:
    """A person's decision stands above the crawler's verdict; between two of a kind, the stricter one does."""
    both = (contact, double)
    personal = any(one.is_personal for one in both)
    # From the strictest: personal, personal in doubt, doubtful, generic.
    judged = max(both, key=lambda one: (one.judged_personal, one.judged_personal != one.doubtful))
    decided = min(both, key=lambda one: STRICTEST_FIRST.index(one.decision))
    for source, names in (
        (judged, ("judged_personal", "doubtful", "reasons")),
        (decided, ("decision", "decided_by", "decided_at", "text")),
    ):
        for name in names:
            setattr(contact, name, getattr(source, name))
    if contact.decision == Contact.Decision.REJECTED and personal:
        contact.judged_personal = True  # so that it still expires
    contact.parts = double.parts | contact.parts | decided.parts
    contact.rank = min(contact.rank, double.rank)
    contact.last_seen = max(contact.last_seen, double.last_seen)
    gone = [one.gone_at for one in both if one.gone_at and one.gone_at >= contact.last_seen]
    contact.gone_at = None if contact.decision == Contact.Decision.GENERIC else _earliest(*gone)
    for name in ("first_seen", "bounced_at", "restricted_at"):
        setattr(contact, name, _earliest(getattr(contact, name), getattr(double, name)))


def _merge_pairs(kept: Organization, absorbed: Organization) -> None:
    """What is not the same as one of the two is not the same as the merged record."""
    for old in list(Duplicate.objects.filter(Q(first=absorbed) | Q(second=absorbed))):
        old.delete()
        (third,) = {old.first_id, old.second_id} - {absorbed.pk}
        if third != kept.pk:
            details = _columns(old, ("reasons", "strength", "dismissed_at", "dismissed_by"))
            Duplicate.objects.update_or_create(
                first_id=min(kept.pk, third),
                second_id=max(kept.pk, third),
                defaults=details if old.dismissed_at else {},
                create_defaults=details,
            )


def _columns(row: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _earliest(*moments: Any) -> Any:
    return min(filter(None, moments), default=None)


def pointing_to(model: type[Model]) -> list[ForeignObjectRel]:
    """Unlike `_meta.related_objects`, also those without a reverse name, and the tables behind many-to-many fields."""
    fields = model._meta.get_fields(include_hidden=True)
    return [one for one in fields if isinstance(one, ForeignObjectRel) and not one.many_to_many]


def hand_over(old: Model, new: Model) -> None:
    """A row that breaks a constraint of a model without a rule below stops the merge, rather than being lost."""
    for relation in pointing_to(type(old)):
        model, column = relation.field.model, relation.field.name
        moving, staying = (model._base_manager.filter(**{column: owner}) for owner in (old, new))
        if model._meta.auto_created:
            (other,) = (one.name for one in model._meta.fields if one.is_relation and one.name != column)
            moving.filter(**{f"{other}__in": staying.values(other)}).delete()
        elif rule := BEFORE_MOVING.get(model._meta.label):
            rule(moving, staying)
        moving.update(**{column: new})
    history = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(old), object_id=str(old.pk))
    history.update(object_id=str(new.pk))


def _visits(moving: Rows, staying: Rows) -> None:
    """A visit under way would store its results in the record that is gone."""
    unfinished = moving.exclude(state="done")
    unfinished.filter(kind="contact").delete()
    unfinished.update(state="waiting", claim=None)


def _candidates(moving: Rows, staying: Rows) -> None:
    """Of two for one address, the one that was decided stays, and a no before a yes."""
    for state in ("rejected", "accepted"):
        decided = moving.filter(state=state).values("url")
        staying.filter(url__in=decided).exclude(state__in=["rejected", state]).delete()
    moving.filter(url__in=staying.values("url")).delete()


def _lookups(moving: Rows, staying: Rows) -> None:
    """They say what was asked about the other name and site, so the merged record is looked up again if need be."""
    moving.delete()


BEFORE_MOVING: dict[str, Callable[[Rows, Rows], None]] = {
    "crawling.Visit": _visits,
    "crawling.Candidate": _candidates,
    "crawling.Lookup": _lookups,
}
