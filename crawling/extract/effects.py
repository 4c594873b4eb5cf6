"""What a script does to its page."""

from dataclasses import dataclass, field
from typing import NamedTuple

THIS = "this"  # in place of a selector: the element whose attribute holds the script


class Change(NamedTuple):
    selector: str
    part: str  # "html" or "href"
    value: str | None
    adds: bool = False


@dataclass
class Effects:
    written: list[str | None] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)  # where it sends the visitor
    targets_on_condition: list[str] = field(default_factory=list)
    windows: list[str] = field(default_factory=list)  # what it opens beside the page
