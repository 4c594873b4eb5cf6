"""The lists of words and names in `data/`, which `tools/make_words.py` writes. All entries are folded.

`words.zip` is one sorted list, cut into blocks that are named after their first word, so that a look-up unpacks one
small block. A line holds a word and the lists that have it: "kind de en nl name".
"""

import gzip
import io
import zipfile
from bisect import bisect_right
from functools import cache
from pathlib import Path

from organizations.values.caching import word_cache

DATA = Path(__file__).parent / "data"
# The lists beside the languages.
NAME = "name"  # somebody is called so, however rarely
RARE = "rare"  # left out of its language, since only a capital would tell it from a name


@word_cache(maxsize=16384)
def lists_with(word: str) -> frozenset[str]:
    """The languages that have this word, and `NAME` or `RARE`."""
    first_words = _first_words()
    block = _block(first_words[max(bisect_right(first_words, word) - 1, 0)])
    beginning = f"\n{word} "
    position = block.find(beginning) if " " not in word else -1
    if position < 0:
        return frozenset()
    return frozenset(block[position + len(beginning) : block.index("\n", position + 1)].split())


@cache
def short_list(name: str) -> frozenset[str]:
    return frozenset(gzip.decompress((DATA / f"{name}.txt.gz").read_bytes()).decode().split())


@cache
def _archive() -> zipfile.ZipFile:
    """From memory, since forked workers would share an open file's position."""
    return zipfile.ZipFile(io.BytesIO((DATA / "words.zip").read_bytes()))


@cache
def _first_words() -> list[str]:
    return _archive().namelist()


@cache
def _block(first_word: str) -> str:
    return "\n" + _archive().read(first_word).decode()
