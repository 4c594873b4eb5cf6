"""The sentences of a text that may go to the model or into a description: those that lead to nobody."""

import re
from collections.abc import Iterator

from organizations.values import finding
from organizations.values.person_names import possible_names, sure_names
from organizations.values.places.finding import address_spans
from organizations.values.public_names import OwnName
from organizations.values.redacting import REDACTED, plain_text
from organizations.values.sentences import Sentence, Word, sentences_in
from organizations.values.street_names import may_name_street
from organizations.values.types import Subject
from organizations.values.words import phrases

PRIVATE_LIFE = phrases("redacting.private_life")


def impersonal_text(text: str, subject: Subject) -> str:
    """Line by line, without the lines of which nothing is left."""
    lines = (" ".join(line) for line in _lines(text, subject))
    return "\n".join(filter(None, lines))


def _lines(text: str, subject: Subject) -> list[list[str]]:
    """For each line, the sentences in which we understand every word. In doubt, the whole sentence goes."""
    text = plain_text(text)
    sentences, own = sentences_in(text), OwnName(subject.name, subject.city)
    names = list(possible_names(sentences, own))
    doubted = bytearray(len(text))
    for start, end in [*((word.start, word.end) for word in names), *_detail_spans(text, subject)]:
        doubted[start:end] = b"\1" * (end - start)
    about_people = _about_people(sentences, names)

    def stays(sentence: Sentence) -> bool:
        is_doubted = sentence.start in about_people or any(doubted[sentence.start : sentence.end])
        return not is_doubted and not may_name_street(sentence, own)

    return [
        [] if _tells_of_a_life(line) else [sentence.text for sentence in line if stays(sentence)]
        for line in _by_line(sentences, text)
    ]


def names_somebody(written: str, subject: Subject) -> bool:
    """For the model's answer. It was written from impersonal text, so a word that we don't know is no doubt here."""
    text, own = plain_text(written), OwnName(subject.name, subject.city)
    return any(_detail_spans(text, subject)) or any(
        any(sure_names(sentence, own)) or may_name_street(sentence, own) for sentence in sentences_in(text)
    )


def _detail_spans(text: str, subject: Subject) -> Iterator[tuple[int, int]]:
    """These may run over several lines. A host is often named after a person."""
    yield from finding.traceable_spans(text)
    yield from (erased.span() for erased in re.finditer(re.escape(REDACTED), text))
    yield from (host.span() for host in finding.HOST.finditer(text) if host[0].lower() not in subject.name.lower())
    yield from ((start, end) for start, end, _ in address_spans(text, subject.country, subject.city))


def _by_line(sentences: list[Sentence], text: str) -> list[list[Sentence]]:
    lines: list[list[Sentence]] = []
    for sentence in sentences:
        if sentence.start == 0 or text[sentence.start - 1] == "\n":
            lines.append([])
        lines[-1].append(sentence)
    return lines


def _tells_of_a_life(paragraph: list[Sentence]) -> bool:
    """A biography needs no name: the site says who its pastor is."""
    return any(PRIVATE_LIFE.search(sentence.folded) for sentence in paragraph)


def _about_people(sentences: list[Sentence], names: list[Word]) -> set[int]:
    """The starts of the sentences with a name or a "she", and of those that go on about that person."""
    name_starts = {word.start for word in names if word.has_capital}
    found: set[int] = set()
    is_about_person = False
    for sentence in sentences:
        is_named = any(word.start in name_starts for word in sentence.words)
        goes_on = is_about_person and _has_pronoun(sentence, "redacting.pronouns")
        is_about_person = is_named or goes_on or _has_pronoun(sentence, "redacting.only_people")
        if is_about_person:
            found.add(sentence.start)
    return found


def _has_pronoun(sentence: Sentence, table_name: str) -> bool:
    """With a capital within the sentence, "His" is God's and "Sie" is the reader."""
    words = sentence.words[:1] + [word for word in sentence.words if not word.has_capital]
    return any(word.folded in sentence.table(table_name) for word in words)
