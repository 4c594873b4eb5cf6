"""Lines that structure a list and are no records: the headings of its sections, its totals and footnotes."""

import re

from organizations.imports import columns
from organizations.imports.tables import Table
from organizations.values.dictionary import lists_with
from organizations.values.text import fold, words
from organizations.values.words import phrases
from organizations.values.words import table as word_table

TOTAL, FOOTNOTE, AREA = (phrases(f"lists.{name}") for name in ("total_words", "footnote_words", "area_words"))
PLURAL, BEFORE_PLACE = phrases("lists.plural_words"), phrases("lists.place_words")
DECORATED = re.compile(r"[-–—=*#_~>]{2,}.*|[-–—=*].*[-–—=*]|.*:|\W*\w?\W*")
NUMBERED = re.compile(r"(?:\d{1,2}|[IVX]{1,4}|[A-Z])[.)] +")
GENERAL = ("plural_words", "heading_words", "total_words", "small_words")
LONGEST = 150  # characters
PHONE = re.compile(r"\W*[0+][\d\W]{8,}|\d{7,}")


def find(table: Table) -> dict[int, str]:
    """For the index of each such line, "section" or "total"."""
    idle = _filled_down(table)
    filled = [[cell for place, cell in enumerate(line.cells) if cell and place not in idle] for line in table.lines]
    above = [[], *filled]
    found = {index: "total" for index, cells in enumerate(filled) if _is_total(cells, above[index])}
    full = [cells for index, cells in enumerate(filled) if len(set(cells)) > 1 and index not in found]
    alone = {
        index: cells[0]
        for index, cells in enumerate(filled)
        if len(set(cells)) == 1 and index not in found and len(cells[0]) <= LONGEST
    }
    for index, text in reversed(alone.items()):
        below = filled[index + 1] if index + 1 < len(filled) else []
        # Somebody may be called "Jordan" or "Stadtbibliothek", so these are headings only above something.
        heads_rows = bool(full and below) and (index + 1 in found or index + 1 not in alone)
        is_footnote = bool(full) and text.startswith("*")
        if _is_heading(text) or is_footnote or (heads_rows and (columns.kind_named(text) or _is_group(text, below))):
            found[index] = "total" if is_footnote and not heads_rows else "section"
    if full and 0 in alone:  # a list with sections begins with a heading
        found |= dict.fromkeys(_headings_in_capitals(alone, full), "section")
        found |= dict.fromkeys(_headings_in_plural(alone, found), "section")
    return found


def _filled_down(table: Table) -> set[int]:
    """The columns with one text in every line, as a formula or an unticked box leaves it beside the headings too."""
    first, *others = (line.cells for line in table.lines)
    places = [place for place, column in enumerate(columns.guess_mapping(table.headers)) if column in ("", "note")]
    if len(others) < 3 or not any(table.headers):
        return set()
    return {place for place in places if all(cells[place:][:1] == first[place:][:1] for cells in others)}


def _is_total(cells: list[str], above: list[str]) -> bool:
    """As "Total: 12 churches" is. Not so "Total Praise", or "Total" with a town or a number to call."""
    label = next((cell for cell in cells if not _is_figure(cell)), cells[0] if cells else "")
    text = fold(label[:LONGEST])
    if total := TOTAL.match(text):
        rest = TOTAL.sub("", text[total.end() :])
        is_label = _is_figure(rest) or re.search(r"[:=]\s*(\d|$)", rest) or _names_place(rest.strip(), above)
        return bool(is_label) and all(cell is label or _is_figure(cell) for cell in cells)
    if len(cells) == 1 and (note := FOOTNOTE.match(text)):
        return bool(re.match(r"\s*(:|\d+[./-]\d)", text[note.end() :]))
    return len(cells) == 1 and text[:1].isdigit() and _is_figure(text)


def _is_figure(text: str) -> bool:
    """Nothing but numbers and words such as "12 associations in total"."""
    if len(text) > LONGEST or PHONE.fullmatch(text):
        return False
    return all(word.isdigit() or _is_general(word) for word in words(text))


def _is_general(word: str) -> bool:
    return any(word in word_table(f"lists.{name}") for name in GENERAL)


def _is_heading(text: str) -> bool:
    """As "Churches (12)" and "2. Other associations" are, while "Association 2000" is a name."""
    if DECORATED.fullmatch(text):
        return True
    text = re.sub(r"\(\d+\)$", "", NUMBERED.sub("", text, count=1))
    return all(map(_is_general, words(text)))


def _is_group(text: str, below: list[str]) -> bool:
    """A place, or such as "Churches in the north" and "Clubs A-K". "Schools for Africa" is a name."""
    text = NUMBERED.sub("", text, count=1)
    if plural := PLURAL.match(fold(text)):
        text = fold(text)[plural.end() :].strip(" -–:,")
        text = text[before.end() :].strip(" '’") if (before := BEFORE_PLACE.match(text)) else text
    return _names_place(text, below) or bool(plural and all(len(word) == 1 for word in words(text)))


def _names_place(text: str, neighbour: list[str]) -> bool:
    """A country, a region, or the town of the neighbouring row."""
    is_country = len(text) > 3 and columns.country_named(text)
    parts, regions = list(filter(str.isalpha, words(text))), word_table("lists.regions")
    is_region = AREA.match(fold(text)) or " ".join(parts) in regions or (parts and regions.issuperset(parts))
    return bool(is_country or is_region) or fold(text) in map(fold, neighbour[1:])


def _headings_in_capitals(alone: dict[int, str], full: list[list[str]]) -> list[int]:
    """Where the records are not in capitals, lone words in capitals are headings. An acronym is no word."""
    if 2 * sum(cells[0].isupper() for cells in full) > len(full):
        return []
    found = [
        index
        for index, text in alone.items()
        if text.isupper() and all(word.isdigit() or len(word) > 5 or lists_with(word) for word in words(text))
    ]
    return found if found[:1] == [0] and len(found) > 1 else []


def _headings_in_plural(alone: dict[int, str], found: dict[int, str]) -> list[int]:
    """One such line may be "Libraries Without Borders". Several, each above its rows, are the list's sections."""
    plurals = [index for index, text in alone.items() if PLURAL.search(fold(text)) and index + 1 not in alone]
    headings = {*plurals, *(index for index, reason in found.items() if reason == "section")}
    return [index for index in plurals if _is_plain(alone[index])] if 0 in headings and len(headings) > 1 else []


def _is_plain(text: str) -> bool:
    """Written as a heading is, and not with the capitals of a name. German gives one to its last word, the noun."""
    return not any(word.istitle() and not PLURAL.match(fold(word)) for word in text.split()[1:])
