"""The pages that a site's sitemap lists."""

import html
import re
import zlib
from collections.abc import Iterator

from betfrika import policy
from crawling.gate.answer import Answer
from crawling.gate.errors import NotRead
from crawling.gate.gate import Gate
from organizations.models import WebsiteStatus
from organizations.values.websites import clean_url, enclosing_scopes, in_scope, origin_of

# No XML parser: a sitemap is often ill-formed or cut off, and its entities are not to be trusted.
LOCATION = re.compile(r"<loc>\s{0,99}(?:<!\[CDATA\[)?([^<>\s\]]{1,1000})")


def listed_pages(gate: Gate, home: str) -> Iterator[str]:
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
