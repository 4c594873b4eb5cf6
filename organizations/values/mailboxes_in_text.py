"""Where mailboxes stand in plain text, however they are spelled to keep harvesters away."""

import re
from collections.abc import Iterator

from organizations.values.emails import email
from organizations.values.people import first_names, is_word
from organizations.values.text import fold
from organizations.values.types import Span, Value
from organizations.values.websites import SUFFIXES
from organizations.values.words import any_of, entries, table

FILE_ENDINGS = table("mailboxes.file_endings")
BEFORE_AT = table("cues.before_at")
AT_IN_PROSE = {spelling for word in table("spelled.at_in_prose") for spelling in (word, word.capitalize())}
SURE_NAMES = table("spelled.sure_names")

AT_WORD = any_of("spelled.at")
DOT_WORD = any_of("spelled.dot")
AT = re.compile(
    rf"[@＠]|[\[({{<] ?(?:@|{any_of('spelled.at', 'spelled.at_in_brackets')}) ?[\])}}>]|(?<=[\w ])[_*-]at[_*-]"
    rf"|(?<= )(?P<bare>{any_of('spelled.at_between_spaces')})(?= )",
    re.IGNORECASE,
)
# Where AT may begin: at a sign, or behind a space. Searching for AT itself takes five times as long.
NEAR_AT = re.compile(rf"@|＠|\[|\(|\{{|<|_|\*|-| (?=(?i:{any_of('spelled.at_between_spaces')}) )")
SPELLED_DOT = rf" ?[\[({{<] ?(?:{DOT_WORD}|\.) ?[\])}}>] ?| {DOT_WORD} "
DOT = re.compile(SPELLED_DOT, re.IGNORECASE)
# The name is matched on reversed text, so that no search starts again at each of its letters.
DOT_BACKWARD = "|".join(word[::-1] for word in entries("spelled.dot"))
BARE_DOT_BACKWARD = "|".join(word[::-1] for word in entries("spelled.dot_in_names"))
NAME_BACKWARD = re.compile(
    rf" ?((?:[\w.%+'-]| ?[\])}}>] ?(?:{DOT_BACKWARD}|\.) ?[\[({{<] ?| (?:{BARE_DOT_BACKWARD}) ){{0,63}}\w)",
    re.IGNORECASE,
)
DOMAIN = re.compile(rf" ?([^\W_][\w-]{{0,62}}(?:(?:\.|{SPELLED_DOT}| \. )[^\W_][\w-]{{0,62}}){{1,6}})", re.IGNORECASE)
GLUED_WORD = re.compile(
    r"(?<=\.[a-z]{2})[A-Z].*|(?<=\.[a-z]{3})[A-Z].*|(?<=[a-z])\.[A-Z][a-z]{2,}$|(?<=[a-z]{2})(?<!\.xn)[\d_-][^.]*$"
)
# Where a style, and no space, sets the label apart: "E-mailinfo@…". A mailbox itself is seldom capitalized so.
GLUED_LABEL = re.compile(r"E(?:-?(?:[Mm]ail|MAIL))(?!ing)(?=[a-z]{3})")
SPAM_GUARD = re.compile(
    r"(?<![@.])[._-]?(?i:no[_-]?spam|remove[_-]?(?:this|me))|(?i:no[_-]?spam|remove[_-]?this)[._-]?"
)
MAIL_LABEL = re.compile(rf"{any_of('spelled.mail_label')}\w{{0,8}} ?:\s?$", re.IGNORECASE)

# Half of a mailbox, as where a snippet cuts through it, or one that is spelled too oddly to be used.
PART = r"[\w+'-]{1,64}+"
ANY_DOT = rf"(?:{SPELLED_DOT}| \. ?|\.)"
DOTTED = rf"{PART}(?:{ANY_DOT}{PART}){{0,5}}"
NAME = rf"(?<![\w+'-]){DOTTED}"
BRACKETED_AT = rf"[\[({{<] ?(?:@|{AT_WORD}) ?[\])}}>]"
ODD_AT = rf"(?:{AT_WORD}|[@©#*§])"
ENDING = r"(?:com|org|net|info|eu|de|fr|be|nl|at|ch|lu|uk|ie|cd|cm|sn|gh|ng|ke|ug|za|pt|ao|mz|example)\b"
FREE_MAIL = r"(?:gmail|googlemail|hotmail|yahoo|gmx|t-online|wanadoo|skynet|telenet)"
MAILBOX_LIKE = re.compile(
    rf"(?:{NAME}\s{{0,2}})?{BRACKETED_AT}(?:\s{{0,2}}{DOTTED})?"
    rf"|{NAME}@(?:\s{{0,2}}{DOTTED})?"
    rf"|(?P<name>{NAME})(?:\s[-*/]?{ODD_AT}[-*/]?\s|[©#*§])(?:(?:{PART}{ANY_DOT}){{1,4}}{ENDING}|{FREE_MAIL}\b(?:\.\w+)?)"
    rf"|(?<![\w.-])[\w.-]{{0,64}}{FREE_MAIL} ?\. ?\w+",
    re.IGNORECASE,
)
PLAIN_AT = re.compile(rf"\s{any_of('spelled.at_in_prose')}\s[\w.-]+", re.IGNORECASE)


def mailbox_spans(text: str) -> Iterator[Span]:
    taken = 0
    for at in _at_signs(text):
        domain = DOMAIN.match(text, at.end())
        name = domain and NAME_BACKWARD.match(text[max(taken, at.start() - 100) : at.start()][::-1])
        if not domain or not name:
            continue
        start, host = at.start() - name.end(), _host(domain[1])
        local = DOT.sub(".", name[1][::-1])
        if label := GLUED_LABEL.match(local):
            start, local = start + label.end(), local[label.end() :]
        if host and _is_meant_as_mailbox(text, start, at, local, host) and (value := _mailbox(local, host)):
            taken = domain.start(1) + len(host)
            yield start, taken, value


def _at_signs(text: str) -> Iterator[re.Match[str]]:
    end = 0
    for near in NEAR_AT.finditer(text):
        start = near.end() if near[0] == " " else near.start()
        if start >= end and (at := AT.match(text, start)):
            end = at.end()
            yield at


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
    if (at[0] == "@" and spaced_after and fold(local) not in BEFORE_AT) or at[0] not in {"@", *AT_IN_PROSE}:
        return True
    is_labelled = MAIL_LABEL.search(text[max(0, start - 20) : start])
    return bool(
        is_labelled
        or (DOT.search(host) and fold(local) not in BEFORE_AT)
        or re.search(r"\w\.\w", local)
        or local in SURE_NAMES
    )


def mailbox_like_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in MAILBOX_LIKE.finditer(text) if not _points_to_website(match)]


def _points_to_website(match: re.Match[str]) -> bool:
    """As in "services at stmarys.org"."""
    name = fold(match["name"] or "")
    is_plain = name and PLAIN_AT.fullmatch(match[0], len(match["name"])) and not re.search(FREE_MAIL, match[0].lower())
    return bool(is_plain) and (name in BEFORE_AT or (is_word(name) and name not in first_names()))
