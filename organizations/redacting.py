"""Redacting what only the database knows: erased values by their keyed hashes, and a record's personal ones."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from betfrika.lib.hashing import digest
from organizations.models import Contact, Forgotten, Organization, Sighting
from organizations.values.finding import detail_spans
from organizations.values.keys import PHRASE_WORD, plain
from organizations.values.redacting import redact, redact_details, redact_traceable
from organizations.values.spellings import Finder, SearchTerm, for_exact, for_value
from organizations.values.text import fold

PHRASE_LENGTHS = range(2, 7)  # in words; one alone is too many people's name to be erased everywhere
PHRASE_MARK = "w"  # sorts after every hexadecimal digest
ANCHOR_LENGTH = 8
HIDDEN = "•••••"


def phrase_digest(words: Sequence[str]) -> str:
    """What is kept of an erased name. It begins with a short hash of the longest word, which is quick to look for."""
    ordered = sorted(words)
    return (_anchor(max(ordered, key=len)) + digest("words", " ".join(ordered)))[:32]


def forgotten_phrases() -> set[str]:
    return set(Forgotten.objects.filter(digest__gte=PHRASE_MARK).values_list("digest", flat=True))


def phrase_spans(text: str, phrases: Collection[str]) -> Iterator[tuple[int, int]]:
    """Where the words of one of these `phrase_digest`s stand together, in any order."""
    anchors = {phrase[:ANCHOR_LENGTH] for phrase in phrases}
    anchored = anchors and {word for word in set(PHRASE_WORD.findall(text)) if _anchor(_plain(word)) in anchors}
    if not anchored:
        return
    found = list(PHRASE_WORD.finditer(text))
    for position in (position for position, word in enumerate(found) if word[0] in anchored):
        for length in PHRASE_LENGTHS:
            for first in range(max(position - length + 1, 0), position + 1):
                run = found[first : first + length]
                if phrase_digest([_plain(word[0]) for word in run]) in phrases:
                    yield run[0].start(), run[-1].end()


def _plain(word: str) -> str:
    return plain(fold(word))


def _anchor(word: str) -> str:
    return (PHRASE_MARK + digest("word", word))[:ANCHOR_LENGTH]


class HashFinder(Finder):
    """Also finds what is known by its keyed hash alone. Much slower: it reads every value in a text."""

    def __init__(self, terms: Iterable[SearchTerm], digests: set[str], phrases: set[str], countries: set[str]) -> None:
        super().__init__(terms)
        self.digests, self.phrases, self.countries = digests, phrases, countries or {""}

    def __bool__(self) -> bool:
        return True

    def spans(self, text: str) -> list[tuple[int, int]]:
        details = (span for country in self.countries for span in detail_spans(text, country)) if self.digests else ()
        erased = [(start, end) for start, end, value in details if digest(value.kind, value.key) in self.digests]
        return sorted([*super().spans(text), *erased, *phrase_spans(text, self.phrases)])


def redact_search_result(text: str) -> str:
    """What a search says of other people's pages, without mailboxes, numbers and the names that we have erased."""
    text = redact_traceable(text[:1000])
    return redact(text, set(phrase_spans(text, forgotten_phrases())))[:300]


class Mask:
    """Hides an organization's personal, restricted and erased values, or all its values if its record is `closed`."""

    def __init__(
        self, organization: Organization | None = None, reviewing: Collection[Contact] = (), closed: bool = False
    ) -> None:
        self.country = organization.country if organization else ""
        contacts = list(organization.contacts.all()) if organization else []
        withheld = set(organization.contacts.withheld()) if organization else set()
        self.hidden = {
            one for one in contacts if closed or one in withheld or (one.is_personal and one not in reviewing)
        }
        self.shown = {contact.key for contact in contacts if contact not in self.hidden}
        spellings = (
            Sighting.objects.filter(contact__in=self.hidden).exclude(spelling="").values_list("spelling", flat=True)
        )
        self.finder = Finder(
            [*(for_value(one.value, at_home=True) for one in self.hidden), *map(for_exact, set(spellings))]
        )

    def __call__(self, text: str) -> str:
        """In a page's text, a mailbox or number that is not known as the organization's counts as personal."""
        return self._hide(redact_details(text, self.country, lambda value: value.key in self.shown, mark=HIDDEN))

    def note(self, text: str) -> str:
        """What staff wrote loses only the values that are known to be hidden."""
        keys = {contact.key for contact in self.hidden}
        return self._hide(
            redact_details(text, self.country, lambda value: value.key not in keys, in_doubt=False, mark=HIDDEN)
        )

    def _hide(self, text: str) -> str:
        return redact(text, self.finder.spans(text), HIDDEN)
