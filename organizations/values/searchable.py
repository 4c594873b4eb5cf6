"""Text as the search of organizations stores it and compares it, the same on every database."""

from organizations.values.keys import plain
from organizations.values.redacting import redact_traceable
from organizations.values.text import words
from organizations.values.words import table

SAINT = " st "  # a text with any form of this title also gets this one


def searchable(names: str = "", prose: str = "") -> str:
    """Folded words between spaces. Prose loses its mailboxes, numbers and links, since these may be a person's."""
    found = words(names) + (words(redact_traceable(prose)) if prose else [])
    if not found:
        return ""
    title = "" if table("organizations.saint").isdisjoint(found) else SAINT
    return f" {' '.join(found)}{title or ' '}"


def spellings(word: str) -> list[str]:
    """A searchable text has this typed word if it contains one of these."""
    if word == SAINT.strip() or word in table("organizations.saint"):
        return [SAINT, word] if len(word) > 3 else [SAINT]
    shorter = plain(word)  # "muenchen" finds München
    return [word, shorter] if shorter != word and len(shorter) > 4 else [word]
