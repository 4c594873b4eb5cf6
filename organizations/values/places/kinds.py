"""What one part of an African or Irish address reads like: a street, a building, a mere name, or prose."""

import re
from enum import IntEnum
from functools import lru_cache

from organizations.values.people import first_names, is_word
from organizations.values.places.streets import (
    ANY_LEADING,
    CAPITAL,
    HOUSE,
    LEADING,
    NUMBER_WORD,
    POST_BOX,
    TRAILING,
    UNITS,
    YEAR,
    english_street,
    is_everyday,
    may_be_street,
    names_a_body,
)
from organizations.values.text import fold, words
from organizations.values.words import either, phrases, table

LANDMARK = phrases("addresses.landmarks")
BEGIN_PLACES = table("addresses.begin_places")
SMALL_WORDS = table("organizations.small_words")
TITLES = table("people.titles")
MAX_WORDS = 14

# A mailbox, a telephone number, a time, a price, a question, or something else that has been found.
NEVER_IN_ADDRESS = re.compile(r"[@©\0!?%$€£]|\d{7}|\d{3}[ -]\d{3} ?\d|\+ ?\d{3}|\d ?(?i:[ap]m)\b|\d[:h]\d\d|www\.|//")
STREET_CODE = re.compile(rf"\b{either('street_patterns.codes')}\b")
LEADING_STREET = re.compile(
    rf"^{NUMBER_WORD}?{HOUSE}(?:e|ème)?,? {ANY_LEADING} |^{LEADING} \S"
    rf"|\b(?=[A-Z]){LEADING} (?:[dl][a-z]{{1,2}} ){{0,2}}[A-Z\d]"
)
TRAILING_STREET = re.compile(rf"(?<=\w )(?P<word>{TRAILING})(?: (?P<next>\w+))?")
NUMBERED_NAME = re.compile(rf"{NUMBER_WORD}?{HOUSE},? (?P<name>{CAPITAL})|{NUMBER_WORD}{HOUSE}$")
AFTER_NAME = re.compile(rf"(?<=\w) {NUMBER_WORD}\d{{1,3}}$")  # "Mathare No. 10"
COMMA = re.compile(r", ?| [-–—] ")


class Kind(IntEnum):
    PROSE = 0
    NAME = 1  # a neighbourhood's, or a person's
    BUILDING = 2  # or a landmark
    STREET = 3  # or a box, a plot, a floor


def is_exact(street: str) -> bool:
    """Whether it has a number, a street or a house. A mere neighbourhood may as well be a project's or a person's."""
    return _has_number(street) or any(kind_of(part) >= Kind.BUILDING for part in COMMA.split(street))


@lru_cache(maxsize=512)
def kind_of(part: str) -> Kind:
    found = words(part)
    is_landmark = len(found) > 1 and bool(LANDMARK.match(fold(part)))
    lower_case = sum(word.islower() and len(word) > 3 for word in part.split())
    if not 0 < len(found) <= MAX_WORDS or lower_case > (5 if is_landmark else 3) or _is_no_address(part):
        return Kind.PROSE
    has_number = _has_number(part) or (found[0] in UNITS and found[-1].isdigit())  # "Plot 2015"
    is_numbered_unit = has_number and not UNITS.isdisjoint(found)
    if is_numbered_unit or POST_BOX.search(part) or _has_street_word(part) or _has_house_number(part):
        return Kind.STREET
    if is_landmark or found[0] in UNITS or (found[-1] in UNITS and lower_case < 2) or found[-2:] == ["sub", "city"]:
        return Kind.BUILDING if len(found) > 1 else Kind.PROSE
    is_sentence = lower_case > 2 or re.search(r"[a-z]{4}\.$", part)
    return Kind.PROSE if is_sentence or not may_be_street(AFTER_NAME.sub("", part)) else Kind.NAME


def _has_number(part: str) -> bool:
    return bool(re.search(r"\d", YEAR.sub("", part)))


def _is_no_address(part: str) -> bool:
    box = POST_BOX.search(part)
    last = part.rpartition(" ")[2].rstrip("'’")
    is_unfinished = last in SMALL_WORDS and not re.search(r"\d \w$", part)  # "University of"
    return is_unfinished or bool(NEVER_IN_ADDRESS.search(STREET_CODE.sub("", part[: box.start()] if box else part)))


def _has_street_word(part: str) -> bool:
    if STREET_CODE.search(part) or LEADING_STREET.search(part):
        return True
    for street in TRAILING_STREET.finditer(part):
        following = fold(street["next"] or "")
        is_in_name = street["word"][0].isupper() or (not following and (_has_number(part) or len(part.split()) < 4))
        goes_on_as_place = following in UNITS or following in BEGIN_PLACES or LANDMARK.match(following)
        # Not "Helping Street Children".
        if is_in_name and (_has_number(part) or goes_on_as_place or not is_everyday(following)):
            return True
    return False


def _has_house_number(part: str) -> bool:
    """ "95, Akpakpava" and "3 Mill Gardens", but not "200 Children"."""
    numbered = NUMBERED_NAME.match(part)
    if not numbered or YEAR.match(part) or not may_be_street(numbered["name"] or ""):
        return False
    return bool(english_street(part)) or not is_everyday(fold(numbered["name"] or ""))


def is_neighbourhood(name: str, is_expected: bool) -> bool:
    """Not "Head Office", "Neema Mushi" or "Changing Lives". Less is asked where a label or a region announces one."""
    found = [word for word in words(name) if not word.isdigit()]
    if not found or not name[0].isupper() or names_a_body(name) or names_a_person(name):
        return False
    telling = found[1] if found[0] in BEGIN_PLACES and len(found) > 1 else found[0]
    return not is_everyday(telling) and (is_expected or not (is_word(telling) or telling in first_names()))


def names_a_person(name: str) -> bool:
    """ "Pastor Mushi" and "Neema Mushi", but not "Victoria Island"."""
    first, second, *_ = [*words(name), "", ""]
    return first in TITLES or (first in first_names() and second.isalpha() and not is_everyday(second))
