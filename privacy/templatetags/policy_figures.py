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
    for unit, length, fewest in UNITS:
        if duration >= length * fewest and not duration % length:
            return format_unit(duration // length, f"duration-{unit}", locale=get_language())
    return format_unit(duration.total_seconds(), "duration-second", locale=get_language())


@register.filter
def spans(durations: list[timedelta]) -> str:
    return format_list([span(duration) for duration in durations], locale=get_language())


@register.filter
def megabytes(size: int) -> str:
    return format_unit(size / 1_000_000, "digital-megabyte", "short", locale=get_language())
