"""What the name and the domain of a mailbox say about whose it is."""

import re
from collections.abc import Set
from functools import lru_cache
from itertools import combinations, pairwise

from organizations.values.countries import COUNTRIES
from organizations.values.emails import brand_of, is_free_mail
from organizations.values.keys import plain
from organizations.values.names import distinctive_words, name_words
from organizations.values.people import ROLES, VIRTUES, first_names, is_plain_word, surnames
from organizations.values.text import fold
from organizations.values.types import Subject, Verdict
from organizations.values.words import table

SAINTS = table("mailboxes.saints")

SYLLABLES = re.compile(r"(?:[^aeiouy]{0,2}[aeiouy]){2,}[^aeiouy]?")  # what can be spoken may be a nickname
NAMED_RANK, UNKNOWN_RANK = 20, 45
# A shorter word counts only where it stands apart: "it" is no part of "brigitte".
SHORTEST_INNER_WORD = 4

Part = tuple[str, str]  # a piece of a mailbox's name, and what it is: role, own, town, kind, title, filler or ""


def is_own_domain(domain: str, subject: Subject) -> bool:
    """Whether it is that of the organization's unshared website, or is named after the organization."""
    if is_free_mail(domain):
        return False
    host, _, path = subject.scope.partition("/")
    if host and not path and (domain == host or domain.endswith(f".{host}") or _same_brand(domain, host)):
        return True
    return is_named_after(brand_of(domain), subject)


def is_named_after(handle: str, subject: Subject) -> bool:
    """Whether a domain's or an account's name is made of the organization's."""
    parts = _parts(handle, subject)
    own = sum(len(piece) for piece, what in parts if what == "own")
    unknown = sum(len(piece) for piece, what in parts if not what)
    is_described = not unknown and {"town", "kind"} <= {what for _, what in parts}
    return (own > 1 and own >= unknown) or is_described or _abbreviates(parts, subject)


def is_plain_role(mailbox: str) -> bool:
    """As "vorstand@": it names no parish or group, so it is that of whoever has the domain."""
    return {what for _, what in _parts(mailbox.partition("@")[0], Subject(""))} - {"filler"} == {"role"}


def unknown_words(mailbox: str, subject: Subject) -> tuple[list[str], bool]:
    """The pieces of its name that say nothing yet, and whether another is the organization's or its town's."""
    parts = _parts(mailbox.partition("@")[0], subject)
    return [piece for piece, what in parts if not what], any(what in ("own", "town", "kind") for _, what in parts)


def _abbreviates(parts: list[Part], subject: Subject) -> bool:
    """ "tc.marly" for a Tennis Club in Marly, "mvbs" for a Musikverein Bad Sulz."""
    short = "".join(piece for piece, what in parts if what in ("", "own"))
    name = [word for word in name_words(subject.name) if word.isalpha() and _GENERAL.get(word) != "filler"]
    initials = "".join(word[0] for word in name)
    if not 2 <= len(short) <= 6 or short[0] not in initials or short in _first_names() or short in _surnames():
        return False
    if any(what == "town" for _, what in parts):
        return len(short) <= 4 and _is_within(short, "".join(name))
    is_complete = (
        len(initials) > 1
        and short[0] == initials[0]
        and _is_within(initials, short)
        and _is_within(short, "".join(name))
    )
    return is_complete and 3 <= len(short) <= len(initials) + 2 and not SYLLABLES.fullmatch(short)


def _is_within(letters: str, text: str) -> bool:
    """In their order, with gaps."""
    rest = iter(text)
    return all(letter in rest for letter in letters)


def judge_mailbox(mailbox: str, subject: Subject, people: Set[str] = frozenset()) -> Verdict:
    """Whose a mailbox is by its name. `people` holds the words of names known to be persons'."""
    local, _, domain = mailbox.partition("@")
    parts = _parts(local, subject)
    found = {what for _, what in parts}
    unknown = [piece for piece, what in parts if not what]
    on_own_domain = is_own_domain(domain, subject)
    is_private_domain = not on_own_domain and not is_free_mail(domain) and _is_full_name(brand_of(domain), people)
    if is_private_domain or _names_a_person(parts, subject, people):
        return Verdict(True, ("named_after_person",))
    if is_free_mail(domain) and all(len(piece) < 3 for piece, what in parts if what != "own") and "own" not in found:
        return Verdict(True, ("unknown_mailbox",), doubtful=True, rank=UNKNOWN_RANK)  # "hr77@" are initials
    long_unknown = any(len(piece) > 3 for piece in unknown)
    if "role" in found or ("title" in found and not unknown):
        if long_unknown and is_free_mail(domain) and not found & {"own", "town", "kind"}:
            return Verdict(True, ("unknown_mailbox",), doubtful=True, rank=UNKNOWN_RANK)
        rank = max((_ROLES[piece] for piece, what in parts if what == "role"), default=30)
        reasons = ["role_on_own_domain" if on_own_domain else "role_mailbox"]
        reasons += ["named_after_organization"] if found & {"own", "town"} and not on_own_domain else []
        return Verdict(False, tuple(reasons), rank=rank + (0 if on_own_domain else 4) + bool(unknown))
    if is_named_after(local, subject) or ("kind" in found and (on_own_domain or not long_unknown or "town" in found)):
        return Verdict(False, ("named_after_organization",), rank=NAMED_RANK + (0 if on_own_domain else 2))
    if on_own_domain and len(local) > 4 and any(word.startswith(local[:5]) for word in _long_words(subject)):
        return Verdict(False, ("named_after_organization",), rank=NAMED_RANK + 2)  # "brocki@" of a Brockenstube
    if "town" in found and not unknown and not is_free_mail(domain):
        return Verdict(False, ("named_after_organization",), rank=NAMED_RANK + 4)
    return Verdict(True, ("unknown_mailbox",), doubtful=True, rank=UNKNOWN_RANK)


def _names_a_person(parts: list[Part], subject: Subject, people: Set[str]) -> bool:
    found = {what for _, what in parts}
    unknown = [piece for piece, what in parts if not what]
    pieces = [piece for piece, what in parts if what != "filler"]
    people = {plain(name) for name in people} | _owners_names(subject)
    if "title" in found and any(len(piece) > 2 for piece in unknown):
        return True
    if any(piece in SAINTS for piece, _ in parts):
        return False
    if any(_is_name(piece, people, first_names_only="kind" in found) for piece in unknown):
        return True
    if len(pieces) > 1 and len(pieces[0]) == 1 < len(pieces[1]) and "role" not in found:
        return True  # an initial and a surname
    # The organization's own words may be a name too: a firm bears its owner's.
    names = [piece for piece in pieces if piece in people or piece in _first_names()]
    is_whole_name = all(piece in names or piece in _surnames() or len(piece) < 3 for piece in pieces)
    has_stranger = any(len(piece) > 3 and not is_plain_word(piece) for piece in unknown)
    if has_stranger and any(piece in _surnames() for piece in pieces):
        names += unknown
    return bool(names) and (is_whole_name or has_stranger) and not found & {"role", "kind", "town"}


def _is_full_name(brand: str, people: Set[str]) -> bool:
    """Of a person's or a family's own domain."""
    first, _, last = plain(brand).partition("-")
    is_spelled_apart = first in ("familie", "famille", "fam") or (first in _first_names() and last not in _GENERAL)
    is_run_together = any(
        first[:cut] in _first_names() and first[cut:] in _surnames() for cut in range(3, len(first) - 3)
    )
    return bool(last and is_spelled_apart) or is_run_together or first in people or last in people


def _long_words(subject: Subject) -> list[str]:
    """Compounds, which people shorten."""
    return [word for word in name_words(subject.name) if len(word) > 9 and word not in _surnames()]


def _owners_names(subject: Subject) -> set[str]:
    """The name in "Malerbetrieb Jonas Brandt"."""
    pairs = pairwise(name_words(subject.name)) if subject.kind == "business" else []
    return {word for pair in pairs if pair[0] in _first_names() and pair[1] not in _GENERAL for word in pair}


def _is_name(piece: str, people: Set[str], first_names_only: bool) -> bool:
    if piece in people or piece in _first_names() or any(len(name) > 3 and name in piece for name in people):
        return True
    if first_names_only:
        return False
    if piece in _surnames() or (len(piece) > 5 and piece[1:] in _surnames()):
        return True
    return any(piece[:cut] in _first_names() and piece[cut:] in _surnames() for cut in range(3, len(piece) - 3))


def _parts(handle: str, subject: Subject) -> list[Part]:
    vocabulary = _vocabulary(subject)
    pieces = re.findall(r"[a-z]+", plain(fold(handle[:80])))
    return [part for piece in pieces for part in _split(piece, vocabulary)]


def _split(piece: str, own: dict[str, str]) -> list[Part]:
    """Cut run-together words so that the fewest letters stay unknown."""
    if what := own.get(piece) or _GENERAL.get(piece):
        return [(piece, what)]
    if piece in _first_names() or piece in _surnames():
        return [(piece, "")]
    thorough = _cut(piece, own, shortest=2)
    is_sound = all(what for _, what in thorough) and sum(len(word) < 3 for word, _ in thorough) <= len(piece) // 6
    return thorough if is_sound else _cut(piece, own, SHORTEST_INNER_WORD)


def _cut(piece: str, own: dict[str, str], shortest: int) -> list[Part]:
    best: list[tuple[float, list[Part]]] = [(0, [])]
    for end in range(1, len(piece) + 1):
        cost, parts = best[-1]
        grows = parts and not parts[-1][1]
        options = [
            (cost + 1, [*parts[:-1], (parts[-1][0] + piece[end - 1], "")] if grows else [*parts, (piece[end - 1], "")])
        ]
        for start in range(max(0, end - 30), end - 1):
            word = piece[start:end]
            what = own.get(word) or _GENERAL.get(word)
            if what and (len(word) >= shortest or (start == 0 and (word == "st" or (what == "own" and len(word) > 2)))):
                options.append((best[start][0] + 0.4, [*best[start][1], (word, what)]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


@lru_cache(maxsize=256)
def _vocabulary(subject: Subject) -> dict[str, str]:
    """The organization's own words: those of its name and its site, and its initials."""
    town = [word for word in name_words(subject.city) if len(word) > 2]
    own = {word for word in distinctive_words(subject.name, subject.city) if len(word) > 1 and word not in _GENERAL}
    host, _, path = subject.scope.partition("/")
    site = path.rpartition("/")[2] if path else host.partition(".")[0]
    site_words = [plain(word) for word in re.findall("[a-z]+", fold(site))]
    own |= {word for word in [*site_words, "".join(site_words)] if len(word) > 2 and word not in _GENERAL}
    for name in re.split(r"[()–]| - ", subject.name):
        every = [word for word in name_words(name) if word.isalpha()]
        for chosen in (every, [word for word in every if _GENERAL.get(word) != "filler"]):
            initials = "".join(word[0] for word in chosen)
            own |= {initials[:length] for length in (len(initials), len(initials) - 1) if length > 2}
            if not _owners_names(subject):
                runs = {"".join(chosen[start:end]) for start, end in combinations(range(len(chosen[:9]) + 1), 2)}
                own |= {run for run in runs - set(chosen) if len(run) > 4 and run not in _GENERAL}
    return dict.fromkeys(own, "own") | dict.fromkeys(town, "town")


def _same_brand(domain: str, host: str) -> bool:
    """The same name under another ending. A tenant's host (x.jimdofree.com) does not share its landlord's name."""
    return brand_of(domain).replace("-", "") == host.partition(".")[0].replace("-", "")


@lru_cache(maxsize=1)
def _first_names() -> frozenset[str]:
    return frozenset(plain(" ".join(first_names() | VIRTUES)).split()) - _GENERAL.keys()


@lru_cache(maxsize=1)
def _surnames() -> frozenset[str]:
    return frozenset(plain(" ".join(surnames())).split()) - _GENERAL.keys()


_ROLES = {plain(word): rank for word, rank in ROLES.items()}
_GENERAL = {
    plain(word): what
    for what, table in [
        ("filler", table("mailboxes.fillers") | COUNTRIES),
        ("kind", table("mailboxes.kinds")),
        ("title", table("mailboxes.titles")),
        ("role", _ROLES),
    ]
    for word in table
}
