"""All the details in a plain text at once. Names are in person_names.py, addresses in places/.

Extraction stores only what can be read as a value. Redaction also takes what merely looks like one.
"""

import re
from collections.abc import Iterable, Iterator

from organizations.values.mailboxes_in_text import DOTTED, ENDING, MAILBOX_LIKE, NAME, mailbox_spans
from organizations.values.numbers_in_text import YEARS, bare_number_spans, phone_spans
from organizations.values.social import profile
from organizations.values.text import FILLER
from organizations.values.types import Span

ACCOUNT = re.compile(r"(?<![\w./@-])(?:https?://)?[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}/[^\s<>\"]{0,300}[\w/]")
# Whatever could lead to a person, even where it is no value: for text that leaves for an outside service.
HANDLE = rf"(?:{NAME}\s{{0,2}})?@(?:\s{{0,2}}{DOTTED})?"
LINK = r"(?:https?://|www\.|mailto:|tel:)\S*|(?<![\w.-])[\w.-]{1,100}\.[a-z]{2,12}/\S+"
HANDLE_OR_LINK = re.compile(f"{HANDLE}|{LINK}", re.IGNORECASE)
HOST = re.compile(rf"(?<![\w.-])[\w.-]{{1,100}}\.{ENDING}")
DIGITS = re.compile(r"[+(]{0,2}\d(?:[ ()./·•_‐-―−-]{0,4}\d){5,}+")


def detail_spans(text: str, country: str = "") -> list[Span]:
    """Every account and mailbox, however it is spelled, and whatever may be a phone number. In order."""
    found = list(account_spans(text))
    found += mailbox_spans(filled(text, found))
    found += phone_spans(filled(text, found), country.upper(), generous=True)
    found += bare_number_spans(filled(text, found), country)
    return sorted(found, key=lambda span: span[0])


def traceable_spans(text: str) -> list[tuple[int, int]]:
    """Whatever has the shape of a mailbox, a handle, a link or a long number."""
    found = [(start, end) for start, end, _ in mailbox_spans(text)]
    found += [match.span() for pattern in (MAILBOX_LIKE, HANDLE_OR_LINK) for match in pattern.finditer(text)]
    return found + [match.span() for match in DIGITS.finditer(text) if not YEARS.fullmatch(match[0])]


def account_spans(text: str) -> Iterator[Span]:
    for link in ACCOUNT.finditer(text) if "/" in text else ():
        if account := profile(link[0]):
            yield link.start(), link.end(), account


def filled(text: str, spans: Iterable[Span]) -> str:
    """The text at its old length, without what has been found in it."""
    pieces, position = [], 0
    for start, end, _ in sorted(spans, key=lambda span: span[0]):
        if end > position:
            pieces += [text[position:start], FILLER * (end - max(start, position))]
            position = end
    return "".join([*pieces, text[position:]])
