"""The part of a page's markup that is worth storing."""

import re

from lxml import etree

from crawling.extract.layout import BLOCKS
from crawling.extract.markup import Having, attributes_of, in_order, is_json_ld, storable
from crawling.extract.regions import MAX_NAMES, names_a_region

PLAIN_DATA = re.compile(r"[a-z-]{6,30}=[a-z]{2,15}(?:-[a-z]{2,15}){1,3}(?:-\d{1,4})?")
EMBEDDED_FILE = re.compile(r"data:[a-z]+/[^\"]*")
# Any other may hold a value in an encoding that no search would find.
STORED_ATTRIBUTES = frozenset(
    {"href", "src", "action", "method", "rel", "hreflang", "lang", "id", "role", "hidden", "title", "alt", "aria-label"}
    | {"name", "property", "content", "http-equiv", "charset", "type", "itemprop", "itemtype", "itemscope"}
)


def stored_markup(root: etree._Element, having: Having, regions: set[etree._Element]) -> str:
    """Programs, styling and embedded pictures are nearly all of a site builder's page.

    What is not stored needs no search and no erasure. What they showed stands in the tree as plain text by now.
    The tree is changed.
    """
    for script in list(root.iter("script")):
        if not is_json_ld(script):
            script.tag = "style"
    etree.strip_elements(root, "style", "svg", with_tail=False)
    named = [(one, names) for one in regions if one.tag in BLOCKS and names_a_region(names := one.get("class", ""))]
    etree.strip_attributes(root, "class", "style")  # most of those that go, and quicker in one call
    others = having.keys() - STORED_ATTRIBUTES - {"class", "style"}
    links = {*having["href"], *root.iter("a", "area")}
    unplain = {*filter(_has_encoded_target, links), *(element for name in others for element in having[name])}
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
