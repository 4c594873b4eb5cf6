"""Phone numbers as a sheet leaves them: without their zero or plus sign, or with the area code in another column.

A wrong number is worse than none, so one that can be read in two ways is left out unless the row's place decides.
"""

import re

import phonenumbers

from organizations.values.phones import NUMBER, dials_without_zero, e164
from organizations.values.text import words
from organizations.values.words import tables_in

# In digits, and without the leading zero.
SHORTEST_WITH_AREA_CODE = 8
LONGEST_WITHOUT_AREA_CODE = 8
LONGEST_NATIONAL = 11
SHORTEST_WITH_COUNTRY_CODE = 10
POSTCODES_OF_LIKE_AREAS = tables_in("area_codes_like_the_country_code")
BARE = re.compile(r"[^\d+]*([1-9].*)", re.DOTALL)  # a number that begins with neither a zero nor a plus sign


class Unclear(Exception):
    """Its argument is a key of `rows.PROBLEMS`."""


def with_area_code(number: str, code: str, country: str) -> str:
    """`code` is the cell of the column for the area code, which some lists use for the country's."""
    bare, digits = BARE.fullmatch(number), re.sub(r"\D", "", code)
    if digits and (code.lstrip("( ").startswith(("+", "00")) or digits == _country_code(country)):
        is_whole = re.match(r"[^\d+]*(\+|00)", number)
        is_country_alone = int(digits) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE
        return number if is_whole or not (bare or is_country_alone) else f"+{code.lstrip('(+0 ')} {number}"
    if not bare or (country and dials_without_zero(country) and not digits):
        return number
    local = _digits(bare[1])
    if len(local) > LONGEST_WITHOUT_AREA_CODE and (not digits or local.startswith(digits.lstrip("0"))):
        return number  # it has its area code, and has only lost the zero
    if not digits or len(local) > LONGEST_WITHOUT_AREA_CODE:
        raise Unclear("no_area_code")
    zero = "" if country and dials_without_zero(country) else "0"
    return f"{zero}{digits.lstrip('0')} {bare[1]}"


def restored(number: str, country: str, town: str, postcode: str) -> str:
    """With the zero or the plus sign that it has lost, where reading it depends on which."""
    if not (bare := BARE.fullmatch(number)) or dials_without_zero(country):
        return number
    digits, code = _digits(bare[1]), _country_code(country)
    if len(digits) < SHORTEST_WITH_AREA_CODE and e164(f"0{digits}", country):
        raise Unclear("no_area_code")
    if not digits.startswith(code):
        return number
    national, international = e164(f"0{digits}", country), e164(f"+{digits}", "")
    if not (national and international):
        return national or international or number
    if len(digits) > LONGEST_NATIONAL or re.match(rf"{code}\D", bare[1]):
        return international
    if postcode and country in POSTCODES_OF_LIKE_AREAS:
        if not postcode.startswith(tuple(POSTCODES_OF_LIKE_AREAS[country])):
            return international
        if len(digits) < SHORTEST_WITH_COUNTRY_CODE:
            return national
    in_town = [one for one in (national, international) if town and _is_in(town, one)]
    if len(in_town) != 1:
        raise Unclear("two_readings")
    return in_town[0]


def readings(number: str, country: str) -> set[str]:
    """All that an unclear number may stand for. An objection to any of them counts."""
    digits = _digits(number)
    return set(filter(None, [e164(f"0{digits}", country), e164(f"+{digits}", "")]))


def _digits(number: str) -> str:
    written = NUMBER.match(number)
    return re.sub(r"\D", "", written[0] if written else number)


def _country_code(country: str) -> str:
    return str(phonenumbers.country_code_for_region(country))


def _is_in(town: str, number: str) -> bool:
    from phonenumbers import geocoder  # its tables are large, and few lists need them

    parsed = phonenumbers.parse(number)
    areas = (geocoder.description_for_number(parsed, language) for language in ("de", "en"))
    return any(words(area)[:1] == words(town)[:1] for area in areas)
