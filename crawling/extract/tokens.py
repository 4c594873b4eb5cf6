"""A script's text as names, literals and signs, with what stands between brackets as one token."""

import re
from collections import deque
from typing import NamedTuple

TOKEN = re.compile(
    r"""\s*+(?:
      (?P<comment>(?://|<!--|-->)[^\n]*|/\*.*?(?:\*/|\Z))
    | (?P<name>[^\W\d][\w$]*|\$[\w$]*)
    | (?P<text>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)
    | (?P<template>`(?:[^`\\]|\\.)*+`?)
    | (?P<number>\d[\w.]*)
    | (?P<sign>=>|[=!]==?|[-+*<>]=|\+\+|--|&&|\|\||\?\.|.)
    )""",
    re.VERBOSE | re.DOTALL,
)
REST_OF_PATTERN = re.compile(r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,60}+\]){1,200}+/[a-z]*")
ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))", re.DOTALL)
ESCAPED_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
CLOSING = {"(": ")", "[": "]", "{": "}"}
MAX_DEPTH = 30


class Token(NamedTuple):
    kind: str  # "name", "text", "template", "number", "pattern", "sign", or the opening bracket
    text: str = ""
    inside: list["Token"] = []


END = Token("end")


def tokens_of(script: str) -> list[Token]:
    """None at all for a script that is nested too deeply."""
    whole = Token("", inside=[])
    opened, position = [whole], 0
    script = script.rstrip()
    while found := TOKEN.match(script, position):
        kind, position, siblings = found.lastgroup or "", found.end(), opened[-1].inside
        text = found[kind]
        if text in CLOSING:
            if len(opened) > MAX_DEPTH:
                return []
            opened.append(Token(text, inside=[]))
            siblings.append(opened[-1])
        elif text == CLOSING.get(opened[-1].kind):
            opened.pop()
        elif text == "/" and _awaits_value(siblings) and (pattern := REST_OF_PATTERN.match(script, position)):
            position = pattern.end()
            siblings.append(Token("pattern", pattern[0]))
        elif kind in ("text", "template"):
            siblings.append(Token(kind, unescaped(text[1:-1])))
        elif kind != "comment":
            siblings.append(Token(kind, text))
    return whole.inside


def unescaped(literal: str) -> str:
    return ESCAPE.sub(_character, literal) if "\\" in literal else literal


def _character(escape: re.Match[str]) -> str:
    byte, unit, octal, other = escape.groups()
    if other:
        return ESCAPED_LETTERS.get(other, other)
    return chr(int(octal, 8) if octal else int(byte or unit, 16))


def _awaits_value(before: list[Token]) -> bool:
    """There a slash opens a regular expression; after a value it divides."""
    return not before or before[-1].kind == "sign" or before[-1].text == "return"


def between_commas(brackets: Token) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in brackets.inside:
        if word_of(token) == ",":
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def word_of(token: Token) -> str:
    """A keyword or a sign, which a literal of the same letters is not."""
    return token.text if token.kind in ("name", "sign") else ""


def peek(rest: deque[Token]) -> Token:
    return rest[0] if rest else END


def take(rest: deque[Token]) -> Token:
    return rest.popleft() if rest else END


def skip(rest: deque[Token], word: str) -> bool:
    return word_of(peek(rest)) == word and bool(rest.popleft())
