"""The second step: the named features of a value. What each means and weighs is in organizations/values/weights.csv."""

import re
from collections.abc import Iterator
from itertools import pairwise

from crawling.extract.context import MAX_LABEL, MAX_LABEL_WORDS, Context, ContextReader
from crawling.extract.cues import OURS, OWNERS, PERSON, SHORT, UNKNOWN, Cue, sentences
from crawling.extract.mentions import Mention
from organizations.values.countries import AFRICA
from organizations.values.emails import brand_of
from organizations.values.keys import plain
from organizations.values.mailbox_names import mailbox_features, unknown_words
from organizations.values.people import first_names, is_word
from organizations.values.text import fold, words
from organizations.values.types import Subject, Value
from organizations.values.words import entries, phrases, table

BOOKING = phrases("cues.booking")
FAX = phrases("cues.fax")
MAIL = phrases("cues.mail")
MEETING = phrases("cues.meeting")
PHONE = phrases("cues.phone")
WALLET = phrases("cues.wallet")
PLACE_ENDINGS = tuple(entries("people.place_endings"))
PRIVATE_LABELS = table("cues.private_labels")
NEUTRAL = phrases("cues.neutral")
HOME_NUMBER = phrases("cues.home_number")
AND = phrases("cues.and")

BOTH = rf"\W{{0,3}}(?:[/&+]|u\.|{AND.pattern})\W{{0,2}}"
PHONE_AND_FAX = re.compile(rf"{PHONE.pattern}(?<!fax){BOTH}{FAX.pattern}|{FAX.pattern}{BOTH}{PHONE.pattern}(?<!fax)")
PHONE_SIGN = re.compile("[☎📞📱✆☏]")
FAX_NOTE = re.compile(r" ?\([^)]*\)?| fax$")
FAX_LETTER = re.compile(r"(?:^|[ |,])f ?[:.]? ?$")
EVENT_DATE = re.compile(r"\b[0-3]?\d(?:\. ?[01]?\d\. ?|/[01]?\d/|(?:\.|th|st|nd|rd|er)? [^\W\d]{3,9} )20\d\d\b")
NON_PROFIT_REGISTERS = ("VR", "RNA", "ZVR", "Charity", "NPO")
MAX_LINKS = 5  # of one line
LONG_PARAGRAPH = 3 * SHORT
NEAREST_LINES = (0, 1, -1, 2, -2, 3, 4)


class PageFeatures:
    """The features that one page gives its values."""

    def __init__(self, page: ContextReader, mentions: list[Mention]) -> None:
        self.page, self.sheet, self.reader, self.subject = page, page.sheet, page.reader, page.reader.subject
        self.mailbox_lines = {
            self.sheet.line_at(mention.start): mention.value.text
            for mention in reversed(mentions)
            if mention.value.kind == "email"
        }
        self.after_fax = False

    def of(self, mention: Mention, context: Context) -> set[str]:
        """Ask in the page's order: a second number takes its label from the first."""
        features = {*self.place(mention), *self.owner(mention.value, context), *self._wording(mention, context)}
        match mention.value.kind:
            case "email":
                features.update(self._of_mailbox(mention, context))
            case "phone":
                features.update(self._of_number(mention, context), self._nearest_mailbox(mention))
            case "address":
                features.update(self._of_address(mention, context), self._nearest_mailbox(mention))
        return features

    def place(self, mention: Mention) -> Iterator[str]:
        line = self.sheet.lines[self.sheet.line_at(mention.start)]
        if line.zone in ("header", "footer", "comments"):
            yield f"in_{line.zone}"
        elif self.page.purpose:
            yield f"in_{self.page.purpose}"
        if line.card:
            yield f"{line.card}_card"

    def owner(self, value: Value, context: Context) -> Iterator[str]:
        """Who is named, and where: "person_beside", "office_heading"."""
        relevant = _relevant(value)
        note = self.reader.read(context.note) if len(context.note) <= MAX_LABEL else Cue.NONE
        is_listed = (context.heading | context.section) & relevant & Cue.THIRD_PARTY and context.is_third_party
        if context.owner & Cue.NAME and not context.owner & Cue.OTHER_BODY and context.is_third_party:
            yield "person_beside"  # whoever took the photos is a person all the same
        if is_listed:
            yield "third_party_heading"
            return
        for cues, where in [(context.beside, "beside"), (context.above, "above"), (context.heading, "heading")]:
            post = context.heading & (Cue.OFFICE | Cue.HOME_OFFICE | Cue.REPRESENTATIVE) if cues & PERSON else Cue.NONE
            if who := self._who(cues & relevant | post, context):
                yield f"{who}_{where}"
        if _is_called_private(context) and value.kind != "address":
            yield "private_beside"
        elif note & Cue.SUPPLIER:
            yield "third_party_beside"
        elif note & PERSON and not note & (OURS | Cue.REPRESENTATIVE):
            yield "person_after"
        elif note & Cue.OFFICE:
            yield "office_beside"
        if context.is_first_block:
            yield "first_block"
        if (context.on_the_way | context.beside | context.heading) & Cue.CONTACT:
            yield "contact_label"
        titles = self.reader.read(_last_words(context.label)), context.heading
        if any(cues & Cue.ITS_OWN and not cues & (OWNERS | Cue.STRANGERS) for cues in titles):
            yield "its_own_label"
        if (context.on_the_way | context.heading | context.section) & Cue.PEOPLE:
            yield "list_of_people"

    def _who(self, cues: Cue, context: Context) -> str:
        """One word for all that an entry names. A head is the one person whose details may be the organization's."""
        if cues & Cue.THIRD_PARTY:
            return "third_party"
        if cues & Cue.PRIVATE and (cues & (Cue.NAME | Cue.ROLE | UNKNOWN) or not cues & Cue.ORGANIZATION):
            return "private"
        if cues & (Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE):
            if cues & Cue.OFFICE and not cues & Cue.HOME_OFFICE:
                return "staffed_office"
            if cues & (Cue.ORGANIZATION | Cue.WE | Cue.REPRESENTATIVE | Cue.OTHER_BODY):
                # A legal notice gives the premises first. A later address is where its editor lives.
                is_later = self.page.purpose == "legal" and context.follows_address
                return "head_with_premises" if has_premises(self.subject) and not is_later else "head"
            return "person"
        if cues & (Cue.OFFICE | Cue.WE):
            return "office"
        if cues & Cue.ORGANIZATION or (cues & Cue.OTHER_BODY and context.is_publisher):
            return "organization"
        return "other_body" if cues & Cue.OTHER_BODY else ""

    def _wording(self, mention: Mention, context: Context) -> Iterator[str]:
        """What the value's own line says, and how much of that we do not understand."""
        line = self.sheet.lines[self.sheet.line_at(mention.start)]
        label, note = sentences(context.label)[-1], sentences(context.note)[0]
        cues = self.reader.read(label) | self.reader.read(note)
        if (cues | context.beside | context.heading) & Cue.HOME:
            yield "speaks_of_home"
        if (cues | context.on_the_way) & Cue.ME:
            yield "trader_says_me" if self.subject.kind == "business" else "says_me"
        if cues & (Cue.US | Cue.WE):
            yield "says_us"
        in_its_line = " ".join(text for text in (label, note) if text in line.text or mention.value.kind != "address")
        if self.reader.is_unknown_prose(in_its_line):
            is_about_us = cues & (OURS | Cue.US | Cue.ITS_OWN) or self.subject.kind == "business"
            says_what_for = mention.value.kind == "address" and (
                MAIL.search(fold(label)) or MEETING.search(fold(label))
            )
            yield "our_prose" if is_about_us or says_what_for else "unknown_prose"
        if len(line.text) > LONG_PARAGRAPH:
            yield "in_paragraph"
        if self.reader.may_name_somebody(_last_words(label)) or (
            len(note) <= MAX_LABEL and self.reader.may_name_somebody(note)
        ):
            yield "maybe_name_beside"
        elif self.reader.read(label) & Cue.STRANGER:
            yield "unknown_label"
        elif (context.on_the_way | context.heading) & Cue.STRANGERS:
            yield "maybe_name_above"
        elif (context.on_the_way | context.heading) & Cue.STRANGER:
            yield "unknown_title"
        if self._has_lone_name(mention.value, context):
            yield "lone_name"
        if EVENT_DATE.search(self._lines_before(mention)):
            yield "near_date"

    def _has_lone_name(self, value: Value, context: Context) -> bool:
        """ "Vosskamp: 0561…". Where there are premises, such a word before an address is the name of the house."""
        is_claimed = context.beside & OURS or self.subject.kind == "business"
        if is_claimed or (value.kind == "address" and has_premises(self.subject)):
            return False
        texts = [*context.titles, context.label, "" if context.note.startswith(",") else context.note]
        alone = [text for text in texts if len(words(text)) == 1 and not words(text)[0].endswith(PLACE_ENDINGS)]
        return any(map(self.reader.may_name_somebody, alone))

    def _of_mailbox(self, mention: Mention, context: Context) -> Iterator[str]:
        mailbox, line = mention.value.text, self.sheet.lines[self.sheet.line_at(mention.start)]
        shown = words(
            " ".join([context.label, *(text[:SHORT] for _, text in line.direct[:MAX_LINKS] if "@" not in text)])
        )
        nearby = [*shown, *words(" ".join(filter(self.reader.may_name_somebody, context.titles)))]
        unknown = unknown_words(mailbox, self.subject)
        label = "" if self.reader.may_name_somebody(context.label) else context.label
        titles = {*words(label)[:1], *(fold(title).strip(" :") for title in context.titles)}
        is_its_title = all(plain(word) in map(plain, titles) and is_word(word) for word in unknown)
        if unknown and (is_its_title or all(map(self.reader.is_topic, unknown))):
            yield "word_of_the_page"  # "Quotes: quotes@"
        elif any(len(word) > 3 and word in (shown if is_word(word) else nearby) for word in unknown):
            yield "named_after_label"  # "Write to Ginger"
        if _spells_a_name(mailbox, context):
            yield "named_after_label"
        brand = "".join(words(brand_of(mailbox.partition("@")[2])))
        if brand in "".join(shown) and "other_domain" in mailbox_features(mailbox, self.subject):
            yield "label_names_domain"

    def _of_number(self, mention: Mention, context: Context) -> Iterator[str]:
        label = fold(context.label)
        is_alternative = label in ("/", ",", "-") or AND.fullmatch(label)
        self.after_fax = self.after_fax if is_alternative else self._is_fax(mention, context.label)
        if self.after_fax:
            yield "fax"
        elif mention.end > mention.start:
            yield "shown"
        else:
            yield "button"
        if PHONE.search(label) or PHONE_SIGN.search(label) or PHONE.fullmatch(self._heading_text(mention)):
            yield "phone_label"
        if self._is_said_below_to_be_private(mention):
            yield "speaks_of_home"
        if WALLET.search(f"{label[-MAX_LABEL:]} {self._heading_text(mention)} {fold(context.note[:MAX_LABEL])}"):
            yield "wallet"
        if BOOKING.search(label[-100:]) and self.subject.kind == "association" and not has_premises(self.subject):
            yield "for_bookings"

    def _is_said_below_to_be_private(self, mention: Mention) -> bool:
        """ "Please note that this is a home number"."""
        below = self.sheet.line_at(mention.end) + 1
        if below == len(self.sheet.lines) or self.page.around.has_values(below, below + 1):
            return False
        return bool(HOME_NUMBER.search(fold(self.sheet.lines[below].text[:LONG_PARAGRAPH]))) and self.sheet.lines[
            below
        ].text.endswith(".")

    def _is_fax(self, mention: Mention, label: str) -> bool:
        index = self.sheet.line_at(mention.start)
        fax_at = self.sheet.lines[index].fax_at
        has_icon = fax_at >= 0 and 0 <= mention.start - self.sheet.starts[index] - fax_at < 4
        label = fold(self.page.around.column_title(index) or label)
        note = found[0] if (found := FAX_NOTE.match(fold(self.page.around.after(mention)[0]))) else ""
        if PHONE_AND_FAX.search(f"{label[-30:]} {note}"):
            return False
        last_label = [match[0] for match in PHONE.finditer(label[-30:])][-1:]
        says_fax = any(FAX.search(text) for text in (*last_label, note)) or FAX_LETTER.search(label)
        return bool(says_fax) or "📠" in label or has_icon

    def _of_address(self, mention: Mention, context: Context) -> Iterator[str]:
        nearby = NEUTRAL.sub(",", self._lines_before(mention))
        if MAIL.search(fold(f"{context.label} {mention.value.text}")):
            yield "for_mail"
        elif MEETING.search(nearby) and not MAIL.search(nearby):
            yield "for_meeting"
        if self.reader.read(sentences(context.label)[-1]) & Cue.INSTITUTION:
            yield "court_or_bank"

    def _nearest_mailbox(self, mention: Mention) -> Iterator[str]:
        """Whose the mailbox is that stands in the same block, or in the next line."""
        index = self.sheet.line_at(mention.end)
        for other in (index + distance for distance in NEAREST_LINES if index + distance in self.mailbox_lines):
            first, last = sorted((index, other))
            if self.page.around.in_one_entry(first, last):
                yield from self._whose_mailbox(self.mailbox_lines[other], self.page.around.in_one_block(first, last))
                return

    def _whose_mailbox(self, mailbox: str, in_block: bool) -> Iterator[str]:
        features = mailbox_features(mailbox, self.subject, self.reader.people)
        if features & {"persons_name", "persons_domain", "surname"}:
            firm_bears_the_name = self.subject.kind == "business" and "organizations_name" in features
            yield "unknown_mailbox_near" if firm_bears_the_name else "persons_mailbox_near"
        elif features & {"role_on_own_domain", "role_on_free_mail", "organizations_name"}:
            yield "our_mailbox_near"
        elif "other_domain" in features and in_block:
            yield "others_mailbox_near"
        elif "free_mail" in features:
            yield "unknown_mailbox_near"

    def _lines_before(self, mention: Mention) -> str:
        start = self.sheet.starts[max(0, self.sheet.line_at(mention.start) - 3)]
        return fold(self.sheet.text[max(start, mention.start - 200) : mention.start])

    def _heading_text(self, mention: Mention) -> str:
        nearest = self.page.around.headings[self.sheet.line_at(mention.start)][:1]
        return "".join(fold(self.sheet.lines[index].text).strip(" :") for index in nearest)


def has_premises(subject: Subject) -> bool:
    """A firm, a church or an African office has rooms and a number of its own. A club often has only its members'."""
    return subject.kind in ("business", "church") or subject.country in AFRICA


def _is_called_private(context: Context) -> bool:
    """ "Tel. priv.:" or "(home)". A line that says only "Home" is a menu's."""
    label, note = words(context.label), words(context.note)
    in_label = label[-1:] if context.label.endswith((":", ")", ".")) and len(label) <= 2 else []
    return not PRIVATE_LABELS.isdisjoint([*in_label, *(note if len(note) == 1 else [])])


def _spells_a_name(mailbox: str, context: Context) -> bool:
    """As "tpost@" beside Tom Post, though "post" is a role."""
    letters = "".join(filter(str.isalpha, fold(mailbox.partition("@")[0])))
    pairs = pairwise(words(" ".join(text[-SHORT:] for text in context.words_read)))
    return any(
        first in first_names() and letters in (first + last, first[0] + last, last + first) for first, last in pairs
    )


def _last_words(label: str) -> str:
    return " ".join(sentences(label)[-1].split()[-MAX_LABEL_WORDS:])


def _relevant(value: Value) -> Cue:
    """No authority gives its registration or VAT number, and no web agency is in a register of associations."""
    if value.parts.get("register") in NON_PROFIT_REGISTERS:
        return ~Cue.THIRD_PARTY
    return ~Cue.AUTHORITY if value.kind in ("registration", "vat") else ~Cue.NONE
