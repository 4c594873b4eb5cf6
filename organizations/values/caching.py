"""Remembering what was worked out for a word."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

LONGEST_WORD = 60  # characters

Function = TypeVar("Function", bound=Callable[..., Any])


def word_cache(maxsize: int) -> Callable[[Function], Function]:
    """`lru_cache` for a function of a word, but not for a long one: a whole page may be one word."""

    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize)(function)

        @wraps(function)
        def ask(word: str, *others: str) -> Any:
            return (cached if len(word) <= LONGEST_WORD else function)(word, *others)

        return cast(Function, ask)

    return decorate
