from functools import cache

import phonenumbers
from babel import Locale
from django.utils.translation import get_language

from organizations.values.text import fold


def country_choices() -> list[tuple[str, str]]:
    """ISO 3166 codes with their names in the reader's language."""
    return _choices((get_language() or "en")[:2])


def country_name(code: str) -> str:
    return Locale((get_language() or "en")[:2]).territories.get(code, code)


@cache
def _choices(language: str) -> list[tuple[str, str]]:
    names = Locale(language).territories
    return sorted(((code, names[code]) for code in phonenumbers.SUPPORTED_REGIONS), key=lambda pair: fold(pair[1]))
