"""Recognizing one mailbox, number, name or street in text, however it is spelled.

What we look for has *keys*, and a stretch of text has *readings*: the keys that it could stand for. Erasure compares
the two as they are, and keeping out compares their keyed hashes. So both recognize the same spellings.
"""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import phonenumbers

from organizations.values.emails import email
from organizations.values.finding import mailbox_spans
from organizations.values.keys import PHRASE_WORD, phrase_words, plain
from organizations.values.redacting import INVISIBLE_CHARACTERS, REDACTED, redact
from organizations.values.text import fold, words
from organizations.values.types import Value

Span = tuple[int, int]

AT = re.compile(r"@|[\[({]\s?(?:@|a|at|ät|arobase)\s?[\])}]|(?<=\s)(?:at|ät|arobase)(?=\s)", re.IGNORECASE)
SPELLED_DOT = r"\s?[\[({]\s?(?:\.|dot|punkt|point|punt)\s?[\])}]\s?|\s(?:\.|dot|punkt|point|punt)\s"
DOT = re.compile(rf"{SPELLED_DOT}|\.", re.IGNORECASE)
BEFORE_AT = re.compile(rf"(?<![\w+])(?<!\w[.-])\w[\w+'-]*+(?:(?:{DOT.pattern})[\w+'-]++)*+(?=\s?$)", re.IGNORECASE)
AFTER_AT = re.compile(rf"\s?([\w-]++(?:(?:{DOT.pattern})[\w-]++){{1,8}})", re.IGNORECASE)
LONGEST_LOCAL_PART = 100
DIGIT_RUN = re.compile(r"(?:\(?\+\s?)?\(?\d(?:[\s()./·\-‐-―−\u200b]{0,3}\d){5,}+")
DIGIT_GROUP = re.compile(r"(?:\(?\+\s?|\((?=0))?(\d+)")
NUMBER_LENGTHS = range(6, 19)  # in digits, with whatever is dialled first
CALLING_CODES = {str(code) for code in phonenumbers.supported_calling_codes()}
MOST_WORDS = 6  # of a name or a street
PLACE_WITHIN = 60  # characters behind a street
ENDING = re.compile(r"(?<=[^\W\d_]{2})(?:s|\d+)$")  # of "Okonkwos" and "okonkwo1970"
BETWEEN_CELLS = "\n|\n"  # it can part a name, but not a number
JSON_ESCAPE = re.compile(r"\\(?:u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[nrt/])")
PERCENT_ESCAPES = re.compile(r"%[0-9a-fA-F]{2}(?:%[0-9a-fA-F]{2})*")
CLUE_SLACK = 40  # letters between the words of one find: initials, "at", "dot"
ASCII = bytes(range(128))
LOWER_CASE = bytes(range(256)).lower()
# All but letters and digits, and "e", which is also how an umlaut is spelled out.
NOT_IN_OUTLINE = bytes(byte for byte in range(256) if not bytes([byte]).isalnum() or byte in b"eE")
_unquoted = lru_cache(maxsize=1000)(unquote)  # links repeat the same few escapes


class Key(NamedTuple):
    """One spelling-proof form of a thing. These feed keyed hashes, so their shapes are frozen."""

    kind: Literal["email", "digits", "words", "street"]
    text: str  # a mailbox, a number without its country, or words in alphabetical order
    place: str = ""  # of a street: a word of its postcode or town

    @property
    def longest_word(self) -> str:
        return max(self.text.split(), key=len)


Reading = tuple[int, int, Key]


def keys_of_value(value: Value, *, at_home: bool = False) -> set[Key]:
    """A street needs its postcode or town behind it, except `at_home`: in its own organization's records."""
    if value.kind == "email":
        return {Key("email", value.key)}
    if value.kind == "phone":
        return {Key("digits", phonenumbers.national_significant_number(phonenumbers.parse(value.key)).lstrip("0"))}
    street = value.parts.get("street", "")
    if value.kind != "address" or not 1 < len(phrase_words(street)) <= MOST_WORDS:
        return set()
    if at_home:
        return keys_of_words(street)
    places = {_place(value.parts.get(part, "")) for part in ("postcode", "city")} - {""}
    return {Key("street", key.text, place) for key in keys_of_words(street) for place in places}


def keys_of_words(phrase: str) -> set[Key]:
    """In any order, with or without its initials, and with neighbours written as one: "Vanderberg, Ida"."""
    typed = phrase_words(phrase)
    spelled_out = [word for word in typed if not _is_initial(word)]
    forms = {tuple(typed), tuple(spelled_out if len(spelled_out) > 1 else typed)}
    rotations = {form[first:] + form[:first] for form in forms for first in range(len(form))}
    return {
        _words_key(_joined(rotation, gaps))
        for rotation in rotations
        for gaps in product([" ", ""], repeat=len(rotation) - 1)
    }


def mailbox_readings(text: str) -> Iterator[Reading]:
    """More daring than extraction, since a reading counts only where it is the very mailbox that we look for."""
    for at in AT.finditer(text):
        domain = AFTER_AT.match(text, at.end())
        local = domain and BEFORE_AT.search(text, max(at.start() - LONGEST_LOCAL_PART, 0), at.start())
        if not domain or not local:
            continue
        # A sentence may go on behind it without a space.
        ends = [dot.start() for dot in DOT.finditer(domain[1]) if not re.match(r"\.[a-z]", domain[1][dot.start() :])]
        for end in [*ends, len(domain[1])]:
            if value := email(DOT.sub(".", f"{local[0]}@{domain[1][:end]}")):
                yield local.start(), domain.start(1) + end, Key("email", value.key)
    yield from ((start, end, Key("email", value.key)) for start, end, value in mailbox_spans(text))


def number_readings(text: str) -> Iterator[Reading]:
    """Each stretch of whole groups of digits, with and without what could be a country's code."""
    for run in DIGIT_RUN.finditer(text):
        groups = list(DIGIT_GROUP.finditer(text, *run.span()))
        for position, first in enumerate(groups):
            digits = ""
            for last in groups[position : position + NUMBER_LENGTHS.stop]:
                digits += last[1]
                if len(digits) in NUMBER_LENGTHS:
                    yield from ((first.start(), last.end(), Key("digits", one)) for one in _national(digits))


def word_readings(text: str, is_longest_word: Callable[[str], bool], town: str = "") -> Iterator[Reading]:
    """The runs of words around each that `is_longest_word` of some key. `town` counts as written behind each."""
    anchors = {word for word in set(PHRASE_WORD.findall(text)) if any(map(is_longest_word, _forms(word)))}
    found = list(PHRASE_WORD.finditer(text)) if anchors else []
    for position in (position for position, word in enumerate(found) if word[0] in anchors):
        for first in range(max(position - MOST_WORDS, 0), position + 1):
            for last in range(position, min(first + MOST_WORDS + 1, len(found))):
                start, end = found[first].start(), found[last].end()
                places = {_place(town), *phrase_words(text[end : end + PLACE_WITHIN])} - {""}
                for key in _run_keys([word[0] for word in found[first : last + 1]]):
                    yield start, end, key
                    yield from ((start, end, Key("street", key.text, place)) for place in places)


@dataclass(frozen=True)
class SearchTerm:
    """One thing to look for."""

    clues: list[bytes]  # the `_outline` of each of its words, the longest first
    spans: Callable[[str], Iterable[Span]]

    def may_be_in(self, outline: bytes) -> bool:
        """A quick test before the slow one: all its words stand close together."""
        longest, reach = self.clues[0], sum(map(len, self.clues)) + CLUE_SLACK
        position = outline.find(longest)
        while position >= 0:
            around = outline[max(position - reach, 0) : position + reach]
            if all(clue in around for clue in self.clues):
                return True
            position = outline.find(longest, position + 1)
        return False


def for_value(value: Value, *, at_home: bool = False) -> SearchTerm:
    if not (keys := keys_of_value(value, at_home=at_home)):
        return for_exact(re.sub(r"^https?://(www\.)?|/$", "", value.text))
    if value.kind == "address":
        return _for_phrase(value.parts["street"], keys)
    read = mailbox_readings if value.kind == "email" else number_readings
    (key,) = keys
    return SearchTerm(
        _clues(words(key.text)), lambda text: [(start, end) for start, end, one in read(text) if one == key]
    )


def for_words(phrase: str) -> SearchTerm:
    return _for_phrase(phrase, keys_of_words(phrase))


def for_exact(text: str) -> SearchTerm:
    pattern = rf"(?<![\w-]){re.escape(text)}(?![\w-])"
    return SearchTerm(_clues([text]), lambda searched: [one.span() for one in re.finditer(pattern, searched, re.I)])


class Finder:
    """Finds and redacts any of several terms."""

    def __init__(self, terms: Iterable[SearchTerm] = ()) -> None:
        self.terms = list(terms)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def spans(self, text: str) -> list[Span]:
        outline = _outline(text) if self.terms else b""
        return sorted(span for term in self.terms if term.may_be_in(outline) for span in term.spans(text))

    def excerpt(self, text: str, margin: int = 60) -> str:
        """The first find with some text around it, or "" if there is none."""
        for variant in [text] if (decoded := _decoded(text)) == text else [text, decoded]:
            for start, end in self.spans(variant):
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


def _for_phrase(phrase: str, keys: set[Key]) -> SearchTerm:
    longest = {key.longest_word for key in keys}

    def spans(text: str) -> list[Span]:
        return [(start, end) for start, end, key in word_readings(text, longest.__contains__) if key in keys]

    return SearchTerm(_clues(word for word in phrase_words(phrase) if not _is_initial(word)), spans)


def _run_keys(run: Sequence[str]) -> set[Key]:
    """With and without the initials inside it, and the ending of its last word."""
    if len(run) == 1:
        return {_words_key([form]) for form in _forms(run[0])}
    first, *inner = (_forms(word)[0] for word in run[:-1])
    middles = [inner, [word for word in inner if not _is_initial(word)]]
    return {_words_key([first, *middle, last]) for middle in middles for last in _forms(run[-1])}


@lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, str]:
    spelled = plain(fold(word))
    return spelled, ENDING.sub("", spelled)


def _joined(plain_words: Sequence[str], gaps: Sequence[str]) -> list[str]:
    """Where two words meet, "a" and "e" may make an umlaut."""
    runs = [[plain_words[0]]]
    for gap, word in zip(gaps, plain_words[1:], strict=True):
        if gap:
            runs.append([])
        runs[-1].append(word)
    return [run[0] if len(run) == 1 else plain("".join(run)) for run in runs]


def _words_key(plain_words: Iterable[str]) -> Key:
    return Key("words", " ".join(sorted(plain_words)))


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _place(name: str) -> str:
    return max(phrase_words(name), key=len, default="")


def _national(digits: str) -> set[str]:
    """A single zero at the start is the trunk's, and no country's code follows it."""
    dialled = digits.removeprefix("00")
    rests = [dialled[length:] for length in (1, 2, 3) if dialled[:length] in CALLING_CODES]
    return {one.lstrip("0") for one in (digits, *rests)} - {""}


def _decoded(text: str) -> str:
    """Without the escapes of URLs, HTML and JSON, and without invisible characters."""
    text = JSON_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    text = html.unescape(PERCENT_ESCAPES.sub(lambda escapes: _unquoted(escapes[0]), text))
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


def _clues(parts: Iterable[str]) -> list[bytes]:
    return sorted(map(_outline, parts), key=len, reverse=True) or [b""]
