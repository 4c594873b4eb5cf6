"""What a street line looks like. The patterns are built from the words in words/*/addresses.toml."""

import re

from organizations.values.countries import LARGE_TOWNS
from organizations.values.people import EVERYDAY, first_names, is_plain_word, is_word
from organizations.values.text import fold, words
from organizations.values.words import either, table

NO_STREET = table("addresses.no_street")
EVERYDAY_WORDS = EVERYDAY | table("addresses.everyday")
UNITS = table("addresses.units")
# "St" and "Sa" begin too many places.
BODIES = table("addresses.bodies").union(table("organizations.kinds"), table("organizations.legal_forms")) - {
    "st",
    "sa",
}


def pattern_of(name: str) -> str:
    """One of a table's patterns, in either case."""
    return f"(?i:{either(f'street_patterns.{name}')})"


CAPITAL = r"[A-ZÀ-ÖØ-Þ][\w'’.-]{0,40}"
WORD = r"[^\W\d][\w'’.-]{0,40}"
YEAR = re.compile(r"\b(?:19\d\d|20[0-3]\d)\b")

# "12", "12 bis", "12a", "56-58", "3-7/1/1b", "12/II", "12hs", "12 1/2"
FURTHER_NUMBER = r" ?[-–/+&] ?(?:bis|hs|\d{1,4}[A-Za-z]?|[A-Z]{1,3}\d{0,3}|[a-z])\b"
HOUSE = rf"\d{{1,4}}(?: 1/\d\b| ?(?:(?i:bis|ter|quater)|hs|I{{2,3}}|[A-Za-z])\b)?(?:{FURTHER_NUMBER}){{0,4}}"
NUMBER_WORD = rf"(?:{pattern_of('number_words')} ?)"
DOOR = (
    rf"(?:{pattern_of('doors')}\.? ?{NUMBER_WORD}?(?:\d{{1,4}}(?:\.\d\d?|[A-Za-z])?|(?<= )[A-Z]{{1,3}}\d{{0,3}})\b"
    rf"|{pattern_of('floors')}(?!\w))"
)
DOORS = rf"(?:(?:, ?| ?[-–/] ?| )?(?:{DOOR}|\({DOOR}\))(?:{FURTHER_NUMBER}){{0,2}}){{0,4}}"
BOX = (
    rf"(?:\b\d\d )?\b{pattern_of('post_boxes')}[ :.]{{0,3}}{NUMBER_WORD}?(?:[A-Z]{{1,3}}[ -]?)?"
    rf"\d{{1,6}}(?: \d{{2,3}}\b){{0,2}}(?!\d)"
)

# "rue du 8 Mai 1945"
LEADING = rf"\b{pattern_of('leading')}(?!\w)"
ANY_LEADING = rf"\b(?:{pattern_of('leading')}|{pattern_of('leading_with_number')})(?!\w)"
DATE_IN_NAME = rf"\d{{1,2}}(?:er|ème|e|\.?º)?(?:-{WORD}|(?= [^\W\d]|,))|1[89]\d\d"
NAME = rf"(?: (?:[\"«“] ?)?(?:{WORD}|{DATE_IN_NAME})(?: ?[\"»”])?){{0,10}}?"

# "Mainzer Landstraße", "Am alten Dreisch", "Platz der Einheit", "Jan van Galenstraat"
ATTRIBUTE = (
    rf"(?:[A-ZÄÖÜ]\w{{1,25}}(?:er|sche|se)|{either('street_patterns.attributes')}|(?<!\.)(?<!e\. )[A-Z]\w{{0,4}}\.|\de)"
)
COMPOUND = rf"(?<![\w-])(?=[A-ZÄÖÜ])[\w'’.-]{{0,45}}?{pattern_of('endings')}"
GERMANIC = (
    rf"(?:\b{either('street_patterns.prepositions')}(?: (?!e\. ?V\.){WORD}){{1,3}}?"
    rf"|\b(?:Stra(?:ß|ss)e|Str\.|Platz|Allee|Laan) (?:de[rs]|van)(?: (?:{WORD}|\d\d?\.)){{1,3}}?"
    rf"|^(?:{CAPITAL} ){{1,3}}(?:Stra(?:ß|ss)e|Str\.?|Weg|Platz|Allee|Gasse|Ring)"
    rf"|(?:(?:\b{ATTRIBUTE} )?\b{CAPITAL} (?:van|de|van de[nr]?) |(?:\b{ATTRIBUTE} ){{1,2}}(?:(?:van )?de[nr]? )?)?"
    rf"{COMPOUND})"
)

TRAILING = rf"{pattern_of('trailing')}(?!\w)"
ANY_TRAILING = rf"(?:{pattern_of('trailing')}|{pattern_of('trailing_with_number')})(?!\w)"
ENGLISH = re.compile(
    rf"(?:(?<![\w:.-]){HOUSE},? (?:{CAPITAL} ){{1,4}}?|\b(?:St\.? )?(?:{CAPITAL} ){{1,2}}?){ANY_TRAILING}"
    rf"(?: {ANY_TRAILING})?(?: (?:North|South|East|West|Upper|Lower)$)?"
)

POST_BOX = re.compile(BOX)
BOX_AT_END = re.compile(rf"{BOX}$")
NUMBER_FIRST = re.compile(rf"(?<![\w/.-]){HOUSE}(?:, ?| ){ANY_LEADING}{NAME}(?: {pattern_of('flats')} ?\d{{1,4}})?$")
NUMBER_LAST = re.compile(rf"{LEADING}{NAME}(?:, ?| ){NUMBER_WORD}?{HOUSE}{DOORS}$")
GERMANIC_NUMBERED = re.compile(rf"{GERMANIC},? ?{NUMBER_WORD}?{HOUSE}{DOORS}$")
LOWER_CASE = re.compile(rf"^[a-zäöü][\w.-]{{2,40}}?{either('street_patterns.endings')} ?{HOUSE}$")
MANNHEIM_SQUARE = re.compile(r"^[A-U] ?\d\d?, ?\d{1,2}$")
WORD_BEFORE = re.compile(rf"(?:^|(?<=[:,] ))({CAPITAL}) $")


def numbered_street(text: str) -> re.Match[str] | None:
    """A street word and a house number, at the end of the text."""
    if not re.search(r"\d", text):
        return None
    patterns = (NUMBER_FIRST, NUMBER_LAST, GERMANIC_NUMBERED, LOWER_CASE, MANNHEIM_SQUARE)
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def start_of_name(text: str, street: re.Match[str]) -> int:
    """A Dutch street is named after a person in two words: "Pieter Calandlaan"."""
    before = WORD_BEFORE.search(text, 0, street.start()) if street.re is GERMANIC_NUMBERED else None
    return before.start() if before and fold(before[1]) in first_names() else street.start()


def english_street(text: str) -> re.Match[str] | None:
    """The one with a house number, if several words could end a street's name."""
    streets = list(ENGLISH.finditer(text))
    numbered = [found for found in streets if found[0][0].isdigit()]
    named = [found for found in streets if found[0].split()[-1][0].isupper()]
    return numbered[0] if numbered else named[-1] if named else None


def may_be_street(text: str) -> bool:
    """No date, price, page or telephone number."""
    return NO_STREET.isdisjoint(words(text))


def is_everyday(word: str) -> bool:
    """A folded word that a heading or a slogan would use, rather than a place's name."""
    is_inflected = word.endswith(("ing", "ed")) and is_word(word)
    return bool(word) and word not in LARGE_TOWNS and (word in EVERYDAY_WORDS or is_plain_word(word) or is_inflected)


def names_a_body(text: str) -> bool:
    """An organization, or one of its offices."""
    return not BODIES.isdisjoint(words(text.replace("e.V", "eV").replace("e. V", "eV")))
