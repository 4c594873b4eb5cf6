"""Numbers that are written as an ending of the one before: "0871 23771 oder 25771", "23125-100/-101", "123456/7"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import phonenumbers

from organizations.values.countries import AFRICA
from organizations.values.phones import country_of, e164, is_mobile
from organizations.values.words import any_of, table

OPEN_LENGTH = table("numbers.open_length")
DASH = "[-–‑‐−]"
ENDING = re.compile(
    rf"(?P<joint> ?[/,;&|] ?| {any_of('spelled.or')} | {DASH} (?=(?:[ .]?\d){{8}}))"
    rf"(?P<dash>(?:\.\.\.|…)? ?{DASH} ?|\.\.\. ?|… ?)?"
    rf"(?P<digits>\d{{1,10}}+(?:(?:[ .]|{DASH})\d{{1,7}}+){{0,4}}+)(?![\w%€°]|[.,:]\d)",
    re.IGNORECASE,
)
EXTENSION = re.compile(rf"(?<=\d) ?{DASH} ?(\d{{1,5}})$")
WORD_FOLLOWS = re.compile(rf" (?!{any_of('spelled.or')} )[^\W\d_]+\b(?![.:])", re.IGNORECASE)
MOST_ENDINGS = 6
SHORT = 4  # digits; so few may as well be an hour, a year or an emergency number
POSTCODE = 5  # digits
WHOLE = 8  # digits; so many lack no more than the country's code
NEIGHBOURS = 20  # how far apart the lines of one office are


class Ending(NamedTuple):
    start: int
    end: int
    digits: str
    joint: str  # the sign or word before it, with its spaces
    has_dash: bool


def endings(text: str, position: int) -> Iterator[Ending]:
    """Whatever has the shape of one behind the number that ends at this position."""
    for _ in range(MOST_ENDINGS):
        if not (found := ENDING.match(text, position)):
            return
        position = found.end()
        yield Ending(*found.span("digits"), re.sub(r"\D", "", found["digits"]), found["joint"], bool(found["dash"]))


def extension_of(written: str) -> str:
    found = EXTENSION.search(written)
    return found[1] if found else ""


def second_numbers(text: str, start: int, end: int, first: str) -> Iterator[tuple[Ending, str]]:
    """Each in E.164, as is the `first` number, which stands from `start` to `end`."""
    extension = extension_of(text[start:end])
    for ending in endings(text, end):
        if len(ending.digits) <= POSTCODE and _may_be_prose(ending, text):
            return
        number = e164(_completed(first, extension, ending), "")
        if not number or number == first:
            return
        yield ending, number


def _may_be_prose(ending: Ending, text: str) -> bool:
    """As in ", 84028 Landshut" and "/ 24 hours"."""
    sign = ending.joint.strip()
    if ending.has_dash or ending.joint == "/" or sign[0].isalpha():
        return False
    return sign not in "/&" or bool(WORD_FOLLOWS.match(text, ending.end))


def _completed(first: str, extension: str, ending: Ending) -> str:
    """The whole number, which may be invalid; "" where the digits are no ending."""
    country, digits = country_of(first), ending.digits
    if ending.has_dash and extension and len(digits) <= POSTCODE:
        return first.removesuffix(extension) + digits
    same_length = first[: -len(digits)] + digits
    if len(digits) <= SHORT:
        is_neighbour = abs(int(first[-len(digits) :]) - int(digits)) <= NEIGHBOURS
        if country in OPEN_LENGTH and not ending.has_dash and len(digits) != len(extension):
            # "512 34 56/12" is one extension; "76 54 32/33" are two lines.
            is_neighbour = 0 < int(digits) - int(first[-len(digits) :]) <= 2
        is_usual = country in AFRICA and ending.joint == "/"
        return same_length if is_neighbour or is_usual or ending.has_dash else ""
    if country in OPEN_LENGTH:
        return "" if digits[0] == "0" or is_mobile(first) else _area_code(first) + digits
    if len(digits) < WHOLE:
        return same_length
    is_local = digits[0] != "0" and len(_area_code(first) + digits) == len(first)  # as London's eight digits are
    return e164(digits, country) or (same_length if is_local else "")


def _area_code(number: str) -> str:
    """With the country's code before it."""
    parsed = phonenumbers.parse(number)
    return number[: len(f"+{parsed.country_code}") + phonenumbers.length_of_national_destination_code(parsed)]
