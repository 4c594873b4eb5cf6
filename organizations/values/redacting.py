"""Taking something out of a text, and leaving a mark where it stood."""

from collections.abc import Iterable

REDACTED = "[…]"


def redact(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join([*kept, text[position:]])


def redact_spellings(text: str, spellings: Iterable[str]) -> str:
    for spelling in sorted(spellings, key=len, reverse=True):  # or a short one would break up a longer one
        text = text.replace(spelling, REDACTED)
    return text
