"""The ways in which site builders and their plug-ins scramble a mailbox."""

import re

from crawling.extract.tokens import unescaped

# TYPO3 turns each character within its range, by an offset that each site chooses.
TYPO3_RANGES = [range(0x2B, 0x3B), range(0x40, 0x5B), range(0x61, 0x7B)]
FOR = r"for\s*\([^(){}]{0,80}\)\s*\{\s*"
LETTER_INDEX_LOOP = re.compile(FOR + r"(\w+)\s*\+=\s*(\w+)\.charAt\((\w+)\.charCodeAt\(\w+\)\s*-\s*48\);?\s*\}")
KEY_LOOP = re.compile(
    FOR + r"if\s*\((\w+)\.indexOf\((\w+)\.charAt.{0,500}?\b(\w{1,20})\s*\+=\s*\(?\1\.charAt\(\w+\)\)?;?\s*\}\s*\}",
    re.DOTALL,
)


def cloudflare(encoded: str) -> str:
    """In hexadecimal, each byte XORed with the first."""
    try:
        key, *rest = bytes.fromhex(encoded)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="ignore")


def typo3(token: str) -> str:
    """The whole target. It begins with "mailto:", which tells the offset."""
    token = unescaped(token)
    letters = (ord("m") - ord(token[:1] or "m")) % 26
    targets = ("".join(_turned(character, offset) for character in token) for offset in (letters, letters - 26))
    return next((target for target in targets if target.startswith("mailto:") and "@" in target), "")


def _turned(character: str, offset: int) -> str:
    for codes in TYPO3_RANGES:
        if ord(character) in codes:
            return chr(codes[(ord(character) - codes.start + offset) % len(codes)])
    return character


def shifted_by_one(encoded: str) -> str:
    return "".join(chr(max(ord(character) - 1, 32)) for character in encoded)


def cryptx(encoded: str) -> str:
    """A WordPress plug-in, which puts each character's offset before it."""
    if not re.fullmatch(r"(?:[0-9][!-~])+", encoded):
        return ""
    return "".join(chr(ord(one) - int(offset)) for offset, one in zip(encoded[::2], encoded[1::2], strict=True))


def with_loops_named(script: str) -> str:
    """Two widespread generators unscramble in a loop, which we do not follow. Each becomes a call that we know."""
    if "charAt" not in script:
        return script
    return KEY_LOOP.sub(r"\3 = byKey(\1, \2);", LETTER_INDEX_LOOP.sub(r"\1 = byIndex(\2, \3);", script))


def by_index(letters: str, places: str) -> str:
    """WordPress's Email Encoder and its forerunners."""
    return "".join(letters[ord(place) - 48 : ord(place) - 47] for place in places)


def by_key(key: str, coded: str) -> str:
    """Tim Williams's obfuscator."""
    plain = {ord(letter): key[(place - len(coded)) % len(key)] for place, letter in enumerate(key)}
    return coded.translate(plain)
