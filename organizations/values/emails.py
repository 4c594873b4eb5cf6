"""Mailboxes: their normal form, and what their name says about whose they are."""

import re
from urllib.parse import unquote

from organizations.values.names import distinctive_words
from organizations.values.tables import table
from organizations.values.text import words
from organizations.values.types import Subject, Value, Verdict

MAILBOX = re.compile(r"\w[\w.%+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[a-z]{2,24}")
FREE = table(
    "gmail googlemail yahoo hotmail outlook live gmx web t-online orange free wanadoo skynet telenet icloud aol"
)
ROLES = table("info contact kontakt office buero mail hello admin secretariat sekretariat accueil vorstand pfarramt")


def email(raw: str) -> Value | None:
    text = unquote(raw[:400]).strip().lower().removeprefix("mailto:").partition("?")[0]
    text = text.rpartition("<")[2].strip(" <>.,;:'\"()")
    return Value("email", text, text) if MAILBOX.fullmatch(text) else None


def is_free_mail(domain: str) -> bool:
    return domain.lower().partition(".")[0] in FREE


def judge_mailbox(mailbox: str, subject: Subject) -> Verdict:
    local = mailbox.partition("@")[0]
    if ROLES & set(words(local)):
        return Verdict(False, ("role_mailbox",), rank=10)
    if any(word in local for word in distinctive_words(subject.name) if len(word) > 3):
        return Verdict(False, ("named_after_organization",), rank=20)
    return Verdict(True, ("unknown_mailbox",), doubtful=True)
