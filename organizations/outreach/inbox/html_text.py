"""The text of an e-mail that has only HTML. What it quotes gets ">" marks, as in a plain e-mail."""

import re
from collections.abc import Mapping

from lxml import etree

HIDDEN = {"style", "script", "title", "template"}
LINES = {"div", "li", "tr", "dt", "dd", "hr", "pre", "address", "section", "article", "header", "footer"}
PARAGRAPHS = {"p", "blockquote", "table", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"}
QUOTE_CLASSES = {"gmail_attr", "yahoo_quoted", "protonmail_quote"}  # most programs use a blockquote
OUTLOOK_QUOTE = "divRplyFwdMsg"  # the id of the element at which its quote begins; nothing marks the end
MAX_TAGS = 20_000  # the parser takes quadratic time for tags that do not pair up


def text_of_html(markup: str) -> str:
    writer = _Writer()
    parser = etree.HTMLParser(encoding="utf-8", target=writer)  # type: ignore[arg-type]
    affordable = "<".join(markup.split("<", MAX_TAGS)[:MAX_TAGS])
    parser.feed(f"{affordable}\n".encode(errors="replace"))
    parser.close()
    return "\n".join(writer.lines)


class _Writer:
    """The parser calls `start`, `data`, `end` and `close`."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.line: list[str] = []
        self.depth = 0
        # For each state that is on, the depth of the element that began it.
        self.within: dict[str, int] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        self._break_at(tag)
        if tag == "br":
            self._end_line(even_if_empty=True)
        elif tag == "li":
            self.line.append("- ")
        elif tag in HIDDEN:
            self.within.setdefault("hidden", self.depth)
        elif tag == "pre":
            self.within.setdefault("pre", self.depth)
        elif attributes.get("id", "").endswith(OUTLOOK_QUOTE):
            self.data("-----Original Message-----")
            self._end_line()
        elif _is_quote(tag, attributes):
            self.within.setdefault("quote", self.depth)

    def data(self, text: str) -> None:
        if "hidden" not in self.within:
            first, *others = text.split("\n") if "pre" in self.within else [text]
            self.line.append(first)
            for other in others:
                self._end_line(even_if_empty=True)
                self.line.append(other)

    def end(self, tag: str) -> None:
        self._break_at(tag)
        self.within = {state: depth for state, depth in self.within.items() if depth < self.depth}
        self.depth -= 1

    def close(self) -> None:
        self._end_line()

    def _break_at(self, tag: str) -> None:
        if tag in LINES or tag in PARAGRAPHS:
            self._end_line()
        if tag in PARAGRAPHS:
            self.lines.append("")
        if tag in ("td", "th"):
            self.line.append(" ")

    def _end_line(self, even_if_empty: bool = False) -> None:
        text, self.line = " ".join("".join(self.line).split()), []
        if text or even_if_empty:
            self.lines.append(f"> {text}" if "quote" in self.within else text)


def _is_quote(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag == "blockquote":  # Gmail also indents with one, which then has no line beside it
        return attributes.get("type") == "cite" or not re.search(
            r"border: ?none;? ?padding: ?0", attributes.get("style", "")
        )
    return not QUOTE_CLASSES.isdisjoint(attributes.get("class", "").split())
