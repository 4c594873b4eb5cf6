"""A text cut into sentences, and those into words, each with its place in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from organizations.values.dictionary import lists_with
from organizations.values.text import fold
from organizations.values.words import table

LANGUAGES = sorted(table("word_lists.dictionaries"))
SMALL_WORDS = {language: frozenset(map(fold, table(f"language_common_words.{language}"))) for language in LANGUAGES}
SMALL_WORD_VOTES = 3  # "und" says more of a sentence's language than "Team"
TITLES = table("people.titles") | table("people.more_titles")
ABBREVIATIONS = table("people.titles") | table("people.saint") | table("redacting.abbreviations")

WORD = re.compile(r"[^\W\d_]+")
LINE = re.compile(r"[^\n]+")
FULL_STOP = re.compile(r"(?<!\w)(\w+)[\"”’»)]{0,2} ?([.!?…]{1,3})[\"”“’»)]{0,2} (?=\W{0,2}(\w))")
APOSTROPHES = ("'", "’")


@dataclass
class Word:
    """A run of letters: "Jean-Marc" and "d'Anne" are two words each."""

    start: int
    end: int
    text: str
    folded: str
    gap: str  # what stands between the previous word of the sentence and this one

    @property
    def has_capital(self) -> bool:
        """Also true in a script without capitals, where any word may be a name."""
        return not self.text.islower()


@dataclass
class Sentence:
    start: int
    end: int
    text: str
    words: list[Word]
    language: str = ""

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def is_lower_case(self) -> bool:
        return self.text.islower()

    def table(self, name: str) -> frozenset[str]:
        """The table of that name in the sentence's language."""
        return table(f"{name}.{self.language}")

    def before(self, index: int) -> Word:
        return self.words[index - 1] if index > 0 else NO_WORD

    def after(self, index: int) -> Word:
        return self.words[index + 1] if index + 1 < len(self.words) else NO_WORD


NO_WORD = Word(0, 0, "none", "", "\n")  # beyond either end of a sentence


def sentences_in(text: str) -> list[Sentence]:
    """A line's end ends a sentence. One too short to show its language has that of the whole text."""
    sentences = [_sentence(text[start:end], start) for start, end in _bounds(text)]
    votes = [_votes(sentence) for sentence in sentences]
    in_all = sum(votes, Counter[str]())
    main = max(LANGUAGES, key=lambda language: in_all[language])
    for sentence, own in zip(sentences, votes, strict=True):
        likeliest = max(LANGUAGES, key=lambda language: own[language])
        sentence.language = likeliest if own[likeliest] - own[main] >= SMALL_WORD_VOTES else main
    return sentences


def _sentence(text: str, start: int) -> Sentence:
    return Sentence(start, start + len(text), text, words_in(text, start))


def _bounds(text: str) -> Iterator[tuple[int, int]]:
    for line in LINE.finditer(text):
        start = line.start()
        for stop in FULL_STOP.finditer(text, line.start(), line.end()):
            if _ends_sentence(*stop.groups()):
                yield start, stop.end() - 1
                start = stop.end()
        yield start, line.end()


def _ends_sentence(last_word: str, mark: str, next_letter: str) -> bool:
    """Not in "Dr. Young", "H. Koch", "3. Mai" or "Hauptstr. 5"."""
    if mark != ".":
        return True
    is_short = len(last_word) == 1 or (last_word.isdigit() and len(last_word) == 2)
    return next_letter.isupper() and not is_short and fold(last_word) not in ABBREVIATIONS


def words_in(text: str, offset: int = 0) -> list[Word]:
    found, position = [], 0
    for match in WORD.finditer(text):
        gap = text[position : match.start()]
        found.append(Word(offset + match.start(), offset + match.end(), match[0], fold(match[0]), gap))
        position = match.end()
    return found


def _votes(sentence: Sentence) -> Counter[str]:
    votes: Counter[str] = Counter()
    for word in sentence.words:
        for language in lists_with(word.folded).intersection(LANGUAGES):
            votes[language] += SMALL_WORD_VOTES if word.folded in SMALL_WORDS[language] else 1
    return votes
