"""What a page is for, judged by the address and the text of a link to it."""

import re
from functools import lru_cache
from urllib.parse import unquote

from organizations.values.text import fold, words
from organizations.values.words import phrases

WHOLE, PART, WEAK_WHOLE, WEAK_PART = 8, 3, 2, 1
NAMES = {purpose: phrases(f"page_names.{purpose}") for purpose in ("legal", "contact", "about")}
WEAK_NAMES = {purpose: phrases(f"weak_page_names.{purpose}") for purpose in NAMES}
PURPOSES = [(NAMES, WHOLE, PART), (WEAK_NAMES, WEAK_WHOLE, WEAK_PART)]
ANY_NAME = re.compile("|".join(pattern.pattern for names, _, _ in PURPOSES for pattern in names.values()))
NO_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|zip|docx?|xlsx?|odt|vcf|ics|mp[34]|css|js|xml)$")
PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:s?html?|php\d?|aspx?|jsp|cfm)$")
MAX_WORDS = 6
MAX_QUERY_VALUES = 4


def purpose_of(url: str, text: str = "") -> tuple[str, int]:
    """ "legal", "contact", "about" or "", and how sure that is: higher is surer."""
    scores: dict[str, int] = {}
    for purpose, strength in map(_named, _raw_names(url, text)):
        if strength:
            scores[purpose] = scores.get(purpose, 0) + strength
    return max(scores.items(), key=lambda score: score[1]) if scores else ("", 0)


def names_of(url: str, text: str = "") -> list[str]:
    """What a link calls its page, in folded words."""
    return [" ".join(word for word in words(name) if not word.isdigit()) for name in _raw_names(url, text)]


def _raw_names(url: str, text: str) -> list[str]:
    """The link's text, the last step of its path, its query's values and its anchor. None for a file."""
    address, _, anchor = url.partition("#")
    address, _, query = unquote(address).lower().partition("?")
    path = address.partition("://")[2].partition("/")[2] if "://" in address else address
    if "." in path:
        if NO_PAGE.search(path):
            return []
        path = PAGE_ENDING.sub("", f"/{path}")
    step = path.rstrip("/").rpartition("/")[2]
    values = [pair.rpartition("=")[2] for pair in query.split("&", MAX_QUERY_VALUES)]
    return [name[:200] for name in (text, step, *values, anchor) if name]


@lru_cache(maxsize=4096)  # a site's menu comes again on each of its pages
def _named(name: str) -> tuple[str, int]:
    if not name or not ANY_NAME.search(fold(name)):
        return "", 0
    found = [word for word in words(name) if not word.isdigit()]
    if len(found) > MAX_WORDS:
        return "", 0
    plain = " ".join(found)
    for names, whole, part in PURPOSES:
        for purpose, pattern in names.items():
            if match := pattern.search(plain):
                if match[0] == plain:
                    return purpose, whole
                if whole == WHOLE or len(found) <= 2:
                    return purpose, part
    return "", 0
