"""Dates as lists spell them, and whether the day or the month comes first."""

import re
from datetime import date, timedelta
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from django.conf import settings
from django.utils import timezone

from organizations.values.text import fold

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
TIME = re.compile(
    r"(?:(?<=\d)t|\s)\d{1,2}(?::\d\d(?::\d\d(?:\.\d+)?)?|\s?[hu](?:\d\d)?\b|\.\d\d\s?u(?:hr|ur)|\s?[ap]m\b).*"
)
NUMBERS = re.compile(r"(\d{1,2}) ?([./ -]) ?(\d{1,2}) ?[./ -] ?(\d{4}|\d\d)")
YEAR_FIRST = re.compile(r"(\d{4})[./ -](\d{1,2})[./ -](\d{1,2})|(\d{4})(\d\d)(\d\d)")
MONTH_AND_YEAR = re.compile(r"(\d{1,2})[./-](\d{4})")
SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # a spreadsheet's count of days, from 1954 to 2091
SERIAL_ZERO = date(1899, 12, 30)
YEARS = range(1950, 2100)  # programs write a year far outside for "no date"
YEARS_AHEAD = 10  # a year of two digits that would be later than this is one of the last century
LONGEST = 60


def read(text: str, order: str = "") -> date | None:
    """None if it is no date, or one of two and there is no `order` to choose by."""
    found = readings(text)
    days = set(found.values())
    return days.pop() if len(days) == 1 else found.get(order)


def order_shown_by(text: str) -> str:
    """A date such as 25/03/2026 can be read in one way only, and so tells how its column is written."""
    found = readings(text)
    return next(iter(found)) if len(found) == 1 else ""


def is_ambiguous(text: str) -> bool:
    return len(set(readings(text).values())) > 1


def is_bare(text: str) -> bool:
    """A date with no word beside it but its month."""
    return bool(readings(text)) and all(map(is_month, re.findall(r"[a-z]{3,}", fold(text))))


def is_month(word: str) -> bool:
    return word in _months()


@cache
def order_in(country: str) -> str:
    """Empty where the year comes first, since people there write the other two in either order."""
    try:
        pattern = Locale.parse(f"und_{country}").date_formats["short"].pattern
    except (UnknownLocaleError, ValueError):
        return ""
    return {"d": DAY_FIRST, "M": MONTH_FIRST}.get(pattern[0], "")


def readings(text: str) -> dict[str, date]:
    """The day that it means under each order. One that does not depend on the order stands under ""."""
    return _readings(text, timezone.now().year) if len(text) <= LONGEST else {}


@lru_cache(maxsize=4096)
def _readings(text: str, this_year: int) -> dict[str, date]:
    text = TIME.sub("", " ".join(fold(text).split())).strip(" ,.'")
    if serial := SERIAL.fullmatch(text):
        return {"": SERIAL_ZERO + timedelta(int(serial[1]))}
    if parts := _alone(YEAR_FIRST, text):
        year, month, day = filter(None, parts.groups())
        found = {"": _day(year, month, day, this_year)}
    elif parts := _alone(NUMBERS, text):
        first, separator, second, year = parts.groups()
        found = {DAY_FIRST: _day(year, second, first, this_year)}
        if separator != "." or not found[DAY_FIRST]:  # whoever writes dots puts the day first
            found[MONTH_FIRST] = _day(year, first, second, this_year)
    elif parts := MONTH_AND_YEAR.fullmatch(text):
        found = {"": _day(parts[2], parts[1], "1", this_year)}
    else:
        found = {"": _with_month_name(text, this_year)}
    return {order: day for order, day in found.items() if day}


def _alone(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Words may stand around a date, such as its weekday, but no other number."""
    return pattern.fullmatch(re.sub(r"^\D+|\D+$", "", text))


def _with_month_name(text: str, this_year: int) -> date | None:
    months = [_months()[word] for word in re.findall(r"[a-z]+", text) if word in _months()]
    if not months:
        return None
    month = str(months[-1])  # in "mar. 3 nov. 2026", the first is a Tuesday
    match re.findall(r"\d+", text):
        case [year] if len(year) == 4:
            return _day(year, month, "1", this_year)
        case [year, day] if len(year) == 4:
            return _day(year, month, day, this_year)
        case [day, year]:
            return _day(year, month, day, this_year)
    return None


def _day(year: str, month: str, day: str, this_year: int) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= this_year + YEARS_AHEAD else 1900
    try:
        return date(number, int(month), int(day)) if number in YEARS else None
    except (ValueError, OverflowError):
        return None


@cache
def _months() -> dict[str, int]:
    """The number of each name, in the languages of the screens."""
    found = {"mrz": 3, "maerz": 3, "fev": 2, "janner": 1}  # from spreadsheets, plain keyboards and Austria
    for language, _name in settings.LANGUAGES:
        for widths in Locale(language).months.values():
            for width in ("wide", "abbreviated"):
                found |= {fold(name).strip("."): number for number, name in widths[width].items()}
    return found
