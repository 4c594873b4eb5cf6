"""What a street line looks like, and the parts that an address is written in."""

import re
from typing import NamedTuple

from organizations.values.countries import COUNTRIES
from organizations.values.text import fold, words
from organizations.values.types import Value
from organizations.values.words import either, table

NO_STREET = table("addresses.no_street")
AFTER_TOWN = table("addresses.after_town")

Span = tuple[int, int, Value]


MAX_CANDIDATES = 400  # of one finder in one text
REACH = 160  # how far before its postcode an address may begin
CAPITAL = r"[A-ZÀ-ÖØ-Þ][\w'’.-]{0,40}"
WORD = r"[^\W\d][\w'’.-]{0,40}"
HOUSE = r"\d{1,4}(?: ?(?:bis|ter|[A-Za-z])\b)?(?: ?[-–/+] ?(?:bis|hs|(?:Top )?\d{0,4}[A-Za-z]?)\b){0,3}"
FLAT = r"(?:,? ?\(?(?i:bte|bo[iî]te|bus|box|top|stiege|tür)\.? ?\w{1,4}\)?)?"
BOX_WORD = either("street_patterns.post_boxes")
BOX = rf"(?:\d\d )?\b(?i:{BOX_WORD})[ :.]{{0,3}}(?:[A-Z]{{1,3}} ?)?\d{{1,6}}(?: \d{{2,3}}\b){{0,2}}"
LEADING = rf"\b(?i:{either('street_patterns.leading')})(?!\w)"
TRAILING = rf"(?i:{either('street_patterns.trailing')})(?!\w)"
NAME = rf"(?: (?:{WORD}|\d{{1,2}}(?:er)?(?= [^\W\d])|1[89]\d\d)){{0,7}}?"
ATTRIBUTE = (
    rf"(?:[A-ZÄÖÜ]\w{{1,25}}(?:er|sche|se)|{either('street_patterns.attributes')}|(?<!\.)(?<!e\. )[A-Z]\w{{0,4}}\.|\de)"
)
COMPOUND = rf"(?<![\w-])(?=[A-ZÄÖÜ])[\w'’.-]{{0,45}}?(?i:{either('street_patterns.endings')})"
GERMANIC = (
    rf"(?:\b{either('street_patterns.prepositions')}(?: {WORD}){{1,3}}?"
    rf"|\b(?:Stra(?:ß|ss)e|Str\.|Platz|Allee) de[rs](?: (?:{WORD}|\d\d?\.)){{1,3}}?"
    rf"|^(?:{CAPITAL} ){{1,3}}(?:Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee|Gasse|Ring)"
    rf"|(?:\b{CAPITAL} (?:van|de|van de[nr]?) |(?:\b{ATTRIBUTE} ){{1,2}}(?:(?:van )?de[nr]? )?)?{COMPOUND})"
)
TOWN = (
    rf"(?:['’]s[- ])?(?:St\.[ -]?)?[A-ZÀ-ÖØ-Þ][^\W\d]{{0,30}}"
    rf"(?:(?:[-'’/]| (?:{either('street_patterns.town_links')} )?(?=[A-ZÀ-ÖØ-Þ]))[^\W\d]{{1,30}}){{0,5}}"
)

POST_BOX = re.compile(BOX)
# A street with its number, at the end of a part.
NUMBERED = [
    re.compile(rf"(?<![\w/.-]){HOUSE},? {LEADING}{NAME}$"),
    re.compile(rf"{LEADING}{NAME},? (?:n[°o] ?)?{HOUSE}{FLAT}$"),
    re.compile(rf"{GERMANIC},? ?(?:Nr\.? ?)?{HOUSE}{FLAT}$"),
    re.compile(r"^[A-U] ?\d\d?, ?\d{1,2}$"),  # Mannheim's squares
]
ENGLISH = re.compile(
    rf"(?:(?<![\w:.-]){HOUSE},? (?:{CAPITAL} ){{1,4}}?|(?:St\.? )?(?:{CAPITAL} ){{1,2}}?){TRAILING}"
    rf"(?: {TRAILING})?(?: (?:North|South|East|West|Upper|Lower)$)?"
)
SEPARATOR = re.compile(r" ?(?:\n|[|•·●▪;]|\s[-–—/]\s|,(?! ?(?:n[°o] ?)?\d{1,4}(?: ?[a-zA-Z])?\b(?! [^\W\d]{2})))\s*")
LONE_NUMBER = re.compile(rf"(?:^|(?<=[:\s])){HOUSE}$")
LABEL = re.compile(
    rf"^.*(?::|📍|\b(?i:{either('street_patterns.introductions')}) )\W*|^\W*(?:(?:Ad{{1,2}}ress?e?|Venue|Location) )?"
)


class Part(NamedTuple):
    start: int
    text: str

    def cut(self, found: re.Match[str]) -> "Part":
        return Part(self.start + found.start(), found[0])

    def without_label(self) -> "Part":
        bare = LABEL.sub("", self.text)
        return Part(self.start + len(self.text) - len(bare), bare)


def parts_before(text: str, end: int) -> list[Part]:
    """What stands between commas, bars and line ends before a position, the nearest first."""
    position, end = max(0, end - REACH), max(0, end - REACH) + len(text[max(0, end - REACH) : end].rstrip(" ,-–|•·\n"))
    parts: list[Part] = []
    for stop, resume in [*(found.span() for found in SEPARATOR.finditer(text, position, end)), (end, end)]:
        if parts and _is_its_number(parts[-1], text[parts[-1].start : stop], text[position:stop]):
            position = parts.pop().start
        if stop > position:
            parts.append(Part(position, text[position:stop]))
        position = resume
    return parts[::-1]


def _is_its_number(previous: Part, both: str, part: str) -> bool:
    """ "12, rue Haute" is one part."""
    is_open = "\n" not in both and LONE_NUMBER.search(previous.text) and not numbered_street(previous)
    return bool(is_open and (re.match(LEADING, part) or previous.text.isdigit()))


def numbered_street(part: Part) -> Part | None:
    found = next(filter(None, (pattern.search(part.text) for pattern in NUMBERED)), None)
    return part.cut(found) if found else None


def english_street(part: Part) -> Part | None:
    """The one with a house number, if several words could end a street's name."""
    streets = [
        found for found in ENGLISH.finditer(part.text) if found[0][0].isdigit() or found[0].split()[-1][0].isupper()
    ]
    numbered = [found for found in streets if found[0][0].isdigit()]
    return part.cut(numbered[0] if numbered else streets[-1]) if streets else None


def may_be_street(text: str) -> bool:
    return NO_STREET.isdisjoint(words(text))


def town_in(written: str) -> str:
    """Without the words that follow it for want of punctuation."""
    kept: list[str] = []
    for word in written.split():
        first = "".join(words(word)[:1])
        if kept and word[0].isupper() and (first in AFTER_TOWN or first in COUNTRIES):
            break
        kept.append(word)
    town, _, last = " ".join(kept).replace("/", "-").rpartition("-")
    town = written[: len(town)] if town and fold(last) in COUNTRIES else " ".join(kept)
    return "" if len(town) < 2 or fold(town) in AFTER_TOWN or not may_be_street(town.split()[0]) else town
