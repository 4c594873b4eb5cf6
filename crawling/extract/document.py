"""The one parse of a page: what a visitor sees without running a script, and how it is laid out."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml import etree

from crawling.extract.embedded import show_embedded
from crawling.extract.encodings import decode_attributes, decode_joomla
from crawling.extract.javascript import ScriptReader
from crawling.extract.layout import HIDDEN, Anchor, Line, lay_out, squeeze
from crawling.extract.markup import Having, by_attribute, is_json_ld, tree_and_cut
from crawling.extract.regions import possible_regions
from crawling.extract.scripts import Forwarding, link_controls, show_scripts
from crawling.extract.stored import stored_markup
from organizations.values.websites import MAX_URL_LENGTH

REFRESH_TARGET = re.compile(r"\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
# Most links are so plain that they need none of urljoin's slow care. The group is what stands before the path.
PLAIN_LINK = re.compile(
    r"(https?://[a-z0-9.-]++/|/|(?=[\w%~-]))(?:[\w%~-][\w%~.-]*+/?)*+(?:\?[\w%&=.+~-]++)?(?:#[\w-]++)?"
)
# NUL and the halves of an emoji, which a shortened text leaves single: no database stores them.
UNSTORABLE_ESCAPE = re.compile(r"(?<=\\u)(?:0000|d[89a-f][0-9a-f]{2})", re.IGNORECASE)
MAX_JSON_DEPTH = 12
MAX_JSON_NODES = 2_000
MAX_JSON_KEY = 100  # characters
MAX_FRAMES = 500
MAX_HREF = 5_000  # characters; nothing is fetched from so long an address, and urllib would keep it in its cache
MAX_COPIES_OF_BASE = 3_000_000  # characters in all links together: 60,000 links under an address of 50
MAX_MARKUP = 3_000_000  # characters; escaping can make it five times as long as the page
NEXT_TO_NOTHING = 200  # characters


class Link(NamedTuple):
    url: str
    text: str
    line: int = 0  # index into Document.lines
    language: str = ""  # its hreflang
    nofollow: bool = False  # it is not meant for crawlers


class Form(NamedTuple):
    fields: frozenset[str]  # "textarea", and the type and name of each input
    hints: str  # its id, class and action


@dataclass(slots=True)
class Document:
    url: str
    title: str = ""
    text: str = ""
    links: list[Link] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    is_frameset: bool = False
    refresh: str = ""  # where a meta refresh or a script sends the visitor without a click
    needs_script: bool = False  # it shows next to nothing without JavaScript
    meta: dict[str, str] = field(default_factory=dict)
    json_ld: list[dict[str, Any]] = field(default_factory=list)  # a nested node names its place under "@parent"
    lines: list[Line] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    language: str = ""  # what lang= claims
    translations: list[str] = field(default_factory=list)  # the hreflang of each alternate
    markup: str = ""  # the HTML that is worth storing
    is_cut: bool = False  # it was too much to take in whole, so a value that is missing may still be on it

    @property
    def title_parts(self) -> list[str]:
        """Of "Contact | Book Bank", the page's name and the site's."""
        return re.split(r" [-–|] ", self.title)


class SeenTree(NamedTuple):
    """A page with what scripts would show put in its place."""

    root: etree._Element
    having: Having  # without the links that were made of buttons and encoded mailboxes
    forwarding: Forwarding
    is_cut: bool


def seen_tree(html: str) -> SeenTree:
    root, is_cut = tree_and_cut(html)
    reader = ScriptReader()
    forwarding = show_scripts(root, reader)
    decode_joomla(root)
    having = by_attribute(root)
    link_controls(root, having, reader)
    all_decoded = decode_attributes(root, having)
    return SeenTree(root, having, forwarding, is_cut or not all_decoded)


def parse(html: str, url: str) -> Document:
    root, having, forwarding, is_cut = seen_tree(html)
    document = Document(url, language=root.get("lang", ""), is_cut=is_cut)
    base = next((_absolute(url, href) for tag in root.iter("base") if (href := tag.get("href"))), "")
    if not 0 < len(base) <= MAX_URL_LENGTH:  # every link would hold a copy of it
        base = url
    for element in root.iter("title", "meta", "link", "script", "frameset", "frame", "iframe", "form"):
        _note(element, document, base)
    regions = possible_regions(root, having)
    _note_content(root, having, regions, document, base)
    _note_forwarding(forwarding, document, base)
    document.needs_script = _needs_script(root, document)
    if document.needs_script and not _shows_mailbox(document) and show_embedded(root, having):
        having = by_attribute(root)
        regions = possible_regions(root, having)
        _note_content(root, having, regions, document, base)
    markup = stored_markup(root, having, regions)
    document.markup = markup[:MAX_MARKUP]
    document.is_cut |= len(markup) > MAX_MARKUP
    return document


def _note_content(
    root: etree._Element, having: Having, regions: set[etree._Element], document: Document, base: str
) -> None:
    document.lines, anchors = lay_out(root, regions)
    document.text = "\n".join([line.text for line in document.lines if line.text])
    most = MAX_COPIES_OF_BASE // max(len(base), 1)
    document.is_cut |= len(anchors) > most
    document.links = list(_links(anchors[:most], base, _not_for_crawlers(root, having)))


def _links(anchors: list[Anchor], base: str, nofollow: set[str]) -> Iterator[Link]:
    before = {"/": "{}://{}".format(*urlsplit(base)), "": _absolute(base, "x").removesuffix("x")}
    for href, text, line, language in anchors:
        plain = len(href) <= MAX_HREF and PLAIN_LINK.fullmatch(href)
        if target := before.get(plain[1], "") + href if plain else _absolute(base, href):
            yield Link(target, text, line, language, href in nofollow)


def _not_for_crawlers(root: etree._Element, having: Having) -> set[str]:
    """Links that say so, those that a script turns into an order, and hidden ones, which may be a trap for bots."""
    marked = [anchor for anchor in root.iter("a") if "nofollow" in anchor.get("rel", "")]
    marked += [one for one in [*having["data-method"], *having["data-confirm"]] if one.tag == "a"]
    hidden = [one for one in having["style"] if HIDDEN.search(one.get("style", ""))]
    anchors = [*marked, *hidden, *(child for element in hidden for child in element)]
    return {anchor.get("href", "").strip() for anchor in anchors}


def _shows_mailbox(document: Document) -> bool:
    return "@" in document.text or any("@" in href for line in document.lines for href, _ in line.direct)


def _note_forwarding(forwarding: Forwarding, document: Document, base: str) -> None:
    on_condition = forwarding.on_condition if _has_no_other_way_on(document) else []
    # Of several conditions, the last is mostly the one for everybody else.
    targets = (_absolute(base, target) for target in [*forwarding.always, *reversed(on_condition)])
    onward = (target for target in targets if target and urldefrag(target).url != document.url)
    document.refresh = document.refresh or next(onward, "")


def _has_no_other_way_on(document: Document) -> bool:
    """Any other page forwards only some visitors on a condition, such as those with a phone or an old browser."""
    shows_something = len(document.text) >= NEXT_TO_NOTHING or "@" in document.text or document.is_frameset
    return not shows_something and not links_own_pages(document)


def links_own_pages(document: Document) -> bool:
    own = urlsplit(document.url)[1:4]  # host, path and query
    targets = (urlsplit(link.url)[1:4] for link in document.links)
    return any(target[0] == own[0] and target != own for target in targets)


def _needs_script(root: etree._Element, document: Document) -> bool:
    if document.refresh or document.is_frameset:
        return False
    outermost = (one for one in root.iter("noscript") if next(one.iterancestors("noscript"), None) is None)
    notices = sum(len(squeeze("".join(map(str, notice.itertext())))) for notice in outermost)
    is_bare = len(document.text) - notices < NEXT_TO_NOTHING
    return is_bare and any(not is_json_ld(script) for script in root.iter("script"))


def _note(element: etree._Element, document: Document, base: str) -> None:
    match element.tag:
        case "title":
            document.title = document.title or squeeze(element.text or "")
        case "meta":
            _note_meta(element, document, base)
        case "link" if "alternate" in element.get("rel", "") and element.get("hreflang"):
            document.translations.append(element.get("hreflang", ""))
        case "script" if is_json_ld(element):
            with suppress(ValueError, RecursionError):
                data = json.loads(UNSTORABLE_ESCAPE.sub("0020", element.text or ""), strict=False)
                document.json_ld.extend(islice(_nodes(data), MAX_JSON_NODES - len(document.json_ld)))
        case "frameset":
            document.is_frameset = True
        case "frame" | "iframe" if len(document.frames) < MAX_FRAMES:
            if (source := element.get("src")) and (target := _absolute(base, source)):
                document.frames.append(target)
        case "form" if next(element.iterancestors("form"), None) is None:
            document.forms.append(_form(element))


def _note_meta(element: etree._Element, document: Document, base: str) -> None:
    content = squeeze(element.get("content", ""))
    if name := element.get("name") or element.get("property"):
        document.meta.setdefault(name.strip().lower(), content)
    elif element.get("http-equiv", "").lower() == "refresh" and (target := REFRESH_TARGET.match(content)):
        for_browsers_without_scripts = next(element.iterancestors("noscript"), None) is not None
        if not for_browsers_without_scripts or not document.refresh:
            document.refresh = _absolute(base, target[1])


def _form(element: etree._Element) -> Form:
    fields = {
        name.lower()
        for control in element.iter("input", "textarea")
        for name in (str(control.tag), control.get("type", ""), control.get("name", ""))
    }
    return Form(frozenset(fields), " ".join(element.get(name, "") for name in ("id", "class", "action")).lower())


def _nodes(data: Any, parent: str = "", depth: int = 0) -> Iterator[dict[str, Any]]:
    if depth > MAX_JSON_DEPTH:
        return
    if isinstance(data, list):
        for item in data:
            yield from _nodes(item, parent, depth + 1)
    elif isinstance(data, dict):
        if "@graph" not in data or "@type" in data:
            yield data | {"@parent": parent} if parent else data
        for name, item in data.items():
            yield from _nodes(item, parent if name == "@graph" else f"{parent}/{name[:MAX_JSON_KEY]}", depth + 1)


def _absolute(base: str, href: str) -> str:
    if len(href) > MAX_HREF:
        return ""
    try:
        url = urljoin(base, href.strip())
        return url if urlsplit(url).scheme in ("http", "https") else ""
    except ValueError:
        return ""
