"""The sentences of a text that may go to the model or into a description: those that lead to nobody."""

import re
from collections.abc import Iterator

from organizations.values import finding
from organizations.values.person_names import possible_names, sure_names
from organizations.values.places.finding import address_spans
from organizations.values.public_names import OwnName
from organizations.values.redacting import REDACTED, plain_text
from organizations.values.sentences import Sentence, sentences_in
from organizations.values.street_names import may_name_street
from organizations.values.types import Subject


def impersonal_text(text: str, subject: Subject) -> str:
    """Line by line, without the lines of which nothing is left."""
    lines = (" ".join(line) for line in impersonal_lines(text, subject))
    return "\n".join(filter(None, lines))


def impersonal_lines(text: str, subject: Subject) -> list[list[str]]:
    """For each line, the sentences in which we understand every word. In doubt, the whole sentence goes."""
    text = plain_text(text)
    sentences, own = sentences_in(text), OwnName(subject.name, subject.city)
    doubted = bytearray(len(text))
    names = [(word.start, word.end) for word in possible_names(sentences, own)]
    for start, end in [*names, *_detail_spans(text, subject)]:
        doubted[start:end] = b"\1" * (end - start)

    lines: list[list[str]] = []
    is_about_person = False
    for sentence in sentences:
        if sentence.start == 0 or text[sentence.start - 1] == "\n":
            lines.append([])
        is_about_person = any(sure_names(sentence, own)) or (is_about_person and _has_pronoun(sentence))
        if not (is_about_person or any(doubted[sentence.start : sentence.end]) or may_name_street(sentence, own)):
            lines[-1].append(sentence.text)
    return lines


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


def _has_pronoun(sentence: Sentence) -> bool:
    return any(word.folded in sentence.table("redacting.pronouns") for word in sentence.words)
