"""Addresses without a postcode before the town: a box, a street, or in Africa and Ireland a described place."""

import re
from collections.abc import Iterator
from itertools import islice

from organizations.values.addresses import address
from organizations.values.phones import AFRICA
from organizations.values.places import words as known
from organizations.values.places.streets import (
    BOX,
    HOUSE,
    LEADING,
    MAX_CANDIDATES,
    TOWN,
    Part,
    Span,
    english_street,
    may_be_street,
    numbered_street,
    parts_before,
    town_in,
)
from organizations.values.text import fold, words

BOX_AND_TOWN = re.compile(
    rf"(?P<box>{BOX})(?: ?[-–,] ?(?P<code>\d{{5}})\b)?(?:[\s,.–-]{{1,4}}(?:GPO,? )?(?P<town>{TOWN}))?"
)
LATE_POSTCODE = re.compile(r"(?:,?\s|\s?[-–]\s?)(\d{4,6})\b(?! ?\d)")
NAME = re.compile(r"\b[A-ZÀ-ÖØ-Þ][^\W\d]{2,30}")
NEXT_WORD = re.compile(r"[ -]([^\W\d]+)")
ADDRESS_LABEL = re.compile(
    r"(?i:ad{1,2}ress?e?|location|localisation|si[èe]ge|find us|visit us|office|venue|where|📍)[^\n.,\d]{0,9}\s?$"
)
NO_ADDRESS = re.compile(r"[@©\0]|\d{3} ?\d{3}|[a-z]{4}[.!?]$|\d ?[ap]m\b|\b(?:in|à|de|of|at|from|to|and|et)$")
COUNTRY_AT_END = re.compile(r"(?:,| [-–]) [^\W\d][^\n\d,]{2,25}$", re.MULTILINE)
NAMES_AT_START = re.compile(
    r"^\W{0,4}([A-ZÀ-Þ][\w'’-]{2,25}(?:,? [A-ZÀ-Þ\d][\w'’-]{0,25}){0,5})(?:,| [-–]) \Z", re.MULTILINE
)
REST_OF_LINE = re.compile(r"(?:,| [-–]) ([^\n|]{4,90})$", re.MULTILINE)
RWANDAN_STREET = re.compile(r"\bK[GKN] ?\d{1,3} ?(?:St|Ave|Rd|Road)")
PLUS_CODE = re.compile(r"[A-Z\d]{4}\+[A-Z\d]{2,3}\b")
FRENCH_STREET = re.compile(rf"(?:(?:N[°o]\.? ?)?{HOUSE}(?:e|ème)?,? )?{LEADING} ")
MAX_PARTS, MAX_WORDS = 5, 12


def boxes(text: str, country: str, city: str) -> Iterator[Span]:
    """A street that stands right before its box belongs to the same address."""
    for match in islice(BOX_AND_TOWN.finditer(text), MAX_CANDIDATES):
        at = match.start("town")
        town = city if city and fold(text[at : at + len(city)]) == fold(city) else town_in(match["town"] or "")
        is_town = town and ("\n" not in match[0] or _is_town(words(town)[0], city))
        town, end = (town, at + len(town)) if is_town else ("", max(match.end("box"), match.end("code")))
        late = LATE_POSTCODE.match(text, end) if country in known.LATE_POSTCODES else None
        street = _described_place(text, match.start())
        if not street or any(_is_town(word, city) or word in known.COUNTRIES for word in words(street.text)[-1:]):
            street = Part(match.start(), "")
        line = ", ".join(filter(None, [street.text, match["box"]]))
        if value := address(line, match["code"] or (late[1] if late else ""), town or city, country):
            yield street.start, late.end() if late else end, value


def by_town(text: str, country: str, city: str) -> Iterator[Span]:
    is_loose = country in AFRICA or country == "IE"
    if not is_loose and not (city.strip() and city.split()[0] in text):
        return
    # Of two towns in one address, the later is the larger: "Ikeja, Lagos".
    for start, end, town in list(islice(_towns(text, city, is_loose), MAX_CANDIDATES))[::-1]:
        if is_loose:
            street = _described_place(text, start) or _neighbourhood(text, start, end)
        else:
            street = _street_before(text, start, country)
        late = LATE_POSTCODE.match(text, end)
        postcode = late[1] if late and (len(late[1]) == known.POSTCODE_DIGITS.get(country) or country == "NG") else ""
        if street and (value := address(street.text, postcode, town, country)):
            yield street.start, late.end() if late and postcode else end, value
        elif (
            is_loose and (after := _place_after(text, start, end)) and (value := address(after.text, "", town, country))
        ):
            yield start, after.start + len(after.text), value


def _street_before(text: str, end: int, country: str) -> Part | None:
    for start, part in parts_before(text, end)[:1]:
        nearest = Part(start, re.sub(" (?:in|à|te)$", "", part))
        street = english_street(nearest) if country == "GB" else numbered_street(nearest)
        if street and nearest.text.endswith(street.text) and re.search(r"\d", street.text):
            return street
    return None


def _place_after(text: str, start: int, end: int) -> Part | None:
    """French-speaking Africa often begins with the town: "Adresse : Abidjan, Cocody Angré"."""
    after = REST_OF_LINE.match(text, end)
    if not after or NO_ADDRESS.search(after[1]) or not (found := words(after[1])):
        return None
    place = Part(after.start(1), after[1])
    is_labelled = ADDRESS_LABEL.search(text, max(0, start - 30), start)
    is_region = not (known.COUNTRIES | known.REGIONS).isdisjoint(found)
    begins_line = text[start - 1 : start] in ("", "\n")
    return (
        place
        if (is_labelled and not is_region) or ((is_labelled or begins_line) and _reads_like_place(place, found))
        else None
    )


def _towns(text: str, city: str, is_loose: bool) -> Iterator[tuple[int, int, str]]:
    """Where a town ends an address. A country's name does too, and then stands for the organization's town."""
    own = "".join(words(city)[:1])
    for match in NAME.finditer(text):
        (start, end), name = match.span(), fold(match[0])
        before = words(text[max(0, start - 40) : start].rpartition("\n")[2]) if name in known.AFRICAN_COUNTRIES else []
        is_own = name == own or (
            text[start - 2 : start] == ", " and before and not any(_is_town(word, city) for word in before)
        )
        is_county = text[max(0, start - 8) : start].endswith(("Co. ", "Co ", "County ", "West "))
        if is_county or not (is_own or (is_loose and name in known.TOWNS)):
            continue
        end = start + len(city) if is_own and fold(text[start : start + len(city)]) == fold(city) else end
        following = NEXT_WORD.match(text, end)
        if not following or fold(following[1]) in known.AFTER_TOWN | known.COUNTRIES | known.TOWN_SUFFIXES:
            yield start, end, city if is_own else match[0]


def _is_town(word: str, city: str) -> bool:
    return word in known.TOWNS or word in words(city)


def _described_place(text: str, end: int) -> Part | None:
    """What stands before the town, as far back as it reads like an address."""
    chosen: list[Part] = []
    sure, is_labelled = 0, False
    for labelled in parts_before(text, end)[:MAX_PARTS]:
        part = labelled.without_label()
        found = words(part.text)
        if found in (["town"], ["city"], ["ville"]):
            continue
        if not 0 < len(found) <= MAX_WORDS or ADDRESS_LABEL.fullmatch(labelled.text) or NO_ADDRESS.search(part.text):
            break
        is_place = _reads_like_place(part, found)
        is_new_line = "\n" in text[part.start : chosen[-1].start if chosen else end]
        if not is_place and (
            not known.NO_STREET.isdisjoint(found) or (is_new_line and len(chosen) + len(found) > sure + 4)
        ):
            break
        chosen.append(part)
        sure = len(chosen) if is_place else sure
        is_labelled = bool(ADDRESS_LABEL.search(text, max(0, part.start - 30), part.start))
        if is_labelled or ":" in labelled.text:
            break
    count = len(chosen) if is_labelled and (sure or "," in text[chosen[-1].start : end]) else sure
    return Part(chosen[count - 1].start, ", ".join(part.text for part in chosen[:count][::-1])) if count else None


def _neighbourhood(text: str, start: int, end: int) -> Part | None:
    """A line that says no more than "Bonamoussadi, Douala, Cameroun"."""
    country = COUNTRY_AT_END.match(text, end)
    line = NAMES_AT_START.search(text, max(0, start - 80), start)
    if not line or not country or words(country[0])[0] not in known.COUNTRIES:
        return None
    return None if _is_town(fold(line[1]), "") or not may_be_street(line[1]) else Part(line.start(1), line[1])


def _reads_like_place(part: Part, found: list[str]) -> bool:
    if sum(word.islower() and len(word) > 3 for word in part.text.split()) > 3:
        return False  # prose
    is_unit = known.UNITS.intersection(found) and (
        re.search(r"\d|[Ss]ub.?[Cc]ity", part.text) or found[0] in known.UNITS
    )
    is_landmark = found[0] in known.LANDMARKS and len(found) > 1
    return bool(
        is_unit
        or is_landmark
        or english_street(part)
        or FRENCH_STREET.match(part.text)
        or PLUS_CODE.match(part.text)
        or RWANDAN_STREET.search(part.text)
    )
