"""Recognizing a column by what its cells hold, where its header says nothing or misleads."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from organizations.imports import columns
from organizations.imports.tables import Table
from organizations.values.known_words import is_first_name, is_surname
from organizations.values.social import is_social
from organizations.values.text import fold, words
from organizations.values.websites import SUFFIXES
from organizations.values.words import phrases, table

MAILBOX = re.compile(r"[^\s@/]@[\w-]+\.\w")
WEB_ADDRESS = re.compile(r"(https?://|www\.)\S+|[\w.-]{2,}\.[a-z]{2,}(/\S*)?", re.IGNORECASE)
PHONE = re.compile(r"\(?(\+|0)(?:[ ()./-]{0,3}\d){8,14}(?:\s*[,;/].*)?")
DATE = re.compile(r"\d\d?[./-]\d\d?[./-](19|20)\d\d\b.*")
POSTCODE = re.compile(rf"(?:[A-Z]{{1,2}}-)?\d{{4,5}}(?: ?[A-Z]{{2}})?|{columns.BRITISH_POSTCODE.pattern}")
POSTCODE_AND_TOWN = re.compile(rf"(?:{POSTCODE.pattern}) [^\W\d]\D+")
STREET = re.compile(r"\d{1,4}\w?,? [^\W\d]+\W.*|[^\W\d]\D{3,} \d{1,4} ?\w?(,.*)?", re.DOTALL)
WHOLE_ADDRESS = re.compile(rf".*\d.*[,\n] ?{POSTCODE_AND_TOWN.pattern}", re.DOTALL)
AREA_CODE = re.compile(r"\(?(\+|0{0,2})[1-9]\d{0,4}\)?")
LOCAL_NUMBER = re.compile(r"[1-9](?:[ ./-]?\d){2,8}")
PHONE_HEADER = phrases("lists.phone_words")
BODY_HEADER = phrases("lists.body_words")
LONGEST = 300  # characters of a cell that is looked at
# A header may mislead: "Adresse" stands above mailboxes too, and "Site" above towns.
MAY_MISLEAD = ("street", "city", "website", "email", "phone")


def is_web_address(cell: str) -> bool:
    found = WEB_ADDRESS.fullmatch(cell)
    return bool(found and (found[1] or SUFFIXES(cell).suffix))


def _is_phone(cell: str) -> bool:
    return bool(PHONE.fullmatch(cell)) and not DATE.fullmatch(cell)


def is_persons_name(cell: str) -> bool:
    parts = words(cell)
    if not 2 <= len(parts) <= 5 or _has_word_for_organization(cell):
        return False
    if parts[0] in table("lists.forms_of_address"):
        return True
    return is_first_name(parts[0]) or (len(parts) == 2 and is_surname(parts[0]) and is_first_name(parts[1]))


def _may_be_person(cell: str) -> bool:
    """Also a surname alone or with initials, as in "P. de Vries"."""
    parts = [word for word in words(cell) if len(word) > 1 and word not in table("people.particles")]
    return is_persons_name(cell) or (len(parts) == 1 and is_surname(parts[0]) and not _has_word_for_organization(cell))


def _has_word_for_organization(cell: str) -> bool:
    return any(columns.kind_named(word) for word in cell.split())


def _is_organizations_name(cell: str) -> bool:
    """By its word for a kind, which German and Dutch join to another, as in "Christuskirche"."""
    has_compound = any(columns.kind_named(word[-length:]) for word in words(cell) for length in range(4, 11))
    return (has_compound or _has_word_for_organization(cell)) and not columns.kind_named(cell)


def _is_text(cell: str) -> bool:
    return sum(map(str.isalpha, cell)) > max(len(cell) / 2, 2) and not _kind_of_value([cell])


# What tells its column under any header, the most particular first.
PLAIN: dict[str, Callable[[str], object]] = {
    "email": MAILBOX.search,
    "social": lambda cell: is_web_address(cell) and is_social(cell),
    "website": is_web_address,
    "phone": _is_phone,
    "registration": re.compile(r"W\d[\dA-Z]\d{7}").fullmatch,
    "street": WHOLE_ADDRESS.fullmatch,
}
# What might be anything under a header that we do not know: a year, a language, the country that they send books to.
IN_UNTITLED_LISTS: dict[str, Callable[[str], object]] = {
    "kind": columns.kind_named,
    "country": lambda cell: (len(cell) > 3 or cell.isupper()) and columns.country_named(cell),
    "postcode": POSTCODE.fullmatch,
    "city": POSTCODE_AND_TOWN.fullmatch,
    "street": STREET.fullmatch,
}


def mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return bool(cells) and sum(bool(test(cell[:LONGEST])) for cell in cells) >= 0.6 * len(cells)


def _kind_of_value(cells: Sequence[str]) -> str:
    return next((column for column, test in PLAIN.items() if mostly(cells, test)), "")


def begins_with_header(table: Table) -> bool:
    """Whether the first row is all words, where the rows below have mailboxes, websites or numbers."""
    first, rest = table.lines[0].cells, Table([], table.lines[1:])
    if not all(cell and not re.search(r"[\d@]", cell) and not is_web_address(cell) for cell in first):
        return False
    kinds = [_kind_of_value(rest.column(place)) for place in range(len(first))]
    return any(kind and not columns.is_nothing(cell) for kind, cell in zip(kinds, first, strict=True))


def settle_name(table: Table, mapping: list[str]) -> list[str]:
    """Whether a bare "Name" is the organization's or a person's. Beside "Association" the cells decide."""
    bare = next((place for place, header in enumerate(table.headers) if columns.is_bare_name(header)), None)
    if bare is None:
        return mapping
    mapping, names = list(mapping), table.column(bare)
    if mapping[bare] == "name":
        if (better := _better_name(table, mapping, names)) is not None:
            mapping[bare], mapping[better] = "", "name"
    elif "name" in mapping and not columns.has_first_names(table.headers):
        rival = mapping.index("name")
        others = table.column(rival)
        is_kind = mostly(others, columns.kind_named)
        is_outdone = mostly(names, _has_word_for_organization) or 2 * len(others) < len(names) or _are_few(others)
        may_yield = columns.is_vague(table.headers[rival]) and not mostly(names, _may_be_person)
        if _are_no_names(others) or (is_outdone and may_yield):
            mapping[bare], mapping[rival] = "name", "kind" if is_kind and "kind" not in mapping else ""
    return mapping


def _better_name(table: Table, mapping: list[str], names: list[str]) -> int | None:
    """The column that names the organizations, where `names` are people. "Gemeinde" may also be the town."""
    are_people, has_no_kinds = mostly(names, _may_be_person), not any(map(_is_organizations_name, names))
    towns = [place for place, column in enumerate(mapping) if column == "city"]
    for place in [place for place, column in enumerate(mapping) if not column] + towns:
        header, cells = table.headers[place], table.column(place)
        if not _may_name_organizations(header, cells):
            continue
        is_told_by_people = are_people and (place not in towns or mostly(cells, _is_more_than_town))
        is_plain = mostly(cells, lambda cell: " " in cell and _is_organizations_name(cell))  # unlike "Nijkerk"
        if is_told_by_people or (has_no_kinds and is_plain and columns.key(header) in columns.AMBIGUOUS_HEADERS):
            return place
    return None


def _is_more_than_town(cell: str) -> bool:
    return " " in cell or _is_organizations_name(cell)


def _may_name_organizations(header: str, cells: list[str]) -> bool:
    """Not so "Type of school", or a "Group" of which there are only a few."""
    is_named_so = columns.guess_mapping([header]) == ["name"] or BODY_HEADER.search(fold(header))
    if not is_named_so or columns.is_foreign(header) or "kind" in columns.guess_mapping(words(header)):
        return False
    return not _are_no_names(cells) and not _are_few(cells)


def _are_no_names(cells: list[str]) -> bool:
    tests = (columns.kind_named, columns.is_yes_or_no, lambda cell: not any(map(str.isalpha, cell)))
    return not cells or any(mostly(cells, test) for test in tests)


def _are_few(cells: list[str]) -> bool:
    """The same few texts again and again, as a column "Church" may hold denominations."""
    return 3 * len(set(cells)) <= len(cells)


def dissolved(table: Table, mapping: list[str]) -> set[int]:
    """The indexes of the lines that a register's status marks so. A column for our own stages is mapped by now."""
    status, gone = columns.keys("lists.register_status_headers"), columns.keys("lists.dissolved")
    places = [place for place, one in enumerate(table.headers) if not mapping[place] and columns.key(one) in status]
    return {
        index
        for place in places
        for index, line in enumerate(table.lines)
        if place < len(line.cells) and columns.key(line.cells[place]) in gone
    }


def complete_mapping(table: Table, mapping: list[str]) -> list[str]:
    mapping = list(mapping)
    own = len(mapping) - table.link_columns
    is_untitled = not any(mapping[:own])
    cells = {
        place: table.column(place)
        for place, header in enumerate(table.headers[:own])
        if mapping[place] or not columns.is_foreign(header)
    }

    def take(place: int, column: str) -> None:
        if column and (column in columns.REPEATABLE or column not in mapping):
            mapping[place] = column

    for place, column in cells.items():
        if not mapping[place]:
            take(place, _kind_of_value(column) or _phone_by_header(table.headers[place], column))
        elif mapping[place] in MAY_MISLEAD and (kind := _kind_of_value(column)) in ("email", "website"):
            take(place, kind)
    for left, right in pairwise(range(own)):  # an area code and its number, of which only one has a known header
        is_half_known = (mapping[left], mapping[right]) in (("", "phone"), ("area_code", ""))
        codes, numbers = cells.get(left, []), cells.get(right, [])
        if is_half_known and mostly(codes, AREA_CODE.fullmatch) and mostly(numbers, LOCAL_NUMBER.fullmatch):
            mapping[left], mapping[right] = "area_code", "phone"
    for place in cells if is_untitled else ():
        if not mapping[place]:
            take(place, next((one for one, test in IN_UNTITLED_LISTS.items() if mostly(cells[place], test)), ""))
    lacks_name = any(mapping) and "name" not in mapping and not columns.has_first_names(table.headers)
    if lacks_name and (texts := _free_texts(cells, mapping)):
        mapping[texts[0]] = "name"
    if is_untitled:
        _find_town(cells, mapping)
    return mapping


def _phone_by_header(header: str, cells: list[str]) -> str:
    """A column "Tel. office" holds numbers even where a spreadsheet has taken their zeros."""
    has_numbers = mostly(cells, lambda cell: sum(map(str.isdigit, cell)) >= 5 and not DATE.fullmatch(cell))
    return "phone" if has_numbers and PHONE_HEADER.match(fold(header)) else ""


def _free_texts(cells: dict[int, list[str]], mapping: list[str]) -> list[int]:
    """The unmapped columns of words that are neither persons nor kinds, countries or answers."""
    others = (is_persons_name, columns.kind_named, columns.country_named, columns.is_yes_or_no, STREET.fullmatch)
    return [
        place
        for place, column in cells.items()
        if not mapping[place] and mostly(column, _is_text) and not any(mostly(column, test) for test in others)
    ]


def _find_town(cells: dict[int, list[str]], mapping: list[str]) -> None:
    """It stands after the postcode, or else it is the only text beside the name."""
    texts = [place for place in _free_texts(cells, mapping) if mostly(cells[place], lambda cell: len(cell.split()) < 4)]
    after_postcode = [place for place in texts if place and mapping[place - 1] == "postcode"]
    if "name" in mapping and "city" not in mapping and len(towns := after_postcode or texts) == 1:
        mapping[towns[0]] = "city"
    if "postcode" in mapping and not {"city", "street"} & set(mapping):  # a lone number may as well be a year
        mapping[mapping.index("postcode")] = ""
