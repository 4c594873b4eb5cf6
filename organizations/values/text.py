"""Comparing text regardless of case and accents, and keeping it from being run as a formula in a spreadsheet."""

import re
import unicodedata

UNDECOMPOSED = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
ACCENTS = re.compile("[\u0300-\u036f]")
FOLDED_AT_ONCE = 1000  # characters; normalizing takes quadratic time for a run of accents
FILLER = "\0"  # stands in a text for each character of what has been found already
WORD = re.compile(r"[^\W_]+")
# Also text that is guarded already, so that taking one apostrophe off always gives the original.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def fold(text: str) -> str:
    """Lower case without accents: "Église" gives "eglise"."""
    if text.isascii():
        return text.lower()
    if len(text) > FOLDED_AT_ONCE:
        return "".join([fold(text[start : start + FOLDED_AT_ONCE]) for start in range(0, len(text), FOLDED_AT_ONCE)])
    folded = ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    if not folded.isascii():
        for letter, plain in UNDECOMPOSED.items():  # many times as quick as str.translate
            folded = folded.replace(letter, plain)
    return folded


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
