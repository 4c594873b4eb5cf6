"""The languages of a site, from its text and its links to translations. `lang=` is only the last resort."""

import re
from collections import Counter
from typing import NamedTuple

from crawling.extract.document import Document
from organizations.values.text import words
from organizations.values.websites import domain_of
from organizations.values.words import tables_in

COMMON_WORDS = tables_in("language_common_words")
# A word that several languages share counts for each of them, and so decides nothing.
LANGUAGES_OF_WORD = {
    word: [language for language in COMMON_WORDS if word in COMMON_WORDS[language]]
    for common in COMMON_WORDS.values()
    for word in common
}
LANGUAGE_BY_NAME = {name: language for language, names in tables_in("language_names").items() for name in names}
SCRIPTS = {
    "am": "\u1200-\u137f",
    "ar": "\u0600-\u06ff",
    "el": "\u0370-\u03ff",
    "he": "\u0590-\u05ff",
    "hy": "\u0530-\u058f",
    "ka": "\u10a0-\u10ff",
    "ko": "\uac00-\ud7af",
    "ml": "\u0d00-\u0d7f",
    "ta": "\u0b80-\u0bff",
    "zh": "\u4e00-\u9fff",
}
# Languages that share a script with one above, and the letters or words that give them away.
SCRIPT_SIBLINGS = {"am": ("ti", "[ቐ-ቝ]|ኣብ|ናይ|እዩ"), "ar": ("fa", "[پچژگ]"), "zh": ("ja", "[\u3040-\u30ff]")}
SCRIPT_PATTERNS = {language: re.compile(f"[{letters}]+") for language, letters in SCRIPTS.items()}
OTHER_SCRIPT = re.compile(f"[{''.join(SCRIPTS.values())}]")
MAX_WORDS = 1500  # of one page
MIN_WORDS, MIN_SHARE = 25, 0.25  # of one page, for a second language
MAX_LINK_TEXT = 200  # characters
MAX_SHELL = 100  # characters
MAX_OFFERED = 8  # more are a translation widget's


class Languages(NamedTuple):
    written: Counter[str]  # words in each
    offered: list[str]
    claimed: str


def languages_of(document: Document) -> Languages:
    written: Counter[str] = Counter()
    if document.needs_script and len(document.text) < MAX_SHELL:  # its few words and its lang= are a framework's
        return Languages(written, [], "")
    loose: list[str] = []
    budget = MAX_WORDS
    for line in document.lines:
        found = line.text[:3000].lower().split()
        if len(found) < 8 and (line.text.isascii() or not OTHER_SCRIPT.search(line.text)):
            loose += found
        else:
            written[_language(found)] += len(found)
        if (budget := budget - len(found)) < 0:
            break
    # Menus and labels tell the language only where there is little else.
    written[_language(loose)] += len(loose) // 3
    del written[""]
    return Languages(+written, _offered(document), document.language[:2].lower())


def site_languages(pages: list[tuple[Languages, bool]]) -> list[str]:
    """The main one first. Each page comes with whether it is a legal text, which is often in a language of its own."""
    total = sum((page.written for page, is_legal in pages if not is_legal), Counter[str]())
    total = total or sum((page.written for page, _ in pages), Counter[str]())
    found = [language for language, _ in total.most_common(1)] or [
        page.claimed for page, _ in pages[:1] if page.claimed.isalpha()
    ]
    for page, is_legal in pages:
        least = max(MIN_WORDS, MIN_SHARE * page.written.total())
        found += [language for language, count in page.written.most_common() if count >= least and not is_legal]
        found += page.offered
    return list(dict.fromkeys(found))


def _language(found: list[str]) -> str:
    text = " ".join(found)
    if not text.isascii() and OTHER_SCRIPT.search(text):
        for language, script in SCRIPT_PATTERNS.items():
            if sum(map(len, script.findall(text))) > len(text) / 3:
                sibling, sign = SCRIPT_SIBLINGS.get(language, ("", ""))
                return sibling if sibling and re.search(sign, text) else language
    votes = Counter([language for word in LANGUAGES_OF_WORD.keys() & found for language in LANGUAGES_OF_WORD[word]])
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most > max(second, 1) else ""


def _offered(document: Document) -> list[str]:
    found = [code[:2].lower() for code in document.translations if re.fullmatch(r"[A-Za-z]{2}(?:[-_]\w+)?", code)]
    for link in document.links:
        if link.language or (0 < len(link.text) < 30 and link.text.count(" ") < 2):
            named = _named(link.text[:MAX_LINK_TEXT]) or (
                [link.language[:2].lower()] if link.language[:2].isalpha() else []
            )
            if (
                named
                and domain_of(link.url).partition(".")[0] == domain_of(document.url).partition(".")[0]
                and _leads_to_translation(link.url, link.text[:MAX_LINK_TEXT], named[0], document)
            ):
                found += named[:1]
    for line in document.lines:
        if 1 < len(line.text) < 30 and (line.tag == "button" or line.zone in ("header", "nav")):
            named = _named(line.text)
            found += named if len(named) > 1 or line.tag == "button" else []
    found = list(dict.fromkeys(found))
    return found if len(found) <= MAX_OFFERED else []


def _leads_to_translation(url: str, text: str, language: str, document: Document) -> bool:
    """A school's page "Französisch" or a firm's "IT" is none."""
    is_code = len(text) <= 3 and language not in ("it", "hr")
    return (
        is_code
        or bool(re.search(rf"(?<![a-z]){language}(?![a-z])|lang|#", url.lower()[8:]))
        or words(text)[:1] in (["english"], ["deutsch"], ["francais"], ["nederlands"])
        or not text.isascii()
    )


def _named(text: str) -> list[str]:
    """The languages that a text names, if it says nothing else."""
    found = [word for word in words(text) if word not in ("version", "flag", "in", "site", "language")]
    return [LANGUAGE_BY_NAME[word] for word in found] if all(word in LANGUAGE_BY_NAME for word in found) else []
