"""A slip in a file of words raises no error by itself: the word is just never found."""

import tomllib
from pathlib import Path

import pytest

from organizations.values import words
from organizations.values.text import fold

FOLDER = Path(words.__file__).parent
OWNERS = sorted(FOLDER.glob("*/owners.toml"))


def tables(path):
    sections = tomllib.loads(path.read_text(encoding="utf-8"))
    return {f"{section}.{name}": entries for section, inner in sections.items() for name, entries in inner.items()}


@pytest.mark.parametrize("path", OWNERS, ids=lambda path: path.parent.name)
def test_each_table_of_cues_is_one_that_the_code_reads(path):
    root = FOLDER.parents[2]
    code = "".join(
        one.read_text(encoding="utf-8") for app in ("crawling", "organizations") for one in (root / app).rglob("*.py")
    )
    named = [name for name in tables(path) if not name.startswith("roles.")]
    assert [name for name in named if f'{name}"' not in code and f"{name}'" not in code] == []


@pytest.mark.parametrize("path", OWNERS, ids=lambda path: path.parent.name)
def test_the_words_have_no_capital_and_no_accent(path):
    assert [
        name for name, entries in tables(path).items() if isinstance(entries, str) and fold(entries) != entries
    ] == []
