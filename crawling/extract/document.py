"""The one parse of a page: what a visitor sees without running a script, and how it is laid out."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml import etree

from crawling.extract.embedded import show_embedded
from crawling.extract.encodings import decode_attributes
from crawling.extract.javascript import ScriptReader
from crawling.extract.layout import BLOCKS, HIDDEN, Line, lay_out, squeeze
from crawling.extract.markup import Having, attributes_of, by_attribute, in_order, storable, tree
from crawling.extract.regions import MAX_NAMES, names_a_region, possible_regions
from crawling.extract.scripts import Forwarding, link_controls, show_scripts
from organizations.values.websites import MAX_URL_LENGTH

REFRESH_TARGET = re.compile(r"\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
# Most links are one of these two, which need none of urljoin's slow care.
PLAIN_PATH = re.compile(r"(?:/[\w%~-][\w%~.-]*+)++/?")
PLAIN_URL = re.compile(r"https?://[a-z0-9.-]++(?:/[\w%~-][\w%~.-]*+)*+/?")
# NUL and the halves of an emoji, which a shortened text leaves single: no database stores them.
UNSTORABLE_ESCAPE = re.compile(r"(?<=\\u)(?:0000|d[89a-f][0-9a-f]{2})", re.IGNORECASE)
PLAIN_DATA = re.compile(r"[a-z-]{6,30}=[a-z]{2,15}(?:-[a-z]{2,15}){1,3}(?:-\d{1,4})?")
EMBEDDED_FILE = re.compile(r"data:[a-z]+/[^\"]*")
# Any other may hold a value in an encoding that no search would find.
STORED_ATTRIBUTES = frozenset(
    {"href", "src", "action", "method", "rel", "hreflang", "lang", "id", "role", "hidden", "title", "alt", "aria-label"}
    | {"name", "property", "content", "http-equiv", "charset", "type", "itemprop", "itemtype", "itemscope"}
)
MAX_JSON_DEPTH = 12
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

    @property
    def title_parts(self) -> list[str]:
        """Of "Contact | Book Bank", the page's name and the site's."""
        return re.split(r" [-–|] ", self.title)


class _Page(NamedTuple):
    """A finished tree, with what several steps would each have to search it for."""

    root: etree._Element
    having: Having
    regions: set[etree._Element]

    @classmethod
    def of(cls, root: etree._Element) -> "_Page":
        having = by_attribute(root)
        return cls(root, having, possible_regions(root, having))


def seen_tree(html: str) -> tuple[etree._Element, Forwarding]:
    """With what scripts would show put in its place."""
    root, reader = tree(html), ScriptReader()
    forwarding = show_scripts(root, reader)
    having = by_attribute(root)
    link_controls(root, having, reader)
    decode_attributes(root, having)
    return root, forwarding


def parse(html: str, url: str) -> Document:
    root, forwarding = seen_tree(html)
    document = Document(url, language=root.get("lang", ""))
    base = next((_absolute(url, href) for tag in root.iter("base") if (href := tag.get("href"))), "")
    if not 0 < len(base) <= MAX_URL_LENGTH:  # every link would hold a copy of it
        base = url
    for element in root.iter("title", "meta", "link", "script", "frameset", "frame", "iframe", "form"):
        _note(element, document, base)
    page = _Page.of(root)
    _note_content(page, document, base)
    _note_forwarding(forwarding, document, base)
    document.needs_script = _needs_script(root, document)
    if document.needs_script and not _shows_mailbox(document) and show_embedded(root, page.having):
        page = _Page.of(root)
        _note_content(page, document, base)
    document.markup = _content_only(page)
    return document


def _note_content(page: _Page, document: Document, base: str) -> None:
    document.lines, anchors = lay_out(page.root, page.regions)
    document.text = "\n".join([line.text for line in document.lines if line.text])
    document.links = []
    origin = "{}://{}".format(*urlsplit(base))
    nofollow = _not_for_crawlers(page.having)
    for href, text, line, language in anchors:
        if target := origin + href if PLAIN_PATH.fullmatch(href) else _absolute(base, href):
            document.links.append(Link(target, text, line, language, href in nofollow))


def _not_for_crawlers(having: Having) -> set[str]:
    """Links that say so, those that a script turns into an order, and hidden ones, which may be a trap for bots."""
    marked = [one for one in having["rel"] if "nofollow" in one.get("rel", "")]
    marked = [one for one in [*marked, *having["data-method"], *having["data-confirm"]] if one.tag == "a"]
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
    return is_bare and any(not _is_json_ld(script) for script in root.iter("script"))


def _content_only(page: _Page) -> str:
    """Programs, styling and embedded pictures are nearly all of a site builder's page.

    What is not stored needs no search and no erasure. What they showed stands in the tree as plain text by now.
    """
    root, having, regions = page
    for script in list(root.iter("script")):
        if not _is_json_ld(script):
            script.tag = "style"
    etree.strip_elements(root, "style", "svg", with_tail=False)
    named = [(one, names) for one in regions if one.tag in BLOCKS and names_a_region(names := one.get("class", ""))]
    etree.strip_attributes(root, "class", "style")  # most of those that go, and quicker in one call
    others = having.keys() - STORED_ATTRIBUTES - {"class", "style"}
    unplain = {*filter(_has_encoded_target, having["href"]), *(element for name in others for element in having[name])}
    for element in in_order(root, unplain):
        _keep_plain_attributes(element)
    for block, names in named:  # so that the stored page is judged as the page was
        block.set("class", storable(names[:MAX_NAMES]))
    return EMBEDDED_FILE.sub("data:", etree.tostring(root, method="html", encoding="unicode"))


def _has_encoded_target(element: etree._Element) -> bool:
    href = element.get("href", "")
    return "script:" in href.lower() or "email-protection#" in href


def _keep_plain_attributes(element: etree._Element) -> None:
    attributes = attributes_of(element)
    plain = {name: storable(value) for name, value in attributes if name in STORED_ATTRIBUTES}
    if _has_encoded_target(element):
        plain.pop("href", None)
    # Several data attributes may be the pieces of a mailbox. A single one in plain words hides nothing from a search.
    data = [(name, value) for name, value in attributes if name.startswith("data-")]
    if len(data) == 1 and PLAIN_DATA.fullmatch("=".join(data[0])):
        plain.update(data)
    element.attrib.clear()
    for name, value in plain.items():
        element.set(name, value)


def _is_json_ld(script: etree._Element) -> bool:
    return "ld+json" in script.get("type", "").lower()


def _note(element: etree._Element, document: Document, base: str) -> None:
    match element.tag:
        case "title":
            document.title = document.title or squeeze(element.text or "")
        case "meta":
            _note_meta(element, document, base)
        case "link" if "alternate" in element.get("rel", "") and element.get("hreflang"):
            document.translations.append(element.get("hreflang", ""))
        case "script" if _is_json_ld(element):
            with suppress(ValueError, RecursionError):
                data = json.loads(UNSTORABLE_ESCAPE.sub("0020", element.text or ""), strict=False)
                document.json_ld.extend(_nodes(data))
        case "frameset":
            document.is_frameset = True
        case "frame" | "iframe" if element.get("src") and (target := _absolute(base, element.get("src", ""))):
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
            yield from _nodes(item, parent if name == "@graph" else f"{parent}/{name}", depth + 1)


def _absolute(base: str, href: str) -> str:
    if PLAIN_URL.fullmatch(href):
        return href
    try:
        url = urljoin(base, href.strip())
        return url if urlsplit(url).scheme in ("http", "https") else ""
    except ValueError:
        return ""
