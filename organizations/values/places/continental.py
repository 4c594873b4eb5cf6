"""Addresses whose postcode comes before the town."""

import re
from collections.abc import Iterator
from itertools import islice

from organizations.values.addresses import address
from organizations.values.countries import AFRICA, COUNTRY_BY_NAME, COUNTRY_BY_PREFIX, POSTCODE_DIGITS
from organizations.values.places.streets import (
    BOX,
    CAPITAL,
    FLAT,
    GERMANIC,
    HOUSE,
    LEADING,
    MAX_CANDIDATES,
    NAME,
    TOWN,
    WORD,
    Part,
    Span,
    may_be_street,
    numbered_street,
    parts_before,
    town_in,
)
from organizations.values.text import words
from organizations.values.words import either

POSTCODE_TOWN = re.compile(
    r"(?<![\w+/.€§#])(?:(?P<prefix>[DFBAL]|DE|FR|BE|AT|CH|LU|NL) ?[-–]? ?)?"
    r"(?P<code>\d{4} ?[A-Z]{2}(?=,?\s+['’A-Z])|\d{2} ?\d{3}|\d{4})"
    rf"(?:,?\s|\s[-–]\s)(?:(?:Ort|Stadt|Ville|Localité|Plaats|Gemeente) ?:?\s)?"
    rf"(?P<town>{TOWN}|(?P<small>[a-zà-ÿ][^\W\d]{{2,30}}(?:-[^\W\d]{{1,30}}){{0,4}})$)",
    re.MULTILINE,
)
CODE_IN_BRACKETS = re.compile(r" \((\d{4,5})\)")
TOWN_AT_END = re.compile(rf"(?:,| à| in| te) ({TOWN})$")
TOWN_LABEL = re.compile(r"(?i:(?:plz|ort|stadt|code postal|cp|ville|postcode|plaats|und|et|en)\W{0,3}){1,3}")
TAIL = re.compile(r"(?: (?:in|à|te)| ?\(.{0,40}\))$")
BOX_AT_END = re.compile(rf"{BOX}$")
UNNUMBERED = re.compile(rf"{LEADING} {WORD}{NAME}$")
# Less sure, and so only taken right before the postcode: any name with a number, a street or a hamlet without one.
ANY_NUMBERED = re.compile(
    rf"(?:^|(?<=[,:] ))(?:'[st] )?{CAPITAL}(?: {WORD}){{0,3}} {HOUSE}{FLAT}$|\b{CAPITAL} {HOUSE}{FLAT}$"
    rf"|^{HOUSE},? (?:[a-zé]{{4,12}} )?{CAPITAL}(?: {WORD}){{0,3}}$"
)
ANY_UNNUMBERED = re.compile(
    rf"{GERMANIC}(?<!lei)(?<!erf)(?<!dam)(?<!pad)(?<!ring)(?<!hof)$|^L(?:e |a |es |['’]){CAPITAL}(?: {WORD}){{0,2}}$"
    rf"|\b{either('street_patterns.without_street')}$"
)
STREET_AFTER = re.compile(rf"(?:, |(?P<below>\n))(?P<street>{CAPITAL}(?: {WORD}){{0,3}} {HOUSE})(?![\w.:]\d)")
YEAR = re.compile(r"(?:19|20)\d\d")


def continental(text: str, country: str, city: str) -> Iterator[Span]:
    for match in islice(POSTCODE_TOWN.finditer(text), MAX_CANDIDATES):
        if not (town := town_in(match["town"])):
            continue
        end = match.start("town") + len(town)
        may_be_year = bool(YEAR.fullmatch(match["code"])) and not match["prefix"] and words(town)[:1] != words(city)[:1]
        if may_be_year and (match["small"] or not may_be_street(text[max(0, match.start() - 10) : match.start()])):
            continue  # "rue du 8 Mai 1945"
        street = _street_before(text, match.start(), must_be_sure=may_be_year or bool(match["small"]))
        after = None if may_be_year or (street and _is_complete(street, text, end)) else STREET_AFTER.match(text, end)
        if after and may_be_street(after["street"]) and (not after["below"] or numbered_street(Part(0, after[0][1:]))):
            street, end = Part(match.start(), after["street"]), after.end()  # as Austrians write it
        land = _country(match, text[end : end + 24], street, country) if street else None
        if street and land is not None and (value := address(street.text, match["code"], town, land)):
            yield street.start, end, value
    yield from _with_code_in_brackets(text, country)


def _is_complete(street: Part, text: str, end: int) -> bool:
    """Any name with a number may be a street, unless a surer one follows the town."""
    after = STREET_AFTER.match(text, end)
    is_outdone = (
        after and not after["below"] and numbered_street(Part(0, after["street"])) and not numbered_street(street)
    )
    return bool(re.search(r"\d", street.text)) and not (is_outdone and not BOX_AT_END.search(street.text))


def _with_code_in_brackets(text: str, country: str) -> Iterator[Span]:
    """ "12 rue Haute à Angers (49000)"."""
    for code in islice(CODE_IN_BRACKETS.finditer(text), MAX_CANDIDATES):
        town = TOWN_AT_END.search(text, max(0, code.start() - 50), code.start())
        street = town and len(code[1]) == POSTCODE_DIGITS.get(country) and _street_before(text, town.start(), True)
        if town and street and (value := address(street.text, code[1], town[1], country)):
            yield street.start, code.end(), value


def _street_before(text: str, end: int, must_be_sure: bool) -> Part | None:
    parts = [
        Part(start, TAIL.sub("", part)) for start, part in parts_before(text, end) if not TOWN_LABEL.fullmatch(part)
    ]
    box = None
    for index, part in enumerate(parts[:3]):
        if found := BOX_AT_END.search(part.text):
            box, part = part.cut(found), Part(part.start, part.text[: found.start()].rstrip())
        if street := numbered_street(part) or (None if must_be_sure or box else _likely_street(part, index == 0)):
            return _with_box(street, box)
        if len(part.text) > 45 or ":" in part.text:
            break
    found = ANY_UNNUMBERED.search(parts[0].text) if parts and not box and not must_be_sure else None
    return parts[0].cut(found) if found and may_be_street(found[0]) else box


def _likely_street(part: Part, is_nearest: bool) -> Part | None:
    # In lower case and in mid-sentence, "cours" and "place" are mere words.
    found = UNNUMBERED.search(part.text)
    if found and (found[0][0].isupper() or not found.start() or (is_nearest and found[0].startswith("rue"))):
        return part.cut(found)
    found = ANY_NUMBERED.search(part.text) if is_nearest else None
    return part.cut(found) if found and may_be_street(found[0]) else None


def _with_box(street: Part, box: Part | None) -> Part:
    """A French box goes with its street; a German or Dutch one has a postcode of its own."""
    if not box:
        return street
    return box if box.text.lower().startswith("post") else Part(street.start, f"{street.text}, {box.text}")


def _country(match: re.Match[str], after: str, street: Part, home: str) -> str | None:
    """None where the digits are no postcode; "" where they may be that of several countries."""
    code = match["code"].replace(" ", "")
    if not code.isdigit():
        return "NL"
    if match["prefix"]:
        return COUNTRY_BY_PREFIX.get(match["prefix"], match["prefix"])
    if named := COUNTRY_BY_NAME.get("".join(words(after)[:1])):
        return named
    if POSTCODE_DIGITS.get(home) == len(code):
        return home
    if not numbered_street(street) and not BOX_AT_END.search(street.text):
        return None
    if home in AFRICA:
        return home
    return "" if len(code) == 4 else "FR" if re.search(LEADING, street.text) else "DE"
