"""Taking something out of a text, and leaving a mark where it stood."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from organizations.values import finding
from organizations.values.mailboxes_in_text import mailbox_like_spans
from organizations.values.places.finding import address_spans
from organizations.values.types import Subject, Value

REDACTED = "[…]"
INVISIBLE_CHARACTERS = "\0\u00ad\u200b\u200c\u200d\u2060\ufeff"
INVISIBLE = re.compile(f"[{INVISIBLE_CHARACTERS}]")


def redact(text: str, spans: Iterable[tuple[int, int]], mark: str = REDACTED) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], mark]
        position = max(position, end)
    return "".join([*kept, text[position:]])


def redact_spellings(text: str, spellings: Iterable[str]) -> str:
    for spelling in sorted(spellings, key=len, reverse=True):  # or a short one would break up a longer one
        text = text.replace(spelling, REDACTED)
    return text


def redact_details(
    text: str, country: str, may_stay: Callable[[Value], bool], *, in_doubt: bool = True, mark: str = REDACTED
) -> str:
    """Mailboxes, numbers and accounts go unless they `may_stay`. `in_doubt`, so does what only looks like a mailbox."""
    visible = INVISIBLE.sub("", text)
    details = finding.detail_spans(visible, country)
    spans = [(start, end) for start, end, value in details if not may_stay(value)]
    if in_doubt:
        spans += mailbox_like_spans(finding.filled(visible, details))
    return redact(visible, spans, mark) if spans else text


def redact_addresses(text: str, subject: Subject, may_stay: Callable[[Value], bool]) -> str:
    addresses = address_spans(text, subject.country, subject.city)
    return redact(text, [(start, end) for start, end, address in addresses if not may_stay(address)])


def redact_traceable(text: str) -> str:
    """For text that we exchange with an outside service. In doubt, it goes."""
    text = plain_text(text)
    return redact(text, finding.traceable_spans(text))


def plain_text(text: str) -> str:
    """Without the invisible characters and look-alikes that would hide a value from the patterns."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines())
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines).replace("[...]", REDACTED)
