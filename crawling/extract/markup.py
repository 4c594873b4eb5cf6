"""Parsing HTML into a tree, and putting a decoded passage into that tree."""

import re
from collections import defaultdict
from collections.abc import Set
from itertools import islice
from typing import cast

from lxml import etree

from crawling.extract.limits import affordable_length

# The parser drops what follows a stray closing tag, and takes the page for visitors without frames for bare text.
HIDING_TAGS = re.compile(rb"<(?:/html|/body|/?noframes)>", re.IGNORECASE)
# The parser lets these through, but a tree takes no new text that holds one.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
MAX_ATTRIBUTES = 200

Having = defaultdict[str, list[etree._Element]]  # for each attribute's name, the elements that have it


def tree(html: str) -> etree._Element:
    """The root element; an empty one where the markup holds nothing."""
    return tree_and_cut(html)[0]


def tree_and_cut(html: str) -> tuple[etree._Element, bool]:
    """With whether the end was left out, because the markup holds too much or is nested too deeply."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = HIDING_TAGS.sub(b"", html.encode(errors="replace").replace(b"\0", b""))
    length = affordable_length(markup)
    try:
        root = etree.fromstring(markup[:length], parser)
    except etree.LxmlError:
        root = None
    gave_up = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)
    return etree.Element("html") if root is None else root, length < len(markup) or gave_up


def by_attribute(root: etree._Element) -> Having:
    """One walk through the tree for all who look for attributes. It does not follow later changes."""
    having: Having = defaultdict(list)
    for element in root.iter():
        for name in element.keys():  # noqa: SIM118
            having[name].append(element)  # type: ignore[index]
    return having


def in_order(root: etree._Element, elements: Set[etree._Element]) -> list[etree._Element]:
    """Those that are still in the tree, as they follow each other there."""
    return [element for element in root.iter() if element in elements] if elements else []


def attributes_of(element: etree._Element) -> list[tuple[str, str]]:
    """Nothing of an element that has absurdly many: lxml takes quadratic time to list them."""
    return cast(list[tuple[str, str]], element.items()) if len(element.attrib) <= MAX_ATTRIBUTES else []


def is_json_ld(script: etree._Element) -> bool:
    return "ld+json" in script.get("type", "").lower()


def opening_text(element: etree._Element) -> str:
    """All the text of a button or a label."""
    return " ".join(" ".join(map(str, islice(element.itertext(), 10)))[:200].split())


def storable(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def fragment(html: str) -> etree._Element:
    """A span that holds this markup."""
    body = tree(f"<body><span></span>{html}").find("body")
    span = etree.Element("span") if body is None else body
    span.tag, span.tail = "span", None
    return span


def replace_content(element: etree._Element, html: str) -> None:
    element.text = None
    element[:] = [fragment(html)]


def link(href: str, title: str = "") -> etree._Element:
    """One that shows no text."""
    return etree.Element("a", href=storable(href), title=storable(title))


def insert_after(element: etree._Element, new: etree._Element) -> None:
    """Before the text that follows the element."""
    new.tail, element.tail = element.tail and storable(element.tail), None
    element.addnext(new)
