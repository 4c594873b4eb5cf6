"""Two ways to write a table of words, so that adding a language needs no programming."""

import re


def table(text: str) -> frozenset[str]:
    """Words apart by white space."""
    return frozenset(text.split())


def phrases(text: str) -> re.Pattern[str]:
    """Phrases apart by commas or lines, to be found in folded text as whole words; "*" lets a word go on."""
    found = sorted({phrase.strip() for phrase in re.split(r"[,\n]", text)} - {""}, key=len, reverse=True)
    tree: dict[str, dict] = {}
    for phrase in found:
        branch = tree
        for letter in phrase:
            branch = branch.setdefault(letter, {})
        branch[""] = {}
    return re.compile(rf"(?<![a-z0-9]){_pattern(tree)}(?![a-z])")


def _pattern(tree: dict[str, dict]) -> str:
    """Phrases that begin alike share a branch, so that a long table is as quick as a short one."""
    special = {" ": r"[^a-z0-9\n]{1,3}", "*": "[a-z]{0,24}", "": ""}
    branches = [
        special.get(letter, re.escape(letter)) + (_pattern(rest) if letter else "") for letter, rest in tree.items()
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
