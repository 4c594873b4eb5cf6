"""The legal form that a site gives its own organization, and not its host or its agency."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from crawling.extract.cues import SHORT, Cue
from crawling.extract.mentions import Mention
from crawling.extract.owners import Context, Owner
from organizations.values.names import name_words
from organizations.values.text import fold
from organizations.values.types import Value
from organizations.values.words import phrases, tables_in

ABBREVIATIONS = {form: re.compile("|".join(short)) for form, short in tables_in("legal_form_patterns").items()}
WORDS = {form: phrases(f"legal_forms.{form}") for form in tables_in("legal_forms")}
ANY_ABBREVIATION = re.compile(rf"(?<![\w.])(?:{'|'.join(short.pattern for short in ABBREVIATIONS.values())})(?!\w)")
BEFORE_THE_NAME = {
    "stichting",
    "vereniging",
    "Verein",
    "Stiftung",
    "association",
    "ASBL",
    "vzw",
    "ONG",
    "SARL",
    "SAS",
    "EURL",
    "VOF",
    "SCIC",
    "SCOP",
}
# Spelled out, these describe the site's owner: nobody says them of a host or an agency.
OWNERS_FORMS = {
    "association loi 1901", "association loi 1905", "registered charity", "Körperschaft des öffentlichen Rechts",
    "company limited by guarantee", "CIO", "SCIO", "CIC", "e.V.", "ASBL", "vzw", "association de fait",
    "feitelijke vereniging", "eenmanszaak", "Einzelunternehmen", "Einzelfirma",
}  # fmt: skip
# From the vaguest up. They count only where the site names nothing more exact.
VAGUE = [
    "non-profit organization", "charity", "Stiftung", "association", "Verein", "vereniging", "NGO", "ONG", "CBO", "NPO",
]  # fmt: skip
ANY_WORDS = phrases(*(f"legal_forms.{form}" for form in WORDS))
LABEL = phrases("statements.legal_form")
# The words before a form with which a site describes its owner: "… is a small, registered", "notre", "© 2026".
DESCRIBES = re.compile(
    r"(?:(?:^a|\b(?:is|are|as) an?|\b(?:(?:est|sommes) une?|(?:ist|sind) eine?|als|(?:is|zijn|door) een))"
    r"(?:,? (?!(?:of|for|with|de|du|des|der|von|im|van)\b)[\w-]+){0,5},?"
    r"|\b(?:our|notre|unser|unsere[mns]?|onze)"
    r"|(?:medieninhaber|herausgeber|trager)\w{0,3}:|(?:©|\(c\)|copyright)[^|\n]{0,45}) $"
)
# "De stichting heeft …", with no name after it, is the site's own; so is what opens a line as "Association à but …".
ITSELF = re.compile(
    r"(?:\b(?i:de|der|die|the) |\b[Ll]['’])(?i:stichting|vereniging|vzw|verein|stiftung|association|asbl|charity)"
    r" (?!(?:de[rs]?|du|d|la|les?|pour|zu[rm]|für|van|voor|of|for)\b)[a-zé]|^Association (?:à but|de droit|sans but)"
)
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


def form_votes(context: Context) -> Counter[str]:
    votes: Counter[str] = Counter()
    for form, is_spelled_out, line, before, after in _forms_in(context.sheet.text):
        if form == "e.V." and is_spelled_out and context.reader.subject.country in ("AT", "CH"):
            form = "Verein"  # registered or not, it has no other name there
        beside = before.rpartition("\n")[2] + (f" {after}" if form in BEFORE_THE_NAME else "")
        is_named = context.reader.is_own_name(beside) and not context.reader.read(beside) & Cue.THIRD_PARTY
        if is_named or LABEL.search(fold(before[-25:])):
            votes[form] += 3
        elif is_spelled_out and form in OWNERS_FORMS:
            votes[form] += 2 * (
                _owner(context, context.sheet.starts[line]) not in (Owner.THIRD_PARTY, Owner.OTHER_BODY)
            )
        elif context.is_legal and len(context.lines[line].text) <= 2 * SHORT and form not in VAGUE:
            votes[form] += _is_publisher(context, line)
        elif _describes_owner(form, before.rpartition("\n")[2], beside, line, context):
            is_credit = context.reader.read(before.rpartition("\n")[2]) & Cue.THIRD_PARTY
            votes[form] += not is_credit and _owner(context, context.sheet.starts[line]) != Owner.THIRD_PARTY
    return +votes


def _describes_owner(form: str, before: str, beside: str, line: int, context: Context) -> bool:
    if context.lines[line].zone == "footer" and not context.reader.telling.isdisjoint(name_words(beside)):
        return True
    is_itself = any(fold(form) in fold(found) for found in ITSELF.findall(context.lines[line].text[:MAX_PARAGRAPH]))
    return is_itself or bool(DESCRIBES.search(fold(before)))


def _is_publisher(context: Context, line: int) -> bool:
    """A legal notice begins with its publisher's name and address."""
    owner = _owner(context, context.sheet.end_of(line))
    is_above_address = 0 <= context.sheet.line_at(context.around.first_address) - line <= MAX_NAME_LINES
    return owner in (Owner.ORGANIZATION, Owner.OFFICE) or (is_above_address and owner != Owner.THIRD_PARTY)


def publisher(context: Context) -> str:
    """The name that a legal notice gives its organization, which may not be the one on our list."""
    for _, is_spelled_out, line, *_ in _forms_in(context.sheet.text) if context.is_legal else []:
        text = context.lines[line].text
        is_name = not is_spelled_out and len(text) <= SHORT
        if is_name and _owner(context, context.sheet.end_of(line)) in (Owner.ORGANIZATION, Owner.OFFICE):
            return text.rpartition(":")[2].strip()
    return ""


def legal_form(votes: Counter[str], registers: list[str], name: str) -> str:
    """A register's kind and the name on our list have a say too."""
    votes = votes + Counter(FORM_OF_REGISTER[register] for register in registers if register in FORM_OF_REGISTER)
    votes += Counter({form: 2 for form, *_ in _forms_in(name) if form not in VAGUE})
    return max(votes, key=lambda form: (VAGUE.index(form) if form in VAGUE else len(VAGUE), votes[form]), default="")


def _forms_in(text: str) -> Iterator[tuple[str, bool, int, str, str]]:
    """Each with whether it is spelled out, its line, and the text before and after it."""
    for searched, any_form, patterns in [(text, ANY_ABBREVIATION, ABBREVIATIONS), (fold(text), ANY_WORDS, WORDS)]:
        for match in islice(any_form.finditer(searched), MAX_MATCHES):
            start, end = match.span()
            form = next(form for form, pattern in patterns.items() if pattern.fullmatch(match[0]))
            before, after = searched[max(0, start - REACH) : start], searched[end : end + REACH].partition("\n")[0]
            yield form, patterns is WORDS, searched.count("\n", 0, start), before, after


def _owner(context: Context, position: int) -> Owner:
    return context.owner(Mention(Value("registration", "", ""), position, position))
