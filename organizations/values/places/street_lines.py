"""The street line of a continental address: the street, its stair and door, its hamlet and its box."""

import re
from collections.abc import Iterator

from organizations.values.places.parts import (
    BARS,
    MERE_NUMBER,
    Part,
    follows_copyright,
    joined,
    parts_before,
    parts_between,
)
from organizations.values.places.streets import (
    BOX_AT_END,
    CAPITAL,
    DOOR,
    DOORS,
    FURTHER_NUMBER,
    GERMANIC,
    HOUSE,
    LEADING,
    NAME,
    NUMBER_WORD,
    WORD,
    english_street,
    may_be_street,
    names_a_body,
    numbered_street,
    pattern_of,
    start_of_name,
)
from organizations.values.words import either, table

LONG_PART = 45  # a longer one between the street and the postcode is prose
BOX_APART = table("countries.box_apart")
STREETS_AFTER_PEOPLE = table("countries.streets_after_people")

FIELD_LABEL = re.compile(rf"(?:{pattern_of('field_labels')}\W{{0,3}}){{1,3}}")
AFTER_STREET = re.compile(
    rf"(?:,? {pattern_of('before_town')}| ?\((?!{DOOR}\))[^()]{{0,40}}\)|(?<=\d)\.|(?<=\d[a-z])\.)$"
)
ONLY_DOORS = re.compile(rf"(?:{HOUSE}|{DOOR}|\d{{1,2}}\. ?\w{{2,5}})(?:{FURTHER_NUMBER}){{0,2}}{DOORS}")
MORE_DOORS = re.compile(rf"(?:{FURTHER_NUMBER}){{0,3}}{DOORS}(?=\s?[,(\n{BARS}]| [-–—/] |\.?\s?$)")
# "Lindenstraße 12 Hinterhaus", "Dorfstraße 4 OT Kleinau"
NUMBER_AND_NOTE = re.compile(rf"(?<=[^\W\d]|\.) ?{HOUSE}(?= (?:\d\. ?)?{CAPITAL}(?: {WORD}){{0,2}}$)")
POSTCODE_AND_TOWN = re.compile(r"\b\d{4,5}(?: ?[A-Z]{2}|-\d{3})? [A-Z]")
GAP_AFTER_TOWN = re.compile(r",\s|\n| [|•·–-] ")
VILLAGE_NUMBER = re.compile(rf" {NUMBER_WORD}?{HOUSE}(?=$|,| [|•·–-] )", re.MULTILINE)

# Less sure than a street word with a house number, and so only taken close to the postcode.
ITS_NUMBER = rf",? {NUMBER_WORD}?{HOUSE}{DOORS}$"
NAMES_WITH_NUMBER = [
    re.compile(rf"(?:^|(?<=[,:] ))(?:['’][st][ -])?{CAPITAL}(?: {WORD}){{0,3}}{ITS_NUMBER}"),
    re.compile(rf"\b{CAPITAL}{ITS_NUMBER}"),
    re.compile(rf"(?:^|(?<=: )){HOUSE},? (?:[a-zé]{{2,12}} ){{0,2}}(?:[dl]['’])?{CAPITAL}(?: {WORD}){{0,3}}$"),
]
NO_HOUSE_NUMBER = re.compile(r"\b(?:1[89]\d\d|20[0-3]\d|0\d+)\b")  # "Turnverein 1890", "Eintracht 04"
UNNUMBERED = re.compile(rf"{LEADING} (?:\d\d? )?{WORD}{NAME}{DOORS}$")
UNNUMBERED_GERMANIC = re.compile(rf"{GERMANIC}(?<!lei)(?<!erf)(?<!dam)(?<!pad)(?<!ring)(?<!hof)$")
WITHOUT_STREET = re.compile(rf"\b{either('street_patterns.without_street')}$")
EVERYDAY_LEADING = re.compile(rf"{pattern_of('everyday_leading')} ")
HAMLET = re.compile(rf"\b{pattern_of('hamlets')} ?:?{NAME}$")
HAMLET_WITH_ARTICLE = re.compile(rf"^{either('street_patterns.hamlet_articles')}{CAPITAL}(?: {WORD}){{0,3}}$")
AFTER_ITS_STREET = re.compile(
    "|".join(one.pattern for one in (HAMLET, HAMLET_WITH_ARTICLE, UNNUMBERED, WITHOUT_STREET))
)


def is_sure(street: str) -> bool:
    """Whether it has a box, or a street word and a house number."""
    return bool(BOX_AT_END.search(street) or numbered_street(street) or numbered_street(street.partition(", ")[0]))


def street_before(text: str, end: int, country: str, must_be_sure: bool, reach: int = 3) -> Part | None:
    """The street line that ends within `reach` parts of a position."""
    parts, box = _without_box(_nearest_parts(text, end)[:reach])
    street = _sure_street(parts, country)
    if not street and parts and not must_be_sure:
        is_before_bare_box = len(parts) > 1 and WITHOUT_STREET.fullmatch(parts[0].text)
        street = _name_with_number(parts[1 if is_before_bare_box else 0]) or _street_without_number(parts)
    goes_to_box = box and box.text.lower().startswith("post") and country in BOX_APART
    if not street or goes_to_box or follows_copyright(text, street.start):
        return box
    street = _with_doors(text, street, end)
    return joined(sorted(filter(None, [street, box, *_beside(street, parts)])))


def street_after(text: str, town: Part, end: int, before: Part | None, country: str) -> Part | None:
    """Austrians write "1070 Wien, Neubaugasse 12" and "3712 Wilhelmsdorf 6". `before` stands before the postcode."""
    if before and is_sure(before.text):
        return None
    if not before and country == "AT" and (number := VILLAGE_NUMBER.match(text, end)):
        return Part(town.start, text[town.start : number.end()])
    gap = GAP_AFTER_TOWN.match(text, end)
    parts = parts_between(text, gap.end(), min(gap.end() + 80, len(text))) if gap else []
    if not gap or not parts:
        return None
    street = _with_doors(text, _bare(parts[0]), len(text))
    if POSTCODE_AND_TOWN.search(text, street.end, street.end + 14):
        return None  # it begins the next address
    has_rival = before and re.search(r"\d", before.text)
    if (found := numbered_street(street.text)) and not found.start():
        return None if has_rival and gap[0] == "\n" else street
    return street if gap[0] == ", " and not has_rival and _name_with_number(street) == street else None


def _bare(part: Part) -> Part:
    return Part(part.start, AFTER_STREET.sub("", part.text))


def _with_doors(text: str, street: Part, end: int) -> Part:
    doors = MORE_DOORS.match(text, street.end, end)
    return Part(street.start, street.text + doors[0]) if doors else street


def _nearest_parts(text: str, end: int) -> list[Part]:
    """The nearest first, without a form's labels and without stairs and doors, which are read with their street."""
    parts: list[Part] = []
    for part in map(_bare, reversed(parts_before(text, end)[:8])):
        if not part.text or FIELD_LABEL.fullmatch(part.text):
            continue
        if parts and MERE_NUMBER.fullmatch(part.text) and not numbered_street(parts[-1].text):
            on_one_line = text[parts[-1].start : part.end].replace("\n", " ")
            if numbered_street(on_one_line):
                parts[-1] = Part(parts[-1].start, on_one_line)
                continue
        follows_street = parts and (re.search(r"\d", parts[-1].text) or UNNUMBERED.search(parts[-1].text))
        is_door = follows_street and ONLY_DOORS.fullmatch(part.text)
        if len(part.text) > LONG_PART or (":" in part.text and not BOX_AT_END.search(part.text)):
            parts.clear()  # no address reaches back over prose or a label
        if not is_door:
            parts.append(part)
    return parts[::-1]


def _without_box(parts: list[Part]) -> tuple[list[Part], Part | None]:
    """A box counts if it stands right before the postcode, or right before the street that does."""
    for index, part in enumerate(parts[:2]):
        found = BOX_AT_END.search(part.text)
        if not found or (re.fullmatch(DOOR, found[0]) and numbered_street(part.text)):  # "Kerkstraat 5 box 2"
            continue
        rest = Part(part.start, part.text[: found.start()].rstrip(" ,-–"))
        further = [] if rest.text.endswith(":") else [rest, *parts[index + 1 :]]
        return [other for other in parts[:index] + further if other.text], part.cut(found)
    return parts, None


def _sure_street(parts: list[Part], country: str) -> Part | None:
    """The nearest that has a street word and a house number."""
    for index, part in enumerate(parts):
        if found := numbered_street(part.text):
            start = start_of_name(part.text, found) if country in STREETS_AFTER_PEOPLE else found.start()
            return part.beginning_at(start)
        if country == "GB" and (found := english_street(part.text)) and found[0][0].isdigit():
            return part.cut(found) if found.end() == len(part.text) else None
        if POSTCODE_AND_TOWN.search(part.text):
            break  # the end of another address
        note = NUMBER_AND_NOTE.search(part.text) if index == 0 else None
        if note and (found := numbered_street(part.text[: note.end()])):
            return part.beginning_at(found.start())
    return None


def _name_with_number(part: Part) -> Part | None:
    """ "Wilhelmsdorf 6" and "8 Kerangal", but not "Seite 3"."""
    for found in filter(None, (pattern.search(part.text) for pattern in NAMES_WITH_NUMBER)):
        name = re.sub(rf" {NUMBER_WORD}(?=\d)|{DOOR}", " ", found[0])
        if not may_be_street(name) or NO_HOUSE_NUMBER.search(name):
            return None
        if not names_a_body(name):
            return part.cut(found)
    return None


def _street_without_number(parts: list[Part]) -> Part | None:
    nearest = parts[0]
    for part in parts:
        if (found := UNNUMBERED.search(part.text)) and _begins_street(found, is_nearest=part is nearest):
            return part.cut(found)
    patterns = (HAMLET_WITH_ARTICLE, HAMLET, UNNUMBERED_GERMANIC, WITHOUT_STREET)
    found = next(filter(None, (pattern.search(nearest.text) for pattern in patterns)), None)
    return nearest.cut(found) if found and may_be_street(found[0]) and not names_a_body(found[0]) else None


def _begins_street(found: re.Match[str], is_nearest: bool) -> bool:
    """In "cours de danse" and "mise en place du projet", they are mere words."""
    has_name = bool(re.search(r"[ '’][A-ZÀ-Þ]", found[0]))
    begins_part = found[0][0].isupper() or not found.start()
    if EVERYDAY_LEADING.match(found[0]):
        return has_name and begins_part
    return begins_part or (is_nearest and (has_name or found[0].startswith("rue")))


def _beside(street: Part, parts: list[Part]) -> Iterator[Part]:
    """The post needs the farm before a hamlet, and the hamlet, estate or numbered building after a street."""
    for part in parts:
        if street.start < part.end and part.start < street.end:
            continue  # the street's own part
        if part.start < street.start:
            if HAMLET.match(street.text) and (farm := HAMLET.search(part.text)):
                yield part.cut(farm)
        elif _name_with_number(part) == part or (AFTER_ITS_STREET.match(part.text) and not names_a_body(part.text)):
            yield part
