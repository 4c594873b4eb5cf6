"""A page's visible text as lines that remember their place: heading, footer, and how closely they hang together."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

UNSEEN = frozenset(
    [
        "script",
        "style",
        "template",
        "svg",
        "select",
        "datalist",
        "textarea",
        "iframe",
        "object",
        "canvas",
        "video",
        "audio",
        "title",
        "noframes",
    ]
)
BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "button",
        "caption",
        "center",
        "dd",
        "details",
        "dialog",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "label",
        "legend",
        "li",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "legend": 6, "summary": 6, "caption": 6}
BOLD_LINE = 7  # the level of a line that is emphasized from end to end
MAX_HEADER = 300  # characters
EMPHASIS = frozenset(["b", "strong", "u", "dt", "th"])
ZONE_TAGS = {"footer": "footer", "header": "header", "nav": "nav", "main": "main", "article": "main"}
ZONE_NAMES = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|global|top)[-_]?)?(?:(?P<footer>footer|colophon|fusszeile|pied)"
    r"|(?P<header>header|masthead|top[-_]?bar))(?:[-_]?(?:area|wrap|wrapper|container|section|top|bottom))?(?:\s|$)"
    r"|(?P<comments>(?:^|\s)(?:comment-?list|comments-area|comment-body)(?:\s|$))"
)
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
DIRECT = ("mailto:", "tel:", "callto:", "whatsapp:")
MICRODATA = {"telephone": "tel:", "email": "mailto:"}
CDN_LINK = "/cdn-cgi/l/email-protection#"

Anchor = tuple[str, str, int, str]  # href, text, index of its line, hreflang
HIDDEN = re.compile(r"display\s*:\s*none")
REVERSED = re.compile(r"bidi-override")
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


def squeeze(text: str) -> str:
    return " ".join((text if text.isprintable() else INVISIBLE.sub("", text)).split())


def lay_out(root: etree._Element) -> tuple[list[Line], list[Anchor]]:
    writer = _Writer()
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            writer.leave(element)
        elif not writer.enter(element):
            walk.skip_subtree()
    writer.end_line()
    header = [line for line in writer.lines if line.zone == "header"]
    if sum(len(line.text) for line in header) > max(MAX_HEADER, sum(len(line.text) for line in writer.lines) / 2):
        for line in header:  # never closed, it has swallowed the page
            line.zone = ""
    return writer.lines, writer.anchors


class _Writer:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.anchors: list[Anchor] = []
        self.passages: list[str] = []
        self.direct: list[tuple[str, str]] = []
        self.blocks: list[tuple[str, int, str]] = [("", 0, "")]  # the zone, heading level and tag of each open block
        self.shared_depth = self.emphasis = self.preformatted = 0
        self.link_words: list[str] = []
        self.in_link = self.has_link = self.has_plain_text = False
        self.opens, self.fax_at = "", -1

    def enter(self, element: etree._Element) -> bool:
        """Whether there is something to see inside."""
        tag = element.tag
        if tag in BLOCKS:
            self._open_block(element, tag)
        elif tag == "br":
            self.opens = self.opens if self.end_line() or self.opens != "br" else "gap"
            self.opens = self.opens or "br"
        elif tag in UNSEEN or not self._open_inline(element, tag):
            return False
        if tag in EMPHASIS:
            self.emphasis += 1
        if element.text:
            self._write(element.text)
        return True

    def leave(self, element: etree._Element) -> None:
        tag = element.tag
        if tag in BLOCKS:
            if self.passages or self.direct or self.has_link:
                self.end_line()
            self.blocks.pop()
            self.shared_depth = min(self.shared_depth, len(self.blocks))
            self.opens = ""
            self.preformatted -= tag == "pre"
        elif tag in ("a", "area"):
            self._close_link(element)
        if tag in EMPHASIS and self.emphasis:
            self.emphasis -= 1
        if element.tail:
            self._write(element.tail)

    def end_line(self) -> bool:
        text = squeeze("".join(self.passages))
        self.passages.clear()
        if not text and not self.direct and not self.has_link:
            return False
        zone, heading, tag = self.blocks[-1]
        heading = heading or (0 if self.has_plain_text or not text else BOLD_LINE)
        self.lines.append(
            Line(text, self.shared_depth, heading, zone, self.opens, tuple(self.direct), self.fax_at, tag)
        )
        self.direct.clear()
        self.has_link = False
        self.shared_depth, self.has_plain_text, self.opens, self.fax_at = len(self.blocks), False, "", -1
        return True

    def _open_block(self, element: etree._Element, tag: str) -> None:
        if self.passages or self.direct or self.has_link:
            self.end_line()
        zone, heading, _ = self.blocks[-1]
        if zone not in ("footer", "comments") and tag != "body":
            named = ZONE_TAGS.get(tag) or _zone_named(element.get("class"), element.get("id"))
            # An article has a header and a footer of its own, which are not the site's.
            if named and (zone != "main" or named == "comments"):
                zone = named
        self.blocks.append((zone, HEADINGS.get(tag, heading), tag))
        self.preformatted += tag == "pre"
        if self.opens in ("", "br", "gap") or tag in ("tr", "hr"):
            self.opens = tag

    def _open_inline(self, element: etree._Element, tag: str) -> bool:
        if self.passages and stands_apart(element):
            self._write(" ")
        if not element.attrib:
            return True
        if tag in ("a", "area"):
            self.in_link, self.link_words = True, [element.get("alt", "")]
        elif tag == "img" and self.in_link:
            self.has_link = True
            self.link_words.append(f" {element.get('alt', '')} {element.get('title', '')} ")
        elif tag == "meta" and (scheme := MICRODATA.get(element.get("itemprop", ""))):
            self.direct.append((scheme + element.get("content", "").removeprefix(scheme), ""))
        elif self.fax_at < 0 and is_fax_icon(element):
            self.fax_at = len(squeeze("".join(self.passages)))
        shown = shown_instead(element)
        self._write(shown or "")
        return shown is None

    def _close_link(self, element: etree._Element) -> None:
        text = squeeze("".join(self.link_words))
        self.in_link, self.link_words = False, []
        if not (href := element.get("href", "").strip()):
            return
        if CDN_LINK in href:
            href = "mailto:" + decoded(href.partition("#")[2])
        if ":" in href and href[:9].lower().startswith(DIRECT):
            self._add_direct(href, text)
            return
        # A link around finished lines belongs to the last of them; an icon gets a line of its own.
        self.has_link = self.has_link or bool(self.passages) or not text or not self.lines
        if len(element.attrib) > 1:
            labels = (squeeze(element.get(name, "")) for name in ("title", "aria-label"))
            text = " ".join(
                [text, *dict.fromkeys(label for label in labels if label.lower() not in text.lower())]
            ).strip()
        self.anchors.append((href, text, len(self.lines) - (not self.has_link), element.get("hreflang", "")))

    def _add_direct(self, href: str, shown: str) -> None:
        wraps_finished_lines = shown and self.lines and not "".join(self.passages[-20:]).strip()
        if wraps_finished_lines and self.lines[-1].text and shown.endswith(self.lines[-1].text):
            self.lines[-1].direct += ((href, shown),)
        else:
            self.direct.append((href, shown))

    def _write(self, text: str) -> None:
        if self.preformatted and "\n" in text:
            *finished, text = text.split("\n")
            for part in finished:
                self._write(part)
                self.end_line()
                self.opens = "br"
        if self.in_link:
            self.link_words.append(text)
        if text.strip():
            self.passages.append(text)
            if not self.emphasis and not self.has_plain_text and text.strip(" :\xa0\n"):
                self.has_plain_text = True
        elif text and self.passages:
            self.passages.append(" ")


@lru_cache(maxsize=2048)
def _zone_named(classes: str | None, name: str | None) -> str:
    found = ZONE_NAMES.search(f"{(classes or '')[:300]} {(name or '')[:100]}".lower())
    return found.lastgroup or "" if found else ""


def shown_instead(element: etree._Element) -> str | None:
    """None where its own content is shown."""
    if encoded := element.get("data-cfemail"):
        return decoded(encoded)
    if style := element.get("style"):
        if HIDDEN.search(style):
            return ""
        if REVERSED.search(style) and "rtl" in style:
            return (element.text or "")[::-1]
    if element.tag == "img":
        return "@" if element.get("alt", "").strip("[]() ").lower() in ("@", "at") else None
    if "material-" in element.get("class", ""):
        return " "  # a font that draws words as icons
    return "" if element.get("hidden") is not None else None


def is_fax_icon(element: etree._Element) -> bool:
    names = element.get("class", "")
    if "material-" in names:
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
    is_labelled_mailbox = "@" in text[1:] and before.istitle()
    return (is_unlike or begins_anew or is_labelled_mailbox) and not before.endswith(("@", ".", "-"))


def decoded(encoded: str) -> str:
    """A mailbox as a CDN hides it: in hexadecimal, each byte XORed with the first."""
    try:
        key, *rest = bytes.fromhex(encoded)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="ignore")
