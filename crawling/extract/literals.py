"""What JavaScript's own text functions make of literals. None stands for an unknown value."""

import base64
import re
from typing import NamedTuple
from urllib.parse import unquote

from crawling.extract import ciphers

MAX_TEXT = 20_000  # characters; a script could double a text in each of its lines
MAX_NUMBER = 10**16
PLAIN_PATTERN = re.compile(r"(?:[^\\.*+?^$|()\[\]{}]|\\\W)+")


class Pattern(NamedTuple):
    """A regular expression with its flags, as "\\[at\\]/g"."""

    source: str


def joined(parts: list[object], between: str = "") -> str | None:
    texts = [str(part) for part in parts if isinstance(part, str | int)]
    if len(texts) < len(parts) or sum(map(len, texts)) + len(between) * len(texts) > MAX_TEXT:
        return None
    return between.join(texts)


def added(left: object, right: object) -> object:
    if isinstance(left, int) and isinstance(right, int):
        return left + right if left + right < MAX_NUMBER else None
    return joined([left, right])


def from_base64(encoded: str) -> str | None:
    try:
        return base64.b64decode(encoded.strip().rstrip("=") + "==", altchars=b"-_").decode()
    except ValueError:
        return None


def function_result(name: str, arguments: list[object]) -> object:
    match name, arguments:
        case "atob", [str(text)]:
            return from_base64(text)
        case "unescape", [str(text)]:
            return unquote(text, encoding="latin-1")
        case "decodeURIComponent" | "decodeURI", [str(text)]:
            return unquote(text)
        case "encodeURIComponent" | "encodeURI" | "escape" | "String", [str(text)]:
            return text
        case "String.fromCharCode", codes:
            return joined([chr(code) if isinstance(code, int) and code < 0xD800 else None for code in codes])
        case "String.fromCharCode.apply", [_, list(codes)]:
            return function_result("String.fromCharCode", codes)
        case "byIndex", [str(letters), str(places)]:
            return ciphers.by_index(letters, places)
        case "byKey", [str(key), str(coded)]:
            return ciphers.by_key(key, coded)
        case "Array", items:
            return items
    return None


def method_result(owner: object, name: str, arguments: list[object]) -> object:
    match owner, name, arguments:
        case list(items), "join", [str(between)]:
            return joined(items, between)
        case list(items), "reverse", []:
            return items[::-1]
        case str(text), "split", [str(between)]:
            return text.split(between) if between else list(text)
        case str(text), "concat", more:
            return joined([text, *more])
        case str(text), "trim" | "toString", []:
            return text.strip()
        case str(text), "toLowerCase", []:
            return text.lower()
        case str(text), "replace" | "replaceAll", [str(old), str(new)] if old:
            return joined([*text.split(old, 1 if name == "replace" else -1)], new)
        case str(text), "replace" | "replaceAll", [Pattern(source), str(new)]:
            return _replaced(text, source, new)
    return None


def _replaced(text: str, source: str, new: str) -> object:
    """Only a pattern that is a plain text: a page's own regular expression could take for ever."""
    pattern, _, flags = source.rpartition("/")
    if not PLAIN_PATTERN.fullmatch(pattern):
        return None
    return method_result(text, "replaceAll" if "g" in flags else "replace", [re.sub(r"\\(.)", r"\1", pattern), new])
