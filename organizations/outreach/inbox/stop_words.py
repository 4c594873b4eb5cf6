"""Whether somebody seems to ask us to stop. In doubt they do: that only holds outreach until a person has looked."""

import re

from organizations.values.text import fold, words
from organizations.values.words import phrases, table

LINK_OR_ADDRESS = re.compile(r"(?<!\S)\S*?(?:https?://|www\.|@)\S*")
# A line break ends a sentence only before a capital, or a paragraph: mail programs wrap long ones.
END_OF_SENTENCE = re.compile(r"[.!?;](?=\s|$)|\n\n|(?<!,)\n(?=[A-Z][a-z]* [a-z])")
MENU = re.compile(r"^[^|\n]*\|.*$", re.MULTILINE)  # such as "Privacy | Unsubscribe" under a signature
END_OF_CLAUSE = re.compile(r"[.!?;](?=\s|$)|[:,\n()\[\]]| [-–—/] ")
# A sentence also asks us to stop if it has a word from each side.
PAIRS = [
    (["stop.erase", "stop.take_off"], ["stop.our_list"]),
    (["stop.erase"], ["stop.their_details"]),
    (["stop.no_more"], ["stop.writing", "stop.their_details"]),
]


def in_text(own_words: str) -> bool:
    text = MENU.sub("", LINK_OR_ADDRESS.sub("link", own_words))
    return any(map(_asks_to_stop, END_OF_SENTENCE.split(text))) or _has_bare_word(text)


def in_subject(subject: str) -> bool:
    """What follows "Re:" is mostly our own subject, where only a word that stands by itself can be theirs."""
    folded = fold(subject)
    prefix = re.search(rf"{phrases('subjects.reply', 'subjects.forward').pattern} ?:", folded)
    return in_text(folded[: prefix.start()] if prefix else folded) or _has_bare_word(folded)


def _asks_to_stop(sentence: str) -> bool:
    folded = " ".join(words(sentence))
    if phrases("stop.small_print").search(folded):
        return False
    folded = phrases("stop.harmless").sub(" ", folded)
    if phrases("stop.phrases").search(folded):
        return True
    return any(phrases(*first).search(folded) and phrases(*second).search(folded) for first, second in PAIRS)


def _has_bare_word(text: str) -> bool:
    """Such as "Stop, please", but not "Stop by on Thursday"."""
    clauses = (words(clause) for clause in END_OF_CLAUSE.split(text))
    return any(
        " ".join(word for word in clause if word not in table("stop.fillers")) in table("stop.alone")
        for clause in clauses
    )
