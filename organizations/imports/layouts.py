"""The exports and extracts that layouts.toml describes, and which of them a list is."""

import fnmatch
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from organizations.values.text import words

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STAGES: dict[str, str] = _TABLES.pop("stages")


@dataclass(frozen=True)
class Layout:
    """layouts.toml explains the fields."""

    key: str
    title: str
    signs: str
    columns: dict[str, str]
    needs: str = "*"
    private: str = ""
    private_labels: str = ""
    work_labels: str = ""
    no_offers: str = ""
    person_rows: dict[str, str] = field(default_factory=dict)
    gone: dict[str, str] = field(default_factory=dict)
    linked: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, list[str]] = field(default_factory=dict)
    register: bool = False
    unquoted: bool = False
    country: str = ""
    kind: str = ""
    street_joined_by: str = ", "
    street_words: str = ""
    regions: str = ""


LAYOUTS = {key: Layout(key, **about) for key, about in _TABLES.items()}


def layout_of(headers: Sequence[str]) -> Layout | None:
    for layout in LAYOUTS.values():
        is_signed = len(places(layout.signs, headers)) > 1
        if is_signed and places(layout.columns["name"], headers) and places(layout.needs, headers):
            return layout
    return None


def places(listed: str, headers: Sequence[str]) -> list[int]:
    """Where the listed headers stand, in the order in which they are listed."""
    found = [place for place, header in enumerate(headers) if is_among(header, listed)]
    return sorted(found, key=lambda place: [is_among(headers[place], one) for one in listed.split(",")].index(True))


def is_among(text: str, listed: str) -> bool:
    return bool(listed and _pattern(listed).match(folded(text[:200])))


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    return " ".join(words(text))


@cache
def _pattern(listed: str) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(entry.strip()) for entry in listed.split(",")))
