"""From another program's export or a register's extract to our own columns. What is private is not carried over."""

import re
from collections import defaultdict
from functools import lru_cache

from organizations.imports import columns
from organizations.imports.layouts import STAGES, Layout, folded, is_among, places
from organizations.imports.tables import Line, Table
from organizations.values.dictionary import lists_with
from organizations.values.keys import name_key
from organizations.values.text import fold, words
from organizations.values.words import table as word_table

SEVERAL = " ::: "  # between Google's values in one cell
BUILT_IN = "* "  # before Google's own labels, such as "* myContacts"
LABELLED = re.compile(r"(.+ \d) (label|type)")  # a header that says what the others of its group hold
OF_A_PERSON = ("name", "person_name", "person_role", "person_email")
WORD = re.compile(r"[^\W_]+")
LONGEST_ACRONYM = 4  # letters, unless it has no vowel

Entry = dict[str, str]  # one row's text by our columns


def translate(table: Table, layout: Layout, most_columns: int) -> Table:
    reader = _RowReader(layout, table.headers)
    entries, set_aside = [], {}
    for index, line in enumerate(table.lines):
        cells = line.cells + [""] * (len(table.headers) - len(line.cells))
        entries.append(reader.entry(cells))
        if reason := reader.reason_to_set_aside(cells, entries[-1]):
            set_aside[index] = reason
    if not layout.register:
        _share_towns(entries)

    filled = {"name"}.union(*entries)
    ours = [column for column in columns.LABELS if column in filled]
    unknown = [place for place in reader.unknown if table.column(place, most=1)]
    offered = _offered(table.headers, unknown, ours, room=most_columns - len(ours))
    unread = sorted({*reader.private, *unknown} - offered.keys())
    lines = []
    for line, entry in zip(table.lines, entries, strict=True):
        others = [line.cells[place] if place < len(line.cells) else "" for place in offered]
        surplus = line.cells[len(table.headers) :][-1:]  # so that a shifted row is still seen to be one
        lines.append(Line(line.sheet, line.number, [entry.get(column, "") for column in ours] + others + surplus))
    return Table(
        headers=[*map(reader.header_of, ours), *(table.headers[place] for place in offered)],
        lines=lines,
        skipped_sheets=table.skipped_sheets,
        mapping=[*ours, *offered.values()],
        layout=layout.key,
        unread_columns=[table.headers[place] for place in unread if layout.register or table.column(place, most=1)],
        set_aside=set_aside,
    )


def _offered(headers: list[str], unknown: list[int], ours: list[str], room: int) -> dict[int, str]:
    """The columns that the layout does not know, as many as there is room for, with what their headers suggest."""
    guessed = columns.guess_mapping([*ours, *(headers[place] for place in unknown)])[len(ours) :]
    meanings = {
        place: "" if (column in ours and column not in columns.REPEATABLE) or column.startswith("person") else column
        for place, column in zip(unknown, guessed, strict=True)
    }
    kept = sorted(unknown, key=lambda place: not meanings[place])[:room]
    return {place: meanings[place] for place in sorted(kept)}


class _RowReader:
    """Knows where a layout's columns stand in one list."""

    def __init__(self, layout: Layout, headers: list[str]) -> None:
        self.layout, self.headers = layout, headers
        self.sources = {column: places(listed, headers) for column, listed in layout.columns.items()}
        self.no_offers = places(layout.no_offers, headers)
        self.gone, self.linked, self.person_rows = map(self._marks, (layout.gone, layout.linked, layout.person_rows))
        self.groups = self._groups() if layout.private_labels else {}
        marks = [place for place, _pattern in (*self.gone, *self.linked, *self.person_rows)]
        used = {*self.no_offers, *marks, *self.groups}.union(*self.sources.values())
        rest = [place for place, header in enumerate(headers) if header and place not in used]
        self.private = [place for place in rest if is_among(headers[place], layout.private)]
        self.unknown = [place for place in rest if place not in self.private]
        self.read = used.union(self.unknown)

    def _marks(self, patterns: dict[str, str]) -> list[tuple[int, re.Pattern[str]]]:
        return [
            (place, re.compile(pattern, re.IGNORECASE))
            for header, pattern in patterns.items()
            for place in places(header, self.headers)
        ]

    def _groups(self) -> dict[int, list[int]]:
        """For the place of each label, those of the cells that it is about."""
        names = [folded(header) for header in self.headers]
        return {
            label: [place for place, name in enumerate(names) if name.startswith(f"{group[1]} ") and place != label]
            for label, group in enumerate(map(LABELLED.fullmatch, names))
            if group and not group[1].startswith("organization")
        }

    def header_of(self, column: str) -> str:
        own = dict.fromkeys(self.headers[place] for place in self.sources.get(column, []))
        return ", ".join(own) or str(columns.LABELS[column])

    def reason_to_set_aside(self, cells: list[str], entry: Entry) -> str:
        if _is_marked(cells, self.gone):
            return "dissolved"
        if _is_marked(cells, self.linked):
            return "linked"
        is_a_card = "person_name" in self.layout.columns
        return "no_organization" if is_a_card and "name" not in entry else ""

    def entry(self, cells: list[str]) -> Entry:
        address_label = self._apply_labels(cells)
        entry = {column: text for column in self.sources if (text := self._text(column, cells))}
        whole_address = entry.pop("whole_address", "")
        if whole_address and not entry.keys() & {"street", "city"}:
            entry["street"] = _without_country(whole_address, entry)
        if self.layout.register:
            return self._tidy_register(entry)
        if refused := [self.headers[place] for place in self.no_offers if columns.is_yes(cells[place])]:
            entry["no_advertising"] = f"{self.layout.title}: {', '.join(refused)}"
        if _is_marked(cells, self.person_rows):
            entry["person_email"] = entry.get("email", "").partition("\n")[0]
            return {column: entry[column] for column in OF_A_PERSON if entry.get(column)}
        if "name" not in entry and _is_no_person(entry.get("person_name", "")):
            entry["name"] = entry.pop("person_name")
        if "person_name" in entry:
            if self.groups and "street" in entry and not is_among(address_label, self.layout.work_labels):
                entry["doubtful_street"] = entry.pop("street")
            _tell_person_from_organization(entry)
        return entry

    def _apply_labels(self, cells: list[str]) -> str:
        """Empty what is labelled as private, and every address but the first of the rest. Gives that one's label."""
        address_labels: list[str] = []
        for label, group in self.groups.items():
            is_address = not set(group).isdisjoint(self.sources["city"] + self.sources["whole_address"])
            if is_among(cells[label], self.layout.private_labels) or (is_address and address_labels):
                for place in group:
                    cells[place] = ""
            elif is_address and any(cells[place] for place in group):
                address_labels.append(cells[label])
        return "".join(address_labels)

    def _text(self, column: str, cells: list[str]) -> str:
        if column == "registration":
            return "\n".join(filter(None, (self._number(place, cells[place]) for place in self.sources[column])))
        filled = [cells[place] for place in self.sources[column] if cells[place]]
        if not filled:
            return ""
        if column == "stage":
            known = (stage for stage, listed in STAGES.items() if any(is_among(cell, listed) for cell in filled))
            return next(known, filled[-1])
        if column in columns.REPEATABLE:
            values = [value for cell in filled for value in cell.split(SEVERAL)]
            return "\n".join(value for value in values if column != "tags" or not value.startswith(BUILT_IN))
        filled = [cell.partition(SEVERAL.strip())[0].strip() for cell in filled]
        if column == "person_name":
            return " ".join(filled)
        return self.layout.street_joined_by.join(filled) if column.endswith("street") else filled[0]

    def _number(self, place: int, cell: str) -> str:
        pattern, spelling = self.layout.numbers[folded(self.headers[place])]
        return spelling.format(cell) if re.fullmatch(pattern, cell) else ""

    def _tidy_register(self, entry: Entry) -> Entry:
        if self.layout.regions and "doubtful_street" in entry:
            entry["doubtful_street"], entry["city"] = self._street_and_town(entry["doubtful_street"])
        for column in entry.keys() & {"name", "city", "doubtful_street"}:
            entry[column] = without_shouting(entry[column], has_acronyms=column == "name")
        return {column: text for column, text in entry.items() if text}

    def _street_and_town(self, address: str) -> tuple[str, str]:
        lines = [line.strip() for line in address.split(",") if line.strip()]
        while lines and (is_among(lines[-1], self.layout.regions) or columns.BRITISH_POSTCODE.fullmatch(lines[-1])):
            lines.pop()
        last = words(lines[-1]) if lines else []
        if not last or not "".join(last).isalpha() or (len(last) > 1 and is_among(last[-1], self.layout.street_words)):
            return ", ".join(lines), ""
        return ", ".join(lines[:-1]), lines[-1]


def places_read(layout: Layout, headers: list[str]) -> set[int]:
    return _RowReader(layout, headers).read


def _is_marked(cells: list[str], marks: list[tuple[int, re.Pattern[str]]]) -> bool:
    return any(pattern.fullmatch(cells[place]) for place, pattern in marks)


def _without_country(address: str, entry: Entry) -> str:
    """The country in an address's last line goes to its own column."""
    *lines, last = address.splitlines()
    if not (lines and columns.country_named(last)):
        return address
    entry.setdefault("country", last)
    return "\n".join(lines)


def _is_no_person(name: str) -> bool:
    """People type "Paroisse du Port" into a card's fields for a person. "Ann Church" is one."""
    return len(name.split()) > 1 and bool(columns.kind_named(name.split()[0]))


def _tell_person_from_organization(entry: Entry) -> None:
    """A mailbox that bears the person's name is theirs. An organization's name in the person's place is nobody."""
    if words(entry["person_name"]) == words(entry.get("name", "")):
        del entry["person_name"]
        return
    own_words = set(words(entry["person_name"])) - set(words(entry.get("name", "")))
    mailboxes = entry.pop("email", "").splitlines()
    theirs = [one for one in mailboxes if own_words.intersection(words(one.partition("@")[0]))][:1]
    parted = {"person_email": theirs, "email": [one for one in mailboxes if one not in theirs]}
    entry.update({column: "\n".join(found) for column, found in parted.items() if found})


def _share_towns(entries: list[Entry]) -> None:
    """A card without a town is at the town of its colleagues, if they agree on one."""
    by_name = defaultdict(list)
    for entry in entries:
        if "name" in entry:
            by_name[name_key(entry["name"], "")].append(entry)
    for colleagues in by_name.values():
        for column in ("city", "country"):
            given = {fold(entry[column]): entry[column] for entry in colleagues if column in entry}
            for entry in colleagues if len(given) == 1 else ():
                entry.setdefault(column, *given.values())


def without_shouting(text: str, has_acronyms: bool = True) -> str:
    """ "LES AMIS DU CCAS" gives "Les Amis du CCAS". A text that has small letters stays as it is."""
    if not text.isupper():
        return text

    def written(word: re.Match[str]) -> str:
        before, after = text[: word.start()][-1:], text[word.end() :][:1]
        if before in ("'", "’") and word[0] == "S":
            return "s"
        if len(word[0]) == 1 and "." in (before, after):
            return word[0]
        is_small = word.start() and fold(word[0]) in word_table("lists.small_words")
        if is_small:
            return word[0].lower()
        return word[0] if not word[0].isalpha() or (has_acronyms and _is_acronym(word[0])) else word[0].capitalize()

    return WORD.sub(written, text)


@lru_cache(maxsize=16384)
def _is_acronym(word: str) -> bool:
    word = fold(word)
    if word in word_table("lists.abbreviations"):
        return False
    return set(word).isdisjoint("aeiouy") or (len(word) <= LONGEST_ACRONYM and not lists_with(word))
