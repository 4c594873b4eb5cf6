"""What is taken out of text before it leaves for an outside service. In doubt, it goes."""

import re
import unicodedata

from organizations.redacting import forgotten_phrases, phrase_spans
from organizations.values.finding import SPELLED_DOT, address_spans, mailbox_spans
from organizations.values.person_names import name_spans
from organizations.values.redacting import REDACTED, redact
from organizations.values.types import Subject

# Beyond the mailboxes that extraction recognizes: half of one, or one that is spelled too oddly to be used.
AT_SIGN = r"[\[({<] ?(?:@|at|ät|aet|arobase|chez|apenstaart(?:je)?|klammeraffe) ?[\])}>]|@"
AT_WORD = r"(?:at|ät|arobase|arrobase|chez|apenstaart(?:je)?|klammeraffe|at-zeichen|[©#*§])"
DOT = rf"(?:{SPELLED_DOT}| \. ?|\.)"
PART = r"[\w+'-]{1,64}+"
DOTTED = rf"(?<![\w+'-]){PART}(?:{DOT}{PART}){{0,5}}"
ENDING = r"(?:com|org|net|info|eu|de|fr|be|nl|at|ch|lu|uk|ie|cd|cm|sn|gh|ng|ke|ug|za|example)\b"
MAILBOX_LIKE = [
    rf"(?:{DOTTED}\s{{0,2}})?(?:{AT_SIGN})(?:\s{{0,2}}{PART}(?:{DOT}{PART}){{0,5}})?",
    rf"{DOTTED}(?:\s[-*/]?{AT_WORD}[-*/]?\s|[©#*§])(?:{PART}{DOT}){{1,4}}{ENDING}",
    r"(?<![\w.-])[\w.-]{0,64}(?:gmail|googlemail|hotmail|yahoo|gmx|t-online|wanadoo|skynet|telenet) ?\. ?\w+",
]
LINK = r"(?:https?://|www\.|mailto:|tel:)\S*|(?<![\w.-])[\w.-]{1,100}\.[a-z]{2,12}/\S+"
DETAIL = re.compile("|".join([*MAILBOX_LIKE, LINK]), re.IGNORECASE)
HOST = re.compile(rf"(?<![\w.-])[\w.-]{{1,100}}\.{ENDING}")  # often named after a person
DIGITS = re.compile(r"[+(]{0,2}\d(?:[ ()./·•_‐-―−-]{0,4}\d){5,}+")
YEARS = re.compile(r"\(?(?:1[5-9]|20)\d\d ?[/‐-―-] ?(?:1[5-9]|20)\d\d")
SEVERAL_REMOVED = re.compile(rf"{re.escape(REDACTED)}(?:[ .-]{{0,2}}{re.escape(REDACTED)})+")


def prepare(text: str, subject: Subject) -> str:
    """Text as it may leave: without mailboxes, numbers, links and, as far as we can tell them, people's names."""
    own = f"{subject.name} {subject.city}"
    text = HOST.sub(lambda host: host[0] if host[0].lower() in own.lower() else REDACTED, without_details(text))
    text = redact(text, name_spans(text, own))
    return SEVERAL_REMOVED.sub(REDACTED, text)


def without_details(text: str) -> str:
    text = DETAIL.sub(REDACTED, _visible(text))
    text = redact(text, [(start, end) for start, end, _ in mailbox_spans(text)])
    return DIGITS.sub(lambda digits: digits[0] if YEARS.fullmatch(digits[0]) else REDACTED, text)


def to_keep(text: str) -> str:
    """What a search says of other people's pages, without mailboxes, numbers and the names that we have erased."""
    text = without_details(text[:1000])
    return redact(text, sorted(set(phrase_spans(text, forgotten_phrases()))))[:300]


def without_streets(text: str, subject: Subject) -> str:
    """One may be a person's home, and no description needs any."""
    return redact(text, [(start, end) for start, end, _ in address_spans(text, subject.country, subject.city)])


def _visible(text: str) -> str:
    """Without the invisible characters and look-alikes that would hide a value from the patterns."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines())
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines).replace("[...]", REDACTED)
