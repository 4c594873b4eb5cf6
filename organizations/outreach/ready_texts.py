"""Texts that staff can start from. They stand in ready_texts.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FALLBACK = "en"  # for a language that the file lacks


def offer(name: str) -> dict[str, dict[str, str]]:
    """A subject and a body for each language, as a mailing holds them."""
    return {language: dict(text) for language, text in _table()["offers"][name].items()}


def reminder(number: int, language: str) -> str:
    texts = _table()["reminders"][number - 1]
    return texts.get(language) or texts[FALLBACK]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
