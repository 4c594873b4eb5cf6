"""The first step: every value that the pages of a visit give, once, however each page spells it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from crawling.extract.context import MAX_LABEL, ContextReader
from crawling.extract.cues import Cue, CueReader
from crawling.extract.features.kinds import kind_features
from crawling.extract.features.owners import owner_features
from crawling.extract.features.shown import Shown
from crawling.extract.features.wording import wording_features
from crawling.extract.mentions import Mention
from organizations.values.judge import weights_of
from organizations.values.keys import street_key
from organizations.values.text import fold, words
from organizations.values.types import Value

MAX_COMPARED = 60  # addresses; beyond that, only equal keys meet
# One plain mention of a value settles these.
UNCLEAR = {
    "lone_name",
    "wallet",
    "our_prose",
    "unknown_prose",
    "in_paragraph",
    "unknown_label",
    "unknown_title",
    "maybe_name_above",
    "near_date",
}
# They all say the same, so only the heaviest that a value has counts.
PERSON_NAMED = {
    "private_beside", "person_beside", "person_after", "private_heading", "person_heading", "head_beside",
    "head_heading", "maybe_name_beside", "private_above", "person_above", "head_above",
}  # fmt: skip
MAX_STREET_WORDS = 12
TAKES_MAIL = {"for_mail", "in_legal", "in_footer", "in_data"}


class Seen(NamedTuple):
    url: str
    snippet: str
    spelling: str  # as it stands in Document.text; "" if only in the markup


class Evidence(NamedTuple):
    """What one place on one page shows of a value."""

    value: Value
    seen: Seen
    features: set[str]
    words_read: tuple[str, ...] = ()  # to explain the features; never stored


@dataclass
class Candidate:
    value: Value
    evidence: list[Evidence]
    features: set[str]  # those of all its evidence, and later those that only the whole visit shows


def evidence_of(mentions: list[Mention], page: ContextReader, url: str) -> Iterator[Evidence]:
    mailboxes = {page.sheet.line_at(one.start): one.value.text for one in mentions[::-1] if one.value.kind == "email"}
    after_fax = False
    for mention in mentions:
        shown = Shown(mention, page)
        features = owner_features(shown) | wording_features(shown) | kind_features(shown, mailboxes, after_fax)
        value, context = mention.value, shown.context
        if value.kind == "phone":
            after_fax = "fax" in features
            value = replace(value, parts={"whatsapp": "yes"}) if "whatsapp" in fold(context.label[-30:]) else value
        spelling = re.sub(r"\n+", "\n", page.sheet.text[mention.start : mention.end])
        seen = Seen(url, _snippet(context.label, spelling or value.text, page.reader), spelling)
        yield Evidence(value, seen, features, (*context.words_read[::-1], "‹›", context.note))


def _snippet(label: str, spelling: str, reader: CueReader) -> str:
    """Without a name or another value: a snippet may outlive them."""
    label = re.split(r"\S*[\d@]\S*", label)[-1]
    if reader.read(label) & (Cue.NAME | Cue.STRANGERS):
        label = ""
    elif len(label) > MAX_LABEL:
        label = "…" + label[-MAX_LABEL:].partition(" ")[2]
    return f"{label.lstrip(' ,;|•·/–-')} {', '.join(part.strip(',') for part in spelling.splitlines())}".strip()


def gather(evidence: list[Evidence]) -> list[Candidate]:
    groups: dict[tuple[str, str], list[Evidence]] = {}
    for item in evidence:
        groups.setdefault((item.value.kind, item.value.key), []).append(item)
    places = sorted(
        (key for key in groups if key[0] == "address"), key=lambda key: _fullness(groups[key][0].value), reverse=True
    )
    kept: list[tuple[str, str]] = []
    for key in places[:MAX_COMPARED]:
        if same := next((other for other in kept if _may_join(groups[other], groups[key])), None):
            groups[same] += groups.pop(key)
        else:
            kept.append(key)
    return [_candidate(group) for group in groups.values()]


def _fullness(place: Value) -> tuple[bool, int]:
    return bool(place.parts["postcode"]), len(_house_numbers(place))


def _house_numbers(place: Value) -> list[str]:
    return re.findall(r"\d+", place.parts["street"])


def _may_join(full: list[Evidence], other: list[Evidence]) -> bool:
    """A church's street must not take on the house number of its priest's home."""
    has_other_numbers = _house_numbers(full[0].value) != _house_numbers(other[0].value)
    is_a_home = all(not item.features.isdisjoint(PERSON_NAMED) for item in full)
    return _same_place(full[0].value, other[0].value) and not (is_a_home and has_other_numbers)


def _same_place(full: Value, other: Value) -> bool:
    """One may lack the postcode, the house number, the door or the building's name."""
    codes = full.parts["postcode"], other.parts["postcode"]
    if codes[0] != codes[1] if all(codes) else words(full.parts["city"])[:1] != words(other.parts["city"])[:1]:
        return False
    streets = full.parts["street"], other.parts["street"]
    longer, shorter = _house_numbers(full), _house_numbers(other)
    has_same_name = _name(streets[0]) in _stretches(streets[1]) or _name(streets[1]) in _stretches(streets[0])
    lacks_words = bool(shorter) and set(words(streets[1])) <= set(words(streets[0]))
    return lacks_words or (has_same_name and (longer == shorter or not longer or not shorter))


def _name(street: str) -> str:
    return street_key(street).rstrip("0123456789-")


@lru_cache(maxsize=256)
def _stretches(street: str) -> set[str]:
    """Whole words only: Bergstraße is not within Weinbergstraße."""
    found = street.split()[:MAX_STREET_WORDS]
    return {_name(" ".join(found[start:end])) for start, end in combinations(range(len(found) + 1), 2)}


def _candidate(evidence: list[Evidence]) -> Candidate:
    """It has the first spelling, or a registration's longest, with all that the others add."""
    features = _together(evidence[0].value.kind, [item.features for item in evidence])
    values = [item.value for item in evidence]
    value = max(values, key=lambda value: len(value.text)) if values[0].kind == "registration" else values[0]
    parts = {name: part for other in values for name, part in other.parts.items() if part} | value.parts
    if value.kind == "address":
        takes_mail = any(item.features & TAKES_MAIL and "for_meeting" not in item.features for item in evidence)
        parts["use"] = "meeting" if "for_meeting" in features and not takes_mail else "mail"
    return Candidate(replace(value, parts=parts), evidence, features)


def _together(kind: str, seen: list[set[str]]) -> set[str]:
    """The features of a value that stands in several places."""
    features = set().union(*seen)
    if any(one.isdisjoint(UNCLEAR | PERSON_NAMED) for one in seen):
        features -= UNCLEAR
    weights = weights_of(kind, features)
    heaviest_first = sorted(features & PERSON_NAMED, key=lambda name: (weights.get(name, 0), name))
    return features.difference(heaviest_first[1:])
