"""Addresses without a postcode before the town: a box, a street, or in Africa and Ireland a described place."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from organizations.values.addresses import address
from organizations.values.countries import AFRICA, AFRICAN_COUNTRIES, COUNTRIES, LATE_POSTCODES, POSTCODE_DIGITS
from organizations.values.places.streets import (
    BOX,
    HOUSE,
    LEADING,
    MAX_CANDIDATES,
    REACH,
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
from organizations.values.words import table

TOWNS = table("addresses.towns")
LANDMARKS = table("addresses.landmarks")
UNITS = table("addresses.units")
REGIONS = table("addresses.regions")
BEFORE_TOWN = table("addresses.before_town")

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
ANNOUNCED = re.compile(
    r"(?im)^\W{0,3}(?:(?:our|physical|office|notre) )?(?:ad{1,2}ress?e?|location|localisation|si[èe]ge(?: social)?|📍)"
    r"(?: ?:\s?|\s)(?=[^\W_])([^\n|\0]{6,110})$"
)
REST_OF_LINE = re.compile(r"[^\n|•·\0]{0,90}")
RWANDAN_STREET = re.compile(r"\bK[GKN] ?\d{1,3} ?(?:St|Ave|Rd|Road)")
PLUS_CODE = re.compile(r"[A-Z\d]{4}\+[A-Z\d]{2,3}\b")
FRENCH_STREET = re.compile(rf"(?:(?:N[°o]\.? ?)?{HOUSE}(?:e|ème)?,? )?{LEADING} ")
YEAR = re.compile(r"\b(?:19|20)[0-39]\d\b")
COMMA = re.compile(r", ?| [-–—] ")
AFTER_TOWN = table("addresses.after_town") | COUNTRIES | table("addresses.town_suffixes")
MAX_PARTS, MAX_WORDS = 5, 12


def boxes(text: str, country: str, city: str) -> Iterator[Span]:
    """A street that stands right before its box belongs to the same address."""
    for match in islice(BOX_AND_TOWN.finditer(text), MAX_CANDIDATES):
        at = match.start("town")
        town = city if city and fold(text[at : at + len(city)]) == fold(city) else town_in(match["town"] or "")
        is_town = town and ("\n" not in match[0] or _is_town(words(town)[0], city))
        town, end = (town, at + len(town)) if is_town else ("", max(match.end("box"), match.end("code")))
        late = LATE_POSTCODE.match(text, end) if country in LATE_POSTCODES else None
        street = _described_place(text, match.start(), city)
        if not street or any(_is_town(word, city) or word in COUNTRIES for word in words(street.text)[-1:]):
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
            street = _described_place(text, start, city) or _neighbourhood(text, start, end, city)
        else:
            street = _street_before(text, start, country)
        if street and fold(text[start:end]) in AFRICAN_COUNTRIES:
            street, town = _with_own_town(street, city)
        late = LATE_POSTCODE.match(text, end)
        postcode = late[1] if late and (len(late[1]) == POSTCODE_DIGITS.get(country) or country == "NG") else ""
        if street and (value := address(street.text, postcode, town, country)):
            yield street.start, late.end() if late and postcode else _end_of_areas(text, end, city), value
            continue
        after = _place_after(text, start, end, city) if is_loose else None
        if after and (value := address(after.text, "", town, country)):
            yield start, after.start + len(after.text), value


def by_label(text: str, country: str, city: str) -> Iterator[Span]:
    """What follows "Address:" and names no town that we know lies in the organization's own."""
    for match in islice(ANNOUNCED.finditer(text), MAX_CANDIDATES):
        parts = [part for part in COMMA.split(match[1].rstrip(".")) if not _is_area(part, city)]
        street = ", ".join(parts)
        is_place = len(parts) > 1 or (" " in street and is_exact(street))
        if is_place and all(map(_is_name, parts)) and (value := address(street, "", city, country)):
            yield *match.span(1), value


def is_exact(street: str) -> bool:
    """Whether it has a number, a street or a house. A mere neighbourhood may as well be a project's or a person's."""
    return bool(re.search(r"\d", YEAR.sub("", street))) or any(map(_reads_like_place, COMMA.split(street)))


def _with_own_town(place: Part, city: str) -> tuple[Part | None, str]:
    """Before a country's name, a bare name is a town that we don't know."""
    street, _, last = place.text.rpartition(", ")
    if is_exact(last) or _is_area(last, city):
        return place, city
    return Part(place.start, street) if street else None, last


def _street_before(text: str, end: int, country: str) -> Part | None:
    for start, part in parts_before(text, end)[:1]:
        nearest = Part(start, re.sub(" (?:in|à|te)$", "", part))
        street = english_street(nearest) if country == "GB" else numbered_street(nearest)
        if street and nearest.text.endswith(street.text) and re.search(r"\d", street.text):
            return street
    return None


def _place_after(text: str, start: int, end: int, city: str) -> Part | None:
    """French-speaking Africa often begins with the town: "Adresse : Abidjan, Cocody Angré"."""
    parts = [part for part in _parts_after(text, end) if not _is_area(part, city)]
    if not parts or not all(map(_is_name, parts)):
        return None
    is_labelled = ADDRESS_LABEL.search(text, max(0, start - 30), start)
    is_place = text[start - 1 : start] in ("", "\n") and any(map(_reads_like_place, parts))
    first, last = text.index(parts[0], end), text.index(parts[-1], end) + len(parts[-1])
    return Part(first, text[first:last]) if is_labelled or is_place else None


def _end_of_areas(text: str, end: int, city: str) -> int:
    """Behind the region and the country that follow a town."""
    for part in takewhile(lambda part: _is_area(part, city), _parts_after(text, end)):
        end = text.index(part, end) + len(part)
    return end


def _parts_after(text: str, end: int) -> list[str]:
    rest = REST_OF_LINE.match(text, end)
    return [part.strip(" .") for part in COMMA.split(rest[0] if rest else "")[1:] if part.strip(" .")]


def _towns(text: str, city: str, is_loose: bool) -> Iterator[tuple[int, int, str]]:
    """Where a town ends an address. A country's name does too, and then stands for the organization's town."""
    own = "".join(words(city)[:1])
    for match in NAME.finditer(text):
        (start, end), name = match.span(), fold(match[0])
        before = words(text[max(0, start - 40) : start].rpartition("\n")[2]) if name in AFRICAN_COUNTRIES else []
        is_own = name == own or (
            text[start - 2 : start] == ", " and before and not any(_is_town(word, city) for word in before)
        )
        is_county = text[max(0, start - 8) : start].endswith(("Co. ", "Co ", "County ", "West ", "Greater "))
        if is_county or not (is_own or (is_loose and name in TOWNS)):
            continue
        end = start + len(city) if is_own and fold(text[start : start + len(city)]) == fold(city) else end
        following = NEXT_WORD.match(text, end)
        if not following or fold(following[1]) in AFTER_TOWN:
            yield start, end, city if is_own else match[0]


def _is_town(word: str, city: str) -> bool:
    return word in TOWNS or word in words(city)


def _is_area(part: str, city: str) -> bool:
    """A town, a region or a country: too large to be an address."""
    found = [word for word in words(part) if len(word) > 2 or word == "co" or word.isdigit()]
    is_region = not REGIONS.isdisjoint(found[:1] + found[-1:]) and not is_exact(part)
    is_country = len(found) < 5 and not COUNTRIES.isdisjoint(found) and not english_street(Part(0, part))
    return is_region or is_country or all(_is_town(word, city) or word in AFTER_TOWN for word in found)


def _is_name(part: str) -> bool:
    """Whether it may be the name of a place, and is no sentence, date or label."""
    found = part.split()
    is_prose = sum(word.islower() and len(word) > 3 for word in found) > 2
    is_plain = 0 < len(found) <= MAX_WORDS and not is_prose and not NO_ADDRESS.search(part) and ":" not in part
    return is_plain and (may_be_street(part) or _reads_like_place(part))


def _described_place(text: str, end: int, city: str) -> Part | None:
    """What stands before the town, as far back as it reads like an address."""
    chosen: list[Part] = []
    sure, is_labelled = 0, False
    for labelled in parts_before(text, end)[:MAX_PARTS]:
        part = labelled.without_label()
        found = words(part.text)
        if found and BEFORE_TOWN.issuperset(found):
            continue
        if not 0 < len(found) <= MAX_WORDS or ADDRESS_LABEL.fullmatch(labelled.text) or NO_ADDRESS.search(part.text):
            break
        is_place = _reads_like_place(part.text)
        is_new_line = "\n" in text[part.start : chosen[-1].start if chosen else end]
        if not is_place and (not may_be_street(part.text) or (is_new_line and len(chosen) + len(found) > sure + 4)):
            break
        chosen.append(part)
        has_number = sure and not is_new_line and part.text[-1].isdigit()  # "Liberté 6, Villa 12"
        sure = len(chosen) if is_place or has_number else sure
        is_labelled = bool(ADDRESS_LABEL.search(text, max(0, part.start - 30), part.start))
        if is_labelled or ":" in labelled.text:
            break
    count = len(chosen) if is_labelled and (sure or "," in text[chosen[-1].start : end]) else sure
    if all(_is_area(part.text, city) for part in chosen[:count]):
        return None
    return Part(chosen[count - 1].start, ", ".join(part.text for part in chosen[:count][::-1]))


def _neighbourhood(text: str, start: int, end: int, city: str) -> Part | None:
    """A line that says no more than "Bonamoussadi, Douala, Cameroun"."""
    begin = max(text.rfind(mark, max(0, start - REACH), start) for mark in "\n|•·—") + 1
    if start - begin > REACH or not text[begin:start].rstrip().endswith((",", " -", " –")):
        return None
    line = Part(begin, text[begin:start].rstrip(" ,-–")).without_label()
    parts = COMMA.split(line.text)
    is_place = all(map(_is_name, parts)) and not line.text[0].islower() and not _is_area(parts[0], city)
    return line if is_place and all(_is_area(part, city) for part in _parts_after(text, end)[-1:]) else None


def _reads_like_place(part: str) -> bool:
    found = words(part)
    if not found or sum(word.islower() and len(word) > 3 for word in part.split()) > 3:
        return False  # prose
    is_unit = UNITS.intersection(found) and (
        re.search(r"\d|[Ss]ub.?[Cc]ity", part) or found[0] in UNITS or found[-1] in UNITS
    )
    is_landmark = found[0] in LANDMARKS and len(found) > 1
    return bool(
        is_unit
        or is_landmark
        or english_street(Part(0, part))
        or FRENCH_STREET.match(part)
        or PLUS_CODE.match(part)
        or RWANDAN_STREET.search(part)
    )
