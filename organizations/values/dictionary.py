"""Whether a word is an ordinary one of English, French, German or Dutch, by the word lists of pyspellchecker.

They take seconds to load, so ask last, when the small tables have no answer.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from threading import Lock

from organizations.values.text import fold

LANGUAGES = ("en", "fr", "de", "nl")
RARE, COMMON = 50, 5000  # the lists count each word's uses, and give 50 to those that they never saw
ENGLISH_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"), ("", "ed"), ("e", "ed"), ("", "ing"), ("e", "ing"), ("", "ly"))
JOINTS = ("", "s", "n", "en", "es", "e")  # between the parts of a German or Dutch compound
SHORTEST_PART = 4
# A compound that ends so is likelier a surname: "Achterberg".
SURNAME_ENDINGS = (
    "berg", "berger", "bach", "bacher", "beek", "brink", "broek", "dijk", "dorf", "feld", "veld", "field", "hoff",
    "hofer", "horst", "kamp", "mann", "man", "meier", "meyer", "maier", "muller", "bauer", "huber", "stein", "wood",
    "bottom", "smith", "worth",
)  # fmt: skip
LOADING = Lock()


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
    stems = {start.removesuffix(joint) for joint in JOINTS} | {f"{start}en"}  # a verb's stem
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
    for language in LANGUAGES:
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
