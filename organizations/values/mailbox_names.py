"""What the name and the domain of a mailbox say about whose it is."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise

from organizations.values.countries import COUNTRIES
from organizations.values.emails import brand_of, is_free_mail
from organizations.values.keys import plain
from organizations.values.names import distinctive_words, name_words
from organizations.values.people import EVERYDAY, ROLES, VIRTUES, first_names, is_plain_word, is_word, surnames
from organizations.values.text import fold
from organizations.values.types import Subject
from organizations.values.websites import SUFFIXES, readable
from organizations.values.words import table

THIRD_PARTY_DOMAINS = table("mailboxes.third_party_domains")
AMBIGUOUS = table("people.ambiguous")
FAMILY = table("mailboxes.family")
WORD_NAMES = table("redacting.word_names") | table("mailboxes.also_names")
PARTICLES = table("people.particles")
SAINTS = table("mailboxes.saints")

SYLLABLES = re.compile(r"(?:[^aeiouy]{0,2}[aeiouy]){2,}[^aeiouy]?")  # what can be spoken may be a nickname
NAMED_RANK, TITLE_RANK, UNKNOWN_RANK = 20, 30, 45
SHORTEST_TOPIC = 6
OWN = ("own", "site")
# A shorter word counts only where it stands apart: "it" is no part of "brigitte".
SHORTEST_INNER_WORD = 4

Part = tuple[str, str]  # a piece of a mailbox's name, and what it is: role, own, site, town, kind, title, filler or ""


def is_own_domain(domain: str, subject: Subject) -> bool:
    """Whether it is that of the organization's unshared website, or is named after the organization."""
    if is_free_mail(domain):
        return False
    host, _, path = readable(subject.scope).partition("/")
    if host and not path and (domain == host or domain.endswith(f".{host}") or _same_brand(domain, host)):
        return True
    return is_named_after(brand_of(domain), subject)


def is_named_after(handle: str, subject: Subject) -> bool:
    """Whether a domain's or an account's name is made of the organization's."""
    parts = _parts(handle, subject)
    own = sum(len(piece) for piece, what in parts if what in OWN)
    unknown = sum(len(piece) for piece, what in parts if not what)
    is_described = not unknown and {"town", "kind"} <= {what for _, what in parts}
    return (own > 1 and own >= unknown) or is_described or _abbreviates(parts, subject)


def is_plain_role(mailbox: str) -> bool:
    """As "vorstand@": it names no parish or group, so it is that of whoever has the domain."""
    return {what for _, what in _parts(mailbox.partition("@")[0], Subject(""))} - {"filler"} == {"role"}


def unknown_words(mailbox: str, subject: Subject) -> list[str]:
    """The pieces of its name that are no role and none of the organization's words."""
    return [piece for piece, what in _parts(mailbox.partition("@")[0], subject) if not what]


def _abbreviates(parts: list[Part], subject: Subject) -> bool:
    """ "tc.marly" for a Tennis Club in Marly, "mvbs" for a Musikverein Bad Sulz."""
    short = "".join(piece for piece, what in parts if what in ("", *OWN))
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


def mailbox_features(mailbox: str, subject: Subject, people: Set[str] = frozenset()) -> set[str]:
    """What its name and its domain say. `people` holds the words of names known to be persons'."""
    local, _, domain = mailbox.partition("@")
    people = _known_names(people, subject)
    parts, where = _parts(local, subject), _kind_of_domain(domain, subject, people)
    features = {where, *_organization_in(local, parts, subject), *_person_in(parts, people)}
    if where == "free_mail" and _may_be_namesake(parts, subject):
        features.add("namesake")
    may_be_initials = where == "free_mail" and all(len(piece) < 3 for piece, _ in parts)  # "hr77@"
    if may_be_initials and "organizations_name" not in features:
        features.add("few_letters")
    elif _role_rank(parts) is not None:
        features.add(
            {"own_domain": "role_on_own_domain", "free_mail": "role_on_free_mail"}.get(where, "role_elsewhere")
        )
    return features


def mailbox_rank(mailbox: str, subject: Subject) -> int:
    """By its role, if it has one. The lowest is the best for a partnership offer."""
    local, _, domain = mailbox.partition("@")
    parts, is_own = _parts(local, subject), is_own_domain(domain, subject)
    if (rank := _role_rank(parts)) is not None:
        return rank + (0 if is_own else 4) + any(not what for _, what in parts)
    is_named = any(what in ("own", "site", "kind", "town") for _, what in parts) or is_named_after(local, subject)
    return NAMED_RANK + (0 if is_own else 2) if is_named else UNKNOWN_RANK


def names_a_person(handle: str, subject: Subject, people: Set[str]) -> bool:
    """Whether an account's name is a person's."""
    people = _known_names(people, subject)
    return not {"persons_name", "surname"}.isdisjoint(_person_in(_parts(handle, subject), people))


def _known_names(people: Set[str], subject: Subject) -> set[str]:
    return {plain(name) for name in people} | _owners_names(subject)


def _kind_of_domain(domain: str, subject: Subject, people: Set[str]) -> str:
    if is_own_domain(domain, subject):
        return "own_domain"
    if is_free_mail(domain):
        return "free_mail"
    if brand_of(domain) in THIRD_PARTY_DOMAINS:
        return "third_party_domain"
    return "persons_domain" if _is_full_name(brand_of(domain), people) else "other_domain"


def _role_rank(parts: list[Part]) -> int | None:
    """A title is a role while it stands alone: "pastor@", but not "pastor.okoro@"."""
    found = {what for _, what in parts}
    if "role" not in found and ("title" not in found or "" in found):
        return None
    return max((_ROLES[piece] for piece, what in parts if what == "role"), default=TITLE_RANK)


def _organization_in(local: str, parts: list[Part], subject: Subject) -> Iterator[str]:
    found = {what for _, what in parts}
    if is_named_after(local, subject):
        yield "sites_name" if "site" in found and _is_only_a_tenants_name(local, subject) else "organizations_name"
        return
    is_shortened = len(local) > 4 and any(word.startswith(local[:4]) for word in _long_words(subject))
    if found & {"own", "site"} or is_shortened:  # "brocki@" of a Brockenstube
        yield "part_of_its_name"
    if "kind" in found:
        yield "its_kind"
    if "town" in found:
        yield "its_town"


def _is_only_a_tenants_name(local: str, subject: Subject) -> bool:
    """On a site builder's host, the site's name may be the nickname of whoever signed up."""
    host = SUFFIXES(subject.scope.partition("/")[0])
    if not (host.is_private or host.subdomain or "/" in subject.scope):
        return False
    return not any(what in ("own", "kind", "town") for _, what in _parts(local, replace(subject, scope="")))


def _person_in(parts: list[Part], people: Set[str]) -> Iterator[str]:
    """From a sure name down to letters that may be somebody's initials."""
    unknown = [piece for piece, what in parts if not what]
    long_ones = [piece for piece in unknown if len(piece) > 3]
    if _follows_title_or_initial(parts) or _has_name(parts, people) or _is_namesake(parts, people):
        yield "persons_name"
    elif _has_surname(parts):
        yield "surname"
    elif not all(map(_is_ordinary, long_ones)):
        yield "short_word" if all(map(is_word, long_ones)) else "unknown_word"
    elif unknown:
        yield "ordinary_word" if long_ones else "few_letters"
    elif all(what == "filler" for _, what in parts):  # a country's name may be a first name: "jordan@"
        yield "unknown_word"


def _follows_title_or_initial(parts: list[Part]) -> bool:
    """ "pastor.okoro@", "j.hall@"; but "e.mail@" is a role."""
    found = {what for _, what in parts}
    if "title" in found and any(len(piece) > 2 and not what for piece, what in parts):
        return True
    first, second, *_ = [*(piece for piece, what in parts if what != "filler"), "", ""]
    return len(first) == 1 < len(second) and ("role" not in found or second in surnames())


def _has_name(parts: list[Part], people: Set[str]) -> bool:
    unknown = [piece for piece, what in parts if not what]
    if unknown and "".join(piece for piece, what in parts if what != "filler") in people:
        return True
    has_own_word = any(what in (*OWN, "town") for _, what in parts)  # then the "don" of "donbosco" is none
    return any(_is_name(piece, people) for piece in unknown if not (has_own_word and piece in AMBIGUOUS))


def _has_surname(parts: list[Part]) -> bool:
    """Also after an initial without a dot, and a role after a particle: "de.koster@"."""
    if len(parts) == 2 and parts[0][0] in PARTICLES and parts[1][1] == "role":
        return parts[1][0] in surnames()
    unknown = [piece for piece, what in parts if not what]
    return any(piece in _surnames() or (len(piece) > 5 and piece[1:] in _surnames()) for piece in unknown)


def _is_namesake(parts: list[Part], people: Set[str]) -> bool:
    """The organization's own words may be a person's name too: "joseph@" at St Joseph's, or a firm's owner."""
    if any(what in ("role", "kind", "town") or piece in SAINTS for piece, what in parts):
        return False
    names = [piece for piece, what in parts if what != "filler" and (piece in people or piece in _first_names())]
    others = [(piece, what) for piece, what in parts if what != "filler" and piece not in names and len(piece) > 2]
    return bool(names) and all(piece in _surnames() or not (what or _is_ordinary(piece)) for piece, what in others)


def _may_be_namesake(parts: list[Part], subject: Subject) -> bool:
    """Whether all that it has of the organization's name is a person's name too: "john.church@" at St John's."""
    found = {what for _, what in parts}
    own = [piece for piece, what in parts if what in OWN]
    if not own or "role" in found or any(piece in SAINTS for piece, _ in parts):
        return False
    has_patron = not SAINTS.isdisjoint(name_words(subject.name))
    if found & {"kind", "town"} and not has_patron:
        return False
    return len(own) == 1 and (own[0] in _first_names() or (own[0] in _surnames() and not is_word(own[0])))


def _is_ordinary(word: str) -> bool:
    """A short word of the dictionary is as likely a nickname."""
    if word in WORD_NAMES:
        return False
    return word in EVERYDAY or is_plain_word(word) or (len(word) >= SHORTEST_TOPIC and is_word(word))


def _is_full_name(brand: str, people: Set[str]) -> bool:
    """Of a person's or a family's own domain."""
    first, _, last = plain(brand).partition("-")
    is_spelled_apart = first in FAMILY or (first in _first_names() and last not in _GENERAL)
    return bool(last and is_spelled_apart) or _is_first_and_last_name(first) or first in people or last in people


def _long_words(subject: Subject) -> list[str]:
    """The words of its name that people shorten or play on."""
    long_words = [word for word in name_words(subject.name) if len(word) > 7]
    return [word for word in long_words if word not in _surnames() and word not in _first_names()]


def _owners_names(subject: Subject) -> set[str]:
    """The name in "Malerbetrieb Jonas Brandt"."""
    pairs = pairwise(name_words(subject.name)) if subject.kind == "business" else []
    return {word for pair in pairs if pair[0] in _first_names() and pair[1] not in _GENERAL for word in pair}


def _is_name(piece: str, people: Set[str]) -> bool:
    if piece in people or piece in _first_names() or any(len(name) > 3 and name in piece for name in people):
        return True
    return _is_first_and_last_name(piece)


def _is_first_and_last_name(piece: str) -> bool:
    """Run together: "annaweber"."""
    return any(piece[:cut] in _first_names() and piece[cut:] in _surnames() for cut in range(3, len(piece) - 3))


@lru_cache(maxsize=256)  # its features and its rank each ask for them
def _parts(handle: str, subject: Subject) -> list[Part]:
    vocabulary = _vocabulary(subject)
    pieces = re.findall(r"[a-z]+", plain(fold(handle[:80])))
    parts = [part for piece in pieces for part in _split(piece, vocabulary)]
    after_saint = {after for (piece, _), after in pairwise(parts) if piece in SAINTS}
    patrons = {piece for piece, what in after_saint if not what and {piece, piece[:-1]} & _first_names()}
    return [(piece, "kind" if piece in patrons else what) for piece, what in parts]


def _split(piece: str, own: dict[str, str]) -> list[Part]:
    """Cut run-together words so that the fewest letters stay unknown."""
    if what := own.get(piece) or _GENERAL.get(piece):
        return [(piece, what)]
    if piece in _first_names() or piece in _surnames() or (len(piece) < SHORTEST_TOPIC and is_word(piece)):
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
            if what and (len(word) >= shortest or (start == 0 and (word == "st" or (what in OWN and len(word) > 2)))):
                options.append((best[start][0] + 0.4, [*best[start][1], (word, what)]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


@lru_cache(maxsize=256)
def _vocabulary(subject: Subject) -> dict[str, str]:
    """The organization's own words: those of its name and its site, and its initials."""
    town = [word for word in name_words(subject.city) if len(word) > 2]
    town.append("".join(name_words(subject.city)))
    own = {word for word in distinctive_words(subject.name, subject.city) if len(word) > 1 and word not in _GENERAL}
    host, _, path = readable(subject.scope).partition("/")
    site = path.rpartition("/")[2] if path else host.partition(".")[0]
    site_words = [plain(word) for word in re.findall("[a-z]+", fold(site))]
    in_site = {word for word in [*site_words, "".join(site_words)] if len(word) > 2 and word not in _GENERAL}
    for name in re.split(r"[()–]| - ", subject.name):
        every = [word for word in name_words(name) if word.isalpha()]
        for chosen in (every, [word for word in every if _GENERAL.get(word) != "filler"]):
            initials = "".join(word[0] for word in chosen)
            own |= {initials[:length] for length in (len(initials), len(initials) - 1) if length > 2}
            if not _owners_names(subject):
                runs = {"".join(chosen[start:end]) for start, end in combinations(range(len(chosen[:9]) + 1), 2)}
                own |= {run for run in runs - set(chosen) if len(run) > 4 and run not in _GENERAL}
    return dict.fromkeys(in_site, "site") | dict.fromkeys(own, "own") | dict.fromkeys(town, "town")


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
