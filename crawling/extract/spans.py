"""Where mailboxes and phone numbers stand in plain text."""

import re

from organizations.values.emails import email
from organizations.values.phones import phone
from organizations.values.types import Value

MAILBOX = re.compile(
    r"(?<![\w.+-])([\w.+-]{1,64})(?:@| ?[\[(](?:at|arobase)[\])] ?)((?:[\w-]{1,63}\.){1,6}[a-zA-Z]{2,24})"
)
NUMBER = re.compile(r"(?<![\w+])(?:\+|\(?0)\d[\d ()./-]{5,22}\d")
DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d{4}|-)")


def detail_spans(text: str, country: str = "") -> list[tuple[int, int, Value]]:
    """Every mailbox, however it is spelled, and every phone number, in order and without overlap."""
    found = [(*match.span(), email(f"{match[1]}@{match[2]}")) for match in MAILBOX.finditer(text)]
    rest = MAILBOX.sub(lambda match: "x" * len(match[0]), text)
    found += [(*match.span(), phone(match[0], country)) for match in NUMBER.finditer(rest) if not DATE.match(match[0])]
    return sorted(((start, end, value) for start, end, value in found if value), key=lambda span: span[0])
