"""Choosing the few pages of a site that are worth a request, from its links and its sitemap."""

import html
import re
import zlib
from collections.abc import Iterator
from urllib.parse import urlsplit, urlunsplit

from betfrika import policy
from crawling.extract.purpose import WHOLE, purpose_of
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from organizations.models import WebsiteStatus
from organizations.values.keys import enclosing_scopes, in_scope
from organizations.values.websites import clean_url, origin_of

NOT_A_PAGE = re.compile(
    r"\.(pdf|docx?|odt|rtf|xlsx?|ods|pptx?|zip|gz|ics|vcf|xml|json|css|js|jpe?g|png|gif|webp|avif|svg|mp[34]|mov)$",
    re.I,
)
MENU_FRAME = re.compile(r"nav|men[uü]|links|left|inhalt|sommaire|toc", re.I)
DECORATIVE_FRAME = re.compile(r"banner|count|z[aä]e?hler|leer|blank|empty|logo|oben|top|head", re.I)
# No XML parser: a sitemap is often ill-formed or cut off, and its entities are not to be trusted.
LOCATION = re.compile(r"<loc>\s{0,99}(?:<!\[CDATA\[)?([^<>\s\]]{1,1000})")


def page_key(url: str) -> str:
    """Equal for two spellings of one page's address on one site."""
    parts = urlsplit(url)
    return re.sub(r"(/index\.\w+|/)$", "", parts.path) + f"?{parts.query}"


def on_site(link: str, home: str, scope: str) -> str:
    """The link's address on the home page's origin, or "" if it leads off the site or to a file."""
    url = clean_url(link)
    if not url or not in_scope(url, scope):
        return ""
    parts = urlsplit(url)
    return "" if NOT_A_PAGE.search(parts.path) else urlunsplit((*urlsplit(home)[:2], *parts[2:]))


class Shortlist:
    """The promising pages met so far. It hands out the best of each purpose before a second of any."""

    def __init__(self, home: str, scope: str) -> None:
        self._home, self._scope = home, scope
        self._offered: dict[str, tuple[int, str, str]] = {}
        self._weighed: set[tuple[str, str]] = set()
        self._parts: list[tuple[str, str]] = []
        self._seen = {page_key(home)}
        self.served: set[str] = set()  # the purposes for which a page was read

    def offer(self, link: str, text: str = "") -> None:
        if (link, text) in self._weighed:  # menus and footers repeat on every page
            return
        self._weighed.add((link, text))
        purpose, strength = purpose_of(link, text)
        if purpose and (url := on_site(link, self._home, self._scope)):
            key = page_key(url)
            if key not in self._seen and strength > self._offered.get(key, (-1,))[0]:
                self._offered[key] = strength, url, purpose

    def offer_part(self, link: str, purpose: str) -> None:
        """A frame or a meta refresh, which belongs to a page that was chosen for this purpose."""
        if (url := on_site(link, self._home, self._scope)) and self.first_sight(url):
            self._parts.append((url, purpose))

    def first_sight(self, url: str) -> bool:
        key = page_key(url)
        self._offered.pop(key, None)
        unseen = key not in self._seen
        self._seen.add(key)
        return unseen

    def take(self) -> tuple[str, str] | None:
        """The address and purpose of the best page not yet asked for."""
        best = max(self._offered.values(), key=lambda one: (one[2] not in self.served, one[0]), default=(0, "", ""))
        strength, url, purpose = best
        if self._parts and (strength < WHOLE or purpose in self.served):
            self._parts.sort(key=lambda part: _dullness(urlsplit(part[0]).path))
            return self._parts.pop(0)
        if not url:
            return None
        self.first_sight(url)
        return url, purpose


def _dullness(frame: str) -> int:
    return bool(DECORATIVE_FRAME.search(frame)) - bool(MENU_FRAME.search(frame))


def sitemap_pages(gate: Gate, home: str) -> Iterator[str]:
    host = enclosing_scopes(home)[0]

    def own(url: str) -> bool:
        return in_scope(clean_url(url), host)

    files = list(filter(own, gate.robots(home).sitemaps)) or [f"{origin_of(home)}/sitemap.xml"]
    for _ in range(policy.MAX_SITEMAP_FILES):
        if not files:
            return
        try:
            text = _unpacked(gate.get(files.pop(0), types=None, follow=own))
        except NotRead as error:
            if error.status == WebsiteStatus.REFUSED:
                raise
            continue
        urls = list(filter(own, map(html.unescape, LOCATION.findall(text))))
        if "<sitemapindex" in text:
            files = sorted(urls, key=lambda url: "page" not in url) + files  # rather than posts or products
        else:
            yield from urls


def _unpacked(answer: Answer) -> str:
    body = answer.body if answer.ok else b""
    answer.discard_body()
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(31).decompress(body, policy.MAX_BYTES)
        except zlib.error:
            return ""
    return body.decode(errors="replace")
