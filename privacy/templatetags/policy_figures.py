from datetime import timedelta

from babel.lists import format_list
from babel.units import format_unit
from django import template
from django.utils.translation import get_language

register = template.Library()

# A unit, its length, and from how many on it is used: "24 hours" is more exact than "1 day".
UNITS = [
    ("year", timedelta(days=365), 1),
    ("day", timedelta(days=1), 2),
    ("hour", timedelta(hours=1), 1),
    ("minute", timedelta(minutes=1), 2),
]


@register.filter
def span(duration: timedelta) -> str:
    """A duration in the reader's language. It is a promise, so it is never rounded."""
    whole = (
        (duration // size, unit) for unit, size, fewest in UNITS if duration >= size * fewest and not duration % size
    )
    count, unit = next(whole, (duration.total_seconds(), "second"))
    # With Babel's no-break space, a narrow column would break the word itself.
    return format_unit(count, f"duration-{unit}", locale=get_language()).replace("\xa0", " ")


@register.filter
def spans(durations: list[timedelta]) -> str:
    return format_list([span(duration) for duration in durations], locale=get_language())


@register.filter
def megabytes(size: int) -> str:
    return format_unit(size / 1_000_000, "digital-megabyte", "short", locale=get_language())
