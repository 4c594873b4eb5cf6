"""What stands beside and above a value. It reports the words that a reader would meet, and decides nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from crawling.extract.cues import OURS, OWNERS, PERSON, SHORT, UNKNOWN, Cue, CueReader, sentences
from crawling.extract.layout import BOLD_LINE
from crawling.extract.mentions import Mention
from crawling.extract.surroundings import Passage, Surroundings

BRACKETS = re.compile(r" ?\(([^()]{2,60})\)")
MAX_LABEL = 45  # characters; also of a note
MAX_LABEL_WORDS = 6
MAX_CARD = 4  # lines between a title and its details
MAX_INTRODUCTION = 2  # paragraphs above an owner's own
MAX_BELOW_NAME = 12  # lines; the name atop a page does not claim all that is on it


@dataclass(slots=True)
class Context:
    """In the example, the number has the label "Tel.", a name and a role beside it, and the heading "Board".

    Board
    Treasurer
    Ute Roth
    Tel. 0561 765432 (evenings)
    """

    label: str = ""  # the words before it in its line, or else the short line above
    note: str = ""  # the words after it, or the next cell
    on_the_way: Cue = Cue.NONE  # what a reader passes going back, before any owner is named
    beside: Cue = Cue.NONE  # the nearest owner, if that is named in the value's own block
    above: Cue = Cue.NONE  # the nearest owner, if that is named further up
    titles: list[str] = field(default_factory=list)  # the lines right over it that name no owner, and its heading
    words_read: list[str] = field(default_factory=list)  # all the lines that were read for it, the nearest first
    is_first_block: bool = False  # on a legal or contact page, no address comes before that owner
    follows_address: bool = False  # it is an address, and not the first on its page
    heading: Cue = Cue.NONE  # the nearest heading that says anything
    section: Cue = Cue.NONE  # the headings over that one

    @property
    def owner(self) -> Cue:
        return self.beside or self.above or self.heading

    @property
    def is_publisher(self) -> bool:
        """The body that runs the organization may have another name. It comes first, and not as "we belong to …"."""
        return self.is_first_block and Cue.OTHER_BODY in self.owner and Cue.US not in self.owner

    @property
    def is_third_party(self) -> bool:
        is_claimed = self.owner & (Cue.ORGANIZATION | Cue.WE)
        return bool(
            self.owner & Cue.THIRD_PARTY or ((self.heading | self.section) & Cue.THIRD_PARTY and not is_claimed)
        )


class ContextReader:
    """Reads around the values of one page."""

    def __init__(self, around: Surroundings, reader: CueReader, purpose: str) -> None:
        self.around, self.reader, self.purpose = around, reader, purpose
        self.sheet, self.lines = around.sheet, around.lines

    def at(self, position: int) -> Context:
        line = self.sheet.line_at(position)
        context = Context(label=self._label(position))
        self._read_back(context, line, self.around.before(position))
        self._read_headings(context, line)
        return context

    def of(self, mention: Mention) -> Context:
        context = self.at(mention.start)
        context.note = "" if mention.value.kind == "social" else self._note(mention)  # icons stand in rows
        context.follows_address = mention.value.kind == "address" and mention.start > self.around.first_address
        return context

    def _label(self, position: int) -> str:
        passages = self.around.before(position)
        first = next(passages)
        if first.text or first.follows:
            return first.text
        above = next(passages, None)
        return above.text if above and above.is_whole and len(above.text) <= MAX_LABEL else ""

    def _note(self, mention: Mention) -> str:
        rest, value_follows = self.around.after(mention)
        if value_follows and len(rest) < 4:  # one note may be for two values
            rest, value_follows = self.around.after(self.around.next_after(mention))
        if bracketed := BRACKETS.match(rest):
            return bracketed[1]
        if value_follows and (rest.count(" ") <= MAX_LABEL_WORDS or rest.startswith(". ")):
            return ""  # it is the next value's label or sentence
        return rest.strip(" .") or self.around.signature(self.sheet.line_at(mention.end))

    def _read_back(self, context: Context, line: int, passages: Iterator[Passage]) -> None:
        """To the nearest words that name an owner, unless a heading, a paragraph or another card comes first."""
        has_new_title = False
        for passage in passages:
            if passage.line != line and (self._is_heading(passage) or self.around.in_other_card(passage.line, line)):
                return
            context.words_read.append(passage.text)
            in_block = self.around.in_one_block(passage.line, line)
            *earlier, cues = [self.reader.read(sentence) for sentence in sentences(passage.text)[-2:]]
            if len(passage.text) > SHORT and not passage.text.endswith(":") and not in_block:
                context.above = cues & OWNERS
                self._read_card_top(context, passage, line)
                return
            if cues & OWNERS:
                cues |= self._introduction(passage, cues, passages)
                if passage.line == line or self._is_same_entry(context, passage, cues, in_block, has_new_title):
                    context.beside = cues
                else:
                    context.above = cues
                is_first = self.sheet.starts[passage.line] <= self.around.first_address
                context.is_first_block = is_first and self.purpose in ("legal", "contact")
                return
            if passage.line == line or not passage.follows:  # not the note of an earlier value
                context.on_the_way |= cues
                has_new_title |= self._begins_anew(cues)
            if passage.is_whole and line - passage.line <= MAX_CARD:
                context.titles.append(passage.text)
            if earlier and earlier[0] & OWNERS:
                context.above = earlier[0]
                return

    def _is_same_entry(self, context: Context, owner: Passage, cues: Cue, in_block: bool, has_new_title: bool) -> bool:
        """Whether the value still belongs with an owner who is named in an earlier line."""
        if cues & OURS and not cues & PERSON and len(context.label) > MAX_LABEL:
            return False  # it stands in a sentence of its own
        if not owner.is_whole:  # "Ute Roth, 0171…", then "Office: …"
            return in_block and not context.on_the_way & (Cue.CONTACT | Cue.ITS_OWN)
        return in_block or not has_new_title

    def _begins_anew(self, cues: Cue) -> bool:
        """ "Contact:" below a name goes on with that person, except among the particulars of a legal notice."""
        return bool(cues & Cue.ITS_OWN or (cues & Cue.CONTACT and self.purpose == "legal"))

    def _introduction(self, owner: Passage, named: Cue, passages: Iterator[Passage]) -> Cue:
        """What the lines right above an owner add: a role above a name, the organization above its head."""
        found, below, paragraphs = Cue.NONE, owner, 0
        for passage in passages:
            paragraphs += self.lines[below.line].opens not in ("br", "td")
            if named & OWNERS == Cue.OFFICE and self.reader.read(sentences(passage.text)[-1]) & Cue.SUPPLIER:
                return Cue.SUPPLIER if passage.is_whole else found  # a host has a head office too
            is_other_entry = below.follows or not passage.is_whole or len(passage.text) > SHORT
            if is_other_entry or self._is_heading(passage) or paragraphs > MAX_INTRODUCTION:
                break
            if paragraphs and not (named | found) & (PERSON | Cue.OTHER_BODY):
                break  # an office or the organization needs no introducing
            found, below = found | self.reader.read(passage.text) & OWNERS, passage
        return found

    def _read_card_top(self, context: Context, paragraph: Passage, line: int) -> None:
        """On somebody's card, a few sentences stand between the name and the details."""
        for text in self.around.card_top(paragraph.line, line):
            if len(text) <= MAX_LABEL:
                context.beside |= self.reader.read(text) & OWNERS
                context.titles.append(text)

    def _read_headings(self, context: Context, line: int) -> None:
        for index in self.around.headings[line]:
            heading = self.lines[index]
            cues = self.reader.read(heading.text)
            if heading.heading == BOLD_LINE and not self.around.in_one_block(index, line):
                cues &= ~(PERSON | UNKNOWN | Cue.OTHER_BODY)  # a bold name opens an entry, not a section
            if heading.heading == 1 and heading.text.count(" ") > 2:
                cues &= ~(Cue.THIRD_PARTY | UNKNOWN)  # a slogan: "Web design for small firms"
            if line - index > MAX_BELOW_NAME or index != self.around.headings[line][0]:
                cues &= ~(Cue.ORGANIZATION | Cue.WE)
            if self.purpose != "legal" and cues & OWNERS == Cue.WE:
                cues = Cue.CONTACT  # a whole page may stand under "Contact us"
            if heading.heading > 1 and line - index <= MAX_CARD:
                context.titles.append(heading.text)
            if context.heading & (OWNERS | Cue.PEOPLE):
                context.section |= cues
            else:  # "Contact" may be a subheading on somebody's card
                context.heading |= cues & (OWNERS | Cue.PEOPLE) if context.heading else cues
                context.words_read.append(f"# {heading.text}")

    def _is_heading(self, passage: Passage) -> bool:
        return passage.is_whole and self.around.is_heading(passage.line)
