"""Whose a value is by its place on the page: the label beside it, a name in its block, the heading above."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from crawling.extract.cues import DECISIVE, OURS, PERSON, SHORT, Cue, CueReader
from crawling.extract.layout import BOLD_LINE
from crawling.extract.mentions import Mention, Sheet

MAX_LINES_BACK = 14
MAX_PIECE = 260
CONTAINERS = ("div", "section", "article", "aside", "li", "tr", "table", "address", "figure", "hr", "footer")
TRAILING_NOTE = re.compile(r" ?(?:\(([^()]{2,50})\)|[-–,]? ?([^\d|:]{2,45})$)")


class Owner(StrEnum):
    OFFICE = "office"  # an office, or the organization speaking of itself
    ORGANIZATION = "organization"  # below its name
    CONTACT = "contact"  # below "Contact" or "Address"
    NOBODY = "nobody"
    STAFFED_OFFICE = "staffed_office"  # an office and whoever sits in it
    SHARED = "shared"  # the organization's name and a person's
    AFTER_REPRESENTATIVE = "after_representative"  # follows "represented by", without being that person's block
    REPRESENTATIVE = "representative"
    STRANGER = "stranger"  # below a word that we don't know
    NEAR_PERSON = "near_person"
    PERSON = "person"
    PRIVATE = "private"
    OTHER_BODY = "other_body"
    THIRD_PARTY = "third_party"


class Piece(NamedTuple):
    text: str
    line: int
    follows: Mention | None  # the value that stands before it in its line
    is_whole: bool  # no value stands in its line


class Context:
    def __init__(self, sheet: Sheet, mentions: list[Mention], reader: CueReader, is_legal: bool) -> None:
        self.sheet, self.lines, self.reader, self.is_legal = sheet, sheet.lines, reader, is_legal
        self.shown = sorted((mention for mention in mentions if mention.end > mention.start), key=lambda m: m.end)
        self.ends = [mention.end for mention in self.shown]
        self.starts = sorted(mention.start for mention in self.shown)

    def owner(self, mention: Mention) -> Owner:
        line = self.sheet.line_at(mention.start)
        if self.lines[line].zone == "comments":
            return Owner.PERSON
        found, past_address = self._cues_before(mention, line)
        trailing = self._cues_after(mention, line)
        if trailing & (Cue.NAME | Cue.PRIVATE | Cue.ROLE) and not found & Cue.THIRD_PARTY:
            found = found & Cue.OFFICE | trailing
        elif trailing & Cue.OFFICE and not found & PERSON:
            found |= Cue.OFFICE
        section = self.section(line)
        if section & Cue.THIRD_PARTY and not found & (Cue.ORGANIZATION | Cue.WE):
            return Owner.THIRD_PARTY
        if found & DECISIVE:
            return self._decide(found, section, is_own_block=past_address or mention.value.kind == "address")
        if section & (Cue.NAME | Cue.ROLE) and not section & OURS:
            return Owner.PERSON if not section & Cue.REPRESENTATIVE else Owner.REPRESENTATIVE
        if (found | section) & (Cue.STRANGERS | Cue.PEOPLE) and not section & Cue.OFFICE:
            return Owner.NEAR_PERSON if found & (Cue.STRANGERS | Cue.PEOPLE) or section & Cue.PEOPLE else Owner.STRANGER
        if section & OURS:
            return (
                Owner.STRANGER
                if found & Cue.STRANGER
                else Owner.ORGANIZATION
                if section & Cue.ORGANIZATION
                else Owner.OFFICE
            )
        if found & Cue.STRANGER:
            return Owner.STRANGER
        return Owner.CONTACT if (found | section) & Cue.CONTACT else Owner.NOBODY

    def _decide(self, found: Cue, section: Cue, is_own_block: bool) -> Owner:
        if found & Cue.THIRD_PARTY:
            return Owner.THIRD_PARTY
        if found & Cue.PRIVATE and (
            found & (Cue.NAME | Cue.ROLE | Cue.STRANGERS) or not found & (OURS | Cue.OTHER_BODY | Cue.STRANGER)
        ):
            return Owner.PRIVATE
        if found & Cue.OTHER_BODY and not found & OURS:
            is_publisher = section & Cue.WE or (found & Cue.CONTACT and not found & PERSON)
            if not is_publisher:
                return Owner.OTHER_BODY
        speaks_for_it = found & Cue.REPRESENTATIVE or (
            self.is_legal
            and found & (Cue.PEOPLE | Cue.ROLE)
            and found & Cue.NAME
            and not is_own_block
            and found & Cue.CONTACT
        )
        if speaks_for_it and not is_own_block:
            return Owner.AFTER_REPRESENTATIVE
        if found & (Cue.NAME | Cue.ROLE) or (found & Cue.STRANGERS and not found & Cue.OFFICE):
            if found & Cue.OFFICE or (section & Cue.OFFICE and not section & PERSON):
                return Owner.STAFFED_OFFICE
            if found & Cue.ORGANIZATION:
                return Owner.SHARED
            if speaks_for_it:
                return Owner.REPRESENTATIVE
            return Owner.PERSON if found & (Cue.NAME | Cue.ROLE) else Owner.STRANGER
        if found & (Cue.OFFICE | Cue.WE):
            return Owner.OFFICE
        return Owner.REPRESENTATIVE if speaks_for_it and not found & Cue.ORGANIZATION else Owner.ORGANIZATION

    def _cues_before(self, mention: Mention, line: int) -> tuple[Cue, bool]:
        """Read backward to the nearest words that name an owner, and on to the top of their block."""
        found, past_address, lines_beyond = Cue.NONE, False, 0
        for piece in self.pieces_before(mention.start, line):
            here = self.lines[piece.line]
            is_prose = len(piece.text) > SHORT
            cues = self.reader.read_last_sentence(piece.text) if is_prose else self.reader.read(piece.text)
            if piece.line != line and is_prose and not piece.text.endswith(":"):
                cues &= (
                    Cue.NONE
                    if found & DECISIVE
                    else ~(Cue.ROLE | Cue.CONTACT | Cue.PRIVATE | Cue.OTHER_BODY)
                    if self._same_block(piece.line, line)
                    else OURS | Cue.THIRD_PARTY | Cue.REPRESENTATIVE
                )
            if not found & DECISIVE:
                if piece.line != line and self._is_closed_record(piece.line, line, cues):
                    return found | (Cue.STRANGER if cues & PERSON else Cue.NONE), past_address
                found |= cues if not (piece.follows and piece.line != line and not cues & DECISIVE) else Cue.NONE
            else:
                found |= self._adds(found, cues, piece, lines_beyond)
            if piece.follows:
                if found & DECISIVE:
                    break
                past_address |= piece.follows.value.kind == "address"
                continue
            if (is_prose and piece.line != line) or (
                here.heading
                and here.heading < BOLD_LINE
                and here.opens not in ("br", "gap")
                and piece.is_whole
                and piece.line != line
            ):
                break
            if here.opens != "br":
                if found & Cue.OFFICE or lines_beyond == 2:
                    break
                lines_beyond += bool(found & (DECISIVE | Cue.STRANGERS))
                is_title = piece.is_whole and piece.line != line and (here.heading or piece.text.endswith(":"))
                if (
                    is_title
                    and not found & DECISIVE
                    and (cues & Cue.STRANGER or (cues & Cue.CONTACT and self.is_legal))
                ):
                    break
            elif (
                found & Cue.OFFICE
                and cues & Cue.OFFICE
                and (piece.is_whole or piece.line == line)
                and not cues & PERSON
            ):
                break
        return found, past_address

    def _adds(self, found: Cue, cues: Cue, piece: Piece, lines_beyond: int) -> Cue:
        """What a line above an owner's name adds to it."""
        if piece.follows:
            return Cue.NONE
        if not lines_beyond:
            # "Represented by X" above the organization's name says nothing of the address below it.
            return Cue.NONE if cues & Cue.REPRESENTATIVE and cues & Cue.NAME and found & OURS else cues
        is_label = not cues & Cue.NAME and len(piece.text) <= SHORT or piece.text.endswith(":")
        if found & OURS and not found & PERSON:
            return cues & Cue.NAME if found & Cue.ORGANIZATION and lines_beyond == 1 and found & Cue.ROLE else Cue.NONE
        return cues & ~(Cue.STRANGER | Cue.STRANGERS | Cue.CONTACT | Cue.OTHER_BODY) if is_label else Cue.NONE

    def _same_block(self, above: int, line: int) -> bool:
        return all(self.lines[index].opens == "br" for index in range(above + 1, line + 1))

    def _is_closed_record(self, above: int, line: int, cues: Cue) -> bool:
        """Whether the words belong to a neighbouring card or column, which has details of its own."""
        if not cues & DECISIVE:
            return False
        if self.lines[line].zone == "footer" and cues & Cue.THIRD_PARTY and not self._same_block(above, line):
            return True
        border = min(range(above + 1, line + 1), key=lambda index: self.lines[index].joint)
        is_card = border - above > 1 and self.lines[border].opens in CONTAINERS
        if not is_card or self.lines[above + 1].joint <= self.lines[border].joint:
            return False
        has_details = bisect_left(self.starts, self.sheet.starts[border]) > bisect_left(
            self.starts, self.sheet.starts[above]
        )
        return has_details

    def _cues_after(self, mention: Mention, line: int) -> Cue:
        """A note behind the value, as in "0171 1234567 (Jana)", or a name in the next cell."""
        line = self.sheet.line_at(mention.end)
        following = bisect_left(self.starts, max(mention.end, mention.start + 1))
        next_start = self.starts[following] if following < len(self.starts) else len(self.sheet.text)
        rest = self.sheet.text[mention.end : min(self.sheet.end_of(line), mention.end + 60)]
        if note := TRAILING_NOTE.match(rest):
            if note[1] or next_start >= self.sheet.end_of(line):
                cues = self.reader.read(note[1] or note[2])
                return (
                    Cue.NONE
                    if cues & (Cue.THIRD_PARTY | Cue.REPRESENTATIVE)
                    or (not note[1] and not cues & (Cue.NAME | Cue.PRIVATE))
                    else cues
                )
        if (
            not rest
            and line + 1 < len(self.lines)
            and self.lines[line + 1].opens == "td"
            and next_start > self.sheet.end_of(line + 1)
        ):
            cell = self.lines[line + 1]
            is_last = line + 2 == len(self.lines) or self.lines[line + 2].joint <= cell.joint
            return self.reader.read(cell.text) & Cue.NAME if len(cell.text) <= SHORT and is_last else Cue.NONE
        return Cue.NONE

    def pieces_before(self, position: int, line: int) -> Iterator[Piece]:
        """The text between the values above, the nearest first, within one zone of the page."""
        zone, first = self.lines[line].zone, max(0, line - MAX_LINES_BACK)
        index = bisect_right(self.ends, position) - 1
        for _ in range(3 * MAX_LINES_BACK):
            start = self.sheet.starts[line]
            previous = self.shown[index] if index >= 0 and self.shown[index].end > start else None
            start = previous.end if previous else start
            text = self.sheet.text[max(start, position - MAX_PIECE) : position].strip()
            yield Piece(text, line, previous, not previous and position == self.sheet.end_of(line))
            if previous:
                position, index = previous.start, index - 1
                line = self.sheet.line_at(position)
            elif line > first and self.lines[line - 1].zone == zone:
                line -= 1
                position = self.sheet.end_of(line)
            else:
                return

    def section(self, line: int) -> Cue:
        """What the nearest heading that says anything says."""
        found = Cue.NONE
        for index in self.headings[line]:
            cues = self.reader.read(self.lines[index].text[:MAX_PIECE])
            if self.lines[index].heading == BOLD_LINE:
                cues &= (
                    ~(Cue.NAME | Cue.ROLE | Cue.STRANGERS | Cue.THIRD_PARTY)
                    if not self._same_block(index, min(line, index + 20))
                    else cues
                )
            found |= cues if not found else cues & (DECISIVE | Cue.PEOPLE) & ~OURS
            if found & (DECISIVE | Cue.PEOPLE):
                break
        return found

    @cached_property
    def headings(self) -> list[tuple[int, ...]]:
        """For each line, the headings that stand over it, the nearest first."""
        result: list[tuple[int, ...]] = []
        over: tuple[int, ...] = ()
        floors: dict[int, int] = {}
        for index, line in enumerate(self.lines):
            level = line.heading if line.opens != "br" and len(line.text) <= 2 * SHORT else 0
            if over and (
                level or line.joint < max(floors[heading] for heading in over) or line.zone != self.lines[over[0]].zone
            ):
                over = tuple(
                    heading
                    for heading in over
                    if line.joint >= floors[heading]
                    and line.zone == self.lines[heading].zone
                    and not 0 < level <= self.lines[heading].heading
                )
            result.append(over)
            if level and index + 1 < len(self.lines):
                over, floors[index] = (index, *over), self._floor(index)
        return result

    def _floor(self, heading: int) -> int:
        """The depth of the element that a heading is the heading of. It may be wrapped up with a subtitle."""
        below, *further = self.lines[heading + 1 : heading + 3]
        is_subtitle = further and not re.search(r"[\d@]", below.text) and self.lines[heading].heading < 3
        return further[0].joint if is_subtitle and 0 < below.joint - further[0].joint <= 1 else below.joint
