"""Log lines say what went wrong and where in the code, never with whose data.

Any text in an argument, an exception's message or a request's path may be a name, a mailbox or a link's token. So
what is known to be harmless is let through, instead of what looks personal being taken out.
"""

import copy
import logging
import re
import traceback
from collections.abc import Mapping
from typing import Any

HIDDEN = "[…]"
# A code such as "no_answer", an exception's class, or a task's name.
HARMLESS = re.compile(r"[a-z_]{1,30}|\w+(Error|Exception)|(betfrika|crawling|organizations|privacy)[\w.]*\.tasks\.\w+")
# For libraries that hand over a finished sentence: a mailbox, a path or URL, a long number.
SUSPECT = re.compile(r"(?<!\S)[^\s@/]*[@/]\S*|\+?\d(?:[ .-]?\d){7,}")
# Their messages are about the set-up, and an operator needs them.
ABOUT_THE_SET_UP = {"ImproperlyConfigured", "OperationalError"}


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        if isinstance(record.args, Mapping):
            record.args = {name: _harmless(value) for name, value in record.args.items()}
        elif record.args:
            record.args = tuple(map(_harmless, record.args))
        if not isinstance(record.msg, str):
            record.msg = _harmless(record.msg)
        try:
            message = SUSPECT.sub(HIDDEN, record.getMessage())
        except (TypeError, ValueError, KeyError):  # logging would report this with the arguments in full
            message = SUSPECT.sub(HIDDEN, str(record.msg))
        if status := getattr(record, "status_code", None):
            message = f"HTTP {status}"
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            message += f" (/{match.route})"
        record.msg, record.args, record.exc_text = message, None, None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        error, chain = ei[1], list[BaseException]()
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join("".join(traceback.format_tb(one.__traceback__)) + _named(one) for one in reversed(chain))


def _harmless(value: object) -> object:
    if isinstance(value, BaseException):
        return _named(value)
    if isinstance(value, int | float) or (isinstance(value, str) and HARMLESS.fullmatch(value)):
        return value
    return HIDDEN


def _named(error: BaseException) -> str:
    name = type(error).__name__
    if ABOUT_THE_SET_UP & {kind.__name__ for kind in type(error).__mro__}:
        return f"{name}: {SUSPECT.sub(HIDDEN, str(error))}"
    return name
