"""The parts that an address is written in: what stands between commas, bars, dashes and line ends."""

import re
from typing import NamedTuple

from organizations.values.places.streets import (
    ANY_LEADING,
    HOUSE,
    NUMBER_WORD,
    POST_BOX,
    english_street,
    numbered_street,
    pattern_of,
)

MAX_CANDIDATES = 400  # of one finder in one text
REACH = 200  # how far from its postcode or town an address may begin
BARS = "|•·●▪■◦∙⋅›►*;"
GAP = f" ,-–—/(\n{BARS}"

# A comma before a mere house number separates nothing: "Rue Haute, 7".
COMMA = rf",(?! ?{NUMBER_WORD}?\d{{1,4}}(?: ?[a-zA-Z])?\b(?! [^\W\d]{{2}}|\.? ?[º°]|\. ?\w))"
SEPARATOR = re.compile(rf" ?(?:\n|[{BARS}]|\s[-–—/]\s|{COMMA})\s*")
MERE_NUMBER = re.compile(rf"{NUMBER_WORD}?{HOUSE}")
NUMBER_AT_END = re.compile(rf"(?:^|(?<=[:\s])){HOUSE}$")
BEGINS_STREET = re.compile(rf"(?:{HOUSE},? )?{ANY_LEADING}")
# A colon after "B.P." or "Plot No" ends no label.
LABEL_END = re.compile(rf"(?:{POST_BOX.pattern}|\b{NUMBER_WORD}: ?\d)|(?P<end>:|📍|\b{pattern_of('introductions')} )")
BARE_LABEL = re.compile(rf"\W*(?:{pattern_of('sure_labels')} (?=[A-Z\d])|Venue )?")
COPYRIGHT = re.compile(r"(?:©|\([cC]\)|(?i:copyright))[ ©]{0,3}(?:\d{4} ?[-–] ?)?$")


class Home(NamedTuple):
    """Where the organization is. Either may be unknown."""

    country: str
    city: str


class Part(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, found: re.Match[str]) -> "Part":
        return Part(self.start + found.start(), found[0])

    def beginning_at(self, offset: int) -> "Part":
        return Part(self.start + offset, self.text[offset:])

    def without_label(self) -> "Part":
        ends = [found.end() for found in LABEL_END.finditer(self.text) if found["end"]]
        bare = BARE_LABEL.match(self.text, ends[-1] if ends else 0)
        return self.beginning_at(bare.end() if bare else 0)


def joined(parts: list[Part]) -> Part:
    """On one line. Its `end` says nothing about the text."""
    return Part(parts[0].start, ", ".join(part.text for part in parts))


def parts_before(text: str, end: int) -> list[Part]:
    """The nearest first."""
    start = max(0, end - REACH)
    return parts_between(text, start, start + len(text[start:end].rstrip(GAP)))[::-1]


def parts_between(text: str, start: int, end: int) -> list[Part]:
    parts: list[Part] = []
    for stop, resume in [*(found.span() for found in SEPARATOR.finditer(text, start, end)), (end, end)]:
        part = Part(start, text[start:stop])
        if parts and _belong_together(parts[-1].text, text[parts[-1].end : start], part.text):
            first = parts.pop().start
            part = Part(first, text[first:stop])
        if part.text:
            parts.append(part)
        start = resume
    return parts


def _belong_together(first: str, gap: str, second: str) -> bool:
    """ "12, rue Haute", "12 - 14 High Street" and "No. 4, Allen Avenue" are one part each."""
    if "\n" in gap or not first[-1:].isalnum():
        return False
    if MERE_NUMBER.fullmatch(first):
        is_range = gap.strip() in ("-", "–") and (BEGINS_STREET.match(second) or english_street(second))
        return second[:1].isalpha() or bool(is_range)
    is_open = NUMBER_AT_END.search(first) and not numbered_street(first) and not POST_BOX.search(first)
    english = english_street(second) if re.search(rf"\b{pattern_of('before_street')} \d+$", first) else None
    return bool(is_open and gap.strip() == "," and (re.match(ANY_LEADING, second) or english))


def follows_copyright(text: str, start: int) -> bool:
    """The year in "© 2026 Quayside Coffee Shop" is no house number."""
    return bool(COPYRIGHT.search(text, max(0, start - 25), start))
