"""What one passage of text says about whose details follow it."""

import re
from enum import Flag, auto
from functools import cached_property

from crawling.extract.persons import lone_name, names_in
from organizations.values.countries import AFRICA
from organizations.values.names import bears_name, distinctive_words, name_words
from organizations.values.people import EVERYDAY
from organizations.values.text import fold, words
from organizations.values.types import Subject
from organizations.values.websites import readable
from organizations.values.words import either, phrases, table, tables_in

FURTHER = table("cues.further")
BODIES = phrases("cues.bodies")
THIRD_PARTY_TITLE = phrases("cues.third_party_title")
PUBLIC_PLACE = phrases("cues.public_place")
PEOPLE_HEADING = phrases("cues.people_heading")
ITS_OWN = phrases("cues.its_own")
BOARD_OR_OFFICE = table("cues.board_or_office")
KINDS = table("mailboxes.kinds")
UNDERSTOOD = phrases(
    *(f"cues.{name}" for name in ("phone", "identifier", "office", "we", "us", "contact", "mail", "its_own"))
)
HARMLESS = EVERYDAY.union(*(map(fold, listed) for listed in tables_in("language_common_words").values()))

OTHER_BODY = re.compile(
    rf"[\w)],? {either('body_patterns.after_name')}\b|\b{either('body_patterns.before_name')} [A-Z]"
    rf"|\b{either('body_patterns.institutions')}\b"
)
SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ)]{4}[.!?]) (?=[A-ZÀ-Þ])")
AFTER_ARTICLE = re.compile(rf"{phrases('cues.before_noun').pattern} ([a-z]{{4,30}})\b(?![@.]\w)")
MAX_TEXT = 100_000
SHORT = 70  # a longer line is prose, not a label or a title
MAX_TITLE_WORDS = 4
MIN_PROSE_WORDS = 3  # in lower case


class Cue(Flag):
    NONE = 0
    OFFICE = auto()
    HOME_OFFICE = auto()
    WE = auto()
    ORGANIZATION = auto()  # its name
    NAME = auto()  # a person's
    ROLE = auto()
    REPRESENTATIVE = auto()
    PRIVATE = auto()  # "c/o"
    HOME = auto()  # "at home", "my own"
    ITS_OWN = auto()  # "club", "shop"
    ME = auto()
    US = auto()
    SUPPLIER = auto()
    AUTHORITY = auto()
    INSTITUTION = auto()  # a court, a bank
    THIRD_PARTY = SUPPLIER | AUTHORITY
    OTHER_BODY = auto()  # the name of some firm or institution
    CONTACT = auto()
    PEOPLE = auto()  # "Board"
    STRANGER = auto()  # an unknown word with a capital
    STRANGERS = auto()  # two in a row: perhaps a name


PERSON = Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE | Cue.PRIVATE
OURS = Cue.OFFICE | Cue.WE | Cue.ORGANIZATION
UNKNOWN = Cue.STRANGER | Cue.STRANGERS
OWNERS = PERSON | OURS | Cue.THIRD_PARTY | Cue.OTHER_BODY
# A phrase uses up its words: "responsable du traitement" holds no role.
PHRASES = [
    (Cue.NONE, phrases("cues.neutral")),
    (Cue.SUPPLIER, phrases("cues.supplier")),
    (Cue.AUTHORITY, phrases("cues.authority")),
    (Cue.INSTITUTION, phrases("cues.institution")),
    (Cue.WE, phrases("cues.we")),
    (Cue.REPRESENTATIVE, phrases("cues.representative")),
    (Cue.OFFICE | Cue.HOME_OFFICE, phrases("cues.home_office")),
    (Cue.OFFICE, phrases("cues.office")),
    (Cue.ROLE, phrases("cues.role")),
    (Cue.PRIVATE, phrases("cues.private")),
    (Cue.HOME, phrases("cues.home")),
    (Cue.CONTACT, phrases("cues.contact")),
    (Cue.ME, phrases("cues.me")),
    (Cue.US, phrases("cues.us")),
]


class CueReader:
    """Reads passages of one page, and collects the names of the people that it meets."""

    def __init__(self, text: str, subject: Subject) -> None:
        self.text, self.subject = text, subject
        self.people: set[str] = set()
        self.known: dict[str, Cue] = {}
        self.own_names, self.site_name = _own_names(subject), _site_name(subject)
        self.has_offices = subject.kind == "business" or subject.country in AFRICA
        self.own_words = set(words(subject.name))
        self.telling = {word for name in self.own_names for word in distinctive_words(name, subject.city)}

    @cached_property
    def familiar(self) -> set[str]:
        lower_case = " ".join({word.strip(",:") for word in set(self.text[:MAX_TEXT].split()) if word.islower()})
        plain = {word for word in fold(lower_case).split() if word.isalpha()}
        return plain | set(words(self.subject.city)) | {fold(self.subject.city)}

    @cached_property
    def familiar_or_own(self) -> set[str]:
        return self.familiar | self.own_words | set(fold(self.subject.name).split())

    def read(self, passage: str) -> Cue:
        if passage not in self.known:
            self.known[passage] = self._read(passage) if re.search(r"[^\W\d]{2}|c/o", passage) else Cue.NONE
        return self.known[passage]

    def is_unknown_prose(self, passage: str) -> bool:
        """Whether it is a sentence with words that none of our tables explains."""
        if sum(word.islower() for word in passage.split()) < MIN_PROSE_WORDS:
            return False
        rest = words(UNDERSTOOD.sub(" ", fold(passage)))
        return any(
            len(word) > 2 and word.isalpha() and word not in HARMLESS and word not in self.own_words for word in rest
        )

    def may_name_somebody(self, passage: str) -> bool:
        """Whether a short label is no role, office or place that we know, but a word that may be a name."""
        is_unknown = self.read(passage) & UNKNOWN and not self.read(passage) & OWNERS
        return bool(is_unknown and (self.read(passage) & Cue.STRANGERS or lone_name(passage, self.familiar_or_own)))

    def is_topic(self, word: str) -> bool:
        """Whether the page uses a word as a noun: in lower case or, in German, after an article."""
        return word in self.familiar or word in self.nouns

    @cached_property
    def nouns(self) -> set[str]:
        return set(AFTER_ARTICLE.findall(fold(self.text[:MAX_TEXT])))

    def is_own_name(self, text: str) -> bool:
        found = name_words(text)
        if self.site_name and self.site_name in ("".join(found) if len(self.site_name) > 6 else found):
            return True
        if self.telling.isdisjoint(found) and not any("".join(name_words(name)) in found for name in self.own_names):
            return False
        if self.telling <= set(name_words(self.subject.city)):
            # Named after its town alone: the town's name is then not enough.
            return any(set(name_words(name)) <= set(found) for name in self.own_names)
        return any(bears_name(text, name, self.subject.city) for name in self.own_names)

    def _read(self, passage: str) -> Cue:
        folded = rest = fold(passage)
        found = Cue.NONE
        for cue, pattern in PHRASES:
            for phrase in pattern.findall(rest):
                if not self.own_words.issuperset(words(phrase)):
                    found, rest = found | cue, rest.replace(phrase, ",")
        found |= Cue.ITS_OWN if ITS_OWN.search(folded) else Cue.NONE
        title = " ".join(word for word in words(folded.partition(":")[0]) if not word.isdigit())
        lists_others = title.partition(" ")[0] in FURTHER and BODIES.search(title) and len(passage) <= SHORT
        if (lists_others and not found & Cue.WE) or THIRD_PARTY_TITLE.fullmatch(title):
            found |= Cue.SUPPLIER
        if title.count(" ") < MAX_TITLE_WORDS and (heading := PEOPLE_HEADING.search(title)):
            is_office = heading[0] in BOARD_OR_OFFICE and self.has_offices
            found |= Cue.CONTACT if is_office or heading[0] not in rest else Cue.PEOPLE
        if self.is_own_name(passage):
            found |= Cue.ORGANIZATION
        elif OTHER_BODY.search(passage):
            found |= Cue.OTHER_BODY
        names = self._names(passage, found)
        if found & Cue.PRIVATE and not names & Cue.NAME and PUBLIC_PLACE.search(folded):
            return found & ~Cue.PRIVATE | Cue.CONTACT
        return found | names

    def _names(self, passage: str, found: Cue) -> Cue:
        familiar = self.familiar_or_own if found & Cue.ORGANIZATION else self.familiar
        people, strangers, has_title = names_in(passage, familiar)
        self.people.update(people)
        if people or (strangers > 1 and found & (Cue.ROLE | Cue.REPRESENTATIVE | Cue.PEOPLE | Cue.PRIVATE)):
            is_namesake = self.subject.kind == "business" and not self.telling.isdisjoint(people[-1:])
            return Cue.NAME | (Cue.ORGANIZATION if is_namesake else Cue.NONE)
        # In a club or a parish, an activity's details are those of whoever runs it.
        strangers = strangers or (has_title and not self.has_offices and not found & (Cue.CONTACT | OURS))
        if len(passage) > SHORT or not strangers or found & (Cue.ORGANIZATION | Cue.OTHER_BODY):
            return Cue.NONE
        return Cue.STRANGERS if strangers in (2, 3) else Cue.STRANGER


def sentences(passage: str) -> list[str]:
    return SENTENCE_END.split(passage)


def _own_names(subject: Subject) -> list[str]:
    """Each half of "Weltladen Au (Eine Welt e.V.)", with and without the words for its kind."""
    names = [name for name in re.split(r"[()–|]| - ", subject.name) if name.strip()]
    names += [" ".join(word for word in name_words(name) if word not in KINDS) for name in names]
    return [name for name in names if set(name_words(name)) - set(name_words(subject.city))] or [subject.name]


def _site_name(subject: Subject) -> str:
    """What the site's address calls the organization, unless that is only its town."""
    name = "".join(name_words(readable(subject.scope).rpartition("/")[2].partition(".")[0]))
    return name if len(name) > 3 and name not in "".join(name_words(subject.city)) else ""
