"""Every place where a page mentions a mailbox, number or address, whoever's it may be."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar
from urllib.parse import unquote

from crawling.extract.document import Document
from organizations.values.countries import AFRICA
from organizations.values.emails import email, is_placeholder
from organizations.values.finding import filled
from organizations.values.mailboxes_in_text import mailbox_spans
from organizations.values.numbers_in_text import phone_spans
from organizations.values.phones import phone
from organizations.values.places.finding import address_spans
from organizations.values.registers import register_spans
from organizations.values.text import FILLER
from organizations.values.types import Subject, Value
from organizations.values.words import either

# A page with more is a directory. We keep its beginning and its end, where its own details stand.
MAX_MENTIONS = 400
MAX_END = 75_000  # characters, at each end
MAX_DIRECT_LINKS = 2_000  # of a kind; more than MAX_MENTIONS, since many add nothing to their text
DIGIT = re.compile(r"\d")
WHATSAPP = re.compile(r"(?:\bwa\.me/|whatsapp(?:\.com/|://)send/?\?(?:.{0,300}&)?phone=)[+ ]?(\d{8,15})")
DUMMY_NUMBER = re.compile(either("templates.numbers"))
DUMMY_STREET = re.compile(either("templates.streets"), re.IGNORECASE)

Item = TypeVar("Item")


@dataclass(slots=True)
class Mention:
    value: Value
    start: int  # in Sheet.text
    end: int  # equal to start where the value is in the markup only


class Sheet:
    """A page's lines as one text, including the lines that hold only a link."""

    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.text = "\n".join([line.text for line in self.lines])
        self.starts = [0, *accumulate([len(line.text) + 1 for line in self.lines])]

    def line_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def end_of(self, line: int) -> int:
        return self.starts[line + 1] - 1

    def after(self, line: int, shown: str) -> int:
        """The position behind a link's text."""
        found = self.lines[line].text.find(shown, 0, 2000) if shown else -1
        return self.end_of(line) if found < 0 else self.starts[line] + found + len(shown)


def mentions_in(document: Document, sheet: Sheet, subject: Subject) -> list[Mention]:
    """In the page's order."""
    text = sheet.text
    if len(text) > 2 * MAX_END:
        text = text[:MAX_END] + FILLER * (len(text) - 2 * MAX_END) + text[-MAX_END:]
    spans = list(mailbox_spans(text))
    for offset, end in _passages(sheet, subject):
        if not (passage := text[offset:end]).strip(FILLER):
            continue
        found = register_spans(passage, subject.country)
        rest = filled(passage, [*found, *mailbox_spans(passage)])
        places = address_spans(rest, subject.country, subject.city)
        found += [*places, *phone_spans(filled(rest, places), subject.country)]
        spans += [(offset + start, offset + stop, value) for start, stop, value in found]
    mentions = [Mention(value, start, end) for start, end, value in spans]
    mentions += _linked(document, sheet, subject.country)
    mentions = sorted(
        (mention for mention in mentions if not is_dummy(mention.value)), key=lambda mention: mention.start
    )
    return _ends(mentions, MAX_MENTIONS)


def _ends(items: list[Item], most: int) -> list[Item]:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def is_dummy(value: Value) -> bool:
    """What a template came with."""
    if value.kind == "email":
        return is_placeholder(value.text)
    pattern = {"phone": DUMMY_NUMBER, "address": DUMMY_STREET}.get(value.kind)
    return bool(pattern and pattern.search(value.text))


def _passages(sheet: Sheet, subject: Subject) -> Iterator[tuple[int, int]]:
    """Most of a page is prose and menus, which the costly patterns need not see."""
    if subject.country in AFRICA or subject.country == "IE":
        yield 0, len(sheet.text)
        return
    first = last = -9
    for index, line in enumerate(sheet.lines):
        if DIGIT.search(line.text):
            if index - last > 7:
                if first >= 0:
                    yield _passage(sheet, first, last)
                first = index
            last = index
    if first >= 0:
        yield _passage(sheet, first, last)


def _passage(sheet: Sheet, first: int, last: int) -> tuple[int, int]:
    return sheet.starts[max(0, first - 4)], sheet.end_of(min(last + 2, len(sheet.lines) - 1))


def _linked(document: Document, sheet: Sheet, country: str) -> Iterator[Mention]:
    """What a link's target alone gives. Where its text shows a value, that counts: targets outlive their templates."""
    direct = [(index, href, shown) for index, line in enumerate(sheet.lines) for href, shown in line.direct]
    for index, href, shown in _ends(direct, MAX_DIRECT_LINKS):
        position = sheet.after(index, shown)
        values = _only_in_target(href, shown, sheet.lines[index].text, country)
        yield from (Mention(value, position, position) for value in values if value)
    chats = [link for link in document.links if "wa.me" in link.url or "whatsapp" in link.url]
    for link in _ends(chats, MAX_DIRECT_LINKS):
        if value := _whatsapp(link.url, country):
            position = sheet.after(link.line, link.text)
            yield Mention(value, position, position)


def _only_in_target(href: str, shown: str, line: str, country: str) -> list[Value | None]:
    scheme, _, target = unquote(href[:400]).partition(":")
    if scheme.lower() == "mailto":
        return [] if any(mailbox_spans(shown)) else list(map(email, re.split("[,;]", target.partition("?")[0])))
    if scheme.lower() == "whatsapp":
        return [_whatsapp(href[:400], country)]
    shows_number = any(phone_spans(f"Tel {shown[:200]}", country)) and shown in line
    return [] if shows_number and not re.fullmatch(r"[1-9][\d .-]*", shown) else [phone(target, country)]


def _whatsapp(url: str, country: str) -> Value | None:
    found = WHATSAPP.search(unquote(url))
    value = found and (phone(f"+{found[1]}") if found[1][0] != "0" else phone(found[1], country))
    return replace(value, parts={"whatsapp": "yes"}) if value else None
