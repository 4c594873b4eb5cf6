"""Where mailboxes, phone numbers and accounts stand in plain text. Names are in person_names.py, addresses in places/.

Extraction stores only what can be read as a value. Redaction also takes what merely looks like one.
"""

import re
from collections.abc import Iterable, Iterator

from organizations.values.emails import email
from organizations.values.people import first_names, is_word
from organizations.values.phones import dials_without_zero, e164, phone
from organizations.values.social import profile
from organizations.values.text import fold
from organizations.values.types import Value
from organizations.values.websites import SUFFIXES
from organizations.values.words import phrases, table

FILE_ENDINGS = table("mailboxes.file_endings")
BEFORE_AT = table("cues.before_at")
IDENTIFIER = phrases("cues.identifier")
PHONE = phrases("cues.phone")

Span = tuple[int, int, Value]

AT_WORDS = r"(?:att?|a|ät|aet|ad|et|@|arobase|arrobase|chez|apenstaart(?:je)?|klammeraffe)"
DOT_WORDS = r"(?:dot|punkt|point|punt|\.)"
AT = re.compile(
    rf"[@＠]|[\[({{<] ?{AT_WORDS} ?[\])}}>]|(?<=[\w ])[_*-]at[_*-]|(?<= )(?P<bare>at|chez|arobase|apenstaartje)(?= )",
    re.IGNORECASE,
)
SPELLED_DOT = rf" ?[\[({{<] ?{DOT_WORDS} ?[\])}}>] ?| (?:dot|punkt|point|punt) "
DOT = re.compile(SPELLED_DOT, re.IGNORECASE)
# The name is matched on reversed text, so that no search starts again at each of its letters.
NAME_BACKWARD = re.compile(
    r" ?((?:[\w.%+'-]| ?[\])}>] ?(?:tod|tknup|tniop|tnup|\.) ?[\[({<] ?| (?:tod|tknup) ){0,63}\w)", re.IGNORECASE
)
DOMAIN = re.compile(rf" ?([^\W_][\w-]{{0,62}}(?:(?:\.|{SPELLED_DOT}| \. )[^\W_][\w-]{{0,62}}){{1,6}})", re.IGNORECASE)
GLUED_WORD = re.compile(
    r"(?<=\.[a-z]{2})[A-Z].*|(?<=\.[a-z]{3})[A-Z].*|(?<=[a-z])\.[A-Z][a-z]{2,}$|(?<=[a-z]{2})[\d_-][^.]*$"
)
SPAM_GUARD = re.compile(
    r"(?<![@.])[._-]?(?i:no[_-]?spam|remove[_-]?(?:this|me))|(?i:no[_-]?spam|remove[_-]?this)[._-]?"
)
MAIL_LABEL = re.compile(r"(?:mail|courriel|mél|contact|kontakt)\w{0,8} ?:\s?$", re.IGNORECASE)

# Half of a mailbox, as where a snippet cuts through it, or one that is spelled too oddly to be used.
PART = r"[\w+'-]{1,64}+"
ANY_DOT = rf"(?:{SPELLED_DOT}| \. ?|\.)"
DOTTED = rf"{PART}(?:{ANY_DOT}{PART}){{0,5}}"
NAME = rf"(?<![\w+'-]){DOTTED}"
BRACKETED_AT = r"[\[({<] ?(?:@|at|ät|aet|arobase|chez|apenstaart(?:je)?|klammeraffe) ?[\])}>]"
ODD_AT = r"(?:at|ät|arobase|arrobase|chez|apenstaart(?:je)?|klammeraffe|at-zeichen|[@©#*§])"
ENDING = r"(?:com|org|net|info|eu|de|fr|be|nl|at|ch|lu|uk|ie|cd|cm|sn|gh|ng|ke|ug|za|example)\b"
FREE_MAIL = r"(?:gmail|googlemail|hotmail|yahoo|gmx|t-online|wanadoo|skynet|telenet)"
MAILBOX_LIKE = re.compile(
    rf"(?:{NAME}\s{{0,2}})?{BRACKETED_AT}(?:\s{{0,2}}{DOTTED})?"
    rf"|{NAME}@(?:\s{{0,2}}{DOTTED})?"
    rf"|(?P<name>{NAME})(?:\s[-*/]?{ODD_AT}[-*/]?\s|[©#*§])(?:(?:{PART}{ANY_DOT}){{1,4}}{ENDING}|{FREE_MAIL}\b(?:\.\w+)?)"
    rf"|(?<![\w.-])[\w.-]{{0,64}}{FREE_MAIL} ?\. ?\w+",
    re.IGNORECASE,
)
PLAIN_AT = re.compile(r"\s(?:at|chez)\s[\w.-]+", re.IGNORECASE)
ACCOUNT = re.compile(r"(?<![\w./@-])(?:https?://)?[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}/[^\s<>\"]{0,300}[\w/]")
# Whatever could lead to a person, even where it is no value: for text that leaves for an outside service.
HANDLE = rf"(?:{NAME}\s{{0,2}})?@(?:\s{{0,2}}{DOTTED})?"
LINK = r"(?:https?://|www\.|mailto:|tel:)\S*|(?<![\w.-])[\w.-]{1,100}\.[a-z]{2,12}/\S+"
HANDLE_OR_LINK = re.compile(f"{HANDLE}|{LINK}", re.IGNORECASE)
HOST = re.compile(rf"(?<![\w.-])[\w.-]{{1,100}}\.{ENDING}")
DIGITS = re.compile(r"[+(]{0,2}\d(?:[ ()./·•_‐-―−-]{0,4}\d){5,}+")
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
FILLER = "\0"


def detail_spans(text: str, country: str = "") -> list[Span]:
    """Every account and mailbox, however it is spelled, and whatever may be a phone number. In order, no overlap."""
    found = list(account_spans(text))
    found += mailbox_spans(filled(text, found))
    found += phone_spans(filled(text, found), country.upper(), generous=True)
    found += _bare_numbers(filled(text, found), country)
    return sorted(found, key=lambda span: span[0])


def mailbox_like_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in MAILBOX_LIKE.finditer(text) if not _points_to_website(match)]


def _points_to_website(match: re.Match[str]) -> bool:
    """As in "services at stmarys.org"."""
    name = fold(match["name"] or "")
    is_plain = name and PLAIN_AT.fullmatch(match[0], len(match["name"])) and not re.search(FREE_MAIL, match[0].lower())
    return bool(is_plain) and (name in BEFORE_AT or (is_word(name) and name not in first_names()))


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


def mailbox_spans(text: str) -> Iterator[Span]:
    taken = 0
    for at in AT.finditer(text):
        domain = DOMAIN.match(text, at.end())
        name = domain and NAME_BACKWARD.match(text[max(taken, at.start() - 100) : at.start()][::-1])
        if not domain or not name:
            continue
        start, host = at.start() - name.end(), _host(domain[1])
        local = DOT.sub(".", name[1][::-1])
        if host and _is_meant_as_mailbox(text, start, at, local, host) and (value := _mailbox(local, host)):
            taken = domain.start(1) + len(host)
            yield start, taken, value


def _mailbox(local: str, host: str) -> Value | None:
    return email(SPAM_GUARD.sub("", f"{local}@{DOT.sub('.', host).replace(' ', '')}"))


def _host(written: str) -> str:
    """Without a word that follows for want of a space; "" unless it ends as domains do."""
    for host in (GLUED_WORD.sub("", written), written, written.partition(" ")[0], written.rpartition(".")[0]):
        plain = DOT.sub(".", host).replace(" ", "").lower()
        ending = plain.rpartition(".")[2]
        if "." in plain and ending not in FILE_ENDINGS and (SUFFIXES(plain).suffix or ending in ("example", "test")):
            return host
    return ""


def _is_meant_as_mailbox(text: str, start: int, at: re.Match[str], local: str, host: str) -> bool:
    """Not "meet us at library.org", nor "follow @lesehaus.de"."""
    spaced_before, spaced_after = text[at.start() - 1] == " ", text[at.end()] == " "
    if not at["bare"] and not (at[0] == "@" and spaced_before):
        return text[start - 1 : start] != "@" and "://" not in text[max(0, start - 100) : start].rpartition(" ")[2]
    if host.lower().startswith("www."):
        return False
    if (at[0] == "@" and spaced_after and fold(local) not in BEFORE_AT) or (
        at[0] not in ("@", "at", "At", "chez", "Chez")
    ):
        return True
    is_labelled = MAIL_LABEL.search(text[max(0, start - 20) : start])
    return bool(
        is_labelled
        or (DOT.search(host) and fold(local) not in BEFORE_AT)
        or re.search(r"\w\.\w", local)
        or local in ("info", "kontakt")
    )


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


def _bare_numbers(text: str, country: str) -> Iterator[Span]:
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
