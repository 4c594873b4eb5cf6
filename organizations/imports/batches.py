"""How many of a list's rows are worked on at once. Memory and time go by their text, which may be all mailboxes."""

from collections.abc import Iterable, Iterator

from organizations.models.lists import Import, ImportRow

MAX_ROWS = 500
MAX_CHARACTERS = 250_000


def split(rows: Iterable[ImportRow]) -> Iterator[list[ImportRow]]:
    batch: list[ImportRow] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells))
        if len(batch) == MAX_ROWS or characters >= MAX_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def stored(upload: Import, after: int = 0) -> Iterator[list[ImportRow]]:
    """The rows behind that number. No query stays open, so the caller may change or delete them."""
    while rows := list(upload.rows.filter(number__gt=after).order_by("number")[:MAX_ROWS]):
        after = rows[-1].number
        yield from split(rows)
