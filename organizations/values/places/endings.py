"""How an African or Irish address ends: a town, and perhaps a postcode, a larger town, a region and a country."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from organizations.values.countries import AFRICA, COUNTRIES, COUNTRY_BY_NAME, TOWN_FIRST, is_postcode, listed
from organizations.values.places.parts import Home, Part, parts_between
from organizations.values.places.streets import BOX_AT_END, NUMBER_WORD, UNITS, YEAR, numbered_street
from organizations.values.places.towns import (
    AFTER_TOWN,
    FIRST_WORD,
    REGION_WORDS,
    STREET_WORD,
    TOWN_SUFFIXES,
    is_own_town,
    is_region,
    is_town,
    name_of,
)
from organizations.values.text import fold, words

NEXT_WORD = re.compile(r"(?P<gap>[ /-])(?P<word>[^\W\d]{1,30})(?P<more> \w)?")
CODE = re.compile(r"[ ,–-]{0,3}\b(?P<code>\d{3,6})\b(?: GPO)?(?=\.?$|,)")
NUMBER_WORD_AT_END = re.compile(rf"\b{NUMBER_WORD}$")
LONGEST_ENDING = 90


class Ending(NamedTuple):
    """What follows a town and still belongs to the address."""

    end: int
    postcode: str = ""
    country: str = ""  # if one is named
    has_region: bool = False  # or a country


def ending_after(text: str, end: int, home: Home) -> Ending:
    ending = Ending(end)
    for part in parts_between(text, end, min(len(text), end + LONGEST_ENDING)):
        name, postcode = _without_late_postcode(part.text.strip(" .-–/()"), home.country)
        is_wide = is_region(name, home.country)
        is_larger_town = "\n" not in text[end : part.start] and is_town(name, home)
        if not name or is_wide or is_larger_town or fold(name) in TOWN_SUFFIXES:
            ending = Ending(
                part.start + len(part.text.rstrip(" .")),
                ending.postcode or postcode,
                ending.country or COUNTRY_BY_NAME.get(name_of(name), ""),
                ending.has_region or is_wide,
            )
        elif part.start > end or not name.isalpha():  # one word may cling to the town: "Libreville Estuaire, Gabon"
            break
    return ending


def _without_late_postcode(name: str, country: str) -> tuple[str, str]:
    found = CODE.search(name)
    if found and is_postcode(found["code"], country) and (country in TOWN_FIRST or not YEAR.match(found["code"])):
        return name[: found.start()], found["code"]
    return name, ""


def without_postcode(line: str, country: str) -> tuple[str, str]:
    """A street line, and the postcode that stood in it: "P.O. Box 4410-00100", "12 Allen Avenue, Ikeja 100271"."""
    for found in CODE.finditer(line):
        before = line[: found.start()]
        if not before or not is_postcode(found["code"], country):
            continue
        is_plots = (words(before)[-1:] and words(before)[-1] in UNITS) or NUMBER_WORD_AT_END.search(before)
        if is_plots or BOX_AT_END.search(line, 0, found.end("code")):
            continue
        # A short code is a house number, unless the line has one already.
        if len(found["code"]) > 4 or BOX_AT_END.search(before) or numbered_street(before):
            return before + line[found.end() :], found["code"]
    return line, ""


def may_end_address(text: str, town: Part, home: Home) -> bool:
    """Not the town in "Jinja Road", "Kampala International School", "Co. Cork" or "Oyo State"."""
    word_before = "".join(words(text[max(0, town.start - 10) : town.start].rpartition("\n")[2])[-1:])
    if word_before in REGION_WORDS and re.match(r"[\w.] ", text[town.start - 2 : town.start]):
        return False
    after = NEXT_WORD.match(text, town.end)
    if not after:
        return True
    word = fold(after["word"])
    if word in REGION_WORDS:
        return is_own_town(town.text, home)
    if word in UNITS - TOWN_SUFFIXES or STREET_WORD.search(after["word"]):
        return False
    if word in AFTER_TOWN or ending_after(text, town.end, home).end > town.end:
        return True
    if after["word"].islower():
        return text.endswith(", ", 0, town.start)  # "… Road, Nairobi every Sunday"
    return after["gap"] != " " and not after["more"]  # "Kinshasa/Gombe"


def regions_in(text: str, home: Home) -> Iterator[Part]:
    """The regions, and the organization's or an African country, that stand in a part of their own."""
    telling_words, end = REGION_WORDS | COUNTRIES | listed(home.country, "regions"), 0
    for word in FIRST_WORD.finditer(text):
        if word.start() < end or fold(word[0]) not in telling_words:
            continue
        around = parts_between(text, max(0, word.start() - 50), min(len(text), word.end() + 50))
        part = next((part for part in around if part.end > word.start()), Part(word.start(), word[0]))
        country = COUNTRY_BY_NAME.get(name_of(part.text), home.country)
        end = part.end
        if (country == home.country or country in AFRICA) and is_region(part.text, home.country):
            yield part
