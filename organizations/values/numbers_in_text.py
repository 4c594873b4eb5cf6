"""Where phone numbers stand in plain text, told from dates, amounts and identifiers."""

import re
from collections.abc import Iterator

from organizations.values.phones import dials_without_zero, e164, phone
from organizations.values.text import FILLER, fold
from organizations.values.types import Span, Value
from organizations.values.words import phrases

IDENTIFIER = phrases("cues.identifier")
PHONE = phrases("cues.phone")

YEARS = re.compile(r"\(?(?:1[5-9]|20)\d\d ?[/‐-―-] ?(?:1[5-9]|20)\d\d")

RUN = re.compile(r"(?<![\d+])(?:\(?\+ ?\(?|\()?\d(?:[ ()./\-–‑‐−·]{0,4}\d){5,80}")
NO_NUMBER = re.compile(
    r"""(?<![\d.])(?<!\d\d[ /-])(?:
        [0-3]?\d\.\ ?[01]?\d\.(?:\ ?(?:19|20)\d\d|\d\d|(?=\ ?[-–]))(?![\d]|\.\d)  # dates
        |[0-3]?\d[/-][01]?\d[/-](?:19|20)\d\d\b|(?:19|20)\d\d-[01]\d-[0-3]\d)
    |(?<![\d.:])(?:[012]?\d(?:[.:][0-5]\d)?\ ?[-–]\ ?)?
        [012]?\d(?::[0-5]\d|(?:\.[0-5]\d)?\ ?(?:Uhr|h|uur|u|am|pm)\b|h\d\d)  # times
    |(?<![\d.])(?<!\d[ /])[012]?\d\.[0-5][05]\ ?[-–]\ ?[012]?\d\.[0-5][05](?![\d.])
    |\b[A-Z]{2}\d\d(?:\ ?[A-Z\d]{4}){3,7}(?:\ ?\d{1,3}\b)?  # bank accounts
    |(?<![\d.])(?<!\d[ ])[01]\d/(?:19|20)\d\d(?!\d)(?![ .-]\d{1,4}(?![\d/]))  # months
    |(?:https?://|www\.)[^\s,;]{1,300}""",
    re.VERBOSE,
)
GROUP = re.compile(r"\(?\+? ?\(?\d+\)?")
ROUND = re.compile(r"\d{1,3}(?:[ .]\d{3})*[ .]000")
MAX_GROUPS = 9


def phone_spans(text: str, country: str, generous: bool = False) -> Iterator[Span]:
    """Valid numbers that are labelled or written as phone numbers are; if generous, the invalid ones too."""
    if not RUN.search(text):
        return
    text = _without_other_numbers(text)
    labelled_until = -9
    for run in RUN.finditer(text):
        label = _label(text[max(0, run.start() - 45) : run.start()])
        if run.start() - labelled_until < 7:
            label = label or "phone"
        is_glued = text[run.start() - 1 : run.start()].isalpha() or re.match(
            r" ?[€$£%]|,\d\d\b(?! ?\d)|[A-Z]\d", text[run.end() : run.end() + 5]
        )
        if label != "phone" and "+" not in run[0][:2] and (is_glued or (label and not generous)):
            continue
        for start, end, number in _numbers(run[0], country, label == "phone", generous):
            labelled_until = run.start() + end if label == "phone" else labelled_until
            yield run.start() + start, run.start() + end, Value("phone", number, number)


def bare_number_spans(text: str, country: str) -> Iterator[Span]:
    """Digits that can be dialled, though nothing says so: without a label, a zero or spaces, or glued to a word."""
    if not RUN.search(text):
        return
    for run in RUN.finditer(_without_other_numbers(text)):
        is_long = sum(map(str.isdigit, run[0])) >= 8 and not (YEARS.fullmatch(run[0]) or ROUND.fullmatch(run[0]))
        if is_long and (number := phone(run[0], country)):
            yield run.start(), run.end(), number


def _without_other_numbers(text: str) -> str:
    return NO_NUMBER.sub(lambda match: FILLER * len(match[0]), text)


def _label(before: str) -> str:
    """ "phone", "identifier" or "": what the last words before a number announce."""
    before = fold(re.split(r"[\d\0]", before)[-1])
    before = "\n".join(before.split("\n")[-2 if not before.rpartition("\n")[2].strip() else -1 :])
    ends = {
        name: max((match.end() for match in pattern.finditer(before)), default=-1)
        for name, pattern in [("identifier", IDENTIFIER), ("phone", PHONE)]
    }
    if max(ends.values()) >= 0:
        return max(ends, key=lambda name: ends[name])
    return "phone" if re.search(r"[☎📞📱✆☏]|(?<!\w)[tmfp] ?[:.]? ?$", before) else ""


def _numbers(run: str, country: str, is_labelled: bool, generous: bool) -> Iterator[tuple[int, int, str]]:
    """A run of digits may be several numbers, or one with something else before or after it."""
    groups = list(GROUP.finditer(run))
    first = found_until = 0
    while first < len(groups):
        start = groups[first].start() + (groups[first][0][0] == " ")
        gap = run[groups[first - 1].end() : start]
        may_begin = first == 0 or (gap.strip(".") and (first == found_until or run[start] in "0(" or len(gap) > 1))
        for last in _ends(run, groups, first) if may_begin else []:
            written = run[start : groups[last].end()]
            written = (
                written.rstrip(")") if "(" not in written else written.lstrip("(") if ")" not in written else written
            )
            if number := _number(written, country, is_labelled, generous and first == 0 and last == len(groups) - 1):
                begin = run.index(written, start)
                yield begin, begin + len(written), number
                first, found_until = last, last + 1
                break
        else:
            if first > MAX_GROUPS and not generous:
                return
        first += 1


def _ends(run: str, groups: list[re.Match[str]], first: int) -> list[int]:
    """The groups that a number may end with, the likeliest first."""
    ends, digits = [], 0
    for index in range(first, min(first + MAX_GROUPS, len(groups))):
        digits += len(groups[index][0].strip("()+ "))
        if digits > 17:
            break
        rest = run[groups[index].end() :][:40]
        if digits >= 6 and not re.match(r"\.\d", rest):
            ends.append(index)
            another_follows = re.match(r" ?[/–-]? ?\(?0[1-9](?:\D{0,3}\d){7}| ?/ ?-?\d| [–-] \d(?:\D?\d){4}| \(", rest)
            if another_follows and digits >= (
                11 if "+" in groups[first][0] else 9 if groups[first][0].lstrip("(")[0] == "0" else 8
            ):
                break
    return ends[::-1]


def _number(written: str, country: str, is_labelled: bool, may_be_invalid: bool) -> str:
    digits = re.sub(r"\D", "", written)
    is_international = "+" in written[:2] or digits.startswith("00")
    if is_international or digits[0] == "0":
        if not is_labelled and (len(digits) < 8 or re.match(r"0[.,]\d|\d\d/(?:19|20)\d\d\b(?![ .]?\d)", written)):
            return ""
        number = e164(written, country)
        if number or not may_be_invalid or not 8 <= len(digits) <= 17:
            return number
        return f"+{digits.lstrip('0')}" if is_international else digits
    is_grouped = re.fullmatch(r"\(\d{2,3}\).*|\d{1,3}([ .-])\d{2,3}(?:\1\d{2,3}){1,3}", written)
    if not is_labelled and not is_grouped and not (len(digits) == 12 and digits == written):
        return ""
    abroad = e164(f"+{written.lstrip('(')}", "") if len(digits) > 10 else ""
    if abroad and (is_labelled or e164(written, country) == abroad):
        return abroad
    at_home = e164(written, country) if dials_without_zero(country) or (is_labelled and len(digits) > 8) else ""
    if not is_labelled and ROUND.fullmatch(written):
        return ""
    return at_home or (digits if may_be_invalid and is_labelled else "")
