"""Searching all stored text: every column that the inventory names, and the mail files."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Model, QuerySet

from organizations.values.spellings import Finder
from privacy import inventory
from privacy.erasure import files
from privacy.inventory import Erasure, Rule

BATCH = 200
SEPARATOR = "\n|\n"  # between the texts of one JSON column: it can part a name, but not a number
UNPACK: dict[str, Callable[[Any], Any]] = {
    "packed_html": lambda packed: zlib.decompress(packed).decode(),
    "session_data": lambda signed: SessionStore().decode(signed),
}


@dataclass(frozen=True)
class Hit:
    model: type[Model]
    rule: Rule
    pk: Any
    organization_id: int | None
    excerpts: dict[str, str]  # by column

    @property
    def row(self) -> QuerySet[Any]:
        return self.model._default_manager.filter(pk=self.pk)


def everywhere(finder: Finder, labels: Collection[str] = ()) -> Iterator[Hit]:
    """In every model, or in those named."""
    for model, rule in inventory.rules():
        if not labels or model._meta.label in labels:
            yield from _scan(finder, model._default_manager.all(), rule)


def within(finder: Finder, organization_ids: Collection[int]) -> Iterator[Hit]:
    """In what belongs to these organizations, and in rows of the same kinds that belong to none."""
    for model, rule in inventory.rules():
        if rule.owner:
            rows = model._default_manager.all()
            yield from _scan(finder, rows.filter(**{f"{rule.owner}__in": organization_ids}), rule)
            if rule.owner != "pk" and _may_be_empty(model, rule.owner):
                yield from _scan(finder, rows.filter(**{rule.owner: None}), rule)


def mail_files(finder: Finder) -> list[Path]:
    return [path for path, text in files.mail_texts() if finder.excerpt(text)]


def unpacked(column: str, stored: Any) -> Any:
    return UNPACK[column](stored) if stored and column in UNPACK else stored


def _scan(finder: Finder, rows: QuerySet[Any], rule: Rule) -> Iterator[Hit]:
    if rule.erasure == Erasure.NOTHING:
        return
    columns = rule.columns(rows.model)
    for pk, owner, *cells in _in_batches(rows.filter(rule.searched).values_list("pk", rule.owner or "pk", *columns)):
        texts = {
            name: SEPARATOR.join(_strings(unpacked(name, cell))) for name, cell in zip(columns, cells, strict=True)
        }
        if excerpts := {name: found for name, text in texts.items() if text and (found := finder.excerpt(text))}:
            yield Hit(rows.model, rule, pk, owner if rule.owner else None, excerpts)


def _in_batches(rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """With no cursor left open, so that rows may change on the way."""
    batch = list(rows.order_by("pk")[:BATCH])
    while batch:
        yield from batch
        batch = list(rows.filter(pk__gt=batch[-1][0]).order_by("pk")[:BATCH]) if len(batch) == BATCH else []


def _strings(stored: Any) -> Iterable[str]:
    if isinstance(stored, dict):
        stored = [*stored, *stored.values()]
    if isinstance(stored, list):
        return [text for item in stored for text in _strings(item)]
    return [] if stored is None else [str(stored)]


def _may_be_empty(model: Any, path: str) -> bool:
    step, _, rest = path.partition("__")
    link = model._meta.get_field(step)
    return link.null or (bool(rest) and _may_be_empty(link.related_model, rest))
