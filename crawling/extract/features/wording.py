"""What a value's own sentence says, and how much of that we do not understand."""

import re

from crawling.extract.context import MAX_LABEL
from crawling.extract.cues import OURS, SHORT, Cue
from crawling.extract.features.shown import Shown
from organizations.values.text import fold, words
from organizations.values.words import entries, phrases

HOME_NUMBER = phrases("cues.home_number")
WHAT_FOR = phrases("cues.mail", "cues.meeting")
PLACE_ENDINGS = tuple(entries("people.place_endings"))
EVENT_DATE = re.compile(r"\b[0-3]?\d(?:\. ?[01]?\d\. ?|/[01]?\d/|(?:\.|th|st|nd|rd|er)? [^\W\d]{3,9} )20\d\d\b")
LONG_PARAGRAPH = 3 * SHORT


def wording_features(shown: Shown) -> set[str]:
    # Of the words that we don't know, only the most alarming count.
    unknown = (
        one.__name__ for one in (maybe_name_beside, unknown_label, maybe_name_above, unknown_title) if one(shown)
    )
    return shown.which_of(FEATURES) | {next(unknown, "")} - {""}


def speaks_of_home(shown: Shown) -> bool:
    cues = shown.sentence | shown.context.beside | shown.context.heading
    return Cue.HOME in cues or (shown.kind == "phone" and _is_said_below_to_be_private(shown))


def _is_said_below_to_be_private(shown: Shown) -> bool:
    """ "Please note that this is a home number"."""
    below = shown.line_number + 1
    if below == len(shown.page.lines) or shown.page.around.has_values(below, below + 1):
        return False
    text = shown.page.lines[below].text
    return text.endswith(".") and bool(HOME_NUMBER.search(fold(text[:LONG_PARAGRAPH])))


def says_me(shown: Shown) -> bool:
    return Cue.ME in shown.sentence | shown.context.on_the_way and not shown.is_a_firms


def trader_says_me(shown: Shown) -> bool:
    return Cue.ME in shown.sentence | shown.context.on_the_way and shown.is_a_firms


def says_us(shown: Shown) -> bool:
    return bool(shown.sentence & (Cue.US | Cue.WE))


def unknown_prose(shown: Shown) -> bool:
    return _is_in_prose(shown) and not _is_about_the_organization(shown)


def our_prose(shown: Shown) -> bool:
    return _is_in_prose(shown) and _is_about_the_organization(shown)


def _is_in_prose(shown: Shown) -> bool:
    """The line above an address is mostly the name of a building, so there only its own line counts."""
    around = [text for text in (shown.before, shown.after) if shown.kind != "address" or text in shown.line.text]
    return shown.reader.is_unknown_prose(" ".join(around))


def _is_about_the_organization(shown: Shown) -> bool:
    says_what_for = shown.kind == "address" and WHAT_FOR.search(fold(shown.before))
    return bool(shown.sentence & (OURS | Cue.US | Cue.ITS_OWN) or says_what_for or shown.is_a_firms)


def in_paragraph(shown: Shown) -> bool:
    return len(shown.line.text) > LONG_PARAGRAPH


def near_date(shown: Shown) -> bool:
    return bool(EVENT_DATE.search(shown.lines_before))


def lone_name(shown: Shown) -> bool:
    """ "Vosskamp: 0561…". Where there are premises, such a word before an address is the name of the house."""
    context = shown.context
    if context.beside & OURS or shown.is_a_firms or (shown.kind == "address" and shown.has_premises):
        return False
    is_county = context.note.startswith(",")
    texts = [*context.titles, context.label, "" if is_county else context.note]
    alone = [text for text in texts if len(words(text)) == 1 and not words(text)[0].endswith(PLACE_ENDINGS)]
    return any(map(shown.reader.may_name_somebody, alone))


def maybe_name_beside(shown: Shown) -> bool:
    note = shown.after if len(shown.after) <= MAX_LABEL else ""
    return shown.reader.may_name_somebody(shown.last_words) or shown.reader.may_name_somebody(note)


def unknown_label(shown: Shown) -> bool:
    return Cue.STRANGER in shown.reader.read(shown.before)


def maybe_name_above(shown: Shown) -> bool:
    return Cue.STRANGERS in shown.context.on_the_way | shown.context.heading


def unknown_title(shown: Shown) -> bool:
    return Cue.STRANGER in shown.context.on_the_way | shown.context.heading


FEATURES = [
    speaks_of_home,
    says_me,
    trader_says_me,
    says_us,
    unknown_prose,
    our_prose,
    in_paragraph,
    near_date,
    lone_name,
]
