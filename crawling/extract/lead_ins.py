"""The cues that are met on the way back from a value to the words that name its owner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from crawling.extract.cues import DECISIVE, OURS, PERSON, SHORT, UNKNOWN, Cue, CueReader
from crawling.extract.layout import BOLD_LINE
from crawling.extract.mentions import Mention
from crawling.extract.surroundings import Passage, Surroundings
from organizations.values.people import is_plain_word
from organizations.values.phones import is_mobile, is_private_mobile
from organizations.values.text import fold, words
from organizations.values.types import Value
from organizations.values.words import phrases

PHONE = phrases("cues.phone")
POSTAL_LABEL = phrases("cues.postal_label")

BRACKETS = re.compile(r" ?\(([^()]{2,60})\)")
MAX_NOTE = 45
MAX_CAPTIONS = 2
MAX_OWN_LINES = 12
NON_PROFIT_REGISTERS = ("VR", "RNA", "ZVR", "Charity", "NPO")


@dataclass(slots=True)
class LeadIn:
    cues: Cue = Cue.NONE
    is_labelled: bool = False  # an unknown word stands in the value's own line or row
    is_close: bool = False  # the owner's words are in the value's own block
    is_first_block: bool = False  # no address comes before them on the page
    is_set_off: bool = False  # "Postal address:" begins a new block between them and the value
    past_value: bool = False  # another line with a value lies between them and the value
    past_address: bool = False  # an address does
    past_number: bool = False  # a registration number does
    below_address: bool = False  # their block goes on from an address
    labels: list[Passage] = field(default_factory=list)  # the unknown words on the way


class LeadInReader:
    def __init__(self, around: Surroundings, reader: CueReader, is_legal: bool) -> None:
        self.around, self.reader, self.is_legal = around, reader, is_legal
        self.sheet, self.lines = around.sheet, around.lines

    def lead_in(self, mention: Mention) -> LeadIn:
        """Read backward to the nearest words that name an owner, then on to the top of their block."""
        line = self.sheet.line_at(mention.start)
        lead_in, passages = LeadIn(), self.around.before(mention.start)
        for passage in passages:
            cues = self._read(passage, line) & relevant(mention.value)
            if mention.value.kind == "address" and self._is_institution(passage, line, cues, lead_in):
                return LeadIn(Cue.AUTHORITY)
            if cues & DECISIVE:
                if self._reaches(passage, line, cues, lead_in, mention.value):
                    self._take_lead(lead_in, cues, passage, line, passages)
                elif cues & PERSON and self.lines[line].zone != "footer" and not lead_in.cues & Cue.CONTACT:
                    lead_in.cues |= Cue.STRANGER
                break
            lead_in.cues |= cues if passage.line == line or not passage.follows else Cue.NONE
            lead_in.is_labelled |= bool(cues & UNKNOWN) and self.around.in_one_row(passage.line, line)
            lead_in.labels += [passage] if cues & UNKNOWN and (passage.line == line or not passage.follows) else []
            lead_in.is_set_off |= self._sets_off(passage)
            lead_in.past_value |= passage.line != line and not passage.is_whole
            lead_in.past_address |= bool(passage.follows and passage.follows.value.kind == "address")
            lead_in.past_number |= bool(passage.follows and passage.follows.value.kind == "registration")
            if passage.line != line and self._ends_search(passage, cues):
                lead_in.cues |= self._portrayed(passage, line)
                break
        return lead_in

    def section(self, line: int) -> Cue:
        """What the nearest heading that says anything says."""
        found = Cue.NONE
        for index in self.around.headings[line]:
            cues = self.reader.read(self.lines[index].text)
            if self.lines[index].heading == BOLD_LINE and not self.around.in_one_block(index, line):
                cues &= ~(PERSON | UNKNOWN | Cue.THIRD_PARTY | Cue.OTHER_BODY)
            if self.around.is_heading(index) and PHONE.fullmatch(fold(self.lines[index].text).strip(" :")):
                cues |= Cue.CONTACT
            if index != self.around.headings[line][0] or line - index > MAX_OWN_LINES:
                cues &= ~(Cue.ORGANIZATION | Cue.WE)  # the name atop a page does not claim all that is on it
            if index != self.around.headings[line][0] and self.lines[index].heading == 1:
                cues &= ~UNKNOWN  # a slogan
            if self.lines[index].heading == 1 and self.lines[index].text.count(" ") > 2:
                cues &= ~Cue.THIRD_PARTY  # "Web design for small firms" is what the site offers
            if found & Cue.OFFICE:
                cues &= Cue.THIRD_PARTY  # a host has a head office too
            found |= cues & ~(OURS | UNKNOWN | Cue.CONTACT) if found else cues
            if cues & (DECISIVE | Cue.PEOPLE) & ~Cue.OFFICE:
                break
        return found

    def note(self, mention: Mention, lead_in: LeadIn) -> Cue:
        """What follows the value: "0171 3920012 (Jana)", or a name in the last cell."""
        text, is_bracketed = self.note_text(mention, lead_in)
        cues = self._as_note(text, mention.value)
        if is_bracketed:
            return Cue.NONE if cues & Cue.REPRESENTATIVE else cues & ~Cue.AUTHORITY
        return cues if cues & Cue.NAME and not cues & (Cue.THIRD_PARTY | Cue.REPRESENTATIVE) else Cue.NONE

    def note_text(self, mention: Mention, lead_in: LeadIn) -> tuple[str, bool]:
        """The words of the note, and whether they stand in brackets."""
        value, (rest, more_follows) = mention.value, self.around.after(mention)
        if more_follows and len(rest) < 4 and not lead_in.is_close:  # one note may be for two values
            rest, more_follows = self.around.after(self.around.next_after(mention))
        if bracketed := BRACKETS.match(rest):
            return bracketed[1], True
        if more_follows or (lead_in.is_close and lead_in.cues & OURS):
            return "", False
        if value.kind == "address" and not rest and self.lines[self.sheet.line_at(mention.start)].opens == "br":
            return "", False  # whose it is stands above it
        must_close = value.kind != "phone" or not is_mobile(value.text)
        note = rest.strip(" .") or self.around.line_below(self.sheet.line_at(mention.end), must_close)
        return note if len(note) <= MAX_NOTE else "", False

    def _as_note(self, text: str, value: Value) -> Cue:
        """After a number, unknown words and nothing else are a name: two of them, or one after a mobile."""
        cues = self.reader.read(text)
        if value.kind != "phone" or not cues & UNKNOWN or cues & ~UNKNOWN or re.search(r"\d|\b[a-z]", text):
            return cues
        is_name = cues & Cue.STRANGERS or (is_private_mobile(value.text) and len(words(text)) == 1)
        return Cue.NAME if is_name and not all(map(is_plain_word, words(text))) else cues

    def _read(self, passage: Passage, line: int) -> Cue:
        if len(passage.text) <= SHORT:
            cues = self.reader.read(passage.text)
            is_aside = (
                line - passage.line > MAX_CAPTIONS + 1 and passage.text.count(" ") > 4 and passage.text[-1] != ":"
            )
            if is_aside and passage.is_whole and not cues & Cue.NAME:
                return cues & ~(Cue.ROLE | Cue.REPRESENTATIVE)  # a role in some sentence further up
            return cues
        cues = self.reader.read_last_sentence(passage.text)
        if passage.text.endswith(":") or self.around.in_one_block(passage.line, line):
            return cues
        # A paragraph of prose mentions many people and bodies whose details don't follow it.
        return cues & (OURS | Cue.THIRD_PARTY | Cue.REPRESENTATIVE) | (Cue.STRANGER if cues & Cue.NAME else Cue.NONE)

    def _portrayed(self, passage: Passage, line: int) -> Cue:
        """On somebody's card, a few sentences stand between the name and the details."""
        top = self.around.card_top(passage.line, line) if len(passage.text) > SHORT else []
        found = reduce(or_, (self.reader.read(text) for text in top if len(text) <= MAX_NOTE), Cue.NONE)
        return Cue.NONE if found & (OURS | Cue.CONTACT) else found & (Cue.NAME | Cue.ROLE)

    def _sets_off(self, passage: Passage) -> bool:
        begins_block = not passage.follows and self.lines[passage.line].opens not in ("br", "td")
        return begins_block and bool(POSTAL_LABEL.fullmatch(fold(passage.text).strip(" :")))

    def _is_institution(self, passage: Passage, line: int, cues: Cue, lead_in: LeadIn) -> bool:
        is_next = passage.line == line or (
            passage.line == line - 1 and passage.is_whole and self.lines[line].opens == "br"
        )
        return is_next and Cue.INSTITUTION in cues and not (cues & OURS or lead_in.cues & Cue.CONTACT)

    def _reaches(self, passage: Passage, line: int, cues: Cue, lead_in: LeadIn, value: Value) -> bool:
        """Whether an owner named in another block still governs the value."""
        if self.around.in_one_block(passage.line, line):
            return True
        if self.around.in_other_card(passage.line, line) or (
            self.lines[line].zone == "footer" and cues & Cue.THIRD_PARTY
        ):
            return False
        is_complete = not passage.is_whole and bool(lead_in.cues & Cue.CONTACT)  # "Ute Roth, 0171…", then "Office: …"
        if cues & (OURS | Cue.REPRESENTATIVE):
            has_new_title = lead_in.cues & UNKNOWN and (
                len(passage.text) > SHORT or lead_in.past_value or not passage.is_whole
            )
            return not has_new_title
        if cues & PERSON and lead_in.cues & Cue.CONTACT and (lead_in.past_number or self.section(line) & Cue.WE):
            return not self.is_legal  # in a list of the publisher's particulars, its president is one entry
        if cues & DECISIVE == Cue.OTHER_BODY:
            return value.kind == "address" or lead_in.past_address or self.around.is_heading(passage.line)
        return not is_complete

    def _ends_search(self, passage: Passage, cues: Cue) -> bool:
        """Prose, a heading, or a title that begins something new."""
        here = self.lines[passage.line]
        if len(passage.text) > SHORT or (passage.is_whole and self.around.is_heading(passage.line)):
            return True
        is_cell = (
            self.lines[passage.line + 1].opens == "td" and self.lines[passage.line + 1].shared_depth > here.shared_depth
        )
        is_title = (
            passage.is_whole and here.opens != "br" and not is_cell and (here.heading or passage.text.endswith(":"))
        )
        return bool(is_title and (cues & Cue.STRANGER or (cues & Cue.CONTACT and self.is_legal)))

    def _take_lead(self, lead_in: LeadIn, cues: Cue, lead: Passage, line: int, passages: Iterator[Passage]) -> None:
        """Add an owner's words, and what the lines above say of them: a role, an office, the organization's name."""
        lead_in.cues |= cues
        lead_in.is_close = self.around.in_one_block(lead.line, line)
        in_frame = self.lines[line].zone in ("header", "footer")
        lead_in.is_first_block = in_frame or self.sheet.starts[lead.line] <= self.around.first_address
        below, captions = lead, 0
        for passage in passages:
            if below.follows or not passage.is_whole:
                above = below.follows or passage.follows
                is_address = above is not None and above.value.kind == "address"
                lead_in.below_address = is_address and self.around.in_one_block(passage.line, lead.line)
                return
            captions += bool(captions) or self.lines[below.line].opens not in ("br", "td")
            is_prose = len(passage.text) > SHORT and not passage.text.endswith(":")
            if lead_in.cues & Cue.OFFICE or self.around.is_heading(below.line) or captions > MAX_CAPTIONS or is_prose:
                return
            cues = self.reader.read_last_sentence(passage.text)
            if lead_in.cues & Cue.EDITOR and cues & Cue.THIRD_PARTY:
                return
            lead_in.cues |= self._as_caption(cues, lead_in.cues, passage) if captions else _in_block(cues, lead_in.cues)
            below = passage

    def _as_caption(self, cues: Cue, found: Cue, passage: Passage) -> Cue:
        """A line above the block counts if it is a label, and not another person's entry or the page's title."""
        if found & OURS and not found & PERSON:
            return Cue.NONE
        if cues & Cue.NAME and not passage.text.endswith(":"):
            return Cue.NAME
        if not self.is_legal and (self.around.is_heading(passage.line) or not found & PERSON):
            cues &= ~(Cue.ORGANIZATION | Cue.WE)
        return cues & ~(UNKNOWN | Cue.CONTACT | Cue.OTHER_BODY)


def relevant(value: Value) -> Cue:
    """No authority gives a registration or VAT number, and no web agency is in a register of associations."""
    if value.parts.get("register") in NON_PROFIT_REGISTERS:
        return ~Cue.THIRD_PARTY
    return ~Cue.AUTHORITY if value.kind in ("registration", "vat") else ~Cue.NONE


def _in_block(cues: Cue, found: Cue) -> Cue:
    """A representative named above the organization says nothing of the address below it."""
    return Cue.NONE if found & OURS and cues & Cue.REPRESENTATIVE and cues & Cue.NAME else cues
