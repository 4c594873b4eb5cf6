"""What part of a page an element is, by its tag, class, id, role and microdata: the footer, a person's card…"""

import re
from functools import lru_cache
from itertools import chain, islice

from lxml import etree

from crawling.extract.markup import Having
from organizations.values.text import fold, words
from organizations.values.words import one_of, table

ZONE_TAGS = {"footer": "footer", "header": "header", "nav": "nav", "main": "main", "article": "main"}
ZONE_ROLES = {"contentinfo": "footer", "banner": "header", "navigation": "nav"}
ZONE_NAMES = {"site info": "footer", "top bar": "header"} | dict.fromkeys(
    ["comment list", "commentlist", "comments area", "comment body"], "comments"
)
POSITIONS = frozenset(["page", "global", "top", "bottom"])
WITH_OWN_FOOTER = ("article", "blockquote", "figure", "li", "dialog")
CARD_TYPES = {"Person": "person", "Review": "person", "PostalAddress": "contact", "ContactPoint": "contact"}
WHOLE_PAGE = ("html", "body", "main")
CAPITAL_WITHIN = re.compile(r"(?<=[a-z])(?=[A-Z])|\d+")
REGION_NAMES = {*ZONE_NAMES, "vcard", "h-card"}.union(
    *(table(f"markup.{part}") for part in ("person", "contact", "header", "footer"))
)
# A quick test before the slow ones: nearly all names hold none of these.
REGION_WORD = re.compile(one_of(sorted({name.split()[0] for name in REGION_NAMES})))
MAX_NAMES = 300  # characters
MAX_WORDS = 3  # a longer name is made of a heading's words
MAX_LOOKED_AT = 30  # elements


def possible_regions(root: etree._Element, having: Having) -> set[etree._Element]:
    """Any other element lies in the zone and on the card of the one that holds it."""
    named = [one for name in ("id", "class") for one in having[name] if _has_region_word(one.get(name, "")[:MAX_NAMES])]
    return {*root.iter(*ZONE_TAGS, "address"), *having["role"], *having["itemtype"], *named}


def names_of(element: etree._Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"[:MAX_NAMES]


def words_of(name: str) -> list[str]:
    """Of a name that a programmer wrote: "teamMember2" gives "team" and "member"."""
    return words(CAPITAL_WITHIN.sub(" ", name))


def zone_of(element: etree._Element, names: str, around: str) -> str:
    """`around` is the zone of the block that holds it."""
    if around in ("footer", "comments") or element.tag == "body":
        return around
    role = element.get("role", "")
    zone = ZONE_TAGS.get(element.tag) or ZONE_ROLES.get(role) or _zone_named(names)
    if zone == "footer" and role != "contentinfo" and not _is_sites_footer(element, names, around):
        return around
    # An article has a header and a menu of its own.
    return zone if zone and (around != "main" or zone in ("footer", "comments")) else around


def card_of(element: etree._Element, names: str, around: str) -> str:
    """A contact block on a person's card is that person's."""
    if around == "person" or element.tag in WHOLE_PAGE:
        return around
    if "vcard" in names or "h-card" in names:
        return "person" if _names_person(element) else "contact"
    declared = CARD_TYPES.get(element.get("itemtype", "").rstrip("/").rpartition("/")[2])
    return declared or _card_named(names) or ("contact" if element.tag == "address" else around)


def names_a_region(names: str) -> bool:
    return bool(_zone_named(names[:MAX_NAMES]) or _card_named(names[:MAX_NAMES]))


@lru_cache(maxsize=4096)
def _has_region_word(names: str) -> bool:
    return bool(REGION_WORD.search(fold(names)))


def _is_sites_footer(element: etree._Element, names: str, around: str) -> bool:
    ancestors = islice(element.iterancestors(), MAX_LOOKED_AT)
    if any(ancestor.tag in WITH_OWN_FOOTER for ancestor in ancestors):
        return False
    is_unmarked = element.tag != "footer"
    # A wrapper of the whole page may be named after the footer that it pushes down; "copyright" may be a photo's.
    if is_unmarked and any(inner.tag in ("main", "h1") for inner in islice(element.iter(), MAX_LOOKED_AT)):
        return False
    return _ends_page(element) if around == "main" or (is_unmarked and "copyright" in names) else True


def _ends_page(element: etree._Element) -> bool:
    """Whether no heading follows it."""
    outward = islice(chain([element], element.iterancestors()), MAX_LOOKED_AT)
    following = (inner for outer in outward for later in outer.itersiblings() for inner in later.iter())
    return not any(one.tag in ("h1", "h2", "h3", "article") for one in islice(following, 2 * MAX_LOOKED_AT))


def _names_person(card: etree._Element) -> bool:
    """In an hCard, "fn" marks the name, and "fn org" that of an organization."""
    classes = (element.get("class", "").split() for element in islice(card.iter(), MAX_LOOKED_AT))
    return any(("fn" in names and "org" not in names) or "author" in names for names in classes)


@lru_cache(maxsize=4096)
def _zone_named(names: str) -> str:
    for name in _meaningful(names):
        if zone := ZONE_NAMES.get(" ".join(name)):
            return zone
        if not table("markup.lesser_parts").isdisjoint(name[:1]):
            continue
        core = [word for word in _core(name) if word not in POSITIONS]
        if len(core) == 1 and core[0] in table("markup.header"):
            return "header"
        if _is_footer_name(core):
            return "footer"
    return ""


def _is_footer_name(core: list[str]) -> bool:
    """Alone, before any word ("footer-left"), or behind a theme's initials ("et-footer")."""
    is_initials = len(core) > 1 and len(core[0]) <= 3
    return not table("markup.footer").isdisjoint(core[: 2 if is_initials else 1])


@lru_cache(maxsize=4096)
def _card_named(names: str) -> str:
    cores = [core for core in map(_core, _meaningful(names)) if 0 < len(core) <= MAX_WORDS]
    endings = {" ".join(core[-length:]) for core in cores for length in (1, 2) if core[0] != "page"}
    return next((card for card in ("person", "contact") if not endings.isdisjoint(table(f"markup.{card}"))), "")


def _meaningful(names: str) -> list[list[str]]:
    """Each name as its words."""
    spelled_out = (words_of(name) for name in names.split() if _has_region_word(name))
    return [name for name in spelled_out if table("markup.no_part").isdisjoint(name)]


def _core(name: list[str]) -> list[str]:
    return [word for word in name if word not in table("markup.fillers")]
