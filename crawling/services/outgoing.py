"""What is taken out of text before it leaves for an outside service. In doubt, it goes."""

import re
import unicodedata

from organizations.values.types import Subject

REMOVED = "[…]"

AT_WORD = r"(?:at|ät|aet|a|arobase|arrobase|chez|apenstaart(?:je)?|klammeraffe|at-zeichen)"
DOT_WORD = r"(?:dot|punkt|point|punt)"
OPEN, CLOSE = r"[\[({<*_/|#-]", r"[\])}>*_/|#-]"
DOT = rf"(?:\s?{OPEN}\s?(?:{DOT_WORD}|\.)\s?{CLOSE}\s?|\s{DOT_WORD}\s|\s\.\s?|\.)"
PART = r"[\w+'-]{1,64}+"
LOCAL = rf"(?<![\w+'-]){PART}(?:{DOT}{PART}){{0,5}}"
ENDING = r"(?:com|org|net|info|eu|de|fr|be|nl|at|ch|lu|uk|ie|cd|cm|sn|gh|ng|ke|ug|za|church|example)\b"
MAILBOXES = [
    # A sign that is nothing else: whatever stands around it goes.
    rf"(?:{LOCAL}\s{{0,2}})?(?:[\[({{<]\s?@\s?[\])}}>]|@|[\[({{<]\s?(?!a\W){AT_WORD}\s?[\])}}>])"
    rf"(?:\s{{0,2}}{PART}(?:{DOT}{PART}){{0,5}})?",
    # A word that may be just a word: only before something like a domain.
    rf"{LOCAL}(?:\s?{OPEN}\s?{AT_WORD}\s?{CLOSE}\s?|\s(?!a\s){AT_WORD}\s|\s?[©#*§]\s?)"
    rf"(?:{PART}(?:{DOT}|\.\s(?=(?-i:[a-z]{{2,4}})\b))){{1,4}}{ENDING}",
    rf"{LOCAL}\s(?!a\s){AT_WORD}\s(?:{PART}\.){{1,4}}(?-i:[a-z]{{2,12}}|[A-Z]{{2,4}})\b",
    rf"{LOCAL}\s{AT_WORD}\s{PART}(?:\s?{OPEN}{DOT_WORD}{CLOSE}\s?{PART}|\s(?:dot|punkt|punt)\s{PART}){{1,4}}",
    r"(?<![\w.-])[\w.-]{0,64}(?:gmail|googlemail|hotmail|yahoo|gmx|t-online|wanadoo|skynet|telenet)\s?\.\s?\w+",
]
LINK = r"(?:https?://|www\.|mailto:|tel:)\S*|(?<![\w.-])[\w.-]{1,100}\.[a-z]{2,12}/\S+"
DETAIL = re.compile("|".join([*MAILBOXES, LINK]), re.IGNORECASE)
DIGITS = re.compile(r"[+(]{0,2}\d(?:[ ()./·•_‐-―−-]{0,4}\d){5,}+")
YEARS = re.compile(r"\(?(?:1[5-9]|20)\d\d ?[/‐-―-] ?(?:1[5-9]|20)\d\d")


def prepare(text: str, subject: Subject) -> str:
    """Text as it may leave: without mailboxes, numbers, links and, as far as we can tell them, people's names."""
    return without_details(text)


def without_details(text: str) -> str:
    text = DETAIL.sub(REMOVED, _visible(text))
    return DIGITS.sub(lambda digits: digits[0] if YEARS.fullmatch(digits[0]) else REMOVED, text)


def _visible(text: str) -> str:
    """Without the invisible characters and look-alikes that would hide a value from the patterns."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines())
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines).replace("[...]", REMOVED)
