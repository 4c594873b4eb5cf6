"""Where phone numbers stand in plain text, told from dates, amounts and identifiers."""

import re
from collections.abc import Iterator

from organizations.values.phones import before_renumbering, dials_without_zero, e164, phone
from organizations.values.second_numbers import ENDING, WHOLE, second_numbers
from organizations.values.text import FILLER, fold
from organizations.values.types import Span, Value
from organizations.values.words import any_of, phrases

IDENTIFIER = phrases("cues.identifier")
PHONE = phrases("cues.phone")
FAX = phrases("cues.fax")

PHONE_SIGN = re.compile("[☎📞📱✆☏]")
YEARS = re.compile(r"\(?(?:1[5-9]|20)\d\d ?[/‐-―-] ?(?:1[5-9]|20)\d\d")

# Each of these two first looks ahead for the characters that it can begin with, which spares it most of a text.
RUN = re.compile(r"(?=[(+\d])(?:\(?(?<!\+)\+{1,2} ?\(?|(?<![\d+])\(?)\d(?:[ ()./\-–—‑‐−·•]{0,4}\d){5,80}")
NO_NUMBER = re.compile(
    r"""(?=[\dA-Zhw])(?:
    (?<![\d.])(?<!\d\d[ /-])(?:
        [0-3]?\d\.\ ?[01]?\d\.(?:\ ?(?:19|20)\d\d|\d\d|(?=\ ?[-–]))(?![\d]|\.\d)  # dates
        |[0-3]?\d[/-][01]?\d[/-](?:19|20)\d\d\b|(?:19|20)\d\d-[01]\d-[0-3]\d)
    |(?<![\d.:])(?:[012]?\d(?:[.:][0-5]\d)?\ ?[-–]\ ?)?
        [012]?\d(?::[0-5]\d|(?:\.[0-5]\d)?\ ?(?:Uhr|h|uur|u|am|pm)\b|h\d\d)  # times
    |(?<![\d.])(?<!\d[ /])[012]?\d\.[0-5][05]\ ?[-–]\ ?[012]?\d\.[0-5][05](?![\d.])
    |\b[A-Z]{2}\d\d(?:\ ?[A-Z\d]{4}){3,7}(?:\ ?\d{1,3}\b)?  # bank accounts
    |(?<![\d.])(?<!\d[ ])[01]\d/(?:19|20)\d\d(?!\d)(?![ .-]\d{1,4}(?![\d/]))  # months
    |(?:https?://|www\.)[^\s,;]{1,300})""",
    re.VERBOSE,
)
# As designers set them: "030 | 23125100", "[030] 23125100", "044'221'10'10".
STYLED = re.compile(r"[\[+0](?<!\d.)(?<!\d[ .-].)(?:[+0]\d{2,4}\]|\d{2,4}(?: ?[|_'’] ?\d{2,8}){1,4})")
PLAIN_SIGNS = str.maketrans("[]|_'’", "()    ")
ODD_SPACE = re.compile("[\u00a0\u2009\u202f]")
GROUP = re.compile(r"\(?\+{0,2} ?\(?\d+\)?")
ROUND = re.compile(r"\d{1,3}(?:[ .]\d{3})*[ .]000")
# A currency, cents, or the rest of a code.
NO_PHONE_BEFORE = re.compile(rf" ?(?i:{any_of('numbers.currencies')})(?![^\W\d])|,\d\d\b(?! ?\d)|[A-Z]\d")
GROUPED = re.compile(r"\(\d{2,3}\).*|\d{1,3}([ .-])\d{2,3}(?:\1\d{2,3}){1,3}|\d{2,3}([ -])(?:\d{2,3}\2){1,2}\d{4}")
ANOTHER = re.compile(r" ?[/–-]? ?\(?0[1-9](?:\D{0,3}\d){7}| ?/ ?-?\d| [–-] \d(?:\D?\d){4}| \(")
BLANKED_DIGITS = re.compile(r"[ .-]?(?:[xX]{2}|\*{2})")  # a template's "030 2312 XXXX"
SPACED_DATE = re.compile(r"[0-3]\d [01]\d (?:19|20)\d\d")
REMARK = re.compile(r" ?\([^()\n]{1,20}\)")
LABEL_WITHIN = 45  # characters before a number
MAX_GROUPS = 9


def phone_spans(text: str, country: str, generous: bool = False) -> Iterator[Span]:
    """Valid numbers that are labelled or written as phone numbers are; if generous, the invalid ones too.

    The span of a number that is written as a mere ending begins with the number that it completes.
    """
    text = STYLED.sub(lambda styled: styled[0].translate(PLAIN_SIGNS), ODD_SPACE.sub(" ", text))
    if not RUN.search(text):
        return
    text = _without_other_numbers(text)
    position, labelled_until = 0, -9
    while run := RUN.search(text, position):
        position = run.end()
        label = _label(text[max(0, run.start() - LABEL_WITHIN) : run.start()])
        if run.start() - labelled_until < 7:
            label = label or "phone"
        is_glued = text[run.start() - 1 : run.start()].isalpha() or NO_PHONE_BEFORE.match(text, run.end())
        if label != "phone" and "+" not in run[0][:2] and (is_glued or (label and not generous)):
            continue
        if BLANKED_DIGITS.match(text, run.end()) and not generous:
            continue
        for start, end, number in _numbers(run[0], country, label == "phone", generous):
            first = run.start() + start, run.start() + end, Value("phone", number, number)
            spans = [first, *_completions(text, first, generous)]
            yield from spans
            labelled_until = spans[-1][1] if label == "phone" else labelled_until
            if len(spans) > 1:
                position = spans[-1][1]
                break


def _completions(text: str, first: Span, generous: bool) -> Iterator[Span]:
    start, end, number = first
    if not ENDING.match(text, end) or e164(number.key, "") != number.key:
        return
    for ending, second in second_numbers(text, start, end, number.key):
        if len(ending.digits) >= WHOLE:
            yield ending.start, ending.end, Value("phone", second, second)
        elif generous or not _mentions_fax(text, start, ending.end):
            yield start, ending.end, Value("phone", second, second)


def _mentions_fax(text: str, start: int, end: int) -> bool:
    """Under "Tel./Fax", or before "(Fax)", the second of two numbers is the fax's."""
    before = _last_words(text[max(0, start - LABEL_WITHIN) : start])
    remark = REMARK.match(text, end)
    return bool(FAX.search(before) or (remark and FAX.search(fold(remark[0]))))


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


def _last_words(before: str) -> str:
    """Folded. They reach back to the last number, and into the line above only from the start of a line."""
    before = fold(re.split(r"[\d\0]", before)[-1])
    return "\n".join(before.split("\n")[-2 if not before.rpartition("\n")[2].strip() else -1 :])


def _label(before: str) -> str:
    """ "phone", "identifier" or "": what the last words before a number announce."""
    before = _last_words(before)
    ends = {
        name: max((match.end() for match in pattern.finditer(before)), default=-1)
        for name, pattern in [("identifier", IDENTIFIER), ("phone", PHONE)]
    }
    if max(ends.values()) >= 0:
        return max(ends, key=lambda name: ends[name])
    return "phone" if PHONE_SIGN.search(before) or re.search(r"(?<!\w)[tmfp] ?[:.]? ?$", before) else ""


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
            number = _number(written, country, is_labelled, generous and first == 0 and last == len(groups) - 1)
            if number and not _is_cut_short(number, written, run[groups[last].end() :]):
                begin = run.index(written, start)
                yield begin, begin + len(written), number
                first, found_until = last, last + 1
                break
        else:
            if first > MAX_GROUPS and not generous:
                return
        first += 1


def _is_cut_short(number: str, written: str, rest: str) -> bool:
    """The first eight digits of a mistyped or foreign number are no number from before a renumbering."""
    is_old = before_renumbering(number) and not re.sub(r"\D", "", written).endswith(number[-10:])
    return bool(is_old and re.match(r"[ .-]\d\d?(?![ .-]?\d)", rest))


def _ends(run: str, groups: list[re.Match[str]], first: int) -> list[int]:
    """The groups that a number may end with, the likeliest first: the longest before another number seems to begin."""
    opening = groups[first][0]
    enough = 11 if "+" in opening else 9 if opening.lstrip("(")[0] == "0" else 8
    before_another, beyond, digits = list[int](), list[int](), 0
    ends = before_another
    for index in range(first, min(first + MAX_GROUPS, len(groups))):
        digits += len(groups[index][0].strip("()+ "))
        if digits > 17:
            break
        rest = run[groups[index].end() :][:40]
        if digits >= 6 and not re.match(r"\.\d", rest):
            ends.append(index)
            if digits >= enough and ANOTHER.match(rest):
                ends = beyond
    return before_another[::-1] + beyond[:1]


def _number(written: str, country: str, is_labelled: bool, may_be_invalid: bool) -> str:
    digits = re.sub(r"\D", "", written)
    is_international = "+" in written[:2] or digits.startswith("00")
    if not is_labelled and SPACED_DATE.fullmatch(written):
        return ""
    if is_international or digits[0] == "0":
        if not is_labelled and (len(digits) < 8 or re.match(r"0[.,]\d|\d\d/(?:19|20)\d\d\b(?![ .]?\d)", written)):
            return ""
        number = e164(written, country)
        if number or not may_be_invalid or not 8 <= len(digits) <= 17:
            return number
        return f"+{digits.lstrip('0')}" if is_international else digits
    if not is_labelled and not GROUPED.fullmatch(written) and not (len(digits) in (12, 13) and digits == written):
        return ""
    if re.match(r"\d[ .)-]+0[1-9]\d", written):  # the first digit is the label's, as in "Tel. 2 0171 3920012"
        return ""
    abroad = e164(f"+{written.lstrip('(')}", "") if len(digits) > 10 else ""
    if abroad and (is_labelled or e164(written, country) == abroad):
        return abroad
    at_home = e164(written, country) if dials_without_zero(country) or (is_labelled and len(digits) > 8) else ""
    if not is_labelled and ROUND.fullmatch(written):
        return ""
    return at_home or (digits if may_be_invalid and is_labelled else "")
