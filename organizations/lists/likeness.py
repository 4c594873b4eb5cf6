"""Whether two records look like one organization."""

from difflib import SequenceMatcher
from typing import NamedTuple

from organizations.values.names import distinctive_words, name_words

TYPING_SLIP = 0.85  # of two words' letters in common; "Martin" and "Marien" stay below it


class Profile(NamedTuple):
    pk: int
    words: tuple[str, ...]  # those of the name that tell it from others; none if the record is named after its site
    town: str
    country: str
    kind: str
    scope: str


def profile(pk: int, name: str, city: str, country: str, kind: str, scope: str) -> Profile:
    words = () if name == scope else tuple(distinctive_words(name, city))
    return Profile(pk, words, "".join(name_words(city)), country, kind, scope)


def same_name(one: Profile, other: Profile) -> bool:
    """Equal but for the order of the words, the spaces between them, or a slip in one of them."""
    if not one.words or _differ(one.kind, other.kind):
        return False
    ours, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if len(ours) == len(theirs) == 1:
        return _is_slip(ours.pop(), theirs.pop())
    return ours == theirs or "".join(one.words) == "".join(other.words)


def told_apart(one: Profile, other: Profile) -> bool:
    """Whether they are two, whatever they share: parishes often give their diocese's site, mailbox and number."""
    if _differ(one.country, other.country):
        return True
    (host, _, path), (other_host, _, other_path) = one.scope.partition("/"), other.scope.partition("/")
    neighbours = bool(host) and host == other_host
    if neighbours and path and other_path and not (_within(path, other_path) or _within(other_path, path)):
        return True
    if _related_names(one, other):
        return False
    return _differ(one.town, other.town) or (
        neighbours and (path != other_path or (_is_church(one) and _is_church(other)))
    )


def _related_names(one: Profile, other: Profile) -> bool:
    shorter, longer = sorted((one.words, other.words), key=len)
    if "".join(shorter) == "".join(longer):
        return True
    return all(any(word == wanted or _is_slip(word, wanted) for word in longer) for wanted in shorter)


def _is_slip(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 5 or abs(len(one) - len(other)) > 2 or not (one + other).isalpha():
        return False
    matcher = SequenceMatcher(None, one, other)
    return matcher.quick_ratio() >= TYPING_SLIP and matcher.ratio() >= TYPING_SLIP


def _is_church(one: Profile) -> bool:
    """Where the kind is unknown, a site that is not named after it is taken for a diocese's."""
    return one.kind == "church" or not (one.kind or any(word in "".join(name_words(one.scope)) for word in one.words))


def _within(path: str, other: str) -> bool:
    return f"{path}/".startswith(f"{other}/")


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other
