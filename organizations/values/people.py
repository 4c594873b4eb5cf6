"""Common first names and surnames of Europe and Africa, and common words that are neither. All are folded."""

from functools import cache

from organizations.values.caching import word_cache
from organizations.values.countries import COUNTRIES, LARGE_TOWNS
from organizations.values.dictionary import NAME, RARE, lists_with, short_list
from organizations.values.words import entries, table, tables_in

ENDINGS = frozenset(["s", "es", "ed", "ing", "e", "er", "en", "'s", "’s"])
MORE_FIRST_NAMES = table("people.first_names")
NO_NAMES = table("people.no_names")

VIRTUES = table("people.virtues")
ROLES = {word: int(rank) for rank, listed in tables_in("roles").items() for word in listed}
EVERYDAY = table("people.common").union(
    table("people.places"),
    table("mailboxes.kinds"),
    ROLES,
    LARGE_TOWNS,
    COUNTRIES,
    table("addresses.units"),
)
LINKING_LETTERS = ("", "s", "n", "en", "es", "e")  # between the parts of a German or Dutch compound
SHORTEST_PART = 4
SURNAME_ENDINGS = tuple(entries("people.surname_endings"))


@cache
def first_names() -> frozenset[str]:
    return (short_list("first_names") | MORE_FIRST_NAMES) - NO_NAMES


@cache
def surnames() -> frozenset[str]:
    return (short_list("surnames") | table("people.surnames")) - NO_NAMES


def is_rare_name(word: str) -> bool:
    """A folded word that is in no dictionary and no list of common names."""
    return word.isalpha() and len(word) > 4 and not (is_word(word) or word in first_names() or word in surnames())


def is_plain_word(word: str) -> bool:
    """Also in the plural, or with another ending."""
    stems = {word, *(word.removesuffix(ending) for ending in ENDINGS), word.removesuffix("ing") + "e"}
    return not _plain_words().isdisjoint(stems) and word not in short_list("surnames") and word not in first_names()


@cache
def _plain_words() -> frozenset[str]:
    """Common words that are in no list of names."""
    return short_list("plain_words") - MORE_FIRST_NAMES - VIRTUES


@word_cache(maxsize=4096)
def is_word(word: str, language: str = "") -> bool:
    """Whether a folded word is listed, or is made of some that are. Without a language, any will do."""
    if _is_listed(word, language):
        return True
    if not 10 <= len(word) <= 40 or word.endswith(SURNAME_ENDINGS):
        return False
    return any(
        _begins_compound(word[:cut], language) and is_word(word[cut:], language)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    )


def _begins_compound(start: str, language: str) -> bool:
    stems = {start.removesuffix(joint) for joint in LINKING_LETTERS} | {f"{start}en"}  # a verb's stem
    return any(len(stem) >= SHORTEST_PART and _is_listed(stem, language) for stem in stems)


def _is_listed(word: str, language: str) -> bool:
    return language in lists_with(word) if language else bool(lists_with(word) - {NAME, RARE})
