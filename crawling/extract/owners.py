"""Whose a value is by its place on the page: the label beside it, a name in its block, the heading above."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from crawling.extract.cues import DECISIVE, OURS, PERSON, SHORT, UNKNOWN, Cue, CueReader
from crawling.extract.layout import BOLD_LINE
from crawling.extract.mentions import Mention
from crawling.extract.surroundings import Piece, Surroundings
from organizations.values import phones
from organizations.values.places.words import POSTCODE_DIGITS

BRACKETS = re.compile(r" ?\(([^()]{2,60})\)")
MAX_NOTE = 45
MAX_CAPTIONS = 2


class Owner(StrEnum):
    OFFICE = "office"  # an office, or the organization speaking of itself
    ORGANIZATION = "organization"  # below its name
    CONTACT = "contact"  # below "Contact" or "Address"
    NOBODY = "nobody"
    TITLED = "titled"  # below a title that we don't know
    STRANGER = "stranger"  # behind a label that we don't know
    STAFFED_OFFICE = "staffed_office"  # an office and whoever sits in it
    SHARED = "shared"  # below the organization's name and a person's
    AFTER_REPRESENTATIVE = "after_representative"  # follows "represented by", but not in that person's block
    REPRESENTATIVE = "representative"
    NEAR_PERSON = "near_person"
    PERSON = "person"
    PRIVATE = "private"  # "c/o", "home"
    OTHER_BODY = "other_body"
    THIRD_PARTY = "third_party"


@dataclass(slots=True)
class Trail:
    """What is met on the way back from a value."""

    cues: Cue = Cue.NONE
    is_close: bool = False  # the owner's words are in the value's own block
    is_labelled: bool = False  # an unknown word stands in its own line
    is_first_block: bool = False  # no address comes before them on the page
    past_value: bool = False
    past_address: bool = False  # an address lies between them and the value
    below_address: bool = False  # their block goes on from an address


class Context:
    def __init__(self, around: Surroundings, reader: CueReader, is_legal: bool) -> None:
        self.around, self.reader, self.is_legal = around, reader, is_legal
        self.sheet, self.lines = around.sheet, around.lines

    def owner(self, mention: Mention) -> Owner:
        line = self.sheet.line_at(mention.start)
        if self.lines[line].zone == "comments":
            return Owner.PERSON
        trail, section = self._trail(mention.start, line), self.section(line)
        trail.past_address |= mention.value.kind == "address"
        if (
            mention.value.kind == "address"
            and mention.value.parts["country"] not in POSTCODE_DIGITS
            and trail.cues & Cue.STRANGERS
        ):
            trail.cues = trail.cues & ~Cue.STRANGERS | Cue.STRANGER  # here houses have names
        note = self._note(mention, trail)
        if trail.cues & Cue.THIRD_PARTY or (section & Cue.THIRD_PARTY and not trail.cues & (Cue.ORGANIZATION | Cue.WE)):
            return Owner.THIRD_PARTY
        if note & PERSON:
            trail = Trail(trail.cues & Cue.OFFICE | note, is_close=True)
        elif not trail.cues & PERSON:
            trail.cues |= note & Cue.OFFICE
        return self._named(trail, section) if trail.cues & DECISIVE else _unnamed(trail, section)

    def section(self, line: int) -> Cue:
        """What the nearest heading that says anything says."""
        found = Cue.NONE
        for index in self.around.headings[line]:
            cues = self.reader.read(self.lines[index].text)
            if self.lines[index].heading == BOLD_LINE and not self.around.in_one_block(index, line):
                cues &= ~(PERSON | UNKNOWN | Cue.THIRD_PARTY | Cue.OTHER_BODY)
            found |= cues & ~(OURS | UNKNOWN | Cue.CONTACT) if found else cues
            if cues & (DECISIVE | Cue.PEOPLE):
                break
        return found

    def _named(self, trail: Trail, section: Cue) -> Owner:
        cues = trail.cues
        if cues & Cue.PRIVATE and (cues & (Cue.NAME | Cue.ROLE | UNKNOWN) or not cues & (OURS | Cue.OTHER_BODY)):
            return Owner.PRIVATE
        # The body that runs the organization may have another name. It comes first in a legal notice.
        is_publisher = section & Cue.WE or (self.is_legal and trail.is_first_block and section & Cue.CONTACT)
        if cues & Cue.OTHER_BODY and not cues & OURS and not is_publisher:
            return Owner.OTHER_BODY
        if cues & (Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE):
            return self._person(trail, section)
        if cues & Cue.STRANGERS or (trail.is_labelled and not trail.is_close):
            return Owner.STRANGER if trail.is_labelled else Owner.TITLED
        return Owner.OFFICE if cues & (Cue.OFFICE | Cue.WE) else Owner.ORGANIZATION

    def _person(self, trail: Trail, section: Cue) -> Owner:
        cues = trail.cues
        is_own_block = trail.past_address or (trail.is_close and not trail.below_address)
        if cues & Cue.OFFICE or (section & Cue.OFFICE and not section & PERSON):
            return Owner.STAFFED_OFFICE
        if not cues & (Cue.NAME | Cue.ROLE | UNKNOWN) and cues & OURS:
            return Owner.ORGANIZATION
        if not is_own_block and (cues & Cue.REPRESENTATIVE or (self.is_legal and trail.below_address)):
            is_notice = self.is_legal or trail.below_address or self.reader.subject.kind == "business"
            return Owner.AFTER_REPRESENTATIVE if is_notice else Owner.REPRESENTATIVE
        if cues & Cue.ORGANIZATION:
            return Owner.SHARED
        speaks_for_it = cues & (Cue.REPRESENTATIVE | Cue.WE) or (self.is_legal and not cues & Cue.ROLE)
        return Owner.REPRESENTATIVE if speaks_for_it else Owner.PERSON

    def _trail(self, position: int, line: int) -> Trail:
        """Read backward to the nearest words that name an owner, then on to the top of their block."""
        trail, pieces = Trail(), self.around.before(position)
        for piece in pieces:
            cues = self._read(piece, line)
            if cues & DECISIVE and piece.line != line and self._is_apart(piece, line, cues):
                trail.cues |= Cue.STRANGER if cues & PERSON and self.lines[line].zone != "footer" else Cue.NONE
                break
            if (
                cues & DECISIVE
                and trail.cues & UNKNOWN
                and not self.around.in_one_block(piece.line, line)
                and cues & (OURS | Cue.REPRESENTATIVE)
                and (len(piece.text) > SHORT or piece.follows or trail.past_value)
            ):
                break  # an unknown title has begun something new since
            if cues & DECISIVE:
                trail.cues |= cues
                trail.is_close = self.around.in_one_block(piece.line, line)
                trail.is_first_block = self.sheet.starts[piece.line] <= self.around.first_address
                self._read_on(trail, piece, pieces)
                break
            trail.cues |= cues if piece.line == line or not piece.follows else Cue.NONE
            trail.is_labelled |= piece.line == line and bool(cues & UNKNOWN)
            trail.past_value |= piece.line != line and not piece.is_whole
            trail.past_address |= bool(piece.follows and piece.follows.value.kind == "address")
            if piece.line != line and self._ends_search(piece, cues):
                break
        return trail

    def _read(self, piece: Piece, line: int) -> Cue:
        if len(piece.text) <= SHORT:
            return self.reader.read(piece.text)
        cues = self.reader.read_last_sentence(piece.text)
        if piece.line == line or piece.text.endswith(":") or self.around.in_one_block(piece.line, line):
            return cues
        # A paragraph of prose mentions many people and bodies whose details don't follow it.
        return cues & (OURS | Cue.THIRD_PARTY | Cue.REPRESENTATIVE) | (Cue.STRANGER if cues & Cue.NAME else Cue.NONE)

    def _is_apart(self, piece: Piece, line: int, cues: Cue) -> bool:
        is_credit = self.lines[line].zone == "footer" and cues & Cue.THIRD_PARTY
        return not self.around.in_one_block(piece.line, line) and (
            bool(is_credit) or self.around.in_other_card(piece.line, line)
        )

    def _ends_search(self, piece: Piece, cues: Cue) -> bool:
        """Prose, a heading, or a title that begins something new."""
        here = self.lines[piece.line]
        if len(piece.text) > SHORT or (piece.is_whole and self.around.is_heading(piece.line)):
            return True
        is_title = piece.is_whole and here.opens != "br" and (here.heading or piece.text.endswith(":"))
        return bool(is_title and (cues & Cue.STRANGER or (cues & Cue.CONTACT and self.is_legal)))

    def _read_on(self, trail: Trail, lead: Piece, pieces: Iterator[Piece]) -> None:
        """Add what the lines above an owner's name say of it: its role, its office, the organization's name."""
        below, captions = lead, 0
        for piece in pieces:
            if below.follows or not piece.is_whole:
                value = below.follows or piece.follows
                trail.below_address = (
                    not captions
                    and self.around.in_one_block(piece.line, lead.line)
                    and bool(value and value.value.kind == "address")
                )
                return
            captions += bool(captions) or self.lines[below.line].opens not in ("br", "td")
            is_settled = trail.cues & Cue.OFFICE or self.around.is_heading(below.line)
            if is_settled or captions > MAX_CAPTIONS or (len(piece.text) > SHORT and not piece.text.endswith(":")):
                return
            cues = self.reader.read_last_sentence(piece.text)
            trail.cues |= _as_caption(cues, trail.cues, piece) if captions else _in_block(cues, trail.cues)
            below = piece

    def _note(self, mention: Mention, trail: Trail) -> Cue:
        """What follows the value: "0171 3920012 (Jana)", or a name in the last cell."""
        rest, more_follows = self.around.after(mention)
        if bracketed := BRACKETS.match(rest):
            cues = self.reader.read(bracketed[1])
            return Cue.NONE if cues & (Cue.THIRD_PARTY | Cue.REPRESENTATIVE) else cues
        if more_follows or (trail.is_close and trail.cues & OURS) or (mention.value.kind == "address" and not rest):
            return Cue.NONE
        is_mobile = mention.value.kind == "phone" and phones.is_mobile(mention.value.text)
        note = rest.strip(" .") or self.around.line_below(self.sheet.line_at(mention.end), must_close=not is_mobile)
        cues = self.reader.read(note) if len(note) <= MAX_NOTE else Cue.NONE
        return cues if cues & Cue.NAME and not cues & (Cue.THIRD_PARTY | Cue.REPRESENTATIVE) else Cue.NONE


def _in_block(cues: Cue, found: Cue) -> Cue:
    """ "Represented by X" above the organization's name says nothing of the address below that."""
    return Cue.NONE if found & OURS and cues & Cue.REPRESENTATIVE and cues & Cue.NAME else cues


def _as_caption(cues: Cue, found: Cue, piece: Piece) -> Cue:
    """A line above the block counts if it is a label, and not another person's entry."""
    if found & OURS and not found & PERSON:
        return Cue.NONE
    if cues & Cue.NAME and not piece.text.endswith(":"):
        return Cue.NONE if found & Cue.NAME else Cue.NAME
    return cues & ~(UNKNOWN | Cue.CONTACT | Cue.OTHER_BODY)


def _unnamed(trail: Trail, section: Cue) -> Owner:
    """Nothing nearby names an owner, so the heading does."""
    cues = trail.cues
    if section & (Cue.NAME | Cue.ROLE) and not section & OURS:
        return Owner.REPRESENTATIVE if section & Cue.REPRESENTATIVE else Owner.PERSON
    if cues & Cue.STRANGERS or ((cues | section) & Cue.PEOPLE and not section & Cue.OFFICE):
        return Owner.NEAR_PERSON
    if section & Cue.OTHER_BODY:
        return Owner.OTHER_BODY
    if cues & Cue.STRANGER or section & Cue.STRANGERS:
        return Owner.STRANGER if trail.is_labelled or section & Cue.STRANGERS else Owner.TITLED
    if section & OURS:
        return Owner.ORGANIZATION if section & Cue.ORGANIZATION else Owner.OFFICE
    return Owner.CONTACT if (cues | section) & Cue.CONTACT else Owner.NOBODY
