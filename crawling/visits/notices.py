"""Pages that stand in for the one we wanted: parked, under maintenance, moved, or "not found" under status 200."""

import re
from itertools import takewhile
from urllib.parse import urlsplit

from crawling.extract.document import Document, Link, links_own_pages
from crawling.extract.purpose import purpose_of
from organizations.values.keys import TENANT_STEPS, in_scope
from organizations.values.places.finding import address_spans
from organizations.values.social import is_social
from organizations.values.text import fold
from organizations.values.types import Subject
from organizations.values.websites import clean_url, domain_of, host_of, normalize_website
from organizations.values.words import either, phrases, table

IS_PARKED = re.compile(either("notice_patterns.parked"))
IS_MAINTENANCE = re.compile(either("notice_patterns.maintenance"))
IS_SUSPENDED = re.compile(either("notice_patterns.suspended"))
HAS_MOVED = re.compile(either("notice_patterns.moved"))
IS_NOT_FOUND = re.compile(either("notice_patterns.not_found"))
NOTICE_LENGTH = 600  # a longer page merely mentions such things

# Most parking services draw their page with a script, so there are no words to go by.
PARKING_HOST = re.compile(r"ww\d+\.")
PARKING_PATH = "/lander"
PARKING_MARKERS = re.compile(
    r"data-adblockkey|parking-lander|LANDER_SYSTEM|window\.park\s?=|sedoparking\.com|parkingcrew\.net"
    r"|parklogic\.com|bodiscdn\.com|/adsense/domains/caf\.js|[?&]tr_uuid="
)

WRITTEN_WEBSITE = re.compile(r"(?:https?://|www\.)[^\s<>\"]*[\w/]")
SITE_WORDS = phrases("pages.site_words")
ONWARD_WORDS = phrases("pages.onward")
LINES_TO_NEW_WEBSITE = 3  # further down stand the partners and the web designer
MAPS_AND_DIRECTORIES = table("listings.directories")


def is_parked(document: Document, html: str) -> bool:
    opening = fold(f"{document.title} {document.text[:NOTICE_LENGTH]}")
    if PARKING_HOST.match(host_of(document.url)) or IS_PARKED.search(opening):
        return True
    if not document.text and urlsplit(document.url).path == PARKING_PATH:
        return True
    return len(document.text) < NOTICE_LENGTH and bool(PARKING_MARKERS.search(html))


def is_maintenance(document: Document) -> bool:
    return _is_notice(document, IS_MAINTENANCE) or is_suspended(document)


def is_suspended(document: Document) -> bool:
    """Such a notice is the hosting company's, and so are the details on it."""
    return _is_notice(document, IS_SUSPENDED)


def is_not_found(document: Document) -> bool:
    """Such a page wears the site's whole frame, so its title and its first headings must tell."""
    headings = [line.text for line in document.lines if line.heading in (1, 2)][:3]
    # Below "Contact", "Nothing found" is said by a list of events or a search box.
    before_its_name = takewhile(lambda heading: not purpose_of("", heading)[0], headings)
    return any(IS_NOT_FOUND.search(fold(text[:200])) for text in [document.title, *before_its_name])


def new_website(document: Document, scope: str, subject: Subject) -> str:
    """Where a page points that says only "We have moved"; "" for any other page, and after a move across town."""
    if not _is_notice(document, HAS_MOVED):
        return ""
    lines = document.lines
    said = [number for number, line in enumerate(lines) if HAS_MOVED.search(fold(line.text))] or [0]  # or in the title
    near = range(said[0], said[-1] + LINES_TO_NEW_WEBSITE + 1)
    near_lines = {number for number in near if number < len(lines) and lines[number].zone != "footer"}
    links = [link for link in document.links if link.line in near_lines]
    if _lives_on(document, subject):  # then its rooms have moved, unless it speaks of the site
        notice = " ".join(lines[number].text for number in sorted(near_lines))
        if not SITE_WORDS.search(fold(f"{document.title} {notice}")):
            return ""
        links = [link for link in links if link.line in said or _points_onward(link)]
    linked = [link.url for link in links]
    written = [found for number in sorted(near_lines) for found in WRITTEN_WEBSITE.findall(lines[number].text)]
    urls = [*map(clean_url, [document.refresh, *linked]), *map(normalize_website, written)]
    return next((url for url in urls if url and not in_scope(url, scope) and _could_be_a_website(url)), "")


def _lives_on(document: Document, subject: Subject) -> bool:
    gives_address = bool(address_spans(document.text, subject.country, subject.city))
    return "@" in document.text or links_own_pages(document) or gives_address


def _points_onward(link: Link) -> bool:
    text = fold(link.text)
    return bool(ONWARD_WORDS.search(text)) or domain_of(link.url) in text


def _could_be_a_website(url: str) -> bool:
    is_map = domain_of(url).partition(".")[0] in MAPS_AND_DIRECTORIES or "maps" in url
    return not is_social(url) and (host_of(url) in TENANT_STEPS or not is_map)


def _is_notice(document: Document, notice: re.Pattern[str]) -> bool:
    return len(document.text) < NOTICE_LENGTH and bool(notice.search(fold(f"{document.title} {document.text}")))
