"""The social accounts that a site links to, and their features."""

import re
from collections.abc import Iterator, Set
from itertools import islice

from crawling.extract.candidates import Evidence, Seen
from crawling.extract.context import ContextReader
from crawling.extract.cues import SHORT, Cue
from crawling.extract.document import Document, Link
from crawling.extract.features.owners import owner_features
from crawling.extract.features.shown import Shown
from crawling.extract.mentions import MAX_MENTIONS, Mention
from organizations.values.features import value_features
from organizations.values.mailbox_names import is_named_after, names_a_person
from organizations.values.people import ROLES
from organizations.values.social import NETWORKS, profile
from organizations.values.text import fold, words
from organizations.values.types import Subject, Value
from organizations.values.words import phrases, table

KINDS = table("mailboxes.kinds")

NETWORK = re.compile("|".join(re.escape(domain) for domain in [*NETWORKS, "/@"]))
WRITTEN_OUT = re.compile(r"\b(?:facebook|instagram|twitter|youtube|tiktok|linkedin)\.com/[\w@./-]{2,100}(?<![.])")
NUMBERED = re.compile(r"id=\d|channel/|share/|/\d+$|/user\d")
INVITATION = phrases("social.invitation")


def linked_accounts(document: Document, page: ContextReader) -> Iterator[Evidence]:
    sheet = page.sheet
    own_site = "/".join(document.url.split("/", 3)[:3]) + "/"
    # Most links lead to the site's own pages, and need no look unless the site is itself on a network.
    is_network = NETWORK.search(own_site.lower())
    others = (link for link in document.links if is_network or "/@" in link.url or not link.url.startswith(own_site))
    links = [link for link in others if NETWORK.search(link.url[:60].lower())]
    if ".com/" in sheet.text:
        written = islice(WRITTEN_OUT.finditer(sheet.text), MAX_MENTIONS)
        links += [Link(match[0], match[0], sheet.line_at(match.start())) for match in written]
    for link in links[:MAX_MENTIONS]:
        if account := profile(link.url):
            position = sheet.after(link.line, link.text)
            found = {*owner_features(Shown(Mention(account, position, position), page)), *_of_link(link, page)}
            yield Evidence(account, Seen(document.url, account.text, link.url if link.url == link.text else ""), found)


def _of_link(link: Link, page: ContextReader) -> Iterator[str]:
    line = page.lines[link.line].text
    if len(line) > 2 * SHORT:
        yield "in_paragraph"
    elif not link.text or INVITATION.search(fold(f"{link.text[:200]} {line[:SHORT]}")):
        yield "follow_us"
    if page.reader.read(line[-SHORT:]) & Cue.THIRD_PARTY:
        yield "in_a_credit"


def account_features(account: Value, subject: Subject, people: Set[str]) -> set[str]:
    """What its name says."""
    handle = _handle(account)
    own_words = set(words(f"{subject.name} {subject.city}")) - KINDS - ROLES.keys()
    if is_named_after(handle, subject):
        return {"named_account"}
    if NUMBERED.search(account.key):
        name = "numbered_account"
    elif any(word[:7] in "".join(words(handle)) for word in own_words if len(word) > 3):
        name = "similar_account"
    elif len(words(handle)) < 4 and names_a_person(handle, subject, people):
        name = "persons_account"
    else:
        name = "unrelated_account"
    return {name, *value_features(account, subject)}


def _handle(account: Value) -> str:
    steps = [step for step in account.key.split("/")[1:] if not step.isdigit()]
    return steps[-1].lstrip("@") if steps else ""
