"""Finding and redacting given values in text. What counts as the same spelling is in readings.py."""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from organizations.values.earlier import keys_of
from organizations.values.keys import phrase_words
from organizations.values.readings import (
    Key,
    Span,
    is_initial,
    keys_of_value,
    keys_of_words,
    readings,
    street_spellings,
)
from organizations.values.redacting import INVISIBLE_CHARACTERS, REDACTED, redact
from organizations.values.text import fold
from organizations.values.types import Value

BETWEEN_CELLS = "\n|\n"  # it can part a name, but not a number
JSON_ESCAPE = re.compile(r"\\(?:u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[nrt/])")
PERCENT_ESCAPES = re.compile(r"%[0-9a-fA-F]{2}(?:%[0-9a-fA-F]{2})*")
CLUE_SLACK = 40  # letters between the words of one find: initials, "at", "dot"
ENDLESS_ENTITY = re.compile(r"&#(?=\d{20})")  # no character, and Python refuses to read so long a number
ASCII = bytes(range(128))
LOWER_CASE = bytes(range(256)).lower()
# All but letters and digits, and "e", which is also how an umlaut is spelled out.
NOT_IN_OUTLINE = bytes(byte for byte in range(256) if not bytes([byte]).isalnum() or byte in b"eE")
_unquoted = lru_cache(maxsize=1000)(unquote)  # links repeat the same few escapes


@dataclass(frozen=True)
class SearchTerm:
    """One thing to look for."""

    clues: list[list[bytes]]  # for each of its spellings the `_outline` of each word, the longest first
    spans: Callable[[str], Iterable[Span]]

    def may_be_in(self, outline: bytes) -> bool:
        """A quick test before the slow one."""
        return any(_stand_together(clues, outline) for clues in self.clues)


def for_value(value: Value, *, at_home: bool = False) -> SearchTerm:
    if keys := keys_of_value(value, at_home=at_home):
        return _for_keys(keys, _telling_parts(value, next(iter(keys))))
    return for_exact(re.sub(r"^https?://(www\.)?|/$", "", value.text))


def _telling_parts(value: Value, key: Key) -> set[str]:
    """A text that holds the value holds one of these."""
    if value.kind == "phone":  # a second number is written in two pieces, and an old one lacks its first digits
        half = len(key.text) // 2
        return {key.text[:half], key.text[half:]}
    return set(keys_of(value)) if value.kind == "email" else street_spellings(value)


def for_words(phrase: str) -> SearchTerm:
    return _for_keys(keys_of_words(phrase), [phrase])


def for_exact(text: str) -> SearchTerm:
    pattern = rf"(?<![\w-]){re.escape(text)}(?![\w-])"
    return SearchTerm([_clues([text])], lambda searched: [one.span() for one in re.finditer(pattern, searched, re.I)])


class Finder:
    """Finds and redacts any of several terms."""

    def __init__(self, terms: Iterable[SearchTerm] = ()) -> None:
        self.terms = list(terms)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def find(self, text: str) -> Iterator[Span]:
        """One by one, and in no order."""
        outline = _outline(text) if self.terms else b""
        return (span for term in self.terms if term.may_be_in(outline) for span in term.spans(text))

    def spans(self, text: str) -> list[Span]:
        return sorted(self.find(text))

    def excerpt(self, text: str, margin: int = 60) -> str:
        """A find with some text around it, or "" if there is none."""
        for variant in [text] if (decoded := _decoded(text)) == text else [text, decoded]:
            for start, end in self.find(variant):
                return variant[max(start - margin, 0) : end + margin]
        return ""

    def redact(self, text: str) -> str:
        text = redact(text, self.spans(text))
        decoded = _decoded(text)
        return redact(decoded, hidden) if decoded != text and (hidden := self.spans(decoded)) else text

    def redact_url(self, url: str) -> str:
        """Without its host it would be no address."""
        origin, path = split_origin(url)
        return origin + self.redact(path)

    def redact_data(self, data: Any) -> Any:
        """A text, or anything that JSON can hold."""
        if isinstance(data, dict):
            return {self.redact(key): self.redact_data(item) for key, item in data.items()}
        if isinstance(data, list) and all(isinstance(cell, str) for cell in data):
            return self._redact_cells([self.redact(cell) for cell in data])
        if isinstance(data, list):
            return [self.redact_data(item) for item in data]
        return self.redact(str(data)) if self.excerpt(str(data)) else data

    def _redact_cells(self, cells: list[str]) -> list[str]:
        """A list may spread a value over neighbouring cells: the first name, then the surname."""
        spans, start, kept = self.spans(BETWEEN_CELLS.join(cells)), 0, []
        for cell in cells:
            kept.append(REDACTED if any(first < start + len(cell) and start < last for first, last in spans) else cell)
            start += len(cell) + len(BETWEEN_CELLS)
        return kept


def split_origin(url: str) -> tuple[str, str]:
    origin = re.match(r"(?:https?://[^/?#]*)?", url)
    return (origin[0], url[origin.end() :]) if origin else ("", url)


def _for_keys(keys: set[Key], spellings: Iterable[str]) -> SearchTerm:
    kind, anchors = next(iter(keys)).kind, {key.anchor for key in keys}

    def spans(text: str) -> Iterator[Span]:
        return ((start, end) for start, end, key in readings(kind, text, anchors.__contains__) if key in keys)

    return SearchTerm([_clues(word for word in phrase_words(one) if not is_initial(word)) for one in spellings], spans)


def _decoded(text: str) -> str:
    """Without the escapes of URLs, HTML and JSON, and without invisible characters."""
    text = JSON_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    text = PERCENT_ESCAPES.sub(lambda escapes: _unquoted(escapes[0]), text)
    text = html.unescape(ENDLESS_ENTITY.sub("&", text))
    for character in INVISIBLE_CHARACTERS:  # many times quicker than a pattern
        text = text.replace(character, "")
    return text


def _outline(text: str) -> bytes:
    """Its letters and digits, the same however it is spelled. A search makes this of every stored page."""
    raw = text.encode(errors="ignore")
    for character in set(raw.translate(None, ASCII).decode()):  # each accented letter is folded only once
        if letters := fold(character).encode("ascii", "ignore"):
            raw = raw.replace(character.encode(), letters)
    return raw.translate(LOWER_CASE, NOT_IN_OUTLINE)


def _stand_together(clues: list[bytes], outline: bytes) -> bool:
    reach, position = sum(map(len, clues)) + CLUE_SLACK, outline.find(clues[0])
    while position >= 0:
        around = outline[max(position - reach, 0) : position + reach]
        if all(clue in around for clue in clues):
            return True
        position = outline.find(clues[0], position + 1)
    return False


def _clues(parts: Iterable[str]) -> list[bytes]:
    return sorted(map(_outline, parts), key=len, reverse=True) or [b""]
