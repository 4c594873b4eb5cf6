"""Comparing text regardless of case, accents and punctuation."""

import re
import unicodedata

UNDECOMPOSED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
ACCENTS = re.compile("[\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case without accents: "Église" gives "eglise"."""
    if text.isascii():
        return text.lower()
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(UNDECOMPOSED)


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))
