"""Organizations' names: what tells one from another, and whether a text bears one."""

from organizations.values.keys import NameSpelling
from organizations.values.words import entries, table

LEGAL_FORMS = table("organizations.legal_forms")
KIND_WORDS = table("organizations.kinds")
SMALL_WORDS = table("organizations.small_words")
SPELLING = NameSpelling(
    **{name: " ".join(entries(f"organizations.{name}")) for name in ("legal_forms", "saint", "small_words", "kinds")}
)
name_words, distinctive_words, names_host = SPELLING.words, SPELLING.distinctive_words, SPELLING.names_host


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
