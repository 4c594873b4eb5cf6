"""People's names in a short passage of text."""

import re
from collections.abc import Set
from typing import NamedTuple

from organizations.values.caching import word_cache
from organizations.values.known_words import WORD_NAMES
from organizations.values.people import EVERYDAY, VIRTUES, first_names, is_plain_word, is_word, surnames
from organizations.values.text import fold, words
from organizations.values.words import entries, phrases, table

PARTICLES = table("people.particles")
AMBIGUOUS = table("people.ambiguous")
COMMON_ENDINGS = tuple(entries("people.common_endings"))
TITLES = table("people.titles")
PATRONS = table("people.patrons")
PLACES = table("people.places")
ALSO_SURNAMES = table("people.also_surnames")
WORD_SURNAMES = table("cues.word_surnames")
ROLE = phrases("cues.role")

TOKEN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*\.?|[^\w\s]|\d+")
SMALL_NAME = re.compile(r"(?:^|[:(–-] ?)([a-zà-ÿ]{3,20}) (?:van |de[nr]? )*([a-zà-ÿ]{3,20}) ?(?:$|[,:)A-Z])")
TWO_CAPITALS = re.compile(r"(?=\b([A-Z][a-z]+ [A-Z][a-z]+)\b)")
ACRONYM = re.compile(r"\b[A-Z]{2,4}\b")
SURNAME_FIRST = re.compile(r"^\W*([^\W\d]+), (?=[^\W\d]+(?:$|[,:)]))")

LABELS = [
    phrases(f"cues.{name}")
    for name in (
        "role",
        "phone",
        "contact",
        "office",
        "meeting",
        "identifier",
        "representative",
        "home_office",
        "people_heading",
        "private",
    )
]


class Names(NamedTuple):
    people: list[str]  # the folded words of what surely are names
    strangers: int  # the most unknown words with capitals in a row
    has_title: bool  # plain words with capitals: "Flower Rota"


def names_in(text: str, familiar: Set[str] = frozenset()) -> Names:
    """`familiar` holds further words that are no names: the town's, and those that the page writes in lower case."""
    people: list[str] = []
    strangers, has_title = 0, False
    for before, run, after in _runs(SURNAME_FIRST.sub(r"\1 ", text), familiar):
        is_patron = before in PATRONS or after in PLACES
        names = [word for word in run if len(word) > 1 and word not in PARTICLES]
        if after in ALSO_SURNAMES and before not in PATRONS and run[-1] in first_names():
            strangers = max(strangers, 2)  # "Peter Hall" may be a man or a hall
        if is_patron or not names:
            continue
        if _is_person(before, run, names):
            people += [part for name in names for part in re.split("['’-]", name) if len(part) > 2]
        elif not all(name in familiar for name in names):
            is_plain = not any(_may_be_name(part) for name in names for part in re.split("['’-]", name))
            has_title, strangers = has_title or is_plain, max(strangers, 0 if is_plain else len(names))
    if any(first in WORD_NAMES and last in WORD_SURNAMES for first, last in map(words, TWO_CAPITALS.findall(text))):
        strangers = max(strangers, 2)  # "Will Green"
    is_sentence = sum(word.islower() for word in text.split()) > 2
    return Names(people or _in_lower_case(text), strangers, has_title and not is_sentence)


def lone_name(text: str, familiar: Set[str]) -> bool:
    """Whether a label holds a word with a capital that is a surname, or that no dictionary has: "Tel. Vosskamp"."""
    return any(
        before not in PATRONS
        and after not in PLACES
        and any(_may_be_name(part) for word in run if word not in familiar for part in re.split("['’-]", word))
        for before, run, after in _runs(ACRONYM.sub("", text), familiar)
    )


def _may_be_name(word: str) -> bool:
    if len(word) < 3 or not word.isascii() or word in PARTICLES or is_plain_word(word):
        return False
    return (len(word) > 3 and word in surnames()) or word in VIRTUES or not is_word(word)


def _in_lower_case(text: str) -> list[str]:
    """A first name and a surname that make up a whole entry."""
    found = SMALL_NAME.search(text) if len(text) < 60 else None
    first, last = map(fold, found.groups()) if found else ("", "")
    is_name = first in first_names() and first not in AMBIGUOUS and not is_plain_word(last)
    return [first, last] if is_name and not is_everyday(last) else []


def is_everyday(word: str) -> bool:
    if word in EVERYDAY:
        return True
    return word.endswith(COMMON_ENDINGS) and word not in first_names() and word not in surnames()


@word_cache(maxsize=4096)
def is_label(word: str) -> bool:
    return any(labels.fullmatch(word) for labels in LABELS)


def _is_person(before: str, run: list[str], names: list[str]) -> bool:
    if before in TITLES or ROLE.fullmatch(before):
        return True
    if len(run) == 1 and run[0] in AMBIGUOUS:
        return False
    has_first_name = any(part in first_names() for name in names for part in name.split("-"))
    has_initial = len(run[0]) == 1 and run[0] not in PARTICLES
    return has_first_name or has_initial or (len(names) > 1 and (names[-1] in surnames() or names[0] in surnames()))


def _runs(text: str, familiar: Set[str]) -> list[tuple[str, list[str], str]]:
    """Each row of unfamiliar words with capitals, between the words before and after it."""
    runs: list[tuple[str, list[str], str]] = []
    run: list[str] = []
    before = ""
    for token in [*TOKEN.findall(text), ""]:
        word = fold(token).rstrip(".")
        is_initial = len(token) == 2 and token[0].isupper() and token[1] == "." and word not in "tef"
        is_name = token[:1].isupper() and len(word) > 1 and not _is_everyday(word, familiar, follows_name=bool(run))
        if is_initial or is_name or (run and word in PARTICLES):
            run.append(word)
            if is_initial or not token.endswith("."):
                continue
            word = ""
        if run:
            runs.append((before, run, word))
        run, before = (
            [],
            word if token[:1].isupper() or word in PATRONS or word in TITLES else "",
        )
    return runs


def _is_everyday(word: str, familiar: Set[str], follows_name: bool) -> bool:
    parts = re.split("['’-]", word)
    if word in TITLES or word in PATRONS or parts[0] in PATRONS:
        return True
    if word in EVERYDAY or (
        len(parts) > 1 and any(part in EVERYDAY and len(part) > 1 and part not in PARTICLES for part in parts)
    ):
        return True
    if is_label(word) or (word.count("-") > 1 and is_word(parts[-1])):  # "Paul-Gerhardt-Stift"
        return True
    if follows_name and word in surnames():
        return False
    return word in familiar or is_everyday(word)
