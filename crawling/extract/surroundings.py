"""The way that a reader's eye goes from a value: along its line, up its block, to the headings above."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from crawling.extract.layout import BOLD_LINE, Line
from crawling.extract.mentions import Mention, Sheet

MAX_LINES_BACK = 14
MAX_COLUMN = 16
MAX_CARD_TOP = 5
MAX_PIECE = 260
MAX_HEADING = 140
CARDS = ("div", "section", "article", "aside", "li", "tr", "table", "address", "figure", "hr", "footer")


class Passage(NamedTuple):
    """Text between two values, or between a value and the end of its line."""

    text: str
    line: int
    follows: Mention | None  # the value before it in its line
    is_whole: bool  # no value stands in its line


class Surroundings:
    def __init__(self, sheet: Sheet, mentions: list[Mention]) -> None:
        self.sheet, self.lines = sheet, sheet.lines
        self.shown = sorted((mention for mention in mentions if mention.end > mention.start), key=lambda m: m.end)
        self.ends = [mention.end for mention in self.shown]
        self.starts = sorted(mention.start for mention in self.shown)
        in_body = (m for m in self.shown if self.lines[sheet.line_at(m.start)].zone not in ("header", "footer", "nav"))
        self.first_address = next(
            (mention.start for mention in in_body if mention.value.kind == "address"), len(sheet.text)
        )

    def before(self, position: int) -> Iterator[Passage]:
        """The nearest first, within one zone of the page."""
        line = self.sheet.line_at(position)
        zone, first = self.lines[line].zone, max(0, line - MAX_LINES_BACK)
        index = bisect_right(self.ends, position) - 1
        for step in range(3 * MAX_LINES_BACK):
            start = self.sheet.starts[line]
            previous = self.shown[index] if index >= 0 and self.shown[index].end > start else None
            text = self.sheet.text[max(previous.end if previous else start, position - MAX_PIECE) : position]
            is_whole = step > 0 and not previous and position == self.sheet.end_of(line)
            yield Passage(text.strip(), line, previous, is_whole)
            if previous:
                position, index = previous.start, index - 1
                line = self.sheet.line_at(position)
            elif line > first and self.lines[line - 1].zone == zone:
                line -= 1
                position = self.sheet.end_of(line)
            else:
                return

    def after(self, mention: Mention) -> tuple[str, bool]:
        """The rest of the value's line up to the next value, and whether there is one."""
        end_of_line = self.sheet.end_of(self.sheet.line_at(mention.end))
        following = bisect_left(self.starts, max(mention.end, mention.start + 1))
        end = min([end_of_line, *self.starts[following : following + 1]])
        return self.sheet.text[mention.end : min(end, mention.end + MAX_PIECE)], end < end_of_line

    def next_after(self, mention: Mention) -> Mention:
        return self.shown[min(bisect_right(self.ends, mention.end), len(self.shown) - 1)]

    def signature(self, line: int) -> str:
        """The last line or cell of a value's block or card, if it comes next and holds no value."""
        below, *further = [*self.lines[line + 1 : line + 3], Line("")][:2]
        is_last = all(other.shared_depth < below.shared_depth for other in further)
        is_pair = self.lines[line].shared_depth < below.shared_depth and not below.heading
        is_attached = is_last and (is_pair or below.opens in ("td", "br"))
        return below.text if below.text and is_attached and not self.has_values(line + 1, line + 2) else ""

    def card_top(self, prose: int, line: int) -> list[str]:
        """The few short lines that open the card in which a paragraph and a later line stand."""
        depth = min(other.shared_depth for other in self.lines[prose + 1 : line + 1])
        for top in range(prose - 1, max(prose - MAX_CARD_TOP, 0), -1):
            if self.lines[top + 1].shared_depth < depth or self.has_values(top, top + 1):
                break
            if self.lines[top].shared_depth < depth:
                return [other.text for other in self.lines[top:prose]]
        return []

    def column_title(self, line: int) -> str:
        """The header cell right above a table's cell, or its label where labels have a column to themselves."""
        before = self.lines[max(0, line - MAX_COLUMN) : line + 1][::-1]
        down = sum(1 for _ in takewhile(lambda other: other.opens == "br", before))
        height = 1 + sum(1 for _ in takewhile(lambda other: other.opens == "br", before[down + 1 :]))
        labels = before[down + 1 : down + 1 + height][::-1]
        if len(labels) > max(down, 1) and all(label.text.endswith(":") for label in labels):
            return labels[down].text
        across = sum(1 for _ in takewhile(lambda cell: cell.opens == "td", before))
        width = 1 + sum(1 for _ in takewhile(lambda cell: cell.opens == "th", before[across + 1 :]))
        return self.lines[line - width].text if self.lines[line].tag == "td" and width > max(across, 1) else ""

    def has_values(self, first: int, end: int) -> bool:
        return bisect_left(self.starts, self.sheet.starts[end]) > bisect_left(self.starts, self.sheet.starts[first])

    def in_one_block(self, above: int, line: int) -> bool:
        """Whether only line breaks or the cells of one row lie between."""
        near = line - above <= 2 * MAX_LINES_BACK
        return near and all(self.lines[index].opens in ("br", "td") for index in range(above + 1, line + 1))

    def in_one_entry(self, above: int, line: int) -> bool:
        """In one block or neighbouring lines, or with only other values and one-word labels between."""
        if self.lines[above].zone != self.lines[line].zone:
            return False
        if line - above < 2 or self.in_one_block(above, line):
            return True
        return all(
            self.has_values(index, index + 1) or self.lines[index].text.count(" ") == 0
            for index in range(above + 1, line)
        )

    def in_other_card(self, above: int, line: int) -> bool:
        """Whether a line above lies in a neighbouring card, row or column that has details of its own."""
        border = min(range(above + 1, line + 1), key=lambda index: self.lines[index].shared_depth)
        if self.lines[above].tag == "li" and self.lines[border].shared_depth < self.lines[above].shared_depth:
            return True  # the end of a list, such as a footer's menu
        is_enclosed = border - above > 1 and self.lines[above + 1].shared_depth > self.lines[border].shared_depth
        return (
            (is_enclosed or (self.has_values(above, above + 1) and self._is_block(border)))
            and self.lines[border].opens in CARDS
            and self.has_values(above, border)
        )

    def _is_block(self, line: int) -> bool:
        return line + 1 < len(self.lines) and self.lines[line + 1].opens == "br" and not self.has_values(line, line + 1)

    def is_heading(self, line: int) -> bool:
        return 0 < self.lines[line].heading < BOLD_LINE and self.lines[line].opens not in ("br", "gap")

    @cached_property
    def headings(self) -> list[tuple[int, ...]]:
        """For each line, the headings and bold lines that stand over it, the nearest first."""
        result: list[tuple[int, ...]] = []
        over: tuple[int, ...] = ()
        floors: dict[int, int] = {}
        for index, line in enumerate(self.lines):
            level = line.heading if line.opens != "br" and len(line.text) <= MAX_HEADING else 0
            if over:
                over = tuple(
                    heading
                    for heading in over
                    if line.shared_depth >= floors[heading]
                    and line.zone == self.lines[heading].zone
                    and not 0 < level <= self.lines[heading].heading
                )
            result.append(over)
            if level and index + 1 < len(self.lines) and not self.has_values(index, index + 1):
                over, floors[index] = (index, *over), self._floor(index)
        return result

    def _floor(self, heading: int) -> int:
        """The depth of the element that a heading is the heading of. It may be wrapped up with a subtitle."""
        below, *further = self.lines[heading + 1 : heading + 3]
        is_subtitle = self.lines[heading].heading < 3 and not re.search(r"[\d@]", below.text)
        return (
            further[0].shared_depth
            if further and is_subtitle and below.shared_depth - further[0].shared_depth == 1
            else below.shared_depth
        )
