"""What one row of a list says about an organization."""

import re
from dataclasses import dataclass, field
from typing import cast

from django.utils.translation import gettext_lazy as _

from organizations.hashing import digest
from organizations.lists import columns, vocabulary
from organizations.models.lists import Import, ImportRow
from organizations.values.addresses import address
from organizations.values.blanks import BLANK
from organizations.values.names import name_key
from organizations.values.normalize import classify, normalize
from organizations.values.social import is_social
from organizations.values.types import Kind, Subject, Value, Verdict
from organizations.values.websites import normalize_website, scope_of

PROBLEMS = {
    "no_name": _("The name is missing."),
    "shifted": _("The row has more cells than the list has columns. A separator in a name may have shifted them."),
    "unknown_country": _("The country is not one that we know."),
    "too_long": _("Too long: %(column)s."),
    "invalid": _("Not understood, so left out: %(column)s."),
    "no_country": _("Left out: a phone number that cannot be read without its country."),
    "rounded": _("Left out: a number that the spreadsheet has rounded (%(column)s)."),
    "fax": _("Left out: a fax number."),
    "erased": _("Left out: a detail that was erased or objected to."),
    "differs": _("Differs from our record, which stays as it is: %(column)s."),
    "shared_site": _("Another organization has the same website. Look under possible duplicates afterwards."),
}
LENGTHS = {
    "name": 300, "city": 120, "legal_form": 100, "denomination": 100, "origin": 100, "description": 5000,
    "no_advertising": 5000,
}  # fmt: skip
MAX_VALUES_IN_CELL = 200
NOTHING = frozenset(columns.keys(vocabulary.NOTHING)) | {"", "0"}
SEPARATORS: dict[str, re.Pattern[str]] = {
    "email": re.compile(r"[;,|/<>()\s]"),
    "phone": re.compile(
        r"[;,|\n]|\s(?:or|ou|oder|of|and|et|und|en|&)\s|(?<=\d)[ (/-]{1,3}(?=\+|fax|t[eé]l|gsm|mob)", re.IGNORECASE
    ),
    "social": re.compile(r"[;,|]?\s+|[;|]"),
    "form": re.compile(r"[;,|]?\s+"),
    "registration": re.compile(r"[;|\n]"),
    "vat": re.compile(r"[;,|\n]"),
}
NUMERIC = ("phone", "postcode", "registration")  # which a spreadsheet may have taken for amounts
AMOUNT = re.compile(r"'?([1-9]\d{0,2}(?:[,.'’]\d{3})+|\d+)(?:[.,]00?)?")
POWER_OF_TEN = re.compile(r"(\d)[.,](\d+)E\+?(\d{1,2})", re.IGNORECASE)
AT_SIGN = re.compile(r" ?(?:[(\[]at[)\]]|@) ?", re.IGNORECASE)
TWO_NUMBERS = re.compile(r"((?:\D{0,3}\d){8,15}) [/-] (?=(?:\D{0,3}\d){8})")
POSTCODE_AND_TOWN = re.compile(r"((?:[A-Z]{1,2}-)?\d{4,5}(?: ?[A-Z]{2})?) (\D+)")


@dataclass
class Entry:
    row: ImportRow
    fields: dict[str, str] = field(default_factory=dict)  # of the organization; none is empty
    values: dict[str, Value] = field(default_factory=dict)  # by their digest
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # likewise, once `judge` has been called
    note: str = ""
    problems: list[list[str]] = field(default_factory=list)
    faulty: bool = False
    scope: str = ""
    name_digest: str = ""

    def remark(self, code: str, column: str = "", *, faulty: bool = False) -> None:
        self.faulty |= faulty
        if [code, column] not in self.problems:
            self.problems.append([code, column])

    def add(self, value: Value | None, column: str) -> None:
        if value:
            self.values.setdefault(digest(value.kind, value.key), value)
        else:
            self.remark("invalid", column)

    def judge(self) -> "Entry":
        subject = self.subject
        self.verdicts = {one: classify(value, subject) for one, value in self.values.items()}
        return self

    @property
    def subject(self) -> Subject:
        name, city, country, kind = (self.fields.get(one, "") for one in ("name", "city", "country", "kind"))
        return Subject(name, city, country, kind, self.scope)


def explain(problems: list[list[str]]) -> list[str]:
    return [PROBLEMS[code] % {"column": columns.LABELS.get(column, "")} for code, column in problems]


def understand(row: ImportRow, upload: Import) -> Entry:
    entry = Entry(row)
    if len(row.cells) > len(upload.headers):
        entry.remark("shifted", faulty=True)
    cells = _cells(entry, upload)
    _read_facts(entry, cells, upload)
    _read_addresses(entry, cells)
    _read_website(entry, cells.get("website", ""))
    for kind in SEPARATORS:
        if kind in cells:
            _read_values(entry, cast(Kind, kind), cells[kind])
    entry.fields = {name: text for name, text in entry.fields.items() if text}
    name, city = entry.fields.get("name", ""), entry.fields.get("city", "")
    entry.scope = scope_of(entry.fields["website"], name, city) if "website" in entry.fields else ""
    entry.name_digest = digest("name", name_key(name, city))
    entry.note = cells.get("note", "")
    return entry


def _cells(entry: Entry, upload: Import) -> dict[str, str]:
    """The row's text by column. Columns that may repeat are joined, a line for each."""
    cells: dict[str, str] = {}
    for header, column, cell in zip(upload.headers, upload.mapping, entry.row.cells, strict=False):
        if column and BLANK in cell and column != "note":
            entry.remark("erased")
            cell = cell if column in LENGTHS else cell.replace(BLANK, "")
        if column in NUMERIC:
            cell = _digits(entry, cell, column)
        if column and not _is_nothing(cell, column):
            text = f"{header}: {cell}" if column == "note" and header else cell
            cells[column] = f"{cells[column]}\n{text}" if column in cells else text
    return cells


def _digits(entry: Entry, cell: str, column: str) -> str:
    if power := POWER_OF_TEN.fullmatch(cell):
        if len(power[2]) >= int(power[3]):
            return power[1] + power[2][: int(power[3])]
        entry.remark("rounded", column)
        return ""
    return re.sub(r"\D", "", amount[1]) if (amount := AMOUNT.fullmatch(cell)) else cell


def _is_nothing(cell: str, column: str) -> bool:
    if len(cell) > 10 or (column == "country" and cell == "NA") or (column == "name" and cell.isalpha()):
        return False
    return columns.key(cell) in NOTHING


def _read_facts(entry: Entry, cells: dict[str, str], upload: Import) -> None:
    for column, length in LENGTHS.items():
        if text := cells.get(column):
            text = text if length > 1000 else " ".join(text.split())
            if len(text) > length:
                entry.remark("too_long", column, faulty=True)
            entry.fields[column] = text[:length]
    if "name" not in cells:
        entry.remark("no_name", faulty=True)

    entry.fields["country"] = columns.country_named(cells["country"]) if "country" in cells else upload.default_country
    if "country" in cells and not entry.fields["country"]:
        entry.remark("unknown_country", faulty=True)
    entry.fields["kind"] = columns.kind_named(cells["kind"]) if "kind" in cells else upload.default_kind
    if "kind" in cells and not entry.fields["kind"]:
        entry.remark("invalid", "kind")
    if "languages" in cells:
        codes = [columns.language_named(word) for word in re.findall(r"[^\s,;/|]+", cells["languages"])[:20]]
        entry.fields["languages"] = " ".join(dict.fromkeys(filter(None, codes)))
        if not all(codes):
            entry.remark("invalid", "languages")


def _read_addresses(entry: Entry, cells: dict[str, str]) -> None:
    country, postcode = entry.fields["country"], cells.get("postcode", "")
    street = ", ".join(cells.get("street", "").splitlines())
    if street and (number := cells.get("house_number")):
        street = f"{number} {street}" if country in vocabulary.NUMBER_BEFORE_STREET else f"{street} {number}"
    if both := POSTCODE_AND_TOWN.fullmatch(entry.fields.get("city", "")):
        postcode, entry.fields["city"] = postcode or both[1], both[2]
    town = cells.get("postal_town") or entry.fields.get("city", "")
    whole = normalize("address", street, country) if street and not postcode else None
    if whole and (whole.parts["postcode"] or not town):
        entry.add(whole, "street")
        entry.fields.setdefault("city", whole.parts["city"][: LENGTHS["city"]])
    elif street or postcode:
        entry.add(address(street, postcode, town, country), "street")
    for line in cells.get("other_addresses", "").splitlines()[:MAX_VALUES_IN_CELL]:
        parts = line.split("|")
        other = address(parts[0], parts[1], parts[2], country) if len(parts) == 3 else None
        entry.add(other or normalize("address", line, country), "other_addresses")


def _read_website(entry: Entry, cell: str) -> None:
    parts = list(filter(None, SEPARATORS["social"].split(cell, MAX_VALUES_IN_CELL)))
    for typed in [part for part in parts if "." in part.strip(".")] or parts:  # "see www.example.org"
        if is_social(typed):
            entry.add(normalize("social", typed), "social")
        elif "@" in typed and "/" not in typed:
            entry.add(normalize("email", typed), "website")
        elif "website" not in entry.fields and (url := normalize_website(typed)):
            entry.fields["website"] = url
        else:
            entry.remark("invalid", "website")


def _read_values(entry: Entry, kind: Kind, cell: str) -> None:
    country = entry.fields["country"]
    if kind == "phone":
        cell = TWO_NUMBERS.sub(r"\1;", cell)
    elif kind == "email":
        cell = AT_SIGN.sub("@", cell)
    parts = [part for part in SEPARATORS[kind].split(cell, MAX_VALUES_IN_CELL) if part.strip()]
    if kind == "email" and "@" in cell:  # the rest is a name or a word between two addresses
        parts = [part for part in parts if "@" in part]
    for part in parts:
        if kind == "phone" and "fax" in part.lower() and not re.search("t[eé]l|phone", part.lower()):
            entry.remark("fax")
        elif kind == "phone" and not country and not re.match(r"[^\d+]*(\+|00)", part):
            entry.remark("no_country")
        else:
            entry.add(normalize(kind, part, country), kind)
