"""Making one row of two, be they records or contact details, with all that points to either."""

from collections.abc import Callable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import ForeignObjectRel, Model, QuerySet

from organizations.models import Contact

STRICTEST_FIRST = (Contact.Decision.PERSONAL, Contact.Decision.REJECTED, Contact.Decision.GENERIC, "")
Rows = QuerySet[Any]


def combine(contact: Contact, double: Contact) -> None:
    """Make one row of two for one value, and delete the double.

    A person's decision stands above the crawler's verdict; between two of a kind, the stricter one does.
    """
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
    is_gone = all(one.gone_at for one in both) and contact.decision != Contact.Decision.GENERIC
    contact.gone_at = earliest(contact.gone_at, double.gone_at) if is_gone else None
    contact.from_wrong_site = all(one.from_wrong_site for one in both)
    for name in ("first_seen", "marked_personal_at", "bounced_at", "restricted_at"):
        setattr(contact, name, earliest(getattr(contact, name), getattr(double, name)))
    hand_over(double, contact)
    double.delete()
    contact.save()


def earliest(*moments: Any) -> Any:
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
