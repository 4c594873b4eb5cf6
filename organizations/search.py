"""Finding organizations by what staff type. A personal value finds nothing."""

import re

from django.db.models import Q

from organizations.models import Contact, Organization
from organizations.values.earlier import keys_of
from organizations.values.keys import SPELLED_UMLAUT
from organizations.values.phones import renumbered
from organizations.values.text import fold, words
from organizations.values.types import Kind, Value

MAX_WORDS = 12
URL_START = re.compile(r"^(?:https?://)?(?:www\.)?")
URL = re.compile(r"^https?://([^/?#\s]+)\S*$")
NUMBER = re.compile(r"[(+]*(?:[\s()./-]*\d){6,}")


def matching(typed: str) -> Q:
    """Whatever the accents and case: by name, town, website and description, or by mailbox or number."""
    term = fold(typed.strip())
    if "@" in term:
        return _by_detail("email", typed.strip().lower().removeprefix("mailto:"), term)
    if NUMBER.fullmatch(term):
        # Stored numbers begin with their country's code, in place of the zeros that people dial.
        return _by_detail("phone", re.sub(r"\(0\)|\D", "", term).lstrip("0") or term, term)
    wanted = words(URL_START.sub("", URL.sub(r"\1", term)))[:MAX_WORDS]
    return Q(*map(_by_word, wanted)) if wanted else Q(pk__in=[])


def by_name(typed: str) -> Q:
    wanted = words(typed)[:MAX_WORDS]
    return Q(*(_by_word(word, "sort_name") for word in wanted)) if wanted else Q(pk__in=[])


def _by_word(word: str, column: str = "search_text") -> Q:
    plain = SPELLED_UMLAUT.sub("", word)  # "muenchen" finds München
    spellings = [word, plain] if plain != word and len(plain) > 4 else [word]
    return Q(*((f"{column}__contains", one) for one in spellings), _connector=Q.OR)


def _by_detail(kind: Kind, part: str, name: str) -> Q:
    """Descriptions are left out here, as one may quote a person's mailbox or number."""
    # Each inner query reads one narrow index instead of its whole table.
    spellings = keys_of(Value(kind, part, part)) if kind == "email" else [part, renumbered(f"+{part}")[1:]]
    alike = Contact.objects.filter(
        Q(*(("key__contains", one) for one in spellings), _connector=Q.OR), kind=kind
    ).values("pk")
    named = Organization.objects.filter(sort_name__contains=name).values("pk")
    shown = Contact.objects.generic().shown().filter(pk__in=alike)
    return Q(pk__in=shown.values("organization")) | Q(pk__in=named)
