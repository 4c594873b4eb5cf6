"""Mailboxes: their normal form, and those that anybody can have or nobody reads."""

import re
from functools import lru_cache
from urllib.parse import unquote

from organizations.values.people import ROLES
from organizations.values.text import words
from organizations.values.types import Value
from organizations.values.websites import SUFFIXES, ascii_domain, readable
from organizations.values.words import table

FREE_MAIL_DOMAINS = table("mailboxes.free_mail_domains")
FREE_MAIL_BRANDS = table("mailboxes.free_mail_brands")
PLACEHOLDER_NAMES = table("mailboxes.placeholder_names")
NO_REPLY = table("mailboxes.no_reply")
PLACEHOLDER_DOMAINS = table("mailboxes.placeholder_domains")
FILE_ENDINGS = table("mailboxes.file_endings")

MAILBOX = re.compile(r"\w[\w.%+'&-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[a-z][a-z0-9-]{1,23}")


def email(raw: str) -> Value | None:
    """An accented domain is spelled as people write it: "bücher.de", not "xn--bcher-kva.de"."""
    text = unquote(raw[:400]).strip().lower().removeprefix("mailto:").partition("?")[0]
    text = re.sub(r" ?(?:@|[\[(](?:at|a)[\])]) ?", "@", text.rpartition("<")[2]).strip(" <>.,;:'\"()/")
    local, _, domain = text.rpartition("@")
    on_the_wire = f"{local}@{ascii_domain(domain)}"
    if not MAILBOX.fullmatch(on_the_wire) or ".." in on_the_wire:
        return None
    mailbox = f"{local}@{readable(mail_domain(on_the_wire))}"
    return Value("email", mailbox, mailbox)


def mail_domain(mailbox: str) -> str:
    """In ASCII, so that it compares with a website's scope."""
    return ascii_domain(mailbox.rpartition("@")[2])


def is_free_mail(domain: str) -> bool:
    """Whether anybody can have a mailbox there: free mail and internet providers."""
    domain = domain.lower()
    return domain in FREE_MAIL_DOMAINS or brand_of(domain) in FREE_MAIL_BRANDS


@lru_cache(maxsize=1024)
def brand_of(domain: str) -> str:
    """The name without subdomains and ending: "mail.lesehaus.co.uk" gives "lesehaus"."""
    found = SUFFIXES(domain)
    return found.domain if found.suffix else found.subdomain.rpartition(".")[2] or found.domain


def is_placeholder(mailbox: str) -> bool:
    """Whether nobody reads it: a template's example, a file's name, a no-reply sender."""
    local, _, domain = mailbox.partition("@")
    letters = "".join(words(local))
    return (
        letters in PLACEHOLDER_NAMES
        or letters in NO_REPLY
        or brand_of(domain) in PLACEHOLDER_DOMAINS
        or (domain in ("email.com", "mail.com") and letters in ROLES)
        or domain.rpartition(".")[2] in FILE_ENDINGS
    )
