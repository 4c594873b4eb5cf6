"""Names that are no secret, though people and streets bear them too: the organization's, saints' and countries'."""

from itertools import pairwise

from organizations.values.known_words import familiar_pairs, is_familiar, is_first_name, is_surname
from organizations.values.people import first_names
from organizations.values.redacting import redact
from organizations.values.sentences import TITLES, Sentence, words_in
from organizations.values.words import table

SAINT = table("people.saint")
KINDS = table("organizations.kinds") | table("mailboxes.kinds")
AFTER_SAINT = (" ", "-", ".", ". ", ".-")


class OwnName:
    """The organization's name and town."""

    def __init__(self, name: str, town: str = "") -> None:
        self.wholes = [[word.folded for word in words_in(text)] for text in (name, town)]
        self.words = {word for whole in self.wholes for word in whole}
        self.pairs = {pair for whole in self.wholes for pair in pairwise(whole)}

    def positions_in(self, sentence: Sentence) -> set[int]:
        """Of "Helga Brandt Stiftung" also "Brandt Stiftung", but not "Helga Brandt", who is a person."""
        found: set[int] = set()
        for run in self._runs(sentence):
            written = [sentence.words[index].folded for index in run]
            is_whole = written in self.wholes and sentence.before(run[0]).folded not in TITLES  # not "Herr Kaiser"
            if is_whole or (len(run) > 1 and not KINDS.isdisjoint(written)):
                found.update(run)
        return found

    def left_out_of(self, sentence: Sentence) -> str:
        """The sentence with a mark for each word of the name."""
        words = [sentence.words[index] for index in self.positions_in(sentence)]
        return redact(sentence.text, [(word.start - sentence.start, word.end - sentence.start) for word in words], "_")

    def _runs(self, sentence: Sentence) -> list[list[int]]:
        runs: list[list[int]] = []
        for index, word in enumerate(sentence.words):
            if (sentence.before(index).folded, word.folded) in self.pairs:
                runs[-1].append(index)
            elif word.folded in self.words:
                runs.append([index])
        return runs


def open_positions(sentence: Sentence, own: OwnName) -> list[int]:
    """All words but those of the organization's own name, of saints, and of countries and churches."""
    settled = own.positions_in(sentence)
    for index, word in enumerate(sentence.words):
        if (sentence.before(index).folded, word.folded) in familiar_pairs():
            settled |= {index - 1, index}
    return [index for index in range(len(sentence.words)) if index not in settled and not is_saint(sentence, index)]


def is_saint(sentence: Sentence, index: int) -> bool:
    """Both words of "St. Martin", and the last of "St. Peter und Paul" unless a surname follows."""
    word, before, after = sentence.words[index], sentence.before(index), sentence.after(index)
    if word.folded in SAINT:
        return after.has_capital and after.gap in AFTER_SAINT and not is_familiar(after.folded)
    if before.folded in SAINT and word.gap in AFTER_SAINT:
        return word.has_capital and (is_first_name(word.folded) or not is_surname(word.folded))  # not "São Ferreira"
    is_second = before.folded in sentence.table("redacting.and") and sentence.before(index - 2).folded in SAINT
    return is_second and word.folded in first_names() and not (after.has_capital and after.gap == " ")
