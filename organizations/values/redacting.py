"""Taking something out of a text, and leaving a mark where it stood."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from organizations.values import finding
from organizations.values.person_names import name_spans
from organizations.values.places.finding import address_spans
from organizations.values.types import Subject, Value

REDACTED = "[…]"
SEVERAL = re.compile(rf"{re.escape(REDACTED)}(?:[ .-]{{0,2}}{re.escape(REDACTED)})+")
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
        spans += finding.mailbox_like_spans(finding.filled(visible, details))
    return redact(visible, spans, mark) if spans else text


def redact_addresses(text: str, subject: Subject, may_stay: Callable[[Value], bool] = lambda address: False) -> str:
    addresses = address_spans(text, subject.country, subject.city)
    return redact(text, [(start, end) for start, end, address in addresses if not may_stay(address)])


def redact_traceable(text: str) -> str:
    """For text that we exchange with an outside service. In doubt, it goes."""
    text = _plain(text)
    return redact(text, finding.traceable_spans(text))


def redact_people(text: str, subject: Subject) -> str:
    """Also without people's names, as far as we can tell them, and hosts, which are often named after a person."""
    own = f"{subject.name} {subject.city}"
    text = finding.HOST.sub(
        lambda host: host[0] if host[0].lower() in own.lower() else REDACTED, redact_traceable(text)
    )
    return SEVERAL.sub(REDACTED, redact(text, name_spans(text, own)))


def _plain(text: str) -> str:
    """Without the invisible characters and look-alikes that would hide a value from the patterns."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines())
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines).replace("[...]", REDACTED)
