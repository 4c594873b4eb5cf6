"""Finding people's names in running text, erring towards too many.

A word with a capital is suspect if a title stands before it, if it is a known name, or if no dictionary has it. The
words with capitals next to it go with it, and what was surely a name once is one throughout the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from babel import Locale

from organizations.values.people import EVERYDAY, first_names, is_word, surnames
from organizations.values.text import fold, words
from organizations.values.words import phrases, table

ROLE = phrases("cues.role")

TITLES = table("people.titles") | table("people.more_titles")
PARTICLES = table("people.particles") | table("people.more_particles")
WORD = re.compile(r"(?<!\w)(?:[dl]['’])?([^\W\d_]+(?:['’-][^\W\d_]+)*)")
WITHIN_NAME = re.compile(r" | ?[\"“„«(]| ?[\"”“»)] ")
AFTER_TITLE = re.compile(r"\.? ?[:,–-]?\s?")
AND = ("and", "et", "und", "en")
LONGEST_ACRONYM = 4
LANGUAGES = table("word_lists.dictionaries")
SAINT = table("people.saint")
FAITH = table("people.faith")
PEOPLES = table("people.peoples")
PEOPLE_ENDING = re.compile(r"(?:l?ais|ois|[ie]?en|i?an|l?ese|l?ees|aans|(?:an|es|ens|les)?isch)(?:ne|e[nrms]?)?s?$")


@dataclass
class Word:
    start: int
    end: int
    text: str
    gap: str  # what stands between the previous word and this one
    folded: str
    parts: list[str]
    is_name: bool = False

    @property
    def has_capital(self) -> bool:
        """Also true in a script without capitals, where any word may be a name."""
        return not self.text.islower()

    @property
    def is_first_name(self) -> bool:
        return self.parts[0] in first_names()

    @property
    def is_listed(self) -> bool:
        return any(part in first_names() or part in surnames() for part in self.parts)

    @property
    def is_unknown(self) -> bool:
        return not all(len(part) < 3 or is_word(part) for part in self.parts)


def name_spans(text: str, own_name: str, *, sure_only: bool = False) -> list[tuple[int, int]]:
    """Where names stand, in order. `own_name` holds the words that are the organization's, and stay."""
    if set(words(text)) <= set(words(own_name)):
        return []
    finder = _Finder(text, own_name)
    finder.mark_sure_names()
    if not sure_only:
        finder.mark_suspects()
    return [(word.start, word.end) for word in finder.words if word.is_name]


class _Finder:
    def __init__(self, text: str, own_name: str) -> None:
        self.words = list(_words(text))
        self.own = set(words(own_name))
        self.own_pairs = set(pairwise(words(own_name)))
        self.lower_case = {word.folded for word in self.words if not word.has_capital and not word.is_unknown}

    def mark_sure_names(self) -> None:
        for index, word in enumerate(self.words):
            if self._may_be_name(index) and (self._follows_title(index) or self._begins_full_name(index)):
                word.is_name = True
                self._spread(index)

    def mark_suspects(self) -> None:
        named = {part for word in self.words if word.is_name for part in word.parts if len(part) > 2}
        named -= self.own | PARTICLES | self.lower_case
        for index, word in enumerate(self.words):
            if not word.is_name and word.has_capital and self._may_be_name(index):
                again = any(part in named or part.removesuffix("s") in named for part in word.parts)
                if again or self._is_suspect(word):
                    word.is_name = True
                    self._spread(index)

    def _is_suspect(self, word: Word) -> bool:
        if word.folded in self.lower_case or all(part in self.own or is_country(part) for part in word.parts):
            return False
        is_acronym = word.text.isupper() and len(word.text) <= LONGEST_ACRONYM
        return word.is_listed or (word.is_unknown and not is_acronym)

    def _follows_title(self, index: int) -> bool:
        word, before = self.words[index], self.words[index - 1].folded if index else ""
        if not word.has_capital or not AFTER_TITLE.fullmatch(word.gap):
            return False
        if before in TITLES and word.gap.strip(". ") == "":
            return True
        has_role = before in TITLES or bool(ROLE.fullmatch(before))
        return has_role and (self._is_suspect(word) or ("\n" not in word.gap and self._goes_on(index)))

    def _begins_full_name(self, index: int) -> bool:
        word = self.words[index]
        if not word.has_capital:  # "photos: anna okafor"
            after = self.words[index + 1 : index + 2]
            is_surname = bool(after) and after[0].gap == " " and after[0].folded not in EVERYDAY | PARTICLES
            if word.is_first_name and is_surname and len(word.folded) > 3 and after[0].is_unknown:
                after[0].is_name = True
                return True
            return False
        if len(word.text) == 1:  # an initial
            return self._goes_on(index) and "." in self.words[index + 1].gap
        return word.is_first_name and self._goes_on(index)

    def _goes_on(self, index: int) -> bool:
        return bool(self._neighbour(index, 1))

    def _spread(self, index: int) -> None:
        """An ordinary word next to a name is likely its surname; the name goes on past it only with a likelier one."""
        for step in (1, -1):
            position, doubted = index, False
            while between := self._neighbour(position, step):
                position = between[-1]
                word = self.words[position]
                is_ordinary = len(word.text) > 1 and not word.is_listed and not word.is_unknown
                if word.is_name or (is_ordinary and (doubted or (step < 0 and word.folded in self.lower_case))):
                    break
                doubted = is_ordinary
                for one in between:
                    self.words[one].is_name = True

    def _neighbour(self, index: int, step: int) -> list[int]:
        """The next word in that direction that could belong to the same name, after any "van der" on the way."""
        between = []
        for position in range(index + step, index + 4 * step, step):
            if not 0 <= position < len(self.words) or not self._are_joined(max(position, position - step)):
                break
            between.append(position)
            word = self.words[position]
            if word.has_capital and self._may_be_name(position, beside_name=True):
                is_likely = word.is_listed or word.is_unknown
                return between if len(between) == 1 or is_likely or self._has_noble_particle(between) else []
            if word.folded not in PARTICLES:
                return between if between == [index + 1] and self._is_careless_surname(position) else []
        return []

    def _is_careless_surname(self, index: int) -> bool:
        """Typed without its capital, after a first name."""
        word = self.words[index]
        if word.has_capital or word.folded in EVERYDAY or len(word.text) < 4 or not self.words[index - 1].is_first_name:
            return False
        ends_line = index + 1 == len(self.words) or self.words[index + 1].gap.startswith("\n")
        return word.is_listed or word.is_unknown or ends_line

    def _has_noble_particle(self, between: list[int]) -> bool:
        """As in "Anna de Groot", but not "de Groot van Amnesty" read backward, nor "Anna der Verein"."""
        return between[0] < between[-1] and self.words[between[0]].folded in ("de", "van", "von", "ten", "ter", "le")

    def _are_joined(self, index: int) -> bool:
        gap, is_after_initial = self.words[index].gap, len(self.words[index - 1].text) == 1
        return bool(WITHIN_NAME.fullmatch(gap)) or (is_after_initial and gap in (".", ". ", ".-"))

    def _may_be_name(self, index: int, *, beside_name: bool = False) -> bool:
        word = self.words[index]
        if self._is_in_own_name(index) or self._is_saint(index) or word.folded in TITLES:
            return False
        if len(word.text) == 1:
            return word.has_capital and (index + 1 == len(self.words) or self.words[index + 1].gap[:1] in ".\n")
        if word.folded in FAITH:
            return word.is_first_name and self._is_before_surname(index)
        if word.parts[0] in SAINT:
            return beside_name and len(word.parts) > 1 and self.words[index - 1].is_name
        if word.folded in EVERYDAY or word.folded in PARTICLES or ROLE.fullmatch(word.folded):
            return beside_name and word.folded in surnames() and word.folded not in PARTICLES
        if all(part in self.own or part in FAITH or is_people(part) for part in word.parts):
            return word.is_listed
        return True

    def _is_before_surname(self, index: int) -> bool:
        after = self.words[index + 1 : index + 2]
        return bool(after) and after[0].gap == " " and after[0].has_capital and self._is_suspect(after[0])

    def _is_in_own_name(self, index: int) -> bool:
        """Two of the name's words in a row. One alone, such as "Martin", may as well be a person's."""
        around = [part for word in self.words[max(index - 1, 0) : index] for part in word.parts[-1:]]
        around += self.words[index].parts + [word.parts[0] for word in self.words[index + 1 : index + 2]]
        return any(pair in self.own_pairs for pair in pairwise(around))

    def _is_saint(self, index: int) -> bool:
        """ "St. Martin", and the second of "St. Peter und Paul"."""
        word = self.words[index]
        if index and self.words[index - 1].folded in SAINT:
            return word.gap in (" ", ".", ". ")
        is_second = index > 2 and self.words[index - 1].folded in AND and self.words[index - 3].folded in SAINT
        ends_there = index + 1 == len(self.words) or not self.words[index + 1].has_capital
        return is_second and word.is_first_name and (ends_there or self.words[index + 1].gap != " ")


def _words(text: str) -> Iterator[Word]:
    position = 0
    for match in WORD.finditer(text):
        folded = re.sub(r"['’]s$", "", fold(match[1]))
        gap = text[position : match.start()]
        yield Word(match.start(1), match.end(), match[1], gap, folded, re.split("['’-]", folded))
        position = match.end()


def is_country(word: str) -> bool:
    return word in _countries()


def is_people(word: str) -> bool:
    """As in "Camerounaise", "Ghanaian" or "kongolesische"."""
    stem = PEOPLE_ENDING.sub("", word)
    return word in PEOPLES or (stem != word and len(stem) > 2 and stem.rstrip("aeiou") in _country_stems())


@cache
def _countries() -> frozenset[str]:
    names = (words(name) for language in LANGUAGES for name in Locale(language).territories.values())
    return frozenset(name[0] for name in names if name and name[0] not in SAINT)


@cache
def _country_stems() -> frozenset[str]:
    return frozenset(country.rstrip("aeiou") for country in _countries())
