"""The addresses of a site's pages: from its links, from its sitemap, and those that most sites have."""

import html
import re
import zlib
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from betfrika import policy
from crawling.extract.document import Document
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from organizations.values.keys import enclosing_scopes, in_scope
from organizations.values.text import words
from organizations.values.websites import clean_url, origin_of
from organizations.values.words import table, tables_in

NOT_A_PAGE = re.compile(
    r"\.(pdf|docx?|odt|rtf|xlsx?|ods|pptx?|zip|gz|ics|vcf|xml|json|css|js|jpe?g|png|gif|webp|avif|svg|mp[34]|mov)$",
    re.I,
)
PAGE_ENDING = re.compile(r"\.(?:html?|php|aspx?)$")
ENDING_OF_A_FILE = re.compile(r"\.(?!(?:[sxp]?html?|php\d?|aspx?|jsp|cfm)$)[a-z0-9]{1,4}$", re.I)
ACTIONS = table("pages.actions")
PAGE_PARAMETERS = table("pages.parameters")
PROGRAM_OF_A_CMS = re.compile(r"/(?:index|wp-\w+)\.php$")  # its pages have no ending
FIRST_LINKS = 20
USUAL_NAMES = tables_in("usual_addresses")
COUNTRIES_SPEAKING = tables_in("countries_speaking")
LANGUAGE = rf"({'|'.join(tables_in('language_names'))})(?:[-_][a-z]{{2}})?"
LANGUAGE_IN_ADDRESS = re.compile(rf"(?:/|[?&](?:lang|language|locale)=|[-_](?=..\.\w+$)){LANGUAGE}(?=$|[/?&]|\.\w+$)")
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


def does_something(url: str) -> bool:
    """Whether a whole step of the path, or a name or value in the query, is an order such as "logout" or "vote"."""
    parts = urlsplit(url)
    steps = PAGE_ENDING.sub("", unquote(parts.path)).split("/")
    in_query = [text for pair in parse_qsl(parts.query, keep_blank_values=True) for text in pair]
    return any(" ".join(words(name)) in ACTIONS for name in [*steps, *in_query])


def is_plain_page(url: str) -> bool:
    """Neither a file nor a call to a program: any query only chooses a page."""
    parts = urlsplit(url)
    names = {name.lower() for name, _ in parse_qsl(parts.query)}
    return names <= PAGE_PARAMETERS and not ENDING_OF_A_FILE.search(parts.path)


def language_in(url: str) -> str:
    """As in "/fr/contact", "/contact_fr.html" or "?lang=fr"; "" if the address names none."""
    found = LANGUAGE_IN_ADDRESS.search(page_key(url).lower().removesuffix("?"))
    return found[1] if found else ""


def usual_names(languages: list[str], country: str) -> list[str]:
    """What such a site mostly calls the pages with its details. A page drawn by a script shows no language."""
    of_country = [language for language, countries in COUNTRIES_SPEAKING.items() if country in countries]
    return next(USUAL_NAMES[one] for one in [*languages, *of_country, "en"] if one in USUAL_NAMES)


def ending_of_pages(document: Document, scope: str) -> str:
    """Such as ".html", if one of the first links to the site's own pages has it."""
    for link in document.links[:FIRST_LINKS]:
        url = link.url.partition("#")[0]
        if (ending := PAGE_ENDING.search(url)) and not PROGRAM_OF_A_CMS.search(url) and in_scope(url, scope):
            return ending[0]
    return ""


def beside(home: str, scope: str, name: str) -> str:
    """The address of a page in the home page's folder, which may be a tenant's or a language's."""
    path = urlsplit(home).path
    folder, _, last = path.rpartition("/")
    is_folder = "." not in last and (language_in(f"/{last}") or not in_scope(origin_of(home) + folder, scope))
    return f"{origin_of(home)}{path if last and is_folder else folder}/{name}"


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
            if error.retry_at:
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
