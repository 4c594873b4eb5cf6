"""The countries that the text of a community's origin names. The words are in origins.toml, read when first needed."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import phonenumbers
from babel import Locale

from organizations.values import countries
from organizations.values.text import words
from organizations.values.words import one_of

# Stands for "African" or "West African" without a country. ISO 3166 leaves the codes from XA to XZ to their users.
SOMEWHERE_IN_AFRICA = "XA"
AFRICA = countries.AFRICA | {SOMEWHERE_IN_AFRICA}
MOST = 60  # of one record; their codes fit its column
LANGUAGES = ("en", "fr", "de", "nl", "pt")
LONGEST_PHRASE = 6  # words
CLAUSE_END = re.compile(r"[,;()]")


def countries_in(text: str) -> list[str]:
    """Their codes, sorted: "communauté congolaise et angolaise" gives AO and CD."""
    if not text:
        return []
    clauses = (_languages().sub("", " ".join(words(clause))) for clause in CLAUSE_END.split(text))
    meanings = list(_meanings_in(" ".join(clauses).split()))
    sure = {codes[0] for codes in meanings if len(codes) == 1}
    found = sure | {codes[0] for codes in meanings if codes and sure.isdisjoint(codes)}
    if found & countries.AFRICA:
        found.discard(SOMEWHERE_IN_AFRICA)
    return sorted(found)[:MOST]


def _meanings_in(text: list[str]) -> Iterator[list[str]]:
    """The longest phrase counts, so that South Sudan is not also Sudan."""
    while text:
        length = next((n for n in range(LONGEST_PHRASE, 1, -1) if " ".join(text[:n]) in _meanings()), 1)
        yield _meanings().get(" ".join(text[:length]), [])
        text = text[length:]


@cache
def _meanings() -> dict[str, list[str]]:
    """For each phrase the countries that it may mean, the likeliest first."""

    def inflected(section: str) -> dict[str, list[str]]:
        listed = _tables()[section].items()
        return {form: codes.split() for codes, entries in listed for entry in entries for form in _forms(entry)}

    return {
        **inflected("peoples"),
        **inflected("in_doubt"),
        **{name: [code] for name, code in _usual_names()},
        **{name: [code] for code, names in _tables()["names"].items() for name in names},
        **{phrase: [] for phrase in _tables()["no_country"]["phrases"]},
    }


def _usual_names() -> Iterator[tuple[str, str]]:
    for language in LANGUAGES:
        names = Locale(language).territories
        yield from ((" ".join(words(names[code])), code) for code in phonenumbers.SUPPORTED_REGIONS)
    yield from countries.COUNTRY_BY_NAME.items()


def _forms(entry: str) -> Iterator[str]:
    yield entry
    for ending, others in _tables()["endings"].items():
        if entry.endswith(ending):
            yield from (entry.removesuffix(ending) + other for other in others)


@cache
def _languages() -> re.Pattern[str]:
    """Finds "de langue francaise" and "french and english speaking" among folded words.

    Beyond the nearest word it takes only widespread languages, so "Congolese and French speaking" stays Congolese.
    """
    part = {name: one_of(entries) for name, entries in _tables()["language"].items()}
    other, gap = rf"{part['widespread']}\w*", rf" (?:{part['joining']} )?"
    named_after = rf"{part['before']} \w+(?:{gap}{other})*"
    named_before = rf"(?:{other}{gap})*\w+(?: {part['after']}| ?{part['joined_after']}\w*)"
    return re.compile(rf"\b(?:{named_after}|{named_before})\b")


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        section: {name: [entry.strip() for entry in entries.split(",")] for name, entries in tables.items()}
        for section, tables in sections.items()
    }
