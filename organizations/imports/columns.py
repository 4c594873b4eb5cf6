"""Recognizing columns, kinds, countries and languages by their names."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from organizations.countries import country_choices
from organizations.imports import history
from organizations.models import Organization
from organizations.values.text import fold, words
from organizations.values.words import entries, phrases, tables_in

LABELS = {
    "name": _("name"),
    "kind": _("kind"),
    "street": _("street"),
    "doubtful_street": _("street (may be a home)"),
    "house_number": _("house number"),
    "postcode": _("postcode"),
    "city": _("town"),
    "country": _("country"),
    "website": _("website"),
    "link": _("link to their website or mailbox"),
    "email": _("e-mail address"),
    "area_code": _("area code"),
    "phone": _("phone number"),
    "form": _("contact form"),
    "social": _("social account"),
    "registration": _("registration number"),
    "vat": _("VAT number"),
    "legal_form": _("legal form"),
    "description": _("description"),
    "denomination": _("denomination"),
    "origin": _("origin of the community"),
    "chosen_origins": _("countries of origin"),
    "languages": _("languages"),
    "no_advertising": _("notice against advertising"),
    "postal_town": _("town of the postal address"),
    "other_addresses": _("other addresses"),
    "note": _("note"),
    **history.LABELS,
}
# Headers with two meanings: the first of these columns that the list has no better header for.
AMBIGUOUS_HEADERS = {
    "gemeinde": ["name", "city"],
    "gemeente": ["name", "city"],
    "denomination": ["name", "denomination"],
}
REPEATABLE = history.REPEATABLE.union(
    ["link", "email", "area_code", "phone", "social", "form", "registration", "vat", "other_addresses", "note"]
)
ROLE = phrases("cues.role")
BRITISH_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}")


def key(text: str) -> str:
    """Equal for "E-Mail" and "email", "Straße" and "Strasse", "Österreich" and "Oesterreich"."""
    letters = "".join(words(text[:200].replace("°", "o")))
    return re.sub(r"(?<=[aou])e", "", letters) if len(letters) > 3 else letters  # a code such as "AE" stays whole


@cache
def keys(table: str) -> frozenset[str]:
    return frozenset(map(key, entries(table)))


def guess_mapping(headers: Sequence[str]) -> list[str]:
    """The column that each header stands for, or ""."""
    names = [_header_key(header[:200]) for header in headers]
    bare = keys("lists.bare_name_headers")
    others = set(names) - bare - AMBIGUOUS_HEADERS.keys()
    if has_first_names(headers) or "name" in map(_headers().get, others):  # then a bare "Name" is a person's
        names = ["" if name in bare else name for name in names]
    mapping = [""] * len(names)
    plain = set(names) - AMBIGUOUS_HEADERS.keys()
    meanings = [(name, [column]) for name, column in _headers().items() if name in plain]
    for name, columns in [*meanings, *AMBIGUOUS_HEADERS.items()]:
        for place in (place for place, found in enumerate(names) if found == name):
            mapping[place] = next((one for one in columns if one in REPEATABLE or one not in mapping), "")
    for place, name in enumerate(names[1:], 1):
        if mapping[place - 1] == "street" and name in keys("lists.number_headers") and "house_number" not in mapping:
            mapping[place] = "house_number"
    return mapping


def names_organizations(mapping: Sequence[str]) -> bool:
    """Whether a list can be imported under this mapping. One of bare websites is named by them."""
    return "name" in mapping or ("website" in mapping and "person_name" not in mapping)


def has_first_names(headers: Sequence[str]) -> bool:
    return any(key(header) in keys("lists.first_name_headers") for header in headers)


def is_bare_name(header: str) -> bool:
    return key(header) in keys("lists.bare_name_headers")


def is_vague(header: str) -> bool:
    return key(header) in keys("list_vague_columns.name")


def is_foreign(header: str) -> bool:
    """Whether a header speaks of a person, something private or a fax."""
    return not keys("lists.foreign_words").isdisjoint(map(key, words(header))) or bool(ROLE.search(fold(header)))


def is_nothing(cell: str) -> bool:
    return key(cell) in keys("lists.nothing") or key(cell) in ("", "0")


def is_yes(cell: str) -> bool:
    return key(cell) in keys("lists.yes")


def is_yes_or_no(cell: str) -> bool:
    return is_yes(cell) or key(cell) in keys("lists.no")


@lru_cache(maxsize=1024)
def kind_named(text: str) -> str:
    return _kinds().get(key(text), "")


@lru_cache(maxsize=1024)
def country_named(text: str) -> str:
    return _countries().get(key(text), "")


@lru_cache(maxsize=1024)
def language_named(text: str) -> str:
    return _languages().get(key(text), "")


def _header_key(header: str) -> str:
    """Without its number or aside: "Phone 2" and "Phone (office)" are phones."""
    if (whole := key(header)) in _headers():
        return whole
    return "" if is_foreign(header) else key(re.sub(r"\(.*\)|\d+\W*$", "", header))


def _spellings(sections: Sequence[str], labels: Mapping[str, StrOrPromise]) -> dict[str, str]:
    found = {key(name): code for section in sections for code, names in tables_in(section).items() for name in names}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for code, label in labels.items():
                found.setdefault(key(str(label)), code)
    return found


@cache
def _headers() -> dict[str, str]:
    spellings = _spellings(["list_plainest_columns", "list_columns", "list_vague_columns"], LABELS)
    return spellings | {key(column): column for column in LABELS if key(column) not in spellings}


@cache
def _kinds() -> dict[str, str]:
    return _spellings(["list_kinds"], dict(Organization.Kind.choices))


def _locales() -> list[str]:
    """Those of the screens last, so that their names win."""
    return [*entries("lists.locales"), *(code for code, _name in settings.LANGUAGES)]


@cache
def _countries() -> dict[str, str]:
    codes = dict(country_choices())
    aliases = get_global("territory_aliases").items()
    found = {key(alias): to[0] for alias, to in aliases if len(alias) == 3 and alias.isalpha() and to[0] in codes}
    for language in _locales():
        found |= {key(name): code for code, name in Locale(language).territories.items() if code in codes}
    return found | _spellings(["country_names_in_lists"], {}) | {code.lower(): code for code in codes}


@cache
def _languages() -> dict[str, str]:
    names = [pair for language in _locales() for pair in Locale(language).languages.items()]
    return {key(name): code for code, name in names if "_" not in code} | {c: c for c, _name in names if "_" not in c}
