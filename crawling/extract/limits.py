"""How much of a page's markup may become a tree. Two megabytes of tiny elements would make one of 200 MB."""

import gc
from collections.abc import Sized

from lxml import etree

MAX_NODES = 150_000  # elements and attributes together
MAX_OF_ONE_ELEMENT = 2_000  # attributes; the parser takes quadratic time for them
ALWAYS_AFFORDABLE = 100_000  # bytes
STEP = 20_000  # bytes


def affordable_length(markup: bytes) -> int:
    """How many of its bytes stay within the limits."""
    length = len(markup) if len(markup) <= ALWAYS_AFFORDABLE else _counted_length(markup)
    if length < len(markup):
        gc.collect()  # lxml leaves the counting parser in a cycle, with all the room that it took for such a page
    return length


def _counted_length(markup: bytes) -> int:
    """By a parser that builds nothing."""
    count = _Count()
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=count)  # type: ignore[arg-type]
    try:
        for start in range(0, len(markup), STEP):
            parser.feed(markup[start : start + STEP])
            if count.is_too_much:
                return max(markup.rfind(b"<", 0, start), 0)  # not within a value, whose half might pass for another
        return len(markup)
    finally:
        parser.close()


class _Count:
    """The parser calls `start` for each element."""

    def __init__(self) -> None:
        self.nodes, self.is_too_much = 0, False

    def start(self, tag: str, attributes: Sized) -> None:
        self.nodes += 1 + len(attributes)
        if self.nodes > MAX_NODES or len(attributes) > MAX_OF_ONE_ELEMENT:
            self.is_too_much = True

    def close(self) -> None:
        pass
