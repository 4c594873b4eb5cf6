"""Telling a sender's own words from what they quote. An answer may stand above, below or between the quotes."""

import re

from organizations.values.text import fold, words
from organizations.values.words import phrases, table

LONGEST_INTRODUCTION = 300  # characters
FIELD = re.compile(r"[* ]*([a-z -]{1,20}?)[* ]*:")  # "From:", in some programs "*From:*"
RULE = re.compile(r"[-_=* ]{8,}")
OUR_LINK = re.compile(r"/u/[a-z0-9]{12}|/privacy/object")


def own_words(text: str) -> str:
    lines = text.splitlines()
    folded = [fold(line).strip() for line in lines]
    quoted = _marked(folded) | _unmarked(folded)
    kept = "\n".join("" if number in quoted else line for number, line in enumerate(lines))
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def _marked(lines: list[str]) -> set[int]:
    """The numbers of the lines that begin with ">", and of those that introduce them."""
    marked = {number for number, line in enumerate(lines) if line.startswith(">")}
    for number in range(len(lines)):
        if number not in marked and (end := _end_of_introduction(lines, number)):
            marked.update(range(number, end))
    return marked


def _unmarked(lines: list[str]) -> set[int]:
    """A quote without marks runs to the end of the notice that closes our message, or else to the end of the text."""
    notice = _our_notice(lines)
    start = next((number for number in range(len(lines)) if _opens_unmarked_quote(lines, number)), None)
    if start is None:
        return set(notice)
    end = notice.stop if notice.stop > start else len(lines)
    return {*range(_with_rule_above(lines, start), end), *notice}


def _opens_unmarked_quote(lines: list[str], number: int) -> bool:
    line = lines[number]
    if line.startswith("--") and " ".join(words(line)) in table("quotes.separators"):
        return not _is_marked_from(lines, number + 1)
    if _field(line) in table("quotes.from"):
        following = [_field(line) for line in lines[number + 1 : number + 9]]
        return sum(name in table("quotes.fields") for name in following) >= 2
    end = _end_of_introduction(lines, number)
    # Whoever answers below may begin right under the introduction, and quote further down.
    return bool(end) and not any(line.startswith(">") for line in lines[end : end + 30])


def _end_of_introduction(lines: list[str], number: int) -> int:
    """The line after "On 3 May, Ada <ada@…> wrote:", if that begins here, or else 0. It may be wrapped."""
    first = lines[number]
    if not first or first.startswith(">"):
        return 0
    may_be_wrapped = first.partition(" ")[0] in table("quotes.on") and not first.endswith((".", "!", "?"))
    for end in range(number + 1, number + (4 if may_be_wrapped else 2)):
        taken = lines[number:end]
        text = " ".join(taken)
        if len(text) > LONGEST_INTRODUCTION or not taken[-1] or taken[-1].startswith(">"):
            return 0
        if text.endswith(":"):
            has_sender_or_time = "@" in text or re.search(r"\d[:h.]\d\d\b|\b20\d\d\b", text)
            # In a language that we have no words for, the address and the marks below it tell.
            says_wrote = phrases("quotes.wrote").search(text) or (text.endswith(">:") and _is_marked_from(lines, end))
            return end if has_sender_or_time and says_wrote and not phrases("quotes.you").search(text) else 0
    return 0


def _is_marked_from(lines: list[str], number: int) -> bool:
    return next(filter(None, lines[number : number + 3]), "").startswith(">")


def _field(line: str) -> str:
    found = FIELD.match(line[:40])
    return found[1] if found else ""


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
