"""The pages of a site that a contact visit has heard of, and which of them is worth the next request."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from string import digits
from urllib.parse import urlsplit

from crawling.extract.document import Document, Link
from crawling.extract.purpose import WHOLE, names_of, purpose_of
from crawling.models import Page
from crawling.visits.links import does_something, is_plain_page, language_in, on_site, page_key
from organizations.values.words import phrases, table, tables_in

Purpose = Page.Purpose
WITH_DETAILS = {Purpose.LEGAL, Purpose.CONTACT}
LIKELY_WORDS = phrases("pages.likely")
AVOIDED_WORDS = phrases("pages.avoided", "pages.login")
ENTRANCES = table("pages.entrances").union(*tables_in("language_names").values())
POST = re.compile(r"/(?:19|20)\d\d[/-]|/(?:tag|category|author|feed|product|wp-\w+|cgi-bin|cdn-cgi)[/.]")
MENU_FRAME = re.compile(r"nav|men[uü]|links|left|inhalt|sommaire|toc", re.I)
DECORATIVE_FRAME = re.compile(r"banner|count|z[aä]e?hler|leer|blank|empty|logo|oben|top|head", re.I)
SPLASH_LENGTH = 600  # a home page with less text may be only the door to the site
SMALL_SITE = 25  # pages. On a larger one, a page picked at random is mostly about somebody else.
MAX_UNNAMED = 500  # links weighed at a time: a shop's sitemap has tens of thousands
MAX_REMEMBERED = 1000  # links and offers: hundreds of visits hold their shortlists at once
BYTES_PER_LINK = 250  # besides its address
MAX_NAME_WORDS = 4  # more make a headline


class Hint(Enum):
    """What speaks for a page."""

    NAME = auto()  # a link calls it a legal notice, contact or about page, or something like one
    FRAME = auto()  # a frame or the target of a refresh, without which its page shows nothing
    IFRAME = auto()
    ENTRANCE = auto()  # "Enter", or a language, on a splash page
    SUBJECT = auto()  # such as statutes or donations
    USUAL = auto()  # nothing links it, but many sites have a page at this address
    NONE = auto()


class Priority(IntEnum):
    """From the least promising to the most."""

    NEVER = auto()
    USUAL_ADDRESS = auto()
    ANY_PAGE = auto()
    MORE_ABOUT = auto()  # the team, the history
    LIKELY = auto()
    SECOND_NAMED = auto()
    GAVE_A_VALUE = auto()
    FIRST_SIMILAR = auto()  # "Directions" on a site that has no "Contact"
    ENTRANCE = auto()
    IFRAME = auto()
    FRAME = auto()
    FIRST_NAMED = auto()


# These are read in any case; the others only while a mailbox or an address is lacking.
ALWAYS = {Priority.FIRST_NAMED, Priority.FRAME, Priority.FIRST_SIMILAR, Priority.GAVE_A_VALUE, Priority.SECOND_NAMED}


@dataclass(frozen=True)
class Offer:
    url: str
    purpose: str
    hint: Hint
    strength: int = 0  # decides between offers of one priority


class Shortlist:
    def __init__(self, home: str, scope: str, gave_values: Collection[str]) -> None:
        """`gave_values`: the pages on which earlier visits found something. Those still linked are read again."""
        self._home, self._scope = home, scope
        self._gave_values = set(map(page_key, gave_values))
        self._offers: dict[str, Offer] = {}
        self._unnamed: list[tuple[Link, bool]] = []  # each with whether it stands on a splash page
        self._weighed: set[tuple[str, str]] = set()
        self._asked = {page_key(home)}
        self._languages: dict[str, str] = {}  # by purpose, that in the address of the first page read
        self._has_entered = False

    @property
    def size_in_memory(self) -> int:
        urls = {*(url for url, _ in self._weighed), *(link.url for link, _ in self._unnamed), *self._offers}
        return sum(map(len, urls)) + len(urls) * BYTES_PER_LINK

    @property
    def served(self) -> set[str]:
        """The purposes for which a page was read."""
        return set(self._languages)

    def note_page(self, document: Document, purpose: str, forwards_to: str) -> None:
        """A page was read: take in all that it leads to."""
        self._languages.setdefault(purpose, language_in(document.url))
        self._cross_off(document.url)
        self._add(forwards_to, purpose, Hint.FRAME)
        for frame in document.frames:
            self._add(frame, purpose, Hint.FRAME if document.is_frameset else Hint.IFRAME, _interest_of_frame(frame))
        on_splash = purpose == Purpose.HOME and len(document.text) < SPLASH_LENGTH
        for link in document.links:
            self.offer_link(link, on_splash)

    def offer_link(self, link: Link, on_splash: bool = False) -> None:
        if (link.url, link.text) in self._weighed:  # menus and footers repeat on every page
            return
        if len(self._weighed) < MAX_REMEMBERED:
            self._weighed.add((link.url, link.text))
        purpose, strength = purpose_of(link.url, link.text)
        if purpose:
            self._add(link.url, purpose, Hint.NAME, strength)
        elif len(self._unnamed) < MAX_UNNAMED:
            self._unnamed.append((link, on_splash))

    def offer_usual(self, url: str) -> None:
        self._add(url, purpose_of(url)[0], Hint.USUAL)

    def best(self, *, lacking: bool) -> Offer | None:
        """Among equals, the one that was met first."""
        best = self._best_offer(lacking)
        # An unnamed link can promise an entrance at most.
        can_wait = best and self.priority(best) > Priority.ENTRANCE and len(self._unnamed) < MAX_UNNAMED // 2
        if not can_wait and (lacking or self._gave_values - self._asked):
            self._weigh_unnamed()
            return self._best_offer(lacking)
        return best

    def _best_offer(self, lacking: bool) -> Offer | None:
        offers = [offer for offer in self._offers.values() if self._is_wanted(offer, lacking)]
        return max(offers, key=self._promise, default=None)

    def first_usual(self) -> Offer | None:
        return next((offer for offer in self._offers.values() if offer.hint == Hint.USUAL), None)

    def take(self, offer: Offer) -> None:
        self._cross_off(offer.url)
        self._has_entered |= offer.hint == Hint.ENTRANCE

    def has_unread_source(self) -> bool:
        """Whether a page that gave a value before is still linked, but was not asked for."""
        if self._gave_values - self._asked:
            self._weigh_unnamed()
        return bool(self._gave_values & self._offers.keys())

    def priority(self, offer: Offer) -> Priority:
        priority = self._priority_by_hint(offer)
        if self._gave_values and priority not in ALWAYS and page_key(offer.url) in self._gave_values:
            return Priority.GAVE_A_VALUE
        return priority

    def _promise(self, offer: Offer) -> tuple[Priority, int]:
        return self.priority(offer), offer.strength

    def _priority_by_hint(self, offer: Offer) -> Priority:
        match offer.hint:
            case Hint.NAME:
                return self._priority_by_name(offer)
            case Hint.FRAME:
                return Priority.FRAME
            case Hint.IFRAME:
                return Priority.IFRAME
            case Hint.ENTRANCE if not self._has_entered and not self.served & WITH_DETAILS:
                return Priority.ENTRANCE
            case Hint.SUBJECT:
                return Priority.LIKELY
            case Hint.USUAL:
                return Priority.NEVER if offer.purpose in self._languages else Priority.USUAL_ADDRESS
        return Priority.ANY_PAGE if len(self._offers) + len(self._asked) <= SMALL_SITE else Priority.NEVER

    def _priority_by_name(self, offer: Offer) -> Priority:
        is_named = offer.strength >= WHOLE
        if offer.purpose not in self._languages:
            return Priority.FIRST_NAMED if is_named else Priority.FIRST_SIMILAR
        if language_in(offer.url) != self._languages[offer.purpose]:
            return Priority.ANY_PAGE  # a translation of what we have read
        if is_named:
            return Priority.SECOND_NAMED
        return Priority.LIKELY if offer.purpose in WITH_DETAILS else Priority.MORE_ABOUT

    def _is_wanted(self, offer: Offer, lacking: bool) -> bool:
        priority = self.priority(offer)
        return priority in ALWAYS or (lacking and priority != Priority.NEVER)

    def _weigh_unnamed(self) -> None:
        """They are most of a site's links, and most visits never need them."""
        for link, on_splash in self._unnamed:
            names = names_of(link.url, link.text)
            gave_value = page_key(link.url) in self._gave_values
            if _is_avoided(link.url, names) and not gave_value:
                continue
            depth = urlsplit(link.url).path.strip("/").count("/") + ("?" in link.url)
            if on_splash and _is_entrance(link, names):
                self._add(link.url, Purpose.HOME, Hint.ENTRANCE)
            elif _is_likely(names) and not link.nofollow:
                self._add(link.url, Purpose.OTHER, Hint.SUBJECT, -depth)
            elif gave_value or (is_plain_page(link.url) and not link.nofollow):
                self._add(link.url, Purpose.OTHER, Hint.NONE, -depth)
        self._unnamed.clear()

    def _add(self, link: str, purpose: str, hint: Hint, strength: int = 0) -> None:
        url = on_site(link, self._home, self._scope)
        if not url or (key := page_key(url)) in self._asked or does_something(url):
            return
        offer, earlier = Offer(url, purpose, hint, strength), self._offers.get(key)
        if not earlier or self._promise(offer) > self._promise(earlier):
            self._offers[key] = offer
        if len(self._offers) > 2 * MAX_REMEMBERED:
            by_promise = sorted(self._offers.items(), key=lambda item: self._promise(item[1]), reverse=True)
            self._offers = dict(by_promise[:MAX_REMEMBERED])

    def _cross_off(self, url: str) -> None:
        self._asked.add(page_key(url))
        self._offers.pop(page_key(url), None)


def _is_avoided(url: str, names: list[str]) -> bool:
    """A members' area would answer with a refusal, and news and link lists give other people's details."""
    path = urlsplit(url).path.lower()
    return bool(POST.search(path)) or any(AVOIDED_WORDS.search(name) for name in [*names, path])


def _is_likely(names: list[str]) -> bool:
    return any(name.count(" ") < MAX_NAME_WORDS and LIKELY_WORDS.search(name) for name in names)


def _is_entrance(link: Link, names: list[str]) -> bool:
    return bool(link.language or language_in(link.url)) or any(name.rstrip(digits) in ENTRANCES for name in names)


def _interest_of_frame(url: str) -> int:
    path = urlsplit(url).path
    return bool(MENU_FRAME.search(path)) - bool(DECORATIVE_FRAME.search(path))
