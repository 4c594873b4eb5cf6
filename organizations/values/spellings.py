"""Recognizing one mailbox, number, name or address in text, however it is spelled."""

import html
import itertools
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import phonenumbers

from organizations.values.finding import detail_spans
from organizations.values.keys import PHRASE_WORD, phrase_words
from organizations.values.redacting import redact
from organizations.values.text import fold, words
from organizations.values.types import Value

AT = r"\s?(?:@|[\[({]\s?(?:@|a|at|ät|arobase)\s?[\])}]|\s(?:at|ät|arobase)\s)\s?"
DOT = r"(?:\.|\s?[\[({]\s?(?:\.|dot|punkt|point|punt)\s?[\])}]\s?|\s(?:\.|dot|punkt|point|punt)\s)"
BETWEEN_DIGITS = r"[\s()./·\-‐-―−\u200b]{0,3}"
BETWEEN_WORDS = r"(?:[\W_]{1,3}(?:[^\W\d_]\.\s?)?)?"  # perhaps with an initial
JSON_ESCAPE = re.compile(r"\\(?:u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[nrt/])")
# Letters that no accent or ligature can hide, and digits.
NOT_CONSONANTS = bytes(set(range(128)) - set(b"bcfghjkmnpqrstvwxyz0123456789"))
ACCENTED = "".join(map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]))
VARIANTS = {plain: "".join(group) for plain, group in itertools.groupby(sorted(ACCENTED, key=fold), key=fold)}


@dataclass(frozen=True)
class SearchTerm:
    """One thing to look for."""

    clue: bytes  # in the consonants of any text that holds it: a quick test before the slow one
    expression: str
    value: Value | None = None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.expression, re.IGNORECASE)

    def spans(self, text: str) -> list[tuple[int, int]]:
        found = [match.span() for match in self.pattern.finditer(text)]
        if self.value and self.value.kind == "email":  # in the disguises that the crawler sees through
            found += [(start, end) for start, end, value in detail_spans(text) if value.key == self.value.key]
        return found


def for_value(value: Value, *, at_home: bool = False) -> SearchTerm:
    """A street needs its postcode or town behind it, except `at_home`: in its own organization's records."""
    if value.kind == "email":
        local, _, domain = value.key.rpartition("@")
        spelled = AT.join(DOT.join(map(re.escape, part.split("."))) for part in (local, domain))
        return SearchTerm(_clue(words(value.key)), rf"(?<![\w+])(?<!\w[.-]){spelled}(?!\w|[.-](?-i:[a-z]))", value)
    if value.kind == "phone":
        number = phonenumbers.parse(value.key)
        digits = phonenumbers.national_significant_number(number)
        prefix = rf"(?:\(?(?:\+|00)?\s?{number.country_code}{BETWEEN_DIGITS})?(?:\(?0{BETWEEN_DIGITS})?"
        return SearchTerm(digits.encode(), rf"(?<!\d){prefix}{BETWEEN_DIGITS.join(digits)}(?!\d)", value)
    if value.kind == "address" and len(phrase_words(street := value.parts.get("street", ""))) > 1:
        alone, place = for_words(street), filter(None, [value.parts.get("postcode"), value.parts.get("city")])
        nearby = rf"(?=(?s:.){{0,60}}?(?:{'|'.join(for_words(one).expression for one in place)}))"
        return alone if at_home else SearchTerm(alone.clue, alone.expression + nearby)
    return for_exact(re.sub(r"^https?://(www\.)?|/$", "", value.text))


def for_words(phrase: str) -> SearchTerm:
    """A name or a street, with or without accents, also as "Surname, First name" or "4 Main Street"."""
    plain = phrase_words(phrase)
    loosely = ("".join(map(_letter, re.findall("ss|.", word))) for word in plain)
    spelled = [f"(?:{loose}|{typed})" for loose, typed in zip(loosely, PHRASE_WORD.findall(phrase), strict=True)]
    orders = (BETWEEN_WORDS.join(spelled[first:] + spelled[:first]) for first in range(len(spelled)))
    return SearchTerm(_clue(plain), rf"(?<![^\W_])(?:{'|'.join(orders)})(?:(?<!\d)s)?(?![^\W_])")


def for_exact(text: str) -> SearchTerm:
    return SearchTerm(_consonants(text), rf"(?<![\w-]){re.escape(text)}(?![\w-])")


class Finder:
    """Finds and redacts any of several terms."""

    def __init__(self, terms: Iterable[SearchTerm] = ()) -> None:
        self.terms = list(terms)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def spans(self, text: str) -> list[tuple[int, int]]:
        consonants = _consonants(text)
        return sorted(span for term in self.terms if term.clue in consonants for span in term.spans(text))

    def excerpt(self, text: str, margin: int = 60) -> str:
        """The first find with some text around it, or "" if there is none."""
        for variant in dict.fromkeys([text, _decoded(text)]):
            for start, end in self.spans(variant):
                return variant[max(start - margin, 0) : end + margin]
        return ""

    def redact(self, text: str) -> str:
        text = redact(text, self.spans(text))
        decoded = _decoded(text)
        return redact(decoded, hidden) if decoded != text and (hidden := self.spans(decoded)) else text


def _decoded(text: str) -> str:
    """Without the escapes of URLs, HTML and JSON."""
    text = JSON_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    return html.unescape(unquote(text)).replace("\0", "")


def _consonants(text: str) -> bytes:
    return unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").translate(None, NOT_CONSONANTS)


def _clue(parts: Iterable[str]) -> bytes:
    return max(map(_consonants, parts), key=len, default=b"")


def _letter(plain: str) -> str:
    if plain == "ss":
        return f"(?:ß|{_letter('s') * 2})"
    letter = f"[{re.escape(plain)}{VARIANTS.get(plain, '')}{VARIANTS.get(plain + 'e', '')}][\u0300-\u036f]*"
    return f"{letter}(?:{_letter('e')})?" if plain in "aou" else letter  # "ü" is also written "ue"
