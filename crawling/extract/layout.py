"""A page's visible text as lines that remember their place: heading, footer, and how closely they hang together."""

import re
from collections.abc import Set
from dataclasses import dataclass

from lxml import etree

from crawling.extract.markup import by_attribute
from crawling.extract.regions import card_of, names_of, possible_regions, zone_of

UNSEEN = frozenset(
    {"script", "style", "template", "title", "noframes", "select", "datalist", "textarea"}
    | {"svg", "canvas", "video", "audio", "iframe", "object"}
)
BLOCKS = frozenset(
    {"body", "header", "nav", "main", "article", "section", "aside", "footer", "div", "center", "address", "hr"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "p", "pre", "blockquote", "marquee", "figure", "figcaption"}
    | {"ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
    | {"form", "fieldset", "legend", "label", "button", "details", "summary", "dialog"}
)
HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "legend": 6, "summary": 6, "caption": 6}
BOLD_LINE = 7  # the level of a line that is emphasized from end to end
MAX_HEADER = 300  # characters
MAX_PREFORMATTED_LINES = 50_000  # beyond that many lines, a break in preformatted text is a space
EMPHASIS = frozenset(["b", "strong", "u", "dt", "th"])
MAY_BE_BLOCKS = frozenset(["span", "small", "strong", "b", "em"])  # if they are styled so
# Without one of these, an inline element just shows its content.
SHOWING_ATTRIBUTES = frozenset(["class", "style", "hidden", "alt"])
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
DIRECT = ("mailto:", "tel:", "callto:", "whatsapp:")
MICRODATA = {"telephone": "tel:", "email": "mailto:"}

Anchor = tuple[str, str, int, str]  # href, text, index of its line, hreflang
HIDDEN = re.compile(r"display\s*:\s*none")
SHOWN_AS_BLOCK = re.compile(r"display\s*:\s*block|(?:^|\s)(?:d-)?block(?:\s|$)")
ICON_FONT = re.compile(r"material-(?:icons|symbols)|\bmd-icon")
FAX_ICON = re.compile(r"[-_/](?:fax|print(?:er)?)\b")


@dataclass(slots=True)
class Line:
    text: str
    # The depth of the innermost element that holds both this line and the one before it.
    shared_depth: int = 0
    heading: int = 0  # 1 to 6, or BOLD_LINE
    zone: str = ""  # "header", "footer", "nav", "main", "comments" or ""
    opens: str = ""  # the outermost block that begins with this line; "br" within a block, "gap" after a blank line
    direct: tuple[tuple[str, str], ...] = ()  # each mailto: or tel: link with its text
    fax_at: int = -1  # where a fax icon stands
    tag: str = ""  # of its innermost block
    card: str = ""  # "person" or "contact" where the markup calls it a person's card or a contact block


def squeeze(text: str) -> str:
    if text.isprintable() and "  " not in text:  # its only spaces are single, plain ones
        return text.strip()
    return " ".join(INVISIBLE.sub("", text).split())


def lay_out(root: etree._Element, regions: Set[etree._Element] | None = None) -> tuple[list[Line], list[Anchor]]:
    """`regions` is for a caller who has the `possible_regions` already."""
    writer = _Writer(possible_regions(root, by_attribute(root)) if regions is None else regions)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            writer.leave(element)
        elif not writer.enter(element):
            walk.skip_subtree()
    writer.end_line()
    header = [line for line in writer.lines if line.zone == "header"]
    length = sum(len(line.text) for line in header)
    if length > MAX_HEADER and length > sum(len(line.text) for line in writer.lines) / 2:
        for line in header:  # never closed, it has swallowed the page
            line.zone = ""
    return writer.lines, writer.anchors


class _Writer:
    def __init__(self, regions: Set[etree._Element]) -> None:
        self.regions = regions
        self.lines: list[Line] = []
        self.anchors: list[Anchor] = []
        self.passages: list[str] = []
        self.direct: list[tuple[str, str]] = []
        self.blocks: list[tuple[str, int, str]] = [("", 0, "")]  # the zone, heading level and tag of each open block
        self.shared_depth = self.emphasis = self.preformatted = 0
        self.link_words: list[str] = []
        self.in_link = self.has_link = self.has_plain_text = False
        self.opens, self.fax_at = "", -1
        self.elements = [("", False, "")]  # of each open one: its tag, whether it is a block, and its card
        self.card = ""  # of the line that is being written

    def enter(self, element: etree._Element) -> bool:
        """Whether there is something to see inside."""
        tag = element.tag
        is_block = tag in BLOCKS or (tag in MAY_BE_BLOCKS and _is_styled_as_block(element))
        zone, card = self.blocks[-1][0], self.elements[-1][2]
        if element in self.regions:
            names = names_of(element)
            zone, card = zone_of(element, names, zone) if is_block else zone, card_of(element, names, card)
        self.elements.append((tag, is_block, card))
        if is_block:
            self._open_block(tag, zone)
        elif tag == "br":
            self.opens = self.opens if self.end_line() or self.opens != "br" else "gap"
            self.opens = self.opens or "br"
        elif tag in UNSEEN or not self._open_inline(element, tag):
            return False
        if tag in EMPHASIS:
            self.emphasis += 1
        if text := element.text:
            self._write(text)
        return True

    def leave(self, element: etree._Element) -> None:
        tag, is_block, _ = self.elements[-1]
        if is_block:
            if self.passages or self.direct or self.has_link:
                self.end_line()
            self.blocks.pop()
            if self.shared_depth > len(self.blocks):
                self.shared_depth = len(self.blocks)
            self.opens = ""
            if tag == "pre":
                self.preformatted -= 1
        elif tag in ("a", "area"):
            self._close_link(element)
        self.elements.pop()
        if self.emphasis and tag in EMPHASIS:
            self.emphasis -= 1
        if tail := element.tail:
            self._write(tail)

    def end_line(self) -> bool:
        text = squeeze("".join(self.passages))
        self.passages.clear()
        if not text and not self.direct and not self.has_link:
            return False
        zone, heading, tag = self.blocks[-1]
        heading = heading or (0 if self.has_plain_text or not text else BOLD_LINE)
        self.lines.append(
            Line(text, self.shared_depth, heading, zone, self.opens, tuple(self.direct), self.fax_at, tag, self.card)
        )
        self.direct.clear()
        self.has_link, self.card = False, ""
        self.shared_depth, self.has_plain_text, self.opens, self.fax_at = len(self.blocks), False, "", -1
        return True

    def _open_block(self, tag: str, zone: str) -> None:
        if self.passages or self.direct or self.has_link:
            self.end_line()
        self.blocks.append((zone, HEADINGS[tag] if tag in HEADINGS else self.blocks[-1][1], tag))
        if tag == "pre":
            self.preformatted += 1
        if self.opens in ("", "br", "gap") or tag in ("tr", "hr"):
            self.opens = tag

    def _open_inline(self, element: etree._Element, tag: str) -> bool:
        if self.passages and stands_apart(element):
            self._write(" ")
        if not (attributes := element.keys()):
            return True
        if tag in ("a", "area"):
            self.in_link, self.link_words = True, [element.get("alt", "")] if "alt" in attributes else []
        elif tag == "img" and self.in_link:
            self.has_link = True
            self.link_words.append(f" {element.get('alt', '')} {element.get('title', '')} ")
        elif tag == "meta" and (scheme := MICRODATA.get(element.get("itemprop", ""))):
            self.direct.append((scheme + element.get("content", "").removeprefix(scheme), ""))
        elif self.fax_at < 0 and is_fax_icon(element):
            self.fax_at = len(squeeze("".join(self.passages)))
        shown = None if SHOWING_ATTRIBUTES.isdisjoint(attributes) else shown_instead(element)
        if shown:
            self._write(shown)
        return shown is None

    def _close_link(self, element: etree._Element) -> None:
        text = squeeze("".join(self.link_words))
        self.in_link, self.link_words = False, []
        if not (href := element.get("href", "").strip()):
            return
        if ":" in href and href[:9].lower().startswith(DIRECT):
            self._add_direct(href, text)
            return
        # A link around finished lines belongs to the last of them; an icon gets a line of its own.
        self.has_link = self.has_link or bool(self.passages) or not text or not self.lines
        if self.has_link:
            self._note_card()
        language = ""
        if len(element.attrib) > 1:
            language = element.get("hreflang", "")
            text = _with_labels(text, element)
        self.anchors.append((href, text, len(self.lines) - (not self.has_link), language))

    def _add_direct(self, href: str, shown: str) -> None:
        wraps_finished_lines = shown and self.lines and not "".join(self.passages[-20:]).strip()
        if wraps_finished_lines and self.lines[-1].text and shown.endswith(self.lines[-1].text):
            self.lines[-1].direct += ((href, shown),)
        else:
            self.direct.append((href, shown))
            self._note_card()

    def _note_card(self) -> None:
        if self.card != "person":
            self.card = self.elements[-1][2] or self.card

    def _write(self, text: str) -> None:
        if self.preformatted and "\n" in text:
            *finished, text = text.split("\n", max(0, MAX_PREFORMATTED_LINES - len(self.lines)))
            for part in finished:
                self._write(part)
                self.end_line()
                self.opens = "br"
        if self.in_link:
            self.link_words.append(text)
        if text and not text.isspace():
            self.passages.append(text)
            self._note_card()
            if not self.emphasis and not self.has_plain_text and text.strip(" :\xa0\n"):
                self.has_plain_text = True
        elif text and self.passages:
            self.passages.append(" ")


def _with_labels(text: str, anchor: etree._Element) -> str:
    labels = [squeeze(label) for name in ("title", "aria-label") if (label := anchor.get(name))]
    if not labels:
        return text
    return " ".join([text, *dict.fromkeys(label for label in labels if label.lower() not in text.lower())]).strip()


def _is_styled_as_block(element: etree._Element) -> bool:
    styling = f"{element.get('class', '')} {element.get('style', '')}"
    return "block" in styling and bool(SHOWN_AS_BLOCK.search(styling)) and shown_instead(element) is None


def shown_instead(element: etree._Element) -> str | None:
    """None where its own content is shown."""
    if HIDDEN.search(element.get("style", "")):
        return ""
    if element.tag == "img":
        return "@" if element.get("alt", "").strip("[]() ").lower() in ("@", "at") else None
    if ICON_FONT.search(element.get("class", "")):
        return " "  # a font that draws words as icons
    return "" if element.get("hidden") is not None else None


def is_fax_icon(element: etree._Element) -> bool:
    names = element.get("class", "")
    if ICON_FONT.search(names):
        return element.text in ("fax", "print")
    return not element.text and bool(FAX_ICON.search(names) or FAX_ICON.search(element.get("src", "")[-40:]))


def stands_apart(element: etree._Element) -> bool:
    """Styles part "<b>Mail</b><span>info@…" without a space; but an editor may cut one word into like passages."""
    previous, text, href = element.getprevious(), element.text or "", element.get("href")
    if text and href == f"mailto:{text}":
        return True
    if previous is None or previous.tail or (text and not text[0].isalnum() and text[0] not in "+("):
        return False
    is_unlike = previous.tag != element.tag or any(
        previous.get(name) != element.get(name) for name in ("class", "href", "itemprop")
    )
    before = previous.text or ""
    begins_anew = before[-1:].islower() and (text[:1].isupper() or (text[:1].isdigit() and " " in text))
    is_labelled_mailbox = "@" in text[1:] and (before.istitle() or before[-3:].isdigit())
    return (is_unlike or begins_anew or is_labelled_mailbox) and not before.endswith(("@", ".", "-"))
