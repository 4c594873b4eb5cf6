"""Common first names and surnames of Europe and Africa, and common words that are neither. All are folded."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from threading import Lock

from organizations.values.countries import COUNTRIES
from organizations.values.text import fold, words
from organizations.values.words import entries, table, tables_in

# Faker's lists, by its names for them.
LOCALES = frozenset(
    [
        "de_DE",
        "de_AT",
        "de_CH",
        "fr_FR",
        "fr_BE",
        "fr_CH",
        "fr_DZ",
        "nl_NL",
        "nl_BE",
        "en_GB",
        "en_IE",
        "en_US",
        "en_KE",
        "en_NG",
        "sw",
        "yo_NG",
        "ig_NG",
        "ha_NG",
        "zu_ZA",
        "tw_GH",
        "pl_PL",
        "it_IT",
        "pt_PT",
        "ro_RO",
    ]
)
WORD_LOCALES = frozenset(["en_US", "fr_FR", "de_DE", "nl_BE"])
ENDINGS = frozenset(["s", "es", "ed", "ing", "e", "er", "en", "'s", "’s"])
MORE_FIRST_NAMES = table("people.first_names")
NO_NAMES = table("people.no_names")

VIRTUES = table("people.virtues")
ROLES = {word: int(rank) for rank, listed in tables_in("roles").items() for word in listed}
EVERYDAY = table("people.common").union(
    table("people.places"),
    table("mailboxes.kinds"),
    ROLES,
    table("addresses.towns"),
    COUNTRIES,
    table("addresses.units"),
)
DICTIONARIES = ("en", "fr", "de", "nl")
RARE, COMMON = 50, 5000  # the lists count each word's uses, and give 50 to those that they never saw
ENGLISH_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"), ("", "ed"), ("e", "ed"), ("", "ing"), ("e", "ing"), ("", "ly"))
LINKING_LETTERS = ("", "s", "n", "en", "es", "e")  # between the parts of a German or Dutch compound
SHORTEST_PART = 4
SURNAME_ENDINGS = tuple(entries("people.surname_endings"))
LOADING = Lock()


@cache
def first_names() -> frozenset[str]:
    return (_listed("first_names") | MORE_FIRST_NAMES) - NO_NAMES


@cache
def surnames() -> frozenset[str]:
    return _listed("last_names") - NO_NAMES


def is_rare_name(word: str) -> bool:
    """A folded word that is in no dictionary and no list of common names."""
    return word.isalpha() and len(word) > 4 and not (is_word(word) or word in first_names() or word in surnames())


def is_plain_word(word: str) -> bool:
    """Also in the plural, or with another ending."""
    stems = {word, *(word.removesuffix(ending) for ending in ENDINGS), word.removesuffix("ing") + "e"}
    return not _plain_words().isdisjoint(stems) and word not in _listed("last_names") and word not in first_names()


@cache
def _plain_words() -> frozenset[str]:
    """Common words of English, French, German and Dutch that are in no list of names."""
    providers = [import_module(f"faker.providers.lorem.{locale}").Provider for locale in WORD_LOCALES]
    lists = [part for provider in providers for part in (provider.word_list, *provider.parts_of_speech.values())]
    found = frozenset(words(" ".join(word for part in lists for word in part)))
    return found - _listed("first_names") - _listed("last_names") - MORE_FIRST_NAMES - VIRTUES


@cache
def _listed(attribute: str) -> frozenset[str]:
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in LOCALES)
    text = " ".join(name for provider in providers for name in getattr(provider, attribute)).lower()
    spelled_out = text.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return frozenset(name for name in words(f"{text} {spelled_out}") if len(name) > 2)


@lru_cache(maxsize=4096)
def is_word(word: str) -> bool:
    """Whether a folded word is listed, or is made of some that are."""
    if _is_listed(word):
        return True
    if not 10 <= len(word) <= 40 or word.endswith(SURNAME_ENDINGS):
        return False
    return any(
        _begins_compound(word[:cut]) and is_word(word[cut:])
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    )


def _begins_compound(start: str) -> bool:
    stems = {start.removesuffix(joint) for joint in LINKING_LETTERS} | {f"{start}en"}  # a verb's stem
    return any(len(stem) >= SHORTEST_PART and _is_listed(stem) for stem in stems)


def _is_listed(word: str) -> bool:
    with LOADING:  # or each thread of a worker would load its own
        hashes = _hashes()
    position = bisect_left(hashes, hash(word))
    return position < len(hashes) and hashes[position] == hash(word)


@cache
def _hashes() -> "array[int]":
    """The words take 5 MB as sorted hashes, and ten times that as a set."""
    from spellchecker import SpellChecker

    hashes = array("q")
    for language in DICTIONARIES:
        words = _without_names(SpellChecker(language=language).word_frequency.dictionary, language)
        hashes.extend(hash(fold(word)) for word in words)
    return array("q", sorted(hashes))


def _without_names(counts: Mapping[str, int], language: str) -> Iterator[str]:
    """The Dutch list has thousands among its rare words. In the English one, a name is what takes no ending."""
    for word, count in counts.items():
        if language == "en" and count < COMMON:
            forms = (word.removesuffix(cut) + ending for cut, ending in ENGLISH_ENDINGS if word.endswith(cut))
            if inflected := [form for form in forms if form in counts]:
                yield from (word, *inflected)
        elif language != "nl" or count > RARE:
            yield word
