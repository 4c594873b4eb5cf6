"""The features that only a mailbox, a number or an address can have."""

import re
from collections.abc import Iterator
from itertools import pairwise

from crawling.extract.context import MAX_LABEL
from crawling.extract.cues import SHORT, Cue
from crawling.extract.features.shown import Shown
from organizations.values.emails import brand_of
from organizations.values.keys import plain
from organizations.values.mailbox_names import mailbox_features, unknown_words
from organizations.values.numbers_in_text import PHONE_SIGN
from organizations.values.people import first_names, is_word
from organizations.values.text import fold, words
from organizations.values.words import phrases

AND, BOOKING, FAX, PHONE, WALLET = map(phrases, ["cues.and", "cues.booking", "cues.fax", "cues.phone", "cues.wallet"])
MAIL, MEETING, NEUTRAL = map(phrases, ["cues.mail", "cues.meeting", "cues.neutral"])

BOTH = rf"\W{{0,3}}(?:[/&+]|u\.|{AND.pattern})\W{{0,2}}"
PHONE_AND_FAX = re.compile(rf"{PHONE.pattern}(?<!fax){BOTH}{FAX.pattern}|{FAX.pattern}{BOTH}{PHONE.pattern}(?<!fax)")
FAX_NOTE = re.compile(r" ?\([^)]*\)?| fax$")
FAX_LETTER = re.compile(r"(?:^|[ |,])f ?[:.]? ?$")
MAX_LINKS = 5  # of one line
NEAREST_LINES = (0, 1, -1, 2, -2, 3, 4)


def kind_features(shown: Shown, mailboxes: dict[int, str], after_fax: bool) -> set[str]:
    """`mailboxes` has the first of each line. `after_fax` says whether the page's previous number was a fax."""
    match shown.kind:
        case "email":
            return shown.which_of([word_of_the_page, named_after_label, label_names_domain])
        case "phone":
            found = shown.which_of([phone_label, wallet, for_bookings])
            return {*found, _form_of_number(shown, after_fax), *_nearest_mailbox(shown, mailboxes)}
        case "address":
            return {*shown.which_of([for_mail, for_meeting, court_or_bank]), *_nearest_mailbox(shown, mailboxes)}
    return set()


# Mailboxes


def word_of_the_page(shown: Shown) -> bool:
    """The page uses its name as a noun, or as its title: "Quotes: quotes@"."""
    unknown, context = unknown_words(shown.value.text, shown.subject), shown.context
    label = [] if shown.reader.may_name_somebody(context.label) else words(context.label)[:1]
    titles = {plain(fold(title).strip(" :")) for title in [*label, *context.titles]}
    is_its_title = all(word in titles and is_word(word) for word in unknown)
    return bool(unknown) and (is_its_title or all(map(shown.reader.is_topic, unknown)))


def named_after_label(shown: Shown) -> bool:
    """ "Write to Ginger: ginger@", or "tpost@" beside Tom Post, though "post" is a role."""
    label = _label_words(shown)
    titles = words(" ".join(filter(shown.reader.may_name_somebody, shown.context.titles)))
    unknown = [word for word in unknown_words(shown.value.text, shown.subject) if len(word) > 3]
    repeats_it = any(word in label or (word in titles and not is_word(word)) for word in unknown)
    return (repeats_it and not word_of_the_page(shown)) or _spells_a_name(shown)


def _spells_a_name(shown: Shown) -> bool:
    letters = "".join(filter(str.isalpha, fold(shown.value.text.partition("@")[0])))
    pairs = pairwise(words(" ".join(text[-SHORT:] for text in shown.context.words_read)))
    names = [(first, last) for first, last in pairs if first in first_names()]
    return any(letters in (first + last, first[0] + last, last + first) for first, last in names)


def label_names_domain(shown: Shown) -> bool:
    brand = "".join(words(brand_of(shown.value.text.partition("@")[2])))
    return brand in "".join(_label_words(shown)) and "other_domain" in mailbox_features(shown.value.text, shown.subject)


def _label_words(shown: Shown) -> list[str]:
    """With the text of its link."""
    links = [text[:SHORT] for _, text in shown.line.direct[:MAX_LINKS] if "@" not in text]
    return words(" ".join([shown.context.label, *links]))


# Numbers


def phone_label(shown: Shown) -> bool:
    label = fold(shown.context.label)
    return bool(PHONE.search(label) or PHONE_SIGN.search(label) or PHONE.fullmatch(shown.heading))


def wallet(shown: Shown) -> bool:
    around = [shown.context.label[-MAX_LABEL:], shown.heading, shown.context.note[:MAX_LABEL]]
    return bool(WALLET.search(fold(" ".join(around))))


def for_bookings(shown: Shown) -> bool:
    is_a_clubs = shown.subject.kind == "association" and not shown.has_premises
    return is_a_clubs and bool(BOOKING.search(fold(shown.context.label)[-100:]))


def _form_of_number(shown: Shown, after_fax: bool) -> str:
    label = fold(shown.context.label)
    is_alternative = label in ("/", ",", "-") or AND.fullmatch(label)
    if after_fax if is_alternative else _is_labelled_fax(shown) or _has_fax_icon(shown):
        return "fax"
    return "shown" if shown.mention.end > shown.mention.start else "button"


def _is_labelled_fax(shown: Shown) -> bool:
    around = shown.page.around
    label = fold(around.column_title(shown.line_number) or shown.context.label)
    note = found[0] if (found := FAX_NOTE.match(fold(around.after(shown.mention)[0]))) else ""
    if PHONE_AND_FAX.search(f"{label[-30:]} {note}"):
        return False
    last_label = [match[0] for match in PHONE.finditer(label[-30:])][-1:]
    return any(FAX.search(text) for text in (*last_label, note)) or bool(FAX_LETTER.search(label)) or "📠" in label


def _has_fax_icon(shown: Shown) -> bool:
    column = shown.mention.start - shown.page.sheet.starts[shown.line_number]
    return shown.line.fax_at >= 0 and 0 <= column - shown.line.fax_at < 4


# Addresses


def for_mail(shown: Shown) -> bool:
    return bool(MAIL.search(fold(f"{shown.context.label} {shown.value.text}")))


def for_meeting(shown: Shown) -> bool:
    before = NEUTRAL.sub(",", shown.lines_before)
    return bool(MEETING.search(before)) and not MAIL.search(before) and not for_mail(shown)


def court_or_bank(shown: Shown) -> bool:
    return Cue.INSTITUTION in shown.reader.read(shown.before)


# Numbers and addresses


def _nearest_mailbox(shown: Shown, mailboxes: dict[int, str]) -> Iterator[str]:
    """Whose the mailbox is that stands in the same entry."""
    line, around = shown.page.sheet.line_at(shown.mention.end), shown.page.around
    for other in (line + distance for distance in NEAREST_LINES if line + distance in mailboxes):
        first, last = sorted((line, other))
        if around.in_one_entry(first, last):
            yield from _whose_mailbox(mailboxes[other], shown, around.in_one_block(first, last))
            return


def _whose_mailbox(mailbox: str, shown: Shown, in_block: bool) -> Iterator[str]:
    features = mailbox_features(mailbox, shown.subject, shown.reader.people)
    if features & {"persons_name", "persons_domain", "surname"}:
        firm_bears_the_name = shown.is_a_firms and "organizations_name" in features
        yield "unknown_mailbox_near" if firm_bears_the_name else "persons_mailbox_near"
    elif features & {"role_on_own_domain", "role_on_free_mail", "organizations_name"}:
        yield "our_mailbox_near"
    elif "other_domain" in features and in_block:
        yield "others_mailbox_near"
    elif "free_mail" in features:
        yield "unknown_mailbox_near"
