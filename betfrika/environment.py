"""Reading settings from the environment. A value that makes no sense stops the program with one line."""

import contextlib
import os
import secrets
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import environ

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

env = environ.FileAwareEnv()  # NAME_FILE names a file that holds the value of NAME
SWITCH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def text(name: str, default: str = "") -> str:
    """An empty value counts as none."""
    try:
        return env.ENVIRON.get(name, "").strip() or default
    except OSError as error:
        sys.exit(f"The file that {name}_FILE names cannot be read: {error.strerror}.")


def parsed(name: str, default: str, parse: Callable[[str], Value], expected: str) -> Value:
    try:
        return parse(text(name, default))
    except (ValueError, LookupError, OSError):
        sys.exit(f"{name} must be {expected}.")  # without the value, which may hold a password


def number(name: str, default: Number, least: int, most: int = 1_000_000) -> Number:
    def parse(written: str) -> Number:
        value = type(default)(written)
        if not least <= value <= most:
            raise ValueError
        return value

    kind = "a whole number" if isinstance(default, int) else "a number"
    return parsed(name, str(default), parse, f"{kind} from {least} to {most}")


def switch(name: str) -> bool:
    return parsed(name, "false", lambda written: SWITCH[written.lower()], "true or false")


def time_zone(name: str, default: str) -> str:
    return parsed(name, default, lambda written: ZoneInfo(written).key, f"a time zone such as {default}")


def database(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ValueError
    return env.db_url_config(url)


def stored_secret(path: Path) -> str:
    """The secret in this file, which is made on first use and readable by its owner alone."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, contextlib.suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)  # of two processes that start together, one wins
    return path.read_text().strip()
