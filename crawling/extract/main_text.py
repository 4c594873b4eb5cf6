"""A page's main text, without its menus; and the passages that name an organization."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from lxml import etree

from crawling.extract.document import seen_tree
from crawling.extract.layout import Line, lay_out
from organizations.values.names import bears_name, distinctive_words
from organizations.values.text import words

AROUND_TAGS = ("nav", "aside", "dialog", "button", "noscript")
AROUND_ROLES = ("navigation", "complementary", "banner", "contentinfo", "search", "dialog")
AROUND_NAMES = re.compile(
    r"(?:^|\s)(?:(?:main|top|site|sub)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|pagination|related"
    r"|share|sharing|cookies?(?:[-_]\w+)*)(?:\s|$)",
    re.I,
)
SENTENCE_END = re.compile(r"(?<=\w{3}[.!?]) +(?=[^a-z])")
PASSAGE_LENGTH = 500


def without_menus(html: str) -> etree._Element:
    root = seen_tree(html).root
    for element in [element for element in root.iter() if _is_around(element)]:
        tail = element.tail
        element.clear()
        element.tail = tail
    return root


def main_lines(lines: list[Line]) -> list[int]:
    """The numbers of the lines between the header and the footer."""
    body = [number for number, line in enumerate(lines) if line.zone in ("", "main") and line.text]
    marked = [number for number in body if lines[number].zone == "main"]
    # Some pages mark a few teasers as articles, and not the text itself.
    lengths = [sum(len(lines[number].text) for number in numbers) for numbers in (marked, body)]
    return marked if lengths[0] * 3 >= lengths[1] else body


def main_text(html: str) -> str:
    lines, anchors = lay_out(without_menus(html))
    linked: Counter[int] = Counter()
    for _, text, number, _ in anchors:
        linked[number] += len(text)
    # A line of little but links is a menu, whatever its markup says.
    prose = [number for number in main_lines(lines) if linked[number] < 0.7 * len(lines[number].text)]
    return "\n".join(lines[number].text for number in prose)


def plain_text(text: str) -> str:
    """A paragraph to a line, as for a page: a name may be wrapped across two."""
    paragraphs = re.split(r"\n[ \t\r]*\n", text)
    return "\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def passages(text: str, name: str, city: str = "") -> list[str]:
    """Each paragraph that names the organization; of a long one, the sentences that do."""
    telling = distinctive_words(name, city)
    # A long name's first word often says what it is, and a writer soon drops that.
    names = [name, " ".join(telling[1:])] if len(telling) > 2 else [name]

    def names_it(passage: str) -> bool:
        return any(bears_name(passage, one, city) for one in names)

    found = []
    for paragraph in text.split("\n"):
        if names_it(paragraph):
            sentences = SENTENCE_END.split(paragraph) if len(paragraph) > PASSAGE_LENGTH else []
            found += list(filter(names_it, sentences)) or [paragraph]
    return list(dict.fromkeys(found))


def is_called(names: re.Pattern[str], text: str, url: str = "") -> bool:
    """Whether the whole text, or the last step of the address, is one of these names."""
    step = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2].partition(".")[0]
    return any(names.fullmatch(" ".join(words(name[:100]))) for name in (text, step))


def _is_around(element: etree._Element) -> bool:
    if element.tag in AROUND_TAGS or element.get("role") in AROUND_ROLES:
        return True
    names = f"{element.get('id', '')} {element.get('class', '')}"[:300]
    if element.tag not in ("div", "ul", "section", "td") or not AROUND_NAMES.search(names):
        return False
    return next(element.iter("main", "h1"), None) is None  # a wrapper of the whole page may be called "sidebar"
