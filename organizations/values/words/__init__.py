"""The words that belong to a language or a country, from the folders beside this file.

Each language has a folder with one file for each subject, and `en/` says what each table is for. `world/` holds what
belongs to no one language. A table such as "cues.phone" is the entries under that name in all the files together, so a
word that two languages share need stand in only one. Entries stand between commas. Unless a table says otherwise they
are folded: lower case, no accents, and a space for any punctuation.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def entries(name: str) -> list[str]:
    return _tables()[name]


@cache
def table(name: str) -> frozenset[str]:
    return frozenset(entries(name))


def tables_in(section: str) -> dict[str, list[str]]:
    prefix = f"{section}."
    return {name.removeprefix(prefix): listed for name, listed in _tables().items() if name.startswith(prefix)}


@cache
def phrases(*names: str) -> re.Pattern[str]:
    """Finds any entry of these tables in folded text, as whole words. In an entry, "*" lets a word go on."""
    return re.compile(rf"(?<![a-z0-9]){one_of(phrase for name in names for phrase in entries(name))}(?![a-z])")


def one_of(listed: Iterable[str]) -> str:
    """One pattern for these phrases, also within a word."""
    tree: dict[str, dict] = {}
    for phrase in sorted(listed, key=len, reverse=True):
        branch = tree
        for letter in phrase:
            branch = branch.setdefault(letter, {})
        branch[""] = {}
    return _pattern(tree)


def either(name: str) -> str:
    """One pattern for a table of patterns, the longest first."""
    return f"(?:{'|'.join(sorted(entries(name), key=len, reverse=True))})"


def any_of(*names: str) -> str:
    """One pattern for the entries of these tables as they are written, the longest first."""
    listed = sorted({entry for name in names for entry in entries(name)}, key=lambda entry: (-len(entry), entry))
    return f"(?:{'|'.join(map(re.escape, listed))})"


@cache
def _tables() -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}

    def gather(name: str, content: dict | list[str] | str) -> None:
        if isinstance(content, dict):
            for key, inner in content.items():
                gather(f"{name}.{key}".lstrip("."), inner)
        else:
            listed = content if isinstance(content, list) else map(str.strip, re.split(r"[,\n]", content))
            tables.setdefault(name, []).extend(filter(None, listed))

    for path in sorted(Path(__file__).parent.glob("*/*.toml")):
        gather("", tomllib.loads(path.read_text(encoding="utf-8")))
    return tables


def _pattern(tree: dict[str, dict]) -> str:
    """Phrases that begin alike share a branch, so that a long table is as quick as a short one."""
    special = {" ": r"[^a-z0-9\n]{1,3}", "*": "[a-z]{0,24}", "": ""}
    branches = [
        special.get(letter, re.escape(letter)) + (_pattern(rest) if letter else "") for letter, rest in tree.items()
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
