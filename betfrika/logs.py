"""Log lines say what went wrong and where in the code, never with whose data.

Any text in an argument, an exception's message or a request's path may be a name, a mailbox or a link's token. So
what is known to be harmless is let through, instead of what looks personal being taken out.
"""

import copy
import errno
import logging
import os
import re
import traceback
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from types import TracebackType
from typing import Any

from django.utils import translation

HIDDEN = "[…]"
OUR_PACKAGES = ("betfrika", "crawling", "organizations", "privacy")
# A code such as "no_answer", an exception's class, or a task's name.
HARMLESS = re.compile(rf"[a-z_]{{1,30}}|\w+(Error|Exception)|({'|'.join(OUR_PACKAGES)})[\w.]*\.tasks\.\w+")
# These loggers speak of connections and of our tasks' messages, which hold ids only. Their words are let through.
ABOUT_CONNECTIONS = ("celery.beat", "celery.worker.consumer", "django_celery_beat", "kombu", "psycopg.pool")
# For libraries that hand over a finished sentence: a mailbox, a path or URL, a long number.
SUSPECT = re.compile(r"(?<!\S)(?!(?:I/O|Input/output|TCP/IP)\s)[^\s@/]*[@/]\S*|\+?\d(?:[ .-]?\d){7,}")
# Their messages are about the set-up, and an operator needs them.
ABOUT_THE_SET_UP = {"ImproperlyConfigured", "InterfaceError", "OperationalError", "RedisError", "SchedulingError"}


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        if record.name == "celery.app.trace" and record.exc_info and isinstance(record.args, Mapping):
            record.msg, record.args = "Task %s failed", (record.args.get("name"),)  # the rest quotes the exception
        any_words = str(record.name).startswith(ABOUT_CONNECTIONS)
        if isinstance(record.args, Mapping):
            record.args = {name: _harmless(value, any_words) for name, value in record.args.items()}
        elif record.args:
            record.args = tuple(_harmless(value, any_words) for value in record.args)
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
        _kind, error, trace = ei  # Celery takes the traceback off the exception, and hands it over here only
        if _is_about_the_set_up(error):  # an outage repeats it every few seconds, and no code is at fault
            return _our_last_frame(trace) + _named(error)
        told: dict[int, str] = {}
        while error is not None and id(error) not in told:
            told[id(error)] = "".join(traceback.format_tb(trace)) + _named(error)
            error = error.__cause__ or error.__context__
            trace = getattr(error, "__traceback__", None)
        return "\n".join(reversed(told.values()))


def _harmless(value: object, any_words: bool = False) -> object:
    if isinstance(value, BaseException):
        return _named(value)
    if isinstance(value, Enum):  # its words stand in our code: so log `Fault(code)`, not its label
        with translation.override(None):
            return str(getattr(value, "label", value.name.lower()))
    if isinstance(value, int | float) or (isinstance(value, str) and (any_words or HARMLESS.fullmatch(value))):
        return value
    return HIDDEN


def _named(error: BaseException) -> str:
    name = type(error).__name__
    if _is_about_the_set_up(error):
        return f"{name}: {SUSPECT.sub(HIDDEN, ' '.join(str(error).split()))}"
    if isinstance(error, OSError) and type(error).__module__ == "builtins" and error.errno in errno.errorcode:
        return f"{name}: {os.strerror(error.errno or 0)}"  # the system's words, without the name of the file
    return name


def _is_about_the_set_up(error: BaseException) -> bool:
    return any(kind.__name__ in ABOUT_THE_SET_UP for kind in type(error).__mro__)


def _our_last_frame(trace: TracebackType | None) -> str:
    folders = tuple(f"{Path(__file__).parents[1] / package}{os.sep}" for package in OUR_PACKAGES)
    ours = [frame for frame in traceback.extract_tb(trace) if frame.filename.startswith(folders)]
    return "".join(traceback.format_list(ours[-1:]))
