"""A first name or a surname alone: as a value's label, as its note, or as the title of its card."""

import re

from crawling.extract.cues import OURS
from crawling.extract.lead_ins import LeadIn, LeadInReader
from crawling.extract.mentions import Mention
from crawling.extract.surroundings import Surroundings
from organizations.values.text import words
from organizations.values.words import entries, table

UNITS = table("addresses.units")

MAX_CARD = 4  # lines between a name and its details
MAX_TITLE_WORDS = 3
MAX_LABEL_WORDS = 6
PLACE_ENDINGS = tuple(entries("people.place_endings"))
ADDRESSEE = re.compile(
    r"(?:^|[,:;(|–-] ?|\b(?:bei|bij|chez|an|aan|to|à|[Vv][ao]n|de[rn]?) )([^\W\d][\w'’-]{1,40})\W{0,4}$"
)


def is_beside_lone_name(mention: Mention, lead_in: LeadIn, tracker: LeadInReader) -> bool:
    around, reader, line = tracker.around, tracker.reader, tracker.sheet.line_at(mention.start)
    is_claimed = lead_in.is_close and lead_in.cues & OURS
    beside = [passage.text for passage in lead_in.labels if around.in_one_row(passage.line, line)]
    titles = [] if is_claimed else _titles(line, lead_in, around)
    note, _ = tracker.note_text(mention, lead_in)
    if mention.value.kind == "address":
        # Elsewhere it is the name of a building or a neighbourhood; after a comma, that of a county.
        may_be_home = not is_claimed and not reader.has_desks
        labels = _addressees([*beside, *titles, "" if note.startswith(",") else note], mention) if may_be_home else []
    else:
        if lead_in.past_address:
            titles = [] if reader.has_desks else _addressees(titles, mention)
        labels = [*beside, *titles, note, next(around.before(mention.start)).text]
    return any(reader.may_name_somebody(" ".join(label.split()[-MAX_LABEL_WORDS:])) for label in labels)


def _titles(line: int, lead_in: LeadIn, around: Surroundings) -> list[str]:
    found = [(passage.line, passage.text) for passage in lead_in.labels]
    found += [(index, around.lines[index].text) for index in around.headings[line] if around.lines[index].heading > 1]
    return [text for index, text in found if _opens_card(index, line, around)]


def _opens_card(above: int, line: int, around: Surroundings) -> bool:
    """Whether a few words stand over the value, and are not the end of a menu or of another column."""
    lines = around.lines
    if not 0 < line - above <= MAX_CARD or len(words(lines[above].text)) > MAX_TITLE_WORDS:
        return False
    if lines[above].tag == lines[line].tag == "td":
        return around.column(above) == around.column(line)
    return lines[above].shared_depth <= min(other.shared_depth for other in lines[above + 1 : line + 1])


def _addressees(labels: list[str], mention: Mention) -> list[str]:
    """Many words before an address name its house. Only one that stands by itself, or after "to", may be a person."""
    places = UNITS.union(words(mention.value.parts.get("city", "")))
    unplaced = (text for text in labels if not any(w in places or w.endswith(PLACE_ENDINGS) for w in words(text)))
    return [found[1] for text in unplaced if (found := ADDRESSEE.search(text))]
