"""Where a value stands, and who is named with it."""

from collections.abc import Iterator

from crawling.extract.cues import OURS, OWNERS, PERSON, UNKNOWN, Cue
from crawling.extract.features.shown import Shown
from organizations.values.text import words
from organizations.values.words import phrases, table

PRIVATE_LABELS = table("cues.private_labels")
PRIVATE_LETTERS = table("cues.private_letters")
PHONE = phrases("cues.phone")
NON_PROFIT_REGISTERS = ("VR", "RNA", "ZVR", "Charity", "NPO")
POSTS = Cue.OFFICE | Cue.HOME_OFFICE | Cue.REPRESENTATIVE  # as a heading, they say as what a person is named


def owner_features(shown: Shown) -> set[str]:
    found = {*_place(shown), *shown.which_of([person_beside])}
    if third_party_heading(shown):  # an office or a "Contact" below it is that party's too
        return found | {"third_party_heading"}
    return found | {*_named(shown), *shown.which_of(FEATURES)}


def _place(shown: Shown) -> Iterator[str]:
    """ "in_footer", "in_contact", "person_card"."""
    place = shown.line.zone if shown.line.zone in ("header", "footer", "comments") else shown.page.purpose
    if place:
        yield f"in_{place}"
    if shown.line.card:
        yield f"{shown.line.card}_card"


def _named(shown: Shown) -> Iterator[str]:
    """Who and where: "person_beside", "office_heading"."""
    context = shown.context
    for cues, where in [(context.beside, "beside"), (context.above, "above"), (context.heading, "heading")]:
        post = context.heading & POSTS if cues & PERSON else Cue.NONE
        if who := _who(cues & _relevant(shown) | post, shown):
            yield f"{who}_{where}"


def _who(cues: Cue, shown: Shown) -> str:
    """One word for all that an entry names."""
    if cues & Cue.THIRD_PARTY:
        return "third_party"
    is_care_of_a_body = cues & Cue.ORGANIZATION and not cues & (Cue.NAME | Cue.ROLE | UNKNOWN)
    if cues & Cue.PRIVATE and not is_care_of_a_body:
        return "private"
    if cues & (Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE):
        return _which_person(cues, shown)
    if cues & (Cue.OFFICE | Cue.WE):
        return "office"
    if cues & Cue.ORGANIZATION or (cues & Cue.OTHER_BODY and shown.context.is_publisher):
        return "organization"
    return "other_body" if cues & Cue.OTHER_BODY else ""


def _which_person(cues: Cue, shown: Shown) -> str:
    """A head is the one person whose details may be the organization's."""
    if cues & Cue.OFFICE and not cues & Cue.HOME_OFFICE:
        return "staffed_office"
    if not cues & (Cue.ORGANIZATION | Cue.WE | Cue.REPRESENTATIVE | Cue.OTHER_BODY):
        return "person"
    # A legal notice gives the premises first. A later address is where its editor lives.
    is_later = shown.page.purpose == "legal" and shown.context.follows_address
    return "head_with_premises" if shown.has_premises and not is_later else "head"


def _relevant(shown: Shown) -> Cue:
    """No authority gives its registration or VAT number, and no web agency is in a register of associations."""
    if shown.value.parts.get("register") in NON_PROFIT_REGISTERS:
        return ~Cue.THIRD_PARTY
    return ~Cue.AUTHORITY if shown.kind in ("registration", "vat") else ~Cue.NONE


def third_party_heading(shown: Shown) -> bool:
    headings = shown.context.heading | shown.context.section
    return bool(headings & _relevant(shown) & Cue.THIRD_PARTY) and shown.context.is_third_party


def person_beside(shown: Shown) -> bool:
    """Whoever took the photos is a person all the same."""
    return shown.context.is_third_party and shown.context.owner & (Cue.NAME | Cue.OTHER_BODY) == Cue.NAME


def private_beside(shown: Shown) -> bool:
    """ "Home:", "Tel. priv." or "(home)". A line that says only "Home" is a menu's."""
    label, note = words(shown.context.label), words(shown.context.note)
    follows_tel = len(label) == 2 and PHONE.fullmatch(label[0])
    is_label = follows_tel or (len(label) <= 2 and shown.context.label.endswith((":", ")", ".")))
    said = [*(label[-1:] if is_label else []), *(note if len(note) == 1 else [])]
    letters = PRIVATE_LETTERS if follows_tel or shown.subject.country == "CH" else set()  # elsewhere "P:" is "Phone:"
    return shown.kind != "address" and any(word in PRIVATE_LABELS or word in letters for word in said)


def third_party_beside(shown: Shown) -> bool:
    return Cue.SUPPLIER in shown.note


def person_after(shown: Shown) -> bool:
    return bool(shown.note & PERSON) and not shown.note & (OURS | Cue.REPRESENTATIVE | Cue.SUPPLIER)


def office_beside(shown: Shown) -> bool:
    return Cue.OFFICE in shown.note


def first_block(shown: Shown) -> bool:
    return shown.context.is_first_block


def contact_label(shown: Shown) -> bool:
    return Cue.CONTACT in shown.context.on_the_way | shown.context.beside | shown.context.heading


def its_own_label(shown: Shown) -> bool:
    titles = shown.reader.read(shown.last_words), shown.context.heading
    return any(Cue.ITS_OWN in cues and not cues & (OWNERS | Cue.STRANGERS) for cues in titles)


def list_of_people(shown: Shown) -> bool:
    return Cue.PEOPLE in shown.context.on_the_way | shown.context.heading | shown.context.section


FEATURES = [
    private_beside, third_party_beside, person_after, office_beside,
    first_block, contact_label, its_own_label, list_of_people,
]  # fmt: skip
