"""Which of the parts before an African or Irish town are its address."""

import re
from itertools import dropwhile
from typing import NamedTuple

from organizations.values.countries import COUNTRIES, listed
from organizations.values.places.kinds import Kind, is_neighbourhood, kind_of, names_a_person
from organizations.values.places.parts import Home, Part, joined, parts_before
from organizations.values.places.streets import POST_BOX, is_everyday, names_a_body, pattern_of
from organizations.values.places.towns import is_own_town, is_region, is_town, name_of
from organizations.values.text import words
from organizations.values.words import table

BEFORE_TOWN = table("addresses.before_town")
MAX_PARTS = 7

LABEL_BEFORE = re.compile(rf"(?:\b{pattern_of('labels')}|\b{pattern_of('introductions')}|📍)[^\n.,\d]{{0,14}}\s?$")
LABEL = re.compile(rf"(?:\w+ )?{LABEL_BEFORE.pattern}")
LEAD_IN = re.compile(rf"\b{pattern_of('before_street')} (?:the |la |l['’])?|(?<=[a-z]{{4}})[.!?] ")
IN_TOWN = re.compile(rf" {pattern_of('before_town')}$")
# A dash before a name signs a quotation.
BEGINS_LINE = re.compile(r"(?:^|[\n|•·])[^\w\n©–—-]{0,4}\Z")
SETS_APART = re.compile(r"[,\n/–-]")


class Description(NamedTuple):
    parts: list[Part]  # in the order of the text
    is_labelled: bool  # as by "Address:"
    end: int  # where the town begins


def is_labelled(text: str, start: int) -> bool:
    return bool(LABEL_BEFORE.search(text, max(0, start - 45), start))


def description_before(text: str, end: int, home: Home) -> Description:
    """The parts before a position, as far back as they could belong to one address."""
    kept: list[Part] = []
    for whole in list(dropwhile(_only_announces_town, parts_before(text, end)))[:MAX_PARTS]:
        part = _without_lead_in(whole.without_label())
        part = part if kept else _without_in(text, part)
        is_label = part.start == whole.start and kind_of(part.text) == Kind.NAME and LABEL.fullmatch(part.text)
        if is_label or not _continues(text, part, kept, end, home):
            break
        kept.insert(0, part)
        if is_labelled(text, part.start):
            return Description(kept, True, end)
        if re.search(r"\w", text[whole.start : part.start]):
            break
    return Description(kept, False, end)


def _only_announces_town(part: Part) -> bool:
    """ "Ville de" """
    return BEFORE_TOWN.issuperset(words(part.text))


def _without_lead_in(part: Part) -> Part:
    """ "Join us on Sundays at 12 Allen Avenue" begins at its number, "Plot 4 on Ngong Road" at its plot."""
    for lead_in in reversed(list(LEAD_IN.finditer(part.text))):
        before, after = part.text[: lead_in.start()].strip(), IN_TOWN.sub("", part.text[lead_in.end() :])
        if before and kind_of(before) < Kind.BUILDING and kind_of(after) == Kind.STREET:
            return part.beginning_at(lead_in.end())
    if (box := POST_BOX.search(part.text)) and kind_of(part.text[: box.start()].strip()) < Kind.BUILDING:
        return part.beginning_at(box.start())
    return part


def _without_in(text: str, part: Part) -> Part:
    """ "12 Gaba Road in Kampala" is an address. "Owino Market in Kampala" stays prose, unless a label precedes it."""
    bare = Part(part.start, IN_TOWN.sub("", part.text))
    is_numbered = re.search(r"\d", bare.text) and kind_of(bare.text) == Kind.STREET
    return bare if bare == part or is_numbered or is_labelled(text, part.start) else Part(part.start, "")


def _continues(text: str, part: Part, kept: list[Part], end: int, home: Home) -> bool:
    """Whether a part may belong to those that follow it."""
    kind = kind_of(part.text)
    if kind == Kind.PROSE:
        return False
    is_line_above = "\n" in text[part.end : kept[0].start if kept else end]
    if any(kind_of(later.text) > Kind.NAME for later in kept) and _ends_an_address(part, is_line_above, home):
        return False
    # Headings and menus are names too.
    names_below = next((index for index, later in enumerate(kept) if kind_of(later.text) > Kind.NAME), len(kept))
    return not (kind == Kind.NAME and is_line_above and names_below + len(part.text.split()) > 4)


def _ends_an_address(part: Part, is_line_above: bool, home: Home) -> bool:
    last = "".join(words(part.text)[-1:])
    if is_line_above:
        is_far = last in COUNTRIES or last in listed(home.country, "large_towns") or last == name_of(home.city)
        return is_far or is_own_town(part.text, home) or is_region(part.text, "")
    return is_own_town(part.text, home) or name_of(part.text) in COUNTRIES


def street_line(text: str, description: Description) -> Part | None:
    """From the first street or building on, if there is one."""
    parts = description.parts
    first = next((index for index, part in enumerate(parts) if kind_of(part.text) > Kind.NAME), None)
    if first is None:
        return None
    while first and _leads_to(text, parts[first - 1], parts[first], description.is_labelled):
        first -= 1
    if len(parts) - first == 1 and not description.is_labelled and _is_mere_name(text, parts[first], description.end):
        return None
    return joined(parts[first:])


def _leads_to(text: str, name: Part, following: Part, has_label: bool) -> bool:
    """Whether a name before the street is a part of the address: "Liberté 6, Villa 12"."""
    if has_label:
        return not names_a_body(name.text) and not names_a_person(name.text)
    return name.text[-1].isdigit() and "\n" not in text[name.end : following.start]


def _is_mere_name(text: str, part: Part, town_start: int) -> bool:
    """ "Hope Community Centre, Gulu" and "Victory House Kampala" name an organization."""
    is_building = kind_of(part.text) == Kind.BUILDING
    return is_building and (names_a_body(part.text) or not SETS_APART.search(text, part.end, town_start))


def neighbourhood_line(text: str, description: Description, is_expected: bool, home: Home) -> Part | None:
    """A line that says no more than "Bonamoussadi, Douala, Cameroun"."""
    parts = _labelled_names(description) if description.is_labelled else _names_on_line(text, description, is_expected)
    if not parts or is_own_town(parts[0].text, home) or is_region(parts[0].text, home.country):
        return None
    is_list_of_towns = sum(is_town(part.text, home) for part in parts) > 1
    return None if is_list_of_towns else joined(parts)


def _labelled_names(description: Description) -> list[Part]:
    """After a label, one word that is no everyday word will do: "Camp Horeb"."""

    def is_no_place(part: Part) -> bool:
        is_plain = all(map(is_everyday, words(part.text))) or not part.text[0].isupper()
        return is_plain or names_a_body(part.text) or names_a_person(part.text)

    return list(dropwhile(is_no_place, description.parts))


def _names_on_line(text: str, description: Description, is_expected: bool) -> list[Part]:
    """All that stands before the town on its line, if each is a neighbourhood."""
    parts = [part for part in description.parts if not re.search(r"[\n|•·]", text[part.end : description.end])]
    if not parts or not SETS_APART.search(text, parts[-1].end, description.end):
        return []
    begins_line = BEGINS_LINE.search(text[max(0, parts[0].start - 6) : parts[0].start])
    return parts if begins_line and all(is_neighbourhood(part.text, is_expected) for part in parts) else []
