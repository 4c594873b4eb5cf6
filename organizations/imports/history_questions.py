"""What only a whole list can tell about its history columns, and what staff must be asked.

`Import.history` holds both. `survey` writes:

- stage_words, owner_names: [[text, number of rows]], those that need an answer first; more_stage_words: how many of
  those that need one did not fit
- accounts: {name in the list: id of the account that it fits}
- date_orders: {column: order}; unclear_date: one that can be read in two ways; unclear_date_order: how we read it
- people_without_basis, follow_ups_without_owner: numbers of rows

Staff's answers are stage_answers {words: stage}, owner_answers {name: id}, date_answer, basis and follow_ups_to.
Words and names are case-folded where they are keys.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from organizations.imports import columns, dates, history
from organizations.imports import history_words as named
from organizations.models.lists import Import
from organizations.redacting import HashFinder, erased_on_request
from organizations.values.text import words
from organizations.values.words import table, tables_in

MOST_ASKED = 40  # words or names
MOST_LOOKED_AT = 500  # different cells of a column, to tell what it is
MOST_NAMED = 5  # in one question
SHARE_OF_STAGES = 0.3  # under any header, a column is a status if so many of its cells name a stage
NO_NAME = re.compile(r"[@\d]|://|www\.")
Cells = Counter[str]


# Which columns tell of the relationship


def complete_mapping(headers: list[str], mapping: list[str], rows: list[list[str]]) -> list[str]:
    """The mapping, with those columns whose header alone does not say that they tell of the relationship."""
    mapping = list(mapping)
    for place, header in enumerate(headers):
        is_either = named.phrase(header) in named.phrases("history.owner_or_person_headers")
        if mapping[place] not in ("", "kind", "offers") and not (is_either and mapping[place] == "owner"):
            continue
        commonest = Counter(row[place] for row in rows if place < len(row)).most_common(MOST_LOOKED_AT)
        cells = Counter({cell: count for cell, count in commonest if not named.is_nothing(cell)})
        others = mapping[:place] + mapping[place + 1 :]
        if is_either:
            may_be_theirs = "name" in others and "person_name" not in others
            column = "person_name" if may_be_theirs and not _are_colleagues(cells) else "owner"
        else:
            column = _status_column(header, cells, mapping[place], others) or _person_column(header, cells, mapping)
        if column and (column in columns.REPEATABLE or column not in others):
            mapping[place] = column
    if "name" in mapping:
        _map_person(headers, mapping)
    return mapping


def _map_person(headers: list[str], mapping: list[str]) -> None:
    """Beside an organization's name, "Name", "First name" and "Role" are about its contact person."""
    tables = {
        "person_name": "lists.bare_name_headers",
        "person_first_name": "lists.first_name_headers",
        "person_role": "history.role_headers",
    }
    for column, usual in tables.items():
        places = [place for place, one in enumerate(headers) if columns.key(one) in columns.keys(usual)]
        free = [place for place in places if not mapping[place]]
        if free and column not in mapping and (column == "person_name" or "person_name" in mapping):
            mapping[free[0]] = column


def _are_colleagues(cells: Cells) -> bool:
    """Our few colleagues come up again and again. Their people differ from row to row."""
    accounts = named.Accounts()
    fitting = sum(count for name, count in cells.items() if accounts.named(name))
    return 2 * fitting >= cells.total() or 2 * len(cells) <= cells.total()


def _person_column(header: str, cells: Cells, mapping: list[str]) -> str:
    """A column "Contact" may as well hold addresses or numbers."""
    if not (cells and "name" in mapping and named.phrase(header) in named.phrases("history.person_headers")):
        return ""
    return "person_name" if _share(cells, NO_NAME.search) < 0.5 else ""


def _status_column(header: str, cells: Cells, guessed: str, others: list[str]) -> str:
    """Whatever may be a stage is taken as one, so that staff are asked about it rather than it being dropped."""
    if not cells or _has_word(header, "history.never_stage_headers"):
        return guessed
    if _share(cells, _is_plain_stage) >= SHARE_OF_STAGES and not (guessed == "kind" and _share(cells, _is_kind) > 0.5):
        return "stage"
    if named.stage_named(header.rstrip("? ")) and _share(cells, named.is_yes_or_no) > 0.5:
        return "stage"
    if guessed:
        return guessed
    if not any(map(_is_status_word, named.phrase(header).split())) or _has_word(header, "history.other_status_headers"):
        return ""
    if not any(map(_is_plain_stage, cells)):
        if _share(cells, _is_legal_form) > 0.5:
            return "legal_form"
        if _is_a_registers(cells, others) or _share(cells, lambda cell: bool(dates.readings(cell))) == 1:
            return ""
    return "stage"


def _has_word(header: str, beginnings: str) -> bool:
    return any(word.startswith(tuple(named.phrases(beginnings))) for word in named.phrase(header).split())


def _is_status_word(word: str) -> bool:
    """German and Dutch join their words, as in Akquisestatus."""
    return word in named.phrases("history.status_headers") or word.endswith("status")


def _share(cells: Cells, applies: Callable[[str], object]) -> float:
    return sum(count for cell, count in cells.items() if applies(cell)) / cells.total()


def _is_plain_stage(cell: str) -> bool:
    """Whatever signs stand beside its words."""
    text = named.phrase(cell) if len(cell) <= named.LONGEST else ""
    return bool(named.stage_named(" ".join(words(text)))) and text not in named.phrases("history.weak_stages")


def _is_kind(cell: str) -> bool:
    return bool(columns.kind_named(cell))


def _is_legal_form(cell: str) -> bool:
    return columns.key(cell) in _legal_forms()


@cache
def _legal_forms() -> set[str]:
    spellings = {text for form, others in tables_in("legal_forms").items() for text in (form, *others)}
    return set(map(columns.key, spellings | table("organizations.legal_forms") | table("history.legal_statuses")))


def _is_a_registers(cells: Cells, others: list[str]) -> bool:
    """In the office's own sheet, "active" may well mean a partner."""
    texts, own = set(map(named.phrase, cells)), named.phrases("history.registers_own")
    return texts <= own | named.phrases("history.register_statuses") and bool(texts & own or "registration" in others)


# What stands in them


def survey(upload: Import, rows: Iterable[list[str]]) -> None:
    """Bring `upload.history` up to date with the mapping and the answers. The caller saves it."""
    if not history.is_in(upload):
        upload.history = {}
        return
    stages, owners, following_up = Cells(), Cells(), Cells()
    texts: dict[str, set[str]] = defaultdict(set)
    without_basis = 0
    for row in rows:
        cells = {column: cell for column, cell in zip(upload.mapping, row, strict=False) if column and cell}
        stages.update(history.stage_cells(upload, row))
        owner = history.owner_cell(cells.get("owner", ""))
        owners[owner] += 1
        following_up[owner] += "follow_up_on" in cells or "follow_up_task" in cells
        without_basis += "person_name" in cells and "person_basis" not in cells
        for column in cells.keys() & {*history.DATE_COLUMNS, "country"}:
            texts[column].update(cells[column].splitlines())
    upload.history = upload.history | _date_orders(upload, texts) | _stage_words(upload, stages) | _owner_names(owners)
    upload.history |= {
        "people_without_basis": without_basis,
        "follow_ups_without_owner": sum(
            count for name, count in following_up.items() if not history.owner_for(name, upload)
        ),
    }


def _stage_words(upload: Import, stages: Cells) -> dict[str, Any]:
    found = _by_frequency(stages, needs_answer=lambda text: not named.stage_named(text))
    unanswered = [text for text, _count in found[MOST_ASKED:] if not history.stage_for(text, upload)]
    return {"stage_words": _without_erased(found[:MOST_ASKED]), "more_stage_words": len(unanswered)}


def _owner_names(owners: Cells) -> dict[str, Any]:
    known = named.Accounts()
    accounts = {name.casefold(): pk for name in owners if name and (pk := known.named(name))}
    found = _by_frequency(owners, needs_answer=lambda name: name.casefold() not in accounts)
    return {"accounts": accounts, "owner_names": _without_erased(found[:MOST_ASKED])}


def _by_frequency(cells: Cells, needs_answer: Callable[[str], bool]) -> list[tuple[str, int]]:
    """Those that differ only in case count as one, under the commonest spelling."""
    spellings: dict[str, str] = {}
    counts = Cells()
    for text, count in cells.most_common():
        if text:
            counts[spellings.setdefault(text.casefold(), text)] += count
    return sorted(counts.most_common(), key=lambda pair: not needs_answer(pair[0]))


def _without_erased(found: Sequence[tuple[str, int]]) -> list[list[Any]]:
    """A long list is surveyed before its rows are screened."""
    erased = HashFinder(erased_on_request())
    return [[erased.redact(text), count] for text, count in found]


def _date_orders(upload: Import, texts: dict[str, set[str]]) -> dict[str, Any]:
    """A column's own dates tell its order, else those of the other columns, else the list's country or language."""
    shown = {column: set(map(dates.order_shown_by, texts[column])) - {""} for column in history.DATE_COLUMNS}
    anywhere = set().union(*shown.values())
    orders, unclear = {}, {}
    for column in history.DATE_COLUMNS:
        possible = shown[column] or anywhere or _customary_orders(upload, texts["country"])
        orders[column] = next(iter(possible)) if len(possible) == 1 else ""
        if example := min(filter(dates.is_ambiguous, texts[column]), default=""):
            unclear[orders[column]] = example
    order = min(unclear, default="")  # "" comes first: a date that nothing settles
    return {"date_orders": orders, "unclear_date": unclear.get(order, ""), "unclear_date_order": order}


def _customary_orders(upload: Import, countries: set[str]) -> set[str]:
    codes = {upload.default_country} if upload.default_country else set(map(columns.country_named, countries))
    orders = {dates.order_in(code) for code in codes if code}
    if len(orders) == 1 and "" not in orders:
        return orders
    in_headers = {word for header in upload.headers for word in words(header)}
    return {dates.DAY_FIRST} if in_headers & table("history.day_first_headers") else set()


# What is still to be answered


def unknown_stage_words(upload: Import) -> list[str]:
    unknown = [text for text, _count in upload.history.get("stage_words", ()) if not history.stage_for(text, upload)]
    return [*unknown, "…"] if upload.history.get("more_stage_words") else unknown


def unknown_owners(upload: Import) -> list[str]:
    return [name for name, _count in upload.history.get("owner_names", ()) if not history.owner_for(name, upload)]


def unsettled_date(upload: Import) -> str:
    found = upload.history
    return "" if found.get("unclear_date_order") or found.get("date_answer") else found.get("unclear_date", "")


def some_of(texts: list[str]) -> str:
    return ", ".join(texts if len(texts) <= MOST_NAMED else [*texts[:MOST_NAMED], "…"])


def open_questions(upload: Import) -> list[str]:
    """What staff must answer before this list can be imported, each as a sentence."""
    questions = []
    if unknown := unknown_stage_words(upload):
        question = _("Before importing, say which stage these words stand for: %(words)s")
        questions.append(question % {"words": some_of(unknown)})
    if example := unsettled_date(upload):
        question = _("Before importing, say whether the day or the month comes first in %(date)s.")
        questions.append(question % {"date": example})
    return questions
