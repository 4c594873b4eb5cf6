"""Telling a sender's own words from what they quote. An answer may stand above, below or between the quotes."""

import re

from organizations.values.text import fold, words
from organizations.values.words import phrases, table

LONGEST_INTRODUCTION = 300  # characters
FIELD = re.compile(r"[* ]*([a-z -]{1,20}?)[* ]*:")  # "From:", in some programs "*From:*"
DATE = re.compile(r"\d[:h.]\d\d\b|\b20\d\d\b")  # or a time
ADDRESS = re.compile(r"<[^<>]*>")
RULE = re.compile(r"[-_=* ]{8,}")
SEPARATOR = re.compile(r"(?<!-)-{4,20} ?(\w[^-\n]{5,40})-{4,20}")
OUR_LINK = re.compile(r"/u/[a-z0-9]{12}|/privacy/object")


def own_words(text: str) -> str:
    lines = [part for line in text.splitlines() for part in _split_at_separator(line)]
    quoted = _quoted([fold(line).strip() for line in lines])
    kept = "\n".join("" if number in quoted else line for number, line in enumerate(lines))
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def _split_at_separator(line: str) -> list[str]:
    """Samsung's mail program runs "---- Original message ----" together with the answer and the quote."""
    found = SEPARATOR.search(line)
    if not found or line.lstrip().startswith(">") or " ".join(words(found[1])) not in table("quotes.separators"):
        return [line]
    return [part for part in line.partition(found[0]) if part.strip()]


def _quoted(lines: list[str]) -> set[int]:
    """The numbers of the lines that are not the sender's own."""
    notice = _our_notice(lines)
    quoted = {number for number, line in enumerate(lines) if line.startswith(">")} | set(notice)
    for number, line in enumerate(lines):
        if number in quoted or not line:
            continue
        if end := _end_of_header_lines(lines, number):
            has_marks = _is_marked_from(lines, end)
        elif end := _end_of_introduction(lines, number):
            # Whoever answers below may begin right under it, and quote further down.
            has_marks = any(later.startswith(">") for later in lines[end : end + 30])
        else:
            continue
        if not has_marks:  # then it runs to the end of the notice that closes our message, or of the text
            end = notice.stop if notice.stop > number else len(lines)
        quoted.update(range(_with_rule_above(lines, number), end))
    return quoted


def _end_of_header_lines(lines: list[str], number: int) -> int:
    """The line after "---Original Message---" or "From: … Sent: … To: …", if that begins here, or else 0."""
    has_separator = lines[number].startswith("--") and " ".join(words(lines[number])) in table("quotes.separators")
    if not (has_separator or _field(lines[number])):
        return 0
    fields = {other: name for other in range(number, min(number + 9, len(lines))) if (name := _field(lines[other]))}
    has_sender = not table("quotes.from").isdisjoint(fields.values())
    return max(fields, default=number) + 1 if has_separator or (has_sender and len(fields) >= 3) else 0


def _field(line: str) -> str:
    found = FIELD.match(line[:40])
    return found[1] if found and found[1] in table("quotes.from") | table("quotes.fields") else ""


def _end_of_introduction(lines: list[str], number: int) -> int:
    """The line after "On 3 May 2027, Ada <ada@…> wrote:", if that begins here, or else 0."""
    end = _end_of_wrapped(lines, number)
    text = " ".join(lines[number:end])
    if (
        len(text) > LONGEST_INTRODUCTION
        or not text.endswith(":")
        or phrases("quotes.you").search(ADDRESS.sub("", text))
    ):
        return 0
    # In a language that we have no words for, the address and the marks below it tell.
    says_wrote = phrases("quotes.wrote").search(text) or (text.endswith(">:") and _is_marked_from(lines, end))
    return end if says_wrote and ("@" in text or DATE.search(text)) else 0


def _end_of_wrapped(lines: list[str], number: int) -> int:
    """Mail programs break an introduction into up to three lines, of which the first has the date."""
    first, end = lines[number], number + 1
    if DATE.search(first) and (_begins_with_on(first) or phrases("quotes.wrote").search(first)):
        for line in lines[end : end + 2]:
            if not line or line.startswith(">") or _begins_with_on(line) or lines[end - 1].endswith(":"):
                break
            end += 1
    return end


def _begins_with_on(line: str) -> bool:
    return line.partition(" ")[0] in table("quotes.on")


def _is_marked_from(lines: list[str], number: int) -> bool:
    return next(filter(None, lines[number : number + 3]), "").startswith(">")


def _our_notice(lines: list[str]) -> range:
    """The lines from "This message is from" to the end of the right to object, where they have no marks."""
    last = _last_opening_with("quotes.right_to_object", lines, range(len(lines)))
    if last is None:
        return range(0)
    first = _last_opening_with("quotes.who_we_are", lines, range(max(last - 30, 0), last))
    end = last + 1
    while end < len(lines) and lines[end] and not OUR_LINK.search(lines[end - 1]):
        end += 1
    if end + 1 < len(lines) and OUR_LINK.search(lines[end + 1]):  # Outlook puts an empty line before it
        end += 2
    return range(_with_rule_above(lines, last if first is None else first), end)


def _last_opening_with(name: str, lines: list[str], numbers: range) -> int | None:
    return next((number for number in reversed(numbers) if phrases(name).match(lines[number])), None)


def _with_rule_above(lines: list[str], number: int) -> int:
    above = range(max(number - 2, 0), number)
    return next(
        (other for other in above if RULE.fullmatch(lines[other]) and not any(lines[other + 1 : number])), number
    )
