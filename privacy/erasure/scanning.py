"""Going through all stored text: every column that the inventory names, and the mail files."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Model, QuerySet

from organizations.values.spellings import BETWEEN_CELLS, Finder, split_origin
from privacy import inventory
from privacy.erasure import files
from privacy.inventory import Erasure, Rule

BATCH = 100
MARKUP, URL = "packed_html", "url"  # the columns that erasure treats in a way of their own
IDENTITY = {"name", "city", "website"}  # redacted, they would leave a record that nobody recognizes
UNPACK: dict[str, Callable[[Any], Any]] = {
    MARKUP: lambda packed: zlib.decompress(packed).decode(),
    "session_data": lambda signed: SessionStore().decode(signed),
}
Progress = Callable[[float], object]  # is told the share of rows that is done


@dataclass(frozen=True)
class Hit:
    label: str  # of its model
    pk: Any
    organization_id: int | None
    excerpts: dict[str, str]  # by column

    @property
    def key(self) -> str:
        return f"{self.label}:{self.pk}"

    @property
    def model(self) -> type[Model]:
        return apps.get_model(self.label)

    @property
    def rule(self) -> Rule:
        return inventory.TABLE[self.label]

    @property
    def row(self) -> QuerySet[Any]:
        return self.model._default_manager.filter(pk=self.pk)

    @property
    def identity(self) -> set[str]:
        """The columns in which it is an organization's own name, town or website."""
        return IDENTITY & self.excerpts.keys() if self.label == "organizations.Organization" else set()

    def is_left_to_officer(self) -> bool:
        rule = self.rule
        is_only_identity = bool(self.identity) and self.identity == self.excerpts.keys()
        return (
            is_only_identity or rule.erasure == Erasure.BY_HAND or bool(rule.by_hand and self.row.filter(rule.by_hand))
        )


def everywhere(finder: Finder, labels: Collection[str] = (), progress: Progress = lambda share: None) -> Iterator[Hit]:
    """In every model, or in those named."""
    tables = [
        model._default_manager.filter(rule.searched)
        for model, rule in inventory.rules()
        if finder and rule.erasure != Erasure.NOTHING and (not labels or model._meta.label in labels)
    ]
    total, done = sum(rows.count() for rows in tables), 0
    for rows in tables:
        for batch in _batches(rows):
            yield from _hits(finder, rows.model, batch)
            done += len(batch)
            progress(done / max(total, done))


def within(finder: Finder, organization_ids: Collection[int]) -> Iterator[Hit]:
    """In what belongs to these organizations, and in rows of the same kinds that belong to none."""
    for model, rule in inventory.rules():
        if rule.owner and rule.erasure != Erasure.NOTHING:
            rows = model._default_manager.filter(rule.searched)
            yield from _scan(finder, rows.filter(**{f"{rule.owner}__in": organization_ids}))
            if rule.owner != "pk" and _may_be_empty(model, rule.owner):
                yield from _scan(finder, rows.filter(**{rule.owner: None}))


def again(finder: Finder, keys: Iterable[str]) -> Iterator[Hit]:
    """Earlier hits, as far as their rows are still there. Markup is slow to read, so it gives no excerpt."""
    for key in keys:
        label, _, pk = key.partition(":")
        model, rule = apps.get_model(label), inventory.TABLE[label]
        columns = [column for column in rule.columns(model) if column != MARKUP]
        for row in model._default_manager.filter(pk=pk).values_list("pk", rule.owner or "pk", *columns):
            yield _hit(finder, label, columns, row)


def mail_files(*finders: Finder) -> list[Path]:
    return [path for path, text in files.mail_texts() if any(finder.excerpt(text) for finder in finders)]


def unpacked(column: str, stored: Any) -> Any:
    return UNPACK[column](stored) if stored and column in UNPACK else stored


def _scan(finder: Finder, rows: QuerySet[Any]) -> Iterator[Hit]:
    for batch in _batches(rows):
        yield from _hits(finder, rows.model, batch)


def _batches(rows: QuerySet[Any]) -> Iterator[list[tuple[Any, ...]]]:
    """With no cursor left open, so that rows may change on the way."""
    rule = inventory.TABLE[rows.model._meta.label]
    cells = rows.order_by("pk").values_list("pk", rule.owner or "pk", *rule.columns(rows.model))
    batch = list(cells[:BATCH])
    while batch:
        yield batch
        batch = list(cells.filter(pk__gt=batch[-1][0])[:BATCH]) if len(batch) == BATCH else []


def _hits(finder: Finder, model: type[Model], batch: list[tuple[Any, ...]]) -> Iterator[Hit]:
    label = model._meta.label
    columns = inventory.TABLE[label].columns(model)
    return (hit for row in batch if (hit := _hit(finder, label, columns, row)).excerpts)


def _hit(finder: Finder, label: str, columns: list[str], row: tuple[Any, ...]) -> Hit:
    pk, owner, *cells = row
    excerpts: dict[str, str] = {}
    for column, cell in zip(columns, cells, strict=True):
        if column == MARKUP and excerpts:
            continue  # slow to read, and erasure drops it in any case
        text = split_origin(cell)[1] if column == URL else BETWEEN_CELLS.join(_strings(unpacked(column, cell)))
        if text and (found := finder.excerpt(text)):
            excerpts[column] = found
    return Hit(label, pk, owner if inventory.TABLE[label].owner else None, excerpts)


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
