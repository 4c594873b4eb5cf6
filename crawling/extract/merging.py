"""Gathering what several pages show of one value, however each spells it."""

import re
from dataclasses import replace

from crawling.extract.evidence import Evidence
from organizations.values.addresses import street_key
from organizations.values.text import words
from organizations.values.types import Value

MAX_COMPARED = 60  # addresses; beyond that, only equal keys meet


def grouped(evidence: list[Evidence]) -> list[tuple[Value, list[Evidence]]]:
    groups: dict[tuple[str, str], list[Evidence]] = {}
    for item in evidence:
        groups.setdefault((item.value.kind, item.value.key), []).append(item)
    places = sorted(
        (key for key in groups if key[0] == "address"), key=lambda key: _fullness(groups[key][0].value), reverse=True
    )
    kept: list[tuple[str, str]] = []
    for key in places[:MAX_COMPARED]:
        if same := next((other for other in kept if _same_place(groups[other][0].value, groups[key][0].value)), None):
            groups[same] += groups.pop(key)
        else:
            kept.append(key)
    return [(_fullest(seen), seen) for seen in groups.values()]


def _fullness(place: Value) -> tuple[bool, bool]:
    return bool(place.parts["postcode"]), bool(re.search(r"\d", place.parts["street"]))


def _same_place(full: Value, other: Value) -> bool:
    """One may lack the postcode, the house number or the building's name."""
    codes = full.parts["postcode"], other.parts["postcode"]
    if codes[0] != codes[1] if all(codes) else words(full.parts["city"])[:1] != words(other.parts["city"])[:1]:
        return False
    keys = [street_key(value.parts["street"]) for value in (full, other)]
    names = [key.rstrip("0123456789-") for key in keys]
    numbers = [key.removeprefix(name) for key, name in zip(keys, names, strict=True)]
    return (names[0] in names[1] or names[1] in names[0]) and (numbers[0] == numbers[1] or not all(numbers))


def _fullest(seen: list[Evidence]) -> Value:
    """The first spelling, or a registration's longest, with all that the others add."""
    values = [item.value for item in seen]
    value = max(values, key=lambda value: len(value.text)) if values[0].kind == "registration" else values[0]
    parts = {name: part for other in values for name, part in other.parts.items() if part} | value.parts
    if value.kind == "address":
        uses = {
            item.value.parts.get("use", "mail" if item.place in ("legal", "footer", "data") else "") for item in seen
        }
        parts["use"] = "meeting" if "meeting" in uses and "mail" not in uses else "mail"
    return replace(value, parts=parts)
