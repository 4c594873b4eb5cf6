"""Handing every row that points to one record over to another, whichever app it belongs to."""

from collections.abc import Callable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import ForeignObjectRel, Model, QuerySet

Rows = QuerySet[Any]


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
