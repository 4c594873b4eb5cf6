"""What we know of one folded word, when we ask whether it names a person."""

import re
from functools import cache
from itertools import pairwise

from babel import Locale

from organizations.values.countries import AFRICA, COUNTRIES, LARGE_TOWNS
from organizations.values.dictionary import NAME, lists_with, short_list
from organizations.values.people import ENDINGS, EVERYDAY, VIRTUES, first_names, is_word, surnames
from organizations.values.sentences import LANGUAGES
from organizations.values.text import words
from organizations.values.words import table, tables_in

WORD_NAMES = table("redacting.word_names") | VIRTUES
DETERMINERS = frozenset(word for listed in tables_in("redacting.determiners").values() for word in listed)
FAMILIAR = EVERYDAY.union(
    table("redacting.familiar"),
    DETERMINERS,
    table("people.faith"),
    table("people.saint"),
    table("people.peoples"),
    table("organizations.kinds"),
    table("organizations.legal_forms"),
)
JOINS_WORDS = table("spelling.joins_words")
PEOPLE_ENDING = re.compile(
    r"(?:l?ais|ois|[ie]?en|i?an[oa]?|l?ese?|ense|l?ees|aans|(?:an|es|ens|les)?isch)(?:ne|e[nrms]?)?s?$"
)
SHORTEST_COMPOUND, LONGEST_COMPOUND = 9, 40
SHORTEST_LANGUAGE = 6


def is_familiar(word: str) -> bool:
    """A word that organizations use of themselves, a country, a people or a language."""
    if word in WORD_NAMES or (word in LARGE_TOWNS and is_any_name(word)):
        return False
    is_plural = len(word) > 5 and word.removesuffix("s") in FAMILIAR and not is_surname(word)
    return word in FAMILIAR or is_plural or word in _countries() or _is_people(word) or _is_language(word)


def is_first_name(word: str) -> bool:
    return word in first_names() or word in WORD_NAMES


def is_surname(word: str) -> bool:
    """A common one, be it ever so ordinary a word."""
    return word in surnames() or word in short_list("surnames")


def is_any_name(word: str) -> bool:
    return NAME in lists_with(word) or is_first_name(word) or is_surname(word)


def is_rare_word(word: str, language: str) -> bool:
    """A rare or foreign word, or a compound known by its last part. With a capital, any of these might be a name."""
    if is_any_name(word):
        return False
    return bool(lists_with(word)) or is_word(word, "en") or _ends_in_word(word, language)


def _ends_in_word(word: str, language: str) -> bool:
    if language not in JOINS_WORDS or not SHORTEST_COMPOUND <= len(word) <= LONGEST_COMPOUND:
        return False
    return any(language in lists_with(word[cut:]) for cut in range(3, len(word) - 2))


def _is_people(word: str) -> bool:
    """As in "Camerounaise", "Ghanaian" or "kongolesische"."""
    stem = PEOPLE_ENDING.sub("", word)
    return stem != word and len(stem) > 2 and stem.rstrip("aeiou") in _country_stems() and not is_surname(word)


def _is_language(word: str) -> bool:
    """Also as an adjective with an ending: "Korean", "Indonesische"."""
    return any(word.removesuffix(ending) in _languages() for ending in ("", *ENDINGS)) and not is_any_name(word)


@cache
def _languages() -> frozenset[str]:
    """The short ones are too like names: "Bini", "Sena"."""
    names = (words(name) for language in LANGUAGES for name in Locale(language).languages.values())
    return frozenset(name[0] for name in names if len(name) == 1 and len(name[0]) >= SHORTEST_LANGUAGE)


@cache
def _countries() -> frozenset[str]:
    """Those of one word, since the others bring "Marshall" and "Cook"."""
    names = (words(name) for language in LANGUAGES for name in _country_names(language))
    return frozenset(name[0] for name in names if len(name) == 1)


def _country_names(language: str) -> list[str]:
    """Without the capital in "Congo - Kinshasa"."""
    return [re.split(r" ?- ?(?=[A-Z])", name)[0] for name in Locale(language).territories.values()]


@cache
def familiar_pairs() -> frozenset[tuple[str, str]]:
    """Neighbouring words that name nobody together: "Sierra Leone", "Roman Catholic"."""
    countries = [Locale(language).territories[country] for language in LANGUAGES for country in AFRICA]
    return frozenset(pair for name in [*countries, *table("redacting.phrases")] for pair in pairwise(words(name)))


@cache
def _country_stems() -> frozenset[str]:
    return frozenset(country.rstrip("aeiou") for country in _countries() | COUNTRIES)
