"""Recognizing an erased name or street in text, by its keyed hash alone."""

import re
from collections.abc import Collection, Iterator, Sequence

from organizations.hashing import digest
from organizations.models import Forgotten
from organizations.values.names import SPELLED_UMLAUT
from organizations.values.text import fold

PHRASE_LENGTHS = range(2, 7)  # in words; one alone is too many people's name to be erased everywhere
PHRASE_MARK = "w"  # sorts after every hexadecimal digest
ANCHOR_LENGTH = 8
WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")


def phrase_words(phrase: str) -> list[str]:
    """The words of a name or a street, spelled one way."""
    return [_plain(word) for word in WORD.findall(phrase)]


def phrase_digest(words: Sequence[str]) -> str:
    """What is kept of an erased name. It begins with a short hash of the longest word, which is quick to look for."""
    ordered = sorted(words)
    return (_anchor(max(ordered, key=len)) + digest("words", " ".join(ordered)))[:32]


def forgotten_phrases() -> set[str]:
    return set(Forgotten.objects.filter(digest__gte=PHRASE_MARK).values_list("digest", flat=True))


def phrase_spans(text: str, phrases: Collection[str]) -> Iterator[tuple[int, int]]:
    """Where the words of one of these `phrase_digest`s stand together, in any order."""
    anchors = {phrase[:ANCHOR_LENGTH] for phrase in phrases}
    anchored = anchors and {word for word in set(WORD.findall(text)) if _anchor(_plain(word)) in anchors}
    if not anchored:
        return
    found = list(WORD.finditer(text))
    for position in (position for position, word in enumerate(found) if word[0] in anchored):
        for length in PHRASE_LENGTHS:
            for first in range(max(position - length + 1, 0), position + 1):
                run = found[first : first + length]
                if phrase_digest([_plain(word[0]) for word in run]) in phrases:
                    yield run[0].start(), run[-1].end()


def _plain(word: str) -> str:
    return SPELLED_UMLAUT.sub("", fold(word))


def _anchor(word: str) -> str:
    return (PHRASE_MARK + digest("word", word))[:ANCHOR_LENGTH]
