"""The legal form that a site gives its own organization, and not its host or its agency."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from crawling.extract.context import ContextReader
from crawling.extract.cues import OURS, OWNERS, SHORT, Cue
from organizations.values.names import name_words
from organizations.values.text import fold
from organizations.values.words import either, phrases, table, tables_in

ABBREVIATIONS = {form: re.compile("|".join(short)) for form, short in tables_in("legal_form_patterns").items()}
WORDS = {form: phrases(f"legal_forms.{form}") for form in tables_in("legal_forms")}
ANY_ABBREVIATION = re.compile(rf"(?<![\w.])(?:{'|'.join(short.pattern for short in ABBREVIATIONS.values())})(?!\w)")
BEFORE_THE_NAME = table("legal_form_use.before_the_name")
OWNERS_FORMS = table("legal_form_use.only_of_itself")
VAGUEST = table("legal_form_use.vaguest")
VAGUE = table("legal_form_use.vague") | VAGUEST
ANY_WORDS = phrases(*(f"legal_forms.{form}" for form in WORDS))
LABEL = phrases("statements.legal_form")
# The words before a form with which a site describes its owner: "… is a small, registered", "notre", "© 2026".
DESCRIBES = re.compile(
    rf"(?:(?:^a|\b{either('legal_form_phrases.is_a')})"
    rf"(?:,? (?!{either('legal_form_phrases.of')}\b)[\w-]+){{0,5}},?"
    rf"|\b{either('legal_form_phrases.our')}|(?:©|\(c\)|copyright)[^|\n]{{0,45}}) $"
)
# "De stichting heeft …", with no name after it, is the site's own; so is what opens a line as "Association à but …".
ITSELF = re.compile(either("legal_form_phrases.itself"))
FORM_OF_REGISTER = {
    "VR": "e.V.",
    "RNA": "association loi 1901",
    "ZVR": "Verein",
    "Charity": "registered charity",
    "NPO": "NPO",
}
MAX_MATCHES = 60
MAX_NAME_LINES = 3
MAX_PARAGRAPH = 1000
REACH = 70


def form_votes(page: ContextReader) -> Counter[str]:
    votes: Counter[str] = Counter()
    for form, is_spelled_out, line, before, after in _forms_in(page.sheet.text):
        if form == "e.V." and is_spelled_out and page.reader.subject.country in ("AT", "CH"):
            form = "Verein"  # registered or not, it has no other name there
        beside = before.rpartition("\n")[2] + (f" {after}" if form in BEFORE_THE_NAME else "")
        is_named = page.reader.is_own_name(beside) and not page.reader.read(beside) & Cue.THIRD_PARTY
        if is_named or LABEL.search(fold(before[-25:])):
            votes[form] += 3
        elif is_spelled_out and form in OWNERS_FORMS:
            above = page.at(page.sheet.starts[line])
            votes[form] += 0 if above.is_third_party or above.owner & OWNERS == Cue.OTHER_BODY else 2
        elif page.purpose == "legal" and len(page.lines[line].text) <= 2 * SHORT and form not in VAGUE:
            votes[form] += _is_publisher(page, line)
        elif _describes_owner(form, before.rpartition("\n")[2], beside, line, page):
            is_credit = page.reader.read(before.rpartition("\n")[2]) & Cue.THIRD_PARTY
            votes[form] += not is_credit and not _is_third_partys(page, page.sheet.starts[line])
    return +votes


def _describes_owner(form: str, before: str, beside: str, line: int, page: ContextReader) -> bool:
    if page.lines[line].zone == "footer" and not page.reader.telling.isdisjoint(name_words(beside)):
        return True
    is_itself = any(fold(form) in fold(found) for found in ITSELF.findall(page.lines[line].text[:MAX_PARAGRAPH]))
    return is_itself or bool(DESCRIBES.search(fold(before)))


def _is_publisher(page: ContextReader, line: int) -> bool:
    """A legal notice begins with its publisher's name and address."""
    is_above_address = 0 <= page.sheet.line_at(page.around.first_address) - line <= MAX_NAME_LINES
    return _is_ours(page, line) or (is_above_address and not _is_third_partys(page, page.sheet.end_of(line)))


def publisher(page: ContextReader) -> str:
    """The name that a legal notice gives its organization, which may not be the one on our list."""
    for _, is_spelled_out, line, *_ in _forms_in(page.sheet.text) if page.purpose == "legal" else []:
        text = page.lines[line].text
        is_name = not is_spelled_out and len(text) <= SHORT
        if is_name and _is_ours(page, line):
            return text.rpartition(":")[2].strip()
    return ""


def legal_form(votes: Counter[str], registers: list[str], name: str) -> str:
    """A register's kind and the name on our list have a say too."""
    votes = votes + Counter(FORM_OF_REGISTER[register] for register in registers if register in FORM_OF_REGISTER)
    votes += Counter({form: 2 for form, *_ in _forms_in(name) if form not in VAGUE})
    return max(votes, key=lambda form: (form not in VAGUE, form not in VAGUEST, votes[form]), default="")


def _forms_in(text: str) -> Iterator[tuple[str, bool, int, str, str]]:
    """Each with whether it is spelled out, its line, and the text before and after it."""
    for searched, any_form, patterns in [(text, ANY_ABBREVIATION, ABBREVIATIONS), (fold(text), ANY_WORDS, WORDS)]:
        for match in islice(any_form.finditer(searched), MAX_MATCHES):
            start, end = match.span()
            form = next(form for form, pattern in patterns.items() if pattern.fullmatch(match[0]))
            before, after = searched[max(0, start - REACH) : start], searched[end : end + REACH].partition("\n")[0]
            yield form, patterns is WORDS, searched.count("\n", 0, start), before, after


def _is_ours(page: ContextReader, line: int) -> bool:
    context = page.at(page.sheet.end_of(line))
    return bool(context.owner & OURS or context.is_publisher) and not context.is_third_party


def _is_third_partys(page: ContextReader, position: int) -> bool:
    return page.at(position).is_third_party
