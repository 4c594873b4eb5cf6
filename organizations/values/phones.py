"""Telephone numbers as people write them."""

import re
from functools import lru_cache

import phonenumbers
from phonenumbers import PhoneNumberType

from organizations.values.countries import AFRICA
from organizations.values.types import Value
from organizations.values.words import tables_in

OVERSEAS = tables_in("overseas_numbers")
# A country's code, the digits that it has put before some of its numbers, and those numbers as they were.
RENUMBERINGS = [
    (str(phonenumbers.country_code_for_region(name[:2])), name.partition(".")[2], re.compile(old))
    for name, (old,) in tables_in("renumbering").items()
]
TRUNK_ZERO = re.compile(r"^[(+\s]*(?:00\s?)?([1-9]\d{0,2})\)?[\s.-]*\(\s?0\s?\)")
EXTENSION = re.compile(r"(?<=\d{2})\s?(?:/\s?-\d{1,4}|(?:ext|x|poste|dw)\.? ?\d{1,5})$", re.IGNORECASE)
NUMBER = re.compile(r"\(?\+{0,2}[\d\s()./\-–—‑‐−·•]{6,40}")


def phone(raw: str, country: str = "") -> Value | None:
    """The number in E.164. It may have lost its leading zero or its plus sign, as in a spreadsheet."""
    country = country.upper()
    written = NUMBER.search(EXTENSION.sub("", re.sub(r"(?<=\d{7})\.0$", "", raw.strip()[:200])))
    if not written:
        return None
    number = e164(written[0], country)
    if written[0].lstrip("(")[:1] not in "0+" and (with_plus := e164(f"+{written[0]}", "")):
        # German numbers vary in length, so "49221…" is valid either way; read as national, it doubles the code.
        number = with_plus if not number or (len(with_plus) > 11 and country_of(with_plus) == country) else number
    return Value("phone", number, number) if number else None


@lru_cache(maxsize=4096)
def e164(written: str, country: str) -> str:
    """The number as dialled from abroad, or "" if no country has such a number."""
    written = TRUNK_ZERO.sub(r"+\1", written.strip())
    digits = re.sub(r"\D", "", written)
    if "+" in written[:3] or digits.startswith("00"):
        digits = f"+{digits.lstrip('0')}"
    try:
        number = phonenumbers.parse(digits, country.upper() or None)
    except phonenumbers.NumberParseException:
        return ""
    if not phonenumbers.is_valid_number(number):
        as_written = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        if (today := renumbered(as_written)) != as_written:
            return e164(today, "")
        overseas = OVERSEAS.get(country.upper(), ()) if digits[0] == "0" else ()
        return next(filter(None, (e164(written, land) for land in overseas)), "")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def renumbered(e164: str) -> str:
    """With the digits that its country has since put before such a number, if any."""
    for code, added, was in RENUMBERINGS:
        if e164.startswith(f"+{code}") and was.fullmatch(old := e164.removeprefix(f"+{code}")):
            return f"+{code}{added}{old}"
    return e164


def before_renumbering(e164: str) -> str:
    """The number as it was, or "" if it has not changed."""
    for code, added, was in RENUMBERINGS:
        if e164.startswith(f"+{code}{added}") and was.fullmatch(old := e164.removeprefix(f"+{code}{added}")):
            return f"+{code}{old}"
    return ""


@lru_cache(maxsize=1024)
def country_of(e164: str) -> str:
    try:
        return phonenumbers.region_code_for_number(phonenumbers.parse(e164)) or ""
    except phonenumbers.NumberParseException:
        return ""


@lru_cache(maxsize=1024)
def is_mobile(e164: str) -> bool:
    return phonenumbers.number_type(phonenumbers.parse(e164)) == PhoneNumberType.MOBILE


def is_private_mobile(e164: str) -> bool:
    """A mobile in a country where that is usually somebody's own."""
    return is_mobile(e164) and country_of(e164) not in AFRICA


def dials_without_zero(country: str) -> bool:
    """Whether numbers are written without a leading zero there, as in Senegal or Luxembourg."""
    return phonenumbers.ndd_prefix_for_region(country, True) != "0"
