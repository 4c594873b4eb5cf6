"""Whether somebody seems to ask us to stop. In doubt they do: that only holds outreach until a person has looked.

The rules name the tables under [stop] in values/words/*/mail.toml, where en/ says what each is for.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from organizations.values.text import fold, words
from organizations.values.words import phrases, table


@dataclass
class Rule:
    """Fits a text that has a word from each table in `needs`, in any order, and none from those in `unless`."""

    needs: list[str]
    unless: tuple[str, ...] = ()

    def fits(self, folded: str) -> bool:
        return all(_has(name, folded) for name in self.needs) and not any(_has(name, folded) for name in self.unless)


WITHIN_A_CLAUSE = [
    Rule(["objecting"]),  # "We object."
    Rule(["unsubscribing"], unless=("our_subject",)),  # but not "Flyer austragen"
    Rule(["negation", "contacting", "us"]),  # "Don't write to us."
    Rule(["negation", "contacting", "again"]),  # "No need to follow up."
    Rule(["negation", "contacting", "wishing"]),  # "We prefer not to be contacted."
    Rule(["negation", "mail", "again"]),  # "No further e-mails."
    Rule(["negation", "mail", "wishing"]),  # "We don't want these messages."
    Rule(["negation", "mail", "sending", "us"], unless=("our_subject",)),  # "Don't send us e-mails."
    Rule(["negation", "sending", "again"], unless=("our_subject",)),  # "Don't send any more."
    Rule(["negation", "sending", "wishing"], unless=("our_subject",)),  # "I'd rather not get these."
    Rule(["negation", "using", "their_details"]),  # "Do not use this address."
    Rule(["erasing", "their_details"], unless=("our_subject",)),  # "Delete our data."
    Rule(["erasing", "our_list"], unless=("our_subject",)),  # "Remove St Anne's from your list."
    Rule(["taking_off", "our_list"], unless=("our_subject", "joining")),  # "Take the parish off your list."
    Rule(["erasing", "mailing_list"]),  # "Remove the book club from your mailing list."
    Rule(["taking_off", "mailing_list"], unless=("joining",)),
    Rule(["removing_us"], unless=("our_subject",)),  # but not "Remove us from the March collection."
    Rule(["removing_us", "our_list"]),
]
WITHIN_A_SENTENCE = [  # German has a comma here: "Hören Sie auf, uns zu schreiben."
    Rule(["ceasing", "contacting"]),
    Rule(["ceasing", "mail"]),
    Rule(["ceasing", "sending"], unless=("our_subject",)),
    Rule(["ceasing", "using", "their_details"]),
]

LINK = re.compile(r"(?<!\S)\S*?(?:https?://|www\.)\S*(?<![.,;!?])")
ADDRESS = re.compile(r"(?<!\S)[^\s@]*@\S*(?<![.,;!?])")
END_OF_PARAGRAPH = re.compile(r"(?<!,)\n\n")  # a greeting belongs to what follows it
# A line break ends a sentence only before a capital: mail programs wrap long ones.
END_OF_SENTENCE = re.compile(r"[.!?;](?=\s|$)|(?<![,\n])\n(?=[A-Z][a-z]* [a-z])")
END_OF_CLAUSE = re.compile(r"[:,|()\[\]]| [-–—/] ")
MOST_WORDS_IN_A_LABEL = 3


def in_text(own_words: str, by_a_program: bool = False) -> bool:
    text = _without_menus(ADDRESS.sub("mailto", LINK.sub("www", own_words)))
    return any(map(_asks_to_stop, set(_sentences(text, by_a_program))))


def in_subject(subject: str, by_a_program: bool = False) -> bool:
    """What follows "Re:" is mostly our own subject, where only a word that stands by itself can be theirs."""
    folded = fold(subject)
    if by_a_program:  # it repeats our subject after words of its own choice, or has a newsletter's headline
        return _is_bare_word(folded)
    prefix = re.search(rf"{phrases('subjects.reply', 'subjects.forward').pattern} ?:", folded)
    return in_text(folded[: prefix.start()] if prefix else folded) or any(
        map(_has_bare_word, END_OF_SENTENCE.split(folded))
    )


def _without_menus(text: str) -> str:
    """Such as "Privacy | Unsubscribe" under a signature. A longer remark in such a line stays."""
    first, *lines = text.split("\n")
    kept = [
        "|".join(cell for cell in line.split("|") if not _is_label(cell)) if "|" in line else line for line in lines
    ]
    return "\n".join([first, *kept])


def _is_label(cell: str) -> bool:
    return len(words(cell)) <= MOST_WORDS_IN_A_LABEL and not _is_personal(cell)


def _sentences(text: str, by_a_program: bool) -> Iterator[str]:
    """Without what a footer says. Small print runs on to the end of its paragraph."""
    is_opening = True
    for paragraph in END_OF_PARAGRAPH.split(text):
        in_small_print = False
        for sentence in filter(str.strip, END_OF_SENTENCE.split(paragraph)):
            in_small_print = in_small_print or _has("small_print", _folded(sentence))
            if in_small_print:
                yield from filter(_is_of_the_sender, _clauses(sentence))
            elif is_opening or not by_a_program or _is_personal(sentence):  # not a newsletter's bare "Unsubscribe"
                yield sentence
            is_opening = False


def _is_of_the_sender(clause: str) -> bool:
    """Such as the end of "If you would like to help, stop writing to us"."""
    return (_has("us", clause) or _has("speaker", clause)) and not _has("small_print", clause)


def _is_personal(text: str) -> bool:
    return bool(phrases("stop.us", "stop.speaker", "stop.asking").search(_folded(text)))


def _asks_to_stop(sentence: str) -> bool:
    clauses = [phrases("stop.harmless").sub("", clause) for clause in _clauses(sentence)]
    return (
        any(rule.fits(clause) for clause in set(clauses) for rule in WITHIN_A_CLAUSE)
        or any(rule.fits(" ".join(clauses)) for rule in WITHIN_A_SENTENCE)
        or _has_bare_word(sentence)
    )


def _clauses(sentence: str) -> list[str]:
    """Folded."""
    parts = map(_folded, END_OF_CLAUSE.split(sentence))
    return [clause for part in parts for clause in phrases("stop.conjunctions").split(part) if clause]


def _has_bare_word(sentence: str) -> bool:
    """Such as "Stop, please", but not "Stop by on Thursday"."""
    return any(_is_bare_word(part) for line in sentence.splitlines() for part in END_OF_CLAUSE.split(line))


def _is_bare_word(text: str) -> bool:
    return " ".join(word for word in words(text) if word not in table("stop.fillers")) in table("stop.alone")


def _has(name: str, folded: str) -> bool:
    return bool(phrases(f"stop.{name}").search(folded))


def _folded(text: str) -> str:
    return " ".join(words(text))
