"""What the words in a list's cells stand for: stages, priorities, offers, reasons to keep a person, and colleagues."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import TextChoices
from django.utils import translation

from organizations.forms import OwnerField
from organizations.imports import dates
from organizations.models import Organization
from organizations.models.outreach import Offer, PartnerContact
from organizations.values.text import words
from organizations.values.words import entries, tables_in

LONGEST = 100  # of a cell, only so many characters are looked at
# Any sign but plain punctuation and a tick may turn the words around: "Partner?", "Partner (-)", "Interested 👎".
# So may a nought, and a span of years tells of something that has ended.
DOUBT = re.compile(r"[^\w\s.,:;!'’\"/()–—✓✔✅\ufe0f\u0300-\u036f-]|\([-–—]\)|(?<![\d:])\b0\W*$|\d{4} ?[-–—/] ?\d{4}")
NUMBERING = re.compile(r"^\d{1,2}\W+")  # as in "2 - Contacted"


def phrase(text: str) -> str:
    """Equal for "Im Gespräch" and "im Gespraech.". A mark without letters stays as it is."""
    return re.sub(r"(?<=[aou])e", "", " ".join(words(text[:LONGEST]))) or text[:LONGEST].strip()


@cache
def phrases(*tables: str) -> frozenset[str]:
    return frozenset(phrase(entry) for table in tables for entry in entries(table))


def is_nothing(text: str) -> bool:
    return not text.strip("-–—/.? ") or phrase(text) in phrases("lists.nothing")


@lru_cache(maxsize=1024)
def stage_named(text: str) -> str:
    """Also with its number or its date: "2 - Contacted", "Partner since 2019", "Refus (mars 2025)"."""
    if DOUBT.search(text):
        return ""
    stages, parts = _names("list_stages", Organization.Stage), phrase(NUMBERING.sub("", text)).split()
    while parts and " ".join(parts) not in stages:
        last = parts.pop()
        if not (last.isdecimal() or last in phrases("history.stage_fillers") or dates.is_month(last)):
            return ""
    return stages.get(" ".join(parts), "")


def stage_cell(header: str, cell: str) -> str:
    """What a cell says about the stage. A yes or a no says it together with its header."""
    text, header = " ".join(cell[:LONGEST].split()), header.rstrip("? ")
    if not ((stage := stage_named(header)) and is_yes_or_no(text)):
        return "" if is_nothing(text) else text
    if _is_yes(text):
        return header
    # "Partner: no" says nothing, but "Interested: no" may be a refusal.
    return f"{header}: {text}" if stage == Organization.Stage.IN_TALKS else ""


def is_yes_or_no(text: str) -> bool:
    return _is_yes(text) or phrase(text) in phrases("history.no")


def _is_yes(text: str) -> bool:
    """Under "Partner since" or "Declined on", so is a year or a day. Any other number may be a file's."""
    if text.isdecimal() and len(text) > 1:
        return len(text) == 4 and int(text) in dates.YEARS
    return phrase(text) in phrases("history.yes") or dates.is_bare(text)


def priority_named(text: str) -> str:
    names = _names("list_priorities", Organization.Priority)
    return names.get(phrase(text)) or names.get(phrase(NUMBERING.sub("", text)), "")


def offer_named(text: str) -> str:
    return _names("list_offers", Offer).get(phrase(text), "")


def basis_named(text: str) -> str:
    return _names("list_bases", PartnerContact.Basis).get(phrase(text), "")


@cache
def _names(section: str, choices: type[TextChoices]) -> dict[str, str]:
    """The words of the tables, and those that an export writes in any language."""
    found = {phrase(name): code for code, names in tables_in(section).items() for name in names}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {phrase(str(text)): code for code, label in choices.choices for text in (code, label)}
    return found


class Accounts:
    """The colleagues who can own a record, by whatever names only one of them."""

    def __init__(self) -> None:
        self.users: list[User] = list(OwnerField().queryset or ())
        self.by_name: dict[str, set[int]] = defaultdict(set)
        for user in self.users:
            for name in filter(None, _names_of(user)):
                self.by_name[_in_any_order(name)].add(user.pk)

    def named(self, text: str) -> int | None:
        by_username = {user.pk for user in self.users if user.username == text}
        found = by_username or self.by_name.get(_in_any_order(text), set())
        return next(iter(found)) if len(found) == 1 else None


def _names_of(user: User) -> Iterable[str]:
    yield from (user.username, user.email, user.get_full_name(), user.first_name, user.last_name)
    if user.first_name and user.last_name:
        yield from (f"{user.first_name} {user.last_name[0]}", f"{user.first_name[0]} {user.last_name}")


def _in_any_order(name: str) -> str:
    return " ".join(sorted(phrase(name).split()))
