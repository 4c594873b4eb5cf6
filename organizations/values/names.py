"""Organizations' names: what tells one from another, and whether a text bears one."""

import re

from organizations.values.text import words

LEGAL_FORMS = frozenset(words("ev asbl aisbl vzw ivzw gmbh ggmbh ug ltd limited cic cio sarl sas sprl srl bv nv ag sa"))
SMALL_WORDS = frozenset(
    words(
        "the of and for in at on a "
        "le la les l de du des d et pour en au aux sur "
        "der die das dem den und für fuer im am an von vom zu zum zur "
        "het een van voor te op"
    )
)
KIND_WORDS = frozenset(
    words(
        "association society club foundation trust charity church parish centre center community ngo st "
        "église paroisse fondation communauté ong "
        "verein förderverein stiftung kirche gemeinde kirchengemeinde pfarrei pfarre pfarrgemeinde zentrum "
        "vereniging stichting kerk parochie gemeente centrum"
    )
)
SAINT = frozenset(words("saint sainte sankt sint ste"))
DOTTED_INITIALS = re.compile(r"\b(?:e\. ?V\b|(?:[A-Za-z]\.){2,}(?:[A-Za-z]\b)?)")
SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")


def name_words(name: str) -> list[str]:
    """The words of a name, spelled one way: "Sankt Görg e. V." and "St. Goerg" give the same."""
    joined = DOTTED_INITIALS.sub(lambda match: re.sub(r"[. ]", "", match[0]) + " ", name)
    return ["st" if word in SAINT else _plain(word) for word in words(joined) if word not in LEGAL_FORMS]


def name_key(name: str, city: str) -> str:
    """Equal for two spellings of one name in one town."""
    return f"{''.join(name_words(name))}|{''.join(name_words(city))}"


def distinctive_words(name: str, city: str = "") -> list[str]:
    """The name without its town and its kind, unless nothing would be left of it."""
    telling = [word for word in name_words(name) if word not in _SMALL]
    without_kind = [word for word in telling if word not in _KINDS]
    town = name_words(city)
    return [word for word in without_kind if word not in town] or without_kind or telling


def bears_name(text: str, name: str, city: str = "") -> bool:
    """Whether the name's distinctive words stand close together in the text; a long name may lack a few."""
    wanted = distinctive_words(name, city)
    if not wanted:
        return False
    targets, run_together = set(wanted), "".join(wanted)
    needed, reach = len(targets) - len(targets) // 4, len(name_words(name)) + 3
    last_seen: dict[str, int] = {}
    for position, word in enumerate(name_words(text)):
        if word == run_together:
            return True
        if word in targets:
            last_seen[word] = position
            if sum(position - seen < reach for seen in last_seen.values()) >= needed:
                return True
    return False


def _plain(word: str) -> str:
    return SPELLED_UMLAUT.sub("", word)


_SMALL = frozenset(map(_plain, SMALL_WORDS))
_KINDS = frozenset(map(_plain, KIND_WORDS))
