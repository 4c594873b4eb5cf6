"""What one page shows of one value, and gathering that from several pages, however each spells it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from crawling.extract.cues import SHORT, Cue
from crawling.extract.mentions import Mention
from crawling.extract.owners import Context, Owner
from crawling.extract.persons import is_everyday, is_label
from organizations.values.emails import is_free_mail
from organizations.values.keys import street_key
from organizations.values.mailbox_names import is_named_after, is_own_domain, judge_mailbox, unknown_words
from organizations.values.people import VIRTUES, is_plain_word, is_word, surnames
from organizations.values.places.kinds import is_exact
from organizations.values.text import fold, words
from organizations.values.types import Value
from organizations.values.words import phrases, table

BEGIN_PLACES = table("addresses.begin_places")
MAIL = phrases("cues.mail")
MEETING = phrases("cues.meeting")
PHONE = phrases("cues.phone")
FAX = phrases("cues.fax")

ALTERNATIVE = frozenset(["/", ",", "-", "oder", "or", "ou", "of", "und", "and", "et", "en"])
MAX_LABEL = 45
SHORTEST_TOPIC = 6
PHONE_AND_FAX = re.compile(
    r"(?:tel|phone|fon)\w{0,8}\W{0,3}(?:/|&|\+|und|and|et|en|u\.)\W{0,2}(?:tele)?fax|fax\W{0,2}(?:/|&|\+|und|and|et|en)\W{0,2}(?:tel|phone)"
)
FAX_NOTE = re.compile(r" ?\([^)]*\)?| fax$")
FAX_LETTER = re.compile(r"(?:^|[ |,])f ?[:.]? ?$")
EVENT_DATE = re.compile(r"\b[0-3]?\d(?:\. ?[01]?\d\. ?|/[01]?\d/|(?:\.|th|st|nd|rd|er)? [^\W\d]{3,9} )20\d\d\b")
MAX_COMPARED = 60  # addresses; beyond that, only equal keys meet


class Seen(NamedTuple):
    url: str
    snippet: str
    spelling: str  # as it stands in Document.text; "" if only in the markup


@dataclass(slots=True)
class Evidence:
    value: Value
    seen: Seen
    owner: Owner
    place: str  # "legal", "contact", "about", "home", "footer", "header", "data" or ""
    is_fax: bool = False
    in_passing: bool = False  # in running text, or in the notice of an event
    neighbour: str = ""  # whose mailbox stands beside it: "ours", "person", "other" or ""
    is_topic: bool = False  # a mailbox whose name the page uses as a plain word


def evidence_of(mentions: list[Mention], context: Context, url: str, page: str) -> Iterator[Evidence]:
    sheet = context.sheet
    mailboxes = {
        sheet.line_at(mention.start): _mailbox_owner(mention.value.text, context)
        for mention in mentions[::-1]
        if mention.value.kind == "email"
    }
    is_fax = False
    for mention in mentions:
        if _is_no_place(mention.value, context):
            continue
        index = sheet.line_at(mention.start)
        line, label = sheet.lines[index], _label(mention, context)
        spelling = re.sub(r"\n+", "\n", sheet.text[mention.start : mention.end])
        nearby = fold(sheet.text[sheet.starts[max(0, index - 3)] : mention.start][-200:])
        is_fax = mention.value.kind == "phone" and (
            is_fax if fold(label) in ALTERNATIVE else _is_fax(mention, label, context)
        )
        yield Evidence(
            _with_parts(mention.value, fold(label), nearby),
            Seen(url, _snippet(label, spelling or mention.value.text, context), spelling),
            context.owner(mention),
            line.zone if line.zone in ("header", "footer") else page,
            is_fax=is_fax,
            in_passing=len(line.text) > 3 * SHORT or bool(EVENT_DATE.search(nearby)),
            neighbour=""
            if mention.value.kind == "email"
            else _neighbour(sheet.line_at(mention.end), mailboxes, context),
            is_topic=mention.value.kind == "email" and _is_topic(mention.value.text, label, context),
        )


def _is_no_place(value: Value, context: Context) -> bool:
    """ "Neema Mushi, Arusha, Tanzania" and "Head Office, Arusha" look like addresses."""
    if value.kind != "address" or value.parts["postcode"]:
        return False
    street = value.parts["street"]
    is_vague, first = not is_exact(street), "".join(words(street)[:1])
    is_plain = is_everyday(first) or is_label(first) or is_plain_word(first) or first.endswith(("ing", "ed"))
    if is_vague and is_plain and first not in BEGIN_PLACES:
        return True
    names = Cue.NAME | Cue.ROLE | (Cue.ORGANIZATION if is_vague else Cue.NONE)
    return " " in street and not re.search(r"[\d,]", street) and bool(context.reader.read(street) & names)


def _is_topic(mailbox: str, label: str, context: Context) -> bool:
    """Plain words on the site's own domain; elsewhere, they must go with the organization's name, kind or town."""
    subject = context.reader.subject
    unknown, has_own = unknown_words(mailbox, subject)
    if not has_own and not is_own_domain(mailbox.partition("@")[2], subject):
        return False
    if not judge_mailbox(mailbox, subject).doubtful:
        return False
    whole = [word for word in words(mailbox.partition("@")[0]) if not word.isdigit()]
    return any(passages and all(_is_plain(word, label, context) for word in passages) for passages in (unknown, whole))


def _is_plain(word: str, label: str, context: Context) -> bool:
    is_known = is_everyday(word) or is_label(word) or is_plain_word(word) or context.reader.is_topic(word)
    if len(word) < 4 or word in surnames() or word in VIRTUES:
        return False
    may_be_nickname = len(word) < SHORTEST_TOPIC or word in words(label)  # "Write to Ginger"
    return is_known or (not may_be_nickname and is_word(word))


def _label(mention: Mention, context: Context) -> str:
    """The words before the value in its line, or else the short line above."""
    passages = context.around.before(mention.start)
    first = next(passages)
    if first.text or first.follows:
        return first.text
    above = next(passages, None)
    return above.text if above and above.is_whole and len(above.text) <= MAX_LABEL else ""


def _snippet(label: str, spelling: str, context: Context) -> str:
    """Without a name or another value: a snippet may outlive them."""
    label = re.split(r"\S*[\d@]\S*", label)[-1]
    if context.reader.read(label) & (Cue.NAME | Cue.STRANGERS):
        label = ""
    elif len(label) > MAX_LABEL:
        label = "…" + label[-MAX_LABEL:].partition(" ")[2]
    return f"{label.lstrip(' ,;|•·/–-')} {', '.join(part.strip(',') for part in spelling.splitlines())}".strip()


def _is_fax(mention: Mention, label: str, context: Context) -> bool:
    index = context.sheet.line_at(mention.start)
    fax_at = context.lines[index].fax_at
    has_icon = fax_at >= 0 and 0 <= mention.start - context.sheet.starts[index] - fax_at < 4
    label = fold(context.around.column_title(index) or label)
    note = found[0] if (found := FAX_NOTE.match(fold(context.around.after(mention)[0]))) else ""
    if PHONE_AND_FAX.search(f"{label[-30:]} {note}"):
        return False
    last_label = [match[0] for match in PHONE.finditer(label[-30:])][-1:]
    says_fax = any(FAX.search(text) for text in (*last_label, note)) or FAX_LETTER.search(label)
    return bool(says_fax) or "📠" in label or has_icon


def _with_parts(value: Value, label: str, nearby: str) -> Value:
    if value.kind == "phone" and "whatsapp" in label[-30:]:
        return replace(value, parts={"whatsapp": "yes"})
    if value.kind == "address":
        if MAIL.search(f"{label} {fold(value.text)}"):
            return replace(value, parts=value.parts | {"use": "mail"})
        if MEETING.search(nearby) and not MAIL.search(nearby):
            return replace(value, parts=value.parts | {"use": "meeting"})
    return value


def _mailbox_owner(mailbox: str, context: Context) -> str:
    subject, domain = context.reader.subject, mailbox.partition("@")[2]
    verdict = judge_mailbox(mailbox, subject)
    if "named_after_person" in verdict.reasons or (verdict.personal and is_free_mail(domain)):
        return "person"
    if verdict.personal:
        return ""
    is_ours = (
        is_own_domain(domain, subject) or is_free_mail(domain) or is_named_after(mailbox.partition("@")[0], subject)
    )
    return "ours" if is_ours else "other"


def _neighbour(index: int, mailboxes: dict[int, str], context: Context) -> str:
    """Whose the nearest mailbox is: in the same block, or in a line next to it."""
    for distance in (0, 1, -1, 2, -2, 3, 4):
        if (other := index + distance) in mailboxes:
            first, last = sorted((index, other))
            is_next = abs(distance) == 1 and context.lines[first].zone == context.lines[last].zone
            if is_next or context.around.in_one_block(first, last):
                return mailboxes[other]
    return ""


def grouped(evidence: list[Evidence]) -> list[tuple[Value, list[Evidence]]]:
    groups: dict[tuple[str, str], list[Evidence]] = {}
    for item in evidence:
        groups.setdefault((item.value.kind, item.value.key), []).append(item)
    places = sorted(
        (key for key in groups if key[0] == "address"), key=lambda key: _fullness(groups[key][0].value), reverse=True
    )
    kept: list[tuple[str, str]] = []
    for key in places[:MAX_COMPARED]:
        if same := next((other for other in kept if _same_place(groups[other][0].value, groups[key][0].value)), None):
            groups[same] += groups.pop(key)
        else:
            kept.append(key)
    return [(_fullest(seen), seen) for seen in groups.values()]


def _fullness(place: Value) -> tuple[bool, bool]:
    return bool(place.parts["postcode"]), bool(re.search(r"\d", place.parts["street"]))


def _same_place(full: Value, other: Value) -> bool:
    """One may lack the postcode, the house number or the building's name."""
    codes = full.parts["postcode"], other.parts["postcode"]
    if codes[0] != codes[1] if all(codes) else words(full.parts["city"])[:1] != words(other.parts["city"])[:1]:
        return False
    keys = [street_key(value.parts["street"]) for value in (full, other)]
    names = [key.rstrip("0123456789-") for key in keys]
    numbers = [key.removeprefix(name) for key, name in zip(keys, names, strict=True)]
    return (names[0] in names[1] or names[1] in names[0]) and (numbers[0] == numbers[1] or not all(numbers))


def _fullest(seen: list[Evidence]) -> Value:
    """The first spelling, or a registration's longest, with all that the others add."""
    values = [item.value for item in seen]
    value = max(values, key=lambda value: len(value.text)) if values[0].kind == "registration" else values[0]
    parts = {name: part for other in values for name, part in other.parts.items() if part} | value.parts
    if value.kind == "address":
        uses = {
            item.value.parts.get("use", "mail" if item.place in ("legal", "footer", "data") else "") for item in seen
        }
        parts["use"] = "meeting" if "meeting" in uses and "mail" not in uses else "mail"
    return replace(value, parts=parts)
