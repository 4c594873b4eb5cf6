"""Which of the social accounts that a site links to are its own."""

import re
from collections.abc import Iterator, Set

from crawling.extract.cues import OURS, SHORT, Cue
from crawling.extract.document import Document, Link
from crawling.extract.evidence import Evidence, Seen
from crawling.extract.mentions import MAX_MENTIONS, Mention
from crawling.extract.owners import Context, Owner
from organizations.values.mailbox_names import is_named_after, judge_mailbox
from organizations.values.people import ROLES
from organizations.values.social import NETWORKS, profile
from organizations.values.text import fold, words
from organizations.values.types import Subject, Value, Verdict
from organizations.values.words import phrases, table

KINDS = table("mailboxes.kinds")

NETWORK = re.compile("|".join(re.escape(domain) for domain in [*NETWORKS, "/@"]))
WRITTEN_OUT = re.compile(r"\b(?:facebook|instagram|twitter|youtube|tiktok|linkedin)\.com/[\w@./-]{2,100}(?<![.])")
INVITATION = phrases("social.invitation")


def linked_accounts(document: Document, context: Context, page: str) -> Iterator[Evidence]:
    sheet = context.sheet
    links = [link for link in document.links if NETWORK.search(link.url[:60].lower())]
    if ".com/" in sheet.text:
        links += [Link(match[0], match[0], sheet.line_at(match.start())) for match in WRITTEN_OUT.finditer(sheet.text)]
    for link in links[:MAX_MENTIONS]:
        if account := profile(link.url):
            zone = sheet.lines[link.line].zone
            place = {"nav": "header", "header": "header", "footer": "footer"}.get(zone, page)
            seen = Seen(document.url, account.text, link.url if link.url == link.text else "")
            yield Evidence(account, seen, _owner(account, link, context), place)


def _owner(account: Value, link: Link, context: Context) -> Owner:
    line = context.lines[link.line]
    position = context.sheet.after(link.line, link.text)
    beside = context.reader.read(next(context.around.before(position)).text[-SHORT:])
    section = context.section(link.line)
    is_icon = not link.text or INVITATION.search(fold(link.text[:200]))
    if (beside | section) & Cue.THIRD_PARTY and not (is_icon and line.zone == "footer"):
        return Owner.THIRD_PARTY
    if line.zone not in ("header", "footer", "nav") and not beside & OURS:
        owner = context.owner(Mention(account, position, position))
        if owner == Owner.THIRD_PARTY and len(line.text) > len(link.text):
            return owner
        if owner in (Owner.PERSON, Owner.NEAR_PERSON) and (beside | section) & (Cue.NAME | Cue.PEOPLE):
            return Owner.PERSON
    is_handle = " " not in link.text or len(link.text) < 12
    is_invited = beside & OURS or INVITATION.search(fold(line.text[:SHORT]))
    if (is_icon and len(line.text) <= 2 * SHORT) or (is_invited and (is_icon or is_handle)):
        return Owner.CONTACT
    return Owner.NOBODY if is_icon or is_handle else Owner.TITLED


def judge_account(seen: list[Evidence], subject: Subject, people: Set[str]) -> Verdict | None:
    account = seen[0].value
    owners = {item.owner for item in seen}
    if account.key.startswith("linkedin/in/"):
        is_own = is_named_after(_handle(account), subject) and not _is_a_persons(account, subject, people)
        if not is_own:
            return None if owners == {Owner.THIRD_PARTY} else Verdict(True, ("personal_profile",))
    if _is_a_persons(account, subject, people) and not is_named_after(_handle(account), subject):
        if owners & {Owner.PERSON, Owner.CONTACT, Owner.ORGANIZATION}:
            return Verdict(True, ("personal_profile",), doubtful=Owner.PERSON not in owners)
        return None
    if resembles(account, subject) == 2:
        return Verdict(False, ("named_after_organization",), rank=10)
    if owners & {Owner.CONTACT, Owner.ORGANIZATION}:
        return Verdict(False, ("linked_as_own",), rank=30)
    if Owner.NOBODY in owners and resembles(account, subject) and any(item.place == "home" for item in seen):
        return Verdict(False, ("linked_as_own",), rank=40)
    return Verdict(True, ("personal_profile",)) if Owner.PERSON in owners else None


def resembles(account: Value, subject: Subject) -> int:
    """2 if it is named after the organization, 1 if it shares a word with it or is a mere number, else 0."""
    handle = _handle(account)
    if is_named_after(handle, subject):
        return 2
    letters = "".join(words(handle))
    own_words = set(words(f"{subject.name} {subject.city}")) - KINDS - ROLES.keys()
    is_number = re.search(r"id=\d|channel/|share/|/\d+$|/user\d", account.key)
    return int(bool(is_number) or any(word[:7] in letters for word in own_words if len(word) > 3))


def _is_a_persons(account: Value, subject: Subject, people: Set[str]) -> bool:
    if resembles(account, subject) == 1:
        return False
    return (
        "named_after_person" in judge_mailbox(f"{_handle(account)}@gmail.com", subject, people).reasons
        and len(words(_handle(account))) < 4
    )


def _handle(account: Value) -> str:
    steps = [step for step in account.key.split("/")[1:] if not step.isdigit()]
    return steps[-1].lstrip("@") if steps else ""
