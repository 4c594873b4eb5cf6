"""What a row says about our relationship with its organization.

`history_questions` has looked at the whole list before, and left in `Import.history` what a single row cannot tell.
"""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import zip_longest
from typing import TYPE_CHECKING

from django.utils import formats, timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.imports import dates
from organizations.imports import history_words as named
from organizations.models import Organization
from organizations.models.lists import Import
from organizations.models.outreach import Offer, PartnerContact
from organizations.values.normalize import normalize
from organizations.values.redacting import REDACTED
from organizations.values.text import fold, words
from organizations.values.types import Kind
from organizations.values.words import any_of

if TYPE_CHECKING:
    from organizations.imports.rows import ListedOrganization

Stage = Organization.Stage
LABELS = {
    "stage": _("stage"),
    "owner": _("owner"),
    "tags": _("tags"),
    "priority": _("priority"),
    "last_contact": _("last contact"),
    "follow_up_on": _("next follow-up"),
    "follow_up_task": _("what to do"),
    "offers": _("interested in"),
    "person_name": _("contact person"),
    "person_first_name": _("contact person's first name"),
    "person_role": _("contact person's role"),
    "person_email": _("contact person's e-mail address"),
    "person_phone": _("contact person's phone number"),
    "person_basis": _("why we may keep the contact person"),
    "person_given_on": _("when the contact person gave their details"),
}
PERSON_COLUMNS = tuple(column for column in LABELS if column.startswith("person_"))
DATE_COLUMNS = ("last_contact", "follow_up_on", "person_given_on")
REPEATABLE = frozenset({"stage", "tags", "offers"})
PROBLEMS = {
    "future": _("Left out, because the date is in the future: %(column)s."),
    "cut": _("Shortened, because it is too long: %(column)s."),
    "no_owner": _("The follow-up has no owner yet. Assign the organization to somebody."),
    "no_basis": _("Left out: a contact person, because the reason for keeping them is not one that we know."),
    "not_declined": _("The list says that they declined. Our record says otherwise and stays as it is: please check."),
    "now_declined": _("An earlier list gave another stage. This one says that they declined, and that counts."),
}
NO_STAGE, OTHER_WORDS = "none", "*"  # among staff's answers
MOST_IN_CELL = 20  # tags or people
TAG_LENGTH, TEXT_LENGTH = 60, 200
BETWEEN_TAGS = re.compile(r"[;|\n]|:::")
BETWEEN_OFFERS = re.compile(rf"[,;/|+&\n]|\s{any_of('history.and')}\s", re.IGNORECASE)


@dataclass
class History:
    stage: str = ""
    owner_id: int | None = None
    owner_name: str = ""  # as the list has it
    tags: list[str] = field(default_factory=list)
    priority: str = ""
    last_contact: date | None = None
    follow_up_on: date | None = None
    follow_up_task: str = ""
    offers: list[str] = field(default_factory=list)
    people: list[PartnerContact] = field(default_factory=list)  # not saved; one without a basis stays out


def is_in(upload: Import) -> bool:
    return not LABELS.keys().isdisjoint(upload.mapping)


def read(listed: "ListedOrganization", cells: dict[str, str], upload: Import) -> None:
    if not is_in(upload):
        return
    history = listed.relationship
    history.stage = _stage(listed, upload)
    history.owner_name = owner_cell(cells.get("owner", ""))
    history.owner_id = owner_for(history.owner_name, upload)
    history.tags = _tags(listed, cells.get("tags", ""))
    history.priority = _priority(listed, cells.get("priority", ""))
    history.offers = _offers(listed, cells.get("offers", ""))
    history.last_contact = _past_day(listed, "last_contact", cells.get("last_contact", ""), upload)
    history.follow_up_on = _day(listed, "follow_up_on", cells.get("follow_up_on", ""), upload)
    history.follow_up_task = _short(listed, "follow_up_task", cells.get("follow_up_task", ""), TEXT_LENGTH)
    history.people = _people(listed, cells, upload)


def describe(listed: "ListedOrganization") -> list[str]:
    """For the preview. A contact person is not named there."""
    history = listed.relationship
    kept = sum(bool(person.basis) for person in history.people)
    texts = {
        "stage": Stage(history.stage).label if history.stage else "",
        "owner": history.owner_name if history.owner_id else "",
        "tags": ", ".join(history.tags),
        "priority": Organization.Priority(history.priority).label if history.priority else "",
        "last_contact": formats.date_format(history.last_contact) if history.last_contact else "",
        "follow_up_on": formats.date_format(history.follow_up_on) if history.follow_up_on else "",
        "offers": ", ".join(Offer.labels_in(",".join(history.offers))),
        "person_name": gettext("will be kept") if kept else gettext("left out") if history.people else "",
    }
    line = gettext("%(label)s: %(value)s")
    return [line % {"label": LABELS[column], "value": text} for column, text in texts.items() if text]


def stage_cells(upload: Import, cells: list[str]) -> list[str]:
    columns = zip(upload.headers, upload.mapping, cells, strict=False)
    texts = (named.stage_cell(header, cell) for header, column, cell in columns if column == "stage")
    return list(filter(None, texts))


def stage_for(text: str, upload: Import) -> str:
    """A stage, NO_STAGE, or "" while staff have not said what the words mean."""
    answers = upload.history.get("stage_answers", {})
    return answers.get(text.casefold()) or named.stage_named(text) or answers.get(OTHER_WORDS, "")


def owner_cell(cell: str) -> str:
    return "" if named.is_nothing(cell) else " ".join(cell[: named.LONGEST].split())


def owner_for(name: str, upload: Import) -> int | None:
    answers, accounts = (upload.history.get(one, {}) for one in ("owner_answers", "accounts"))
    return answers.get(name.casefold(), accounts.get(name.casefold()))


def _stage(listed: "ListedOrganization", upload: Import) -> str:
    """Of several columns the furthest counts, so that "Do not contact" outranks "Contacted"."""
    stages = {stage_for(text, upload) for text in stage_cells(upload, listed.row.cells)}
    if "" in stages:
        listed.remark("invalid", "stage")
    return max(stages - {"", NO_STAGE}, key=Stage.rank, default="")


def _tags(listed: "ListedOrganization", cell: str) -> list[str]:
    """Commas part them only where nothing else does. Address books mark their own groups with a star."""
    parts = BETWEEN_TAGS.split(cell) if BETWEEN_TAGS.search(cell) else cell.split(",")
    names = [_short(listed, "tags", part, TAG_LENGTH) for part in parts if not part.strip().startswith("* ")]
    tags = list({fold(name): name for name in names if name}.values())
    if len(tags) > MOST_IN_CELL:
        listed.remark("cut", "tags")
    return tags[:MOST_IN_CELL]


def _priority(listed: "ListedOrganization", cell: str) -> str:
    priority = named.priority_named(cell) if cell else ""
    if cell and not priority and named.phrase(cell) not in named.phrases("history.no_priority"):
        listed.remark("invalid", "priority")
    return priority


def _offers(listed: "ListedOrganization", cell: str) -> list[str]:
    offers = {named.offer_named(part) for part in BETWEEN_OFFERS.split(cell, MOST_IN_CELL) if part.strip()}
    if "" in offers:
        listed.remark("invalid", "offers")
    return [offer for offer in Offer.values if offer in offers]


def _day(listed: "ListedOrganization", column: str, cell: str, upload: Import) -> date | None:
    if not cell:
        return None
    order = upload.history.get("date_answer") or upload.history.get("date_orders", {}).get(column, "")
    if not (day := dates.read(cell, order)):
        listed.remark("invalid", column)
    return day


def _past_day(listed: "ListedOrganization", column: str, cell: str, upload: Import) -> date | None:
    day = _day(listed, column, cell, upload)
    if day and day > timezone.localdate():
        listed.remark("future", column)
        return None
    return day


def _short(listed: "ListedOrganization", column: str, cell: str, length: int) -> str:
    text = " ".join(cell.split())
    if len(text) > length:
        listed.remark("cut", column)
    return text[:length].strip()


def _people(listed: "ListedOrganization", cells: dict[str, str], upload: Import) -> list[PartnerContact]:
    """Several stand on a line each, in every one of their columns. One who has lost a detail to erasure stays out."""
    if "person_name" not in cells or any(REDACTED in listed.row.cells[place] for place in person_places(listed)):
        return []
    lines = zip_longest(*(cells.get(column, "").splitlines()[:MOST_IN_CELL] for column in PERSON_COLUMNS), fillvalue="")
    details = (
        {column: "" if named.is_nothing(text) else text for column, text in zip(PERSON_COLUMNS, line, strict=True)}
        for line in lines
    )
    return [_person(listed, one, upload) for one in details if one["person_name"]]


def person_places(listed: "ListedOrganization") -> list[int]:
    """Where the row's cells are about its contact person."""
    mapping = listed.row.upload.mapping[: len(listed.row.cells)]
    return [place for place, column in enumerate(mapping) if column in PERSON_COLUMNS]


def _person(listed: "ListedOrganization", cells: dict[str, str], upload: Import) -> PartnerContact:
    basis = named.basis_named(cells["person_basis"]) if cells["person_basis"] else upload.history.get("basis", "")
    if cells["person_basis"] and not basis:
        listed.remark("no_basis")
    name = _short(listed, "person_name", f"{cells['person_first_name']} {cells['person_name']}", TEXT_LENGTH)
    given_on = _past_day(listed, "person_given_on", cells["person_given_on"], upload)
    return PartnerContact(
        name=name,
        role=_short(listed, "person_role", cells["person_role"], TEXT_LENGTH),
        email=_detail(listed, "email", cells["person_email"], bool(basis)) or _mailbox_named(listed, name),
        phone=_detail(listed, "phone", cells["person_phone"], bool(basis)),
        basis=basis,
        given_on=given_on or listed.relationship.last_contact or timezone.localdate(),
    )


def _detail(listed: "ListedOrganization", kind: Kind, cell: str, is_wanted: bool) -> str:
    """The first, if the cell has several."""
    first = re.split(r"[;,|]|:::", cell)[0]
    value = normalize(kind, first, listed.fields.get("country", "")) if first else None
    if cell and not value and is_wanted:
        listed.remark("invalid", f"person_{kind}")
    return value.key if value else ""


def _mailbox_named(listed: "ListedOrganization", name: str) -> str:
    """Most lists have one column for all addresses. One that bears the person's name is theirs."""
    own = {word for word in words(name) if len(word) > 2} - set(words(listed.fields.get("name", "")))
    mailboxes = (value.key for value in listed.values.values() if value.kind == "email")
    return next((key for key in mailboxes if own.intersection(words(key.partition("@")[0]))), "")
