"""What a site says of itself: its summary, and that it wants no advertising."""

import re

from crawling.extract.document import Document
from crawling.extract.persons import lone_name, names_in
from organizations.values.impersonal import PRIVATE_LIFE, impersonal_text, names_somebody
from organizations.values.redacting import plain_text, redact_details
from organizations.values.sentences import sentences_in
from organizations.values.text import fold, words
from organizations.values.types import Subject
from organizations.values.words import either, phrases, table

ADVERTISING = phrases("statements.advertising")
REFUSAL = phrases("statements.refusal")
OUR_DETAILS = phrases("statements.our_details")
ABOUT_VISITORS = phrases("statements.about_visitors")
# A quick test, which most pages fail.
HINT = re.compile(either("statement_patterns.advertising_hints"))
NOTICE_SENTENCE = re.compile(r"(?<=[a-zà-ÿ)]{3}[.!?]) ")

MIN_SUMMARY, MAX_SUMMARY = 40, 400
MAX_READ = 2000  # characters
ME = table("cues.me")
BOILERPLATE = phrases("statements.boilerplate")


def advertising_notice(document: Document) -> str:
    for line in document.lines if HINT.search(document.text) else []:
        for sentence in NOTICE_SENTENCE.split(line.text) if HINT.search(line.text) else []:
            folded = fold(sentence[:700])
            if all(words.search(folded) for words in (ADVERTISING, REFUSAL, OUR_DETAILS)) and not ABOUT_VISITORS.search(
                folded
            ):
                return redact_details(sentence[:700], "", lambda value: False)
    return ""


def summary(document: Document, subject: Subject) -> str:
    """The description that the site gives search engines, or else its first paragraph."""
    declared = [document.meta.get(name, "") for name in ("description", "og:description")]
    declared += [
        str(node["description"])
        for node in document.json_ld[:20]
        if isinstance(node.get("description"), str) and "@parent" not in node
    ]
    paragraphs = [
        line.text
        for line in document.lines
        if len(line.text) > 2 * MIN_SUMMARY and line.zone in ("", "main") and line.text[-1] in ".!"
    ]
    for text in [*declared, *paragraphs[:3]]:
        start = plain_text(text[:MAX_READ])[:MAX_READ]  # one character may stand for eighteen
        kept = "" if BOILERPLATE.search(fold(start)) else _shortened(start, subject)
        if len(kept) >= (MIN_SUMMARY if text in paragraphs else MIN_SUMMARY // 2):
            return kept
    return ""


def _shortened(text: str, subject: Subject) -> str:
    """Nothing of somebody's own story. Unlike the model's text, it may have unknown words without a capital."""
    if PRIVATE_LIFE.search(fold(text)):
        return ""
    kept = ""
    for sentence in (one.text for one in sentences_in(" ".join(text.split()))):
        if len(kept) + len(sentence) < MAX_SUMMARY and not _may_name_somebody(sentence, subject):
            kept = f"{kept} {sentence}".strip()
    return kept


def _may_name_somebody(sentence: str, subject: Subject) -> bool:
    own = set(words(f"{subject.name} {subject.city} {subject.scope}"))
    people, strangers, _ = names_in(sentence, own)
    speaks_as_one = subject.kind != "business" and any(word in ME for word in sentence.split())
    if people or speaks_as_one or strangers > 1 or names_somebody(sentence, subject):
        return True
    # A word with a capital that no dictionary has is a name, unless the model's stricter rules can explain it.
    return lone_name(sentence, own) and not impersonal_text(sentence, subject)
