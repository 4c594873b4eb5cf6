"""One verdict on a value from all that a visit saw of it. None drops the value as a third party's."""

from collections.abc import Set
from dataclasses import replace

from crawling.extract.context import Owner
from crawling.extract.evidence import Evidence
from crawling.extract.persons import EVERYDAY
from crawling.extract.person_words import COMMON_ENDINGS
from organizations.values import mailbox_words
from organizations.values.emails import brand_of, is_free_mail, is_own_domain, judge_mailbox
from organizations.values.phones import AFRICA, country_of, is_mobile, is_private_mobile
from organizations.values.text import words
from organizations.values.types import Subject, Verdict

FRAME = ("header", "footer", "data")  # what stands here is published as the whole site's
PLACES = {"legal": 0, "contact": 0, "footer": 1, "header": 1, "data": 2, "home": 3, "about": 4, "": 5}
OURS = {Owner.OFFICE, Owner.ORGANIZATION, Owner.CONTACT}
PERSONS = {Owner.PERSON, Owner.PRIVATE}
FOREIGN = {Owner.THIRD_PARTY, Owner.OTHER_BODY}
REASONS = {
    Owner.OFFICE: "office_label",
    Owner.STAFFED_OFFICE: "office_label",
    Owner.ORGANIZATION: "beside_organization",
    Owner.SHARED: "beside_organization",
    Owner.CONTACT: "contact_label",
}


def judge(seen: list[Evidence], subject: Subject, people: Set[str]) -> Verdict | None:
    kind = seen[0].value.kind
    if kind == "email":
        return _mailbox(seen, subject, people)
    is_foreign = any(item.owner == Owner.THIRD_PARTY for item in seen)
    seen = [
        item for item in seen if item.owner not in FOREIGN or (item.owner == Owner.OTHER_BODY and _is_publisher(item))
    ]
    if not seen or (is_foreign and not any(item.owner in OURS | PERSONS or item.place in FRAME for item in seen)):
        return None
    if kind == "phone":
        return _phone(seen, subject)
    if kind == "address":
        return _address(seen, subject)
    return _ours(seen[0])


def _is_publisher(item: Evidence) -> bool:
    """A body of another name may be the one that runs the organization."""
    return item.beside_own_mailbox


def _mailbox(seen: list[Evidence], subject: Subject, people: Set[str]) -> Verdict | None:
    mailbox = seen[0].value.text
    local, _, domain = mailbox.partition("@")
    verdict = judge_mailbox(mailbox, subject, people)
    owners = {item.owner for item in seen}
    is_own, best = is_own_domain(domain, subject), _best(seen)
    is_named = "named_after_organization" in verdict.reasons or any(
        word in local for word in words(subject.city) if len(word) > 3
    )
    if not is_own and not (is_named and not verdict.personal):
        if owners <= FOREIGN or brand_of(domain) in mailbox_words.THIRD_PARTY_DOMAINS:
            return None
        is_presented = any(_is_presented(item) for item in seen)
        if not verdict.personal and not is_presented:
            if owners & (PERSONS | {Owner.NEAR_PERSON, Owner.REPRESENTATIVE}) and not (
                is_free_mail(domain) and verdict.rank < 60
            ):
                return _doubtful("beside_person")
            if not is_free_mail(domain) and not any(
                item.owner in (Owner.SHARED, Owner.AFTER_REPRESENTATIVE) for item in seen
            ):
                return None
    if verdict.doubtful:
        if owners & PERSONS:
            return Verdict(True, ("beside_person",))
        if not _is_plain_word(local, seen, is_own, is_free_mail(domain)):
            return verdict
        verdict = Verdict(False, ("topic_mailbox",), rank=verdict.rank)
    if verdict.personal:
        return verdict
    return replace(verdict, reasons=(*verdict.reasons, *_place(best)), rank=min(100, verdict.rank + PLACES[best.place]))


def _is_plain_word(local: str, seen: list[Evidence], is_own: bool, is_free: bool) -> bool:
    """Whether a mailbox that is neither a role nor a known name stands for a subject, such as "flohmarkt@"."""
    parts = [word for word in words(local) if not word.isdigit()]
    if (
        is_own
        and parts
        and all(len(word) > 3 and (word in EVERYDAY or word.endswith(COMMON_ENDINGS)) for word in parts)
    ):
        return True
    if any(
        item.owner in (Owner.NEAR_PERSON, Owner.SHARED, Owner.REPRESENTATIVE, Owner.STAFFED_OFFICE) for item in seen
    ):
        return False
    is_official = any(item.owner == Owner.OFFICE or (item.place in FRAME and _is_presented(item)) for item in seen)
    has_role = any(word in mailbox_words.ROLES for word in parts)
    if is_free:
        return has_role and any(_is_presented(item) for item in seen)
    return is_own and is_official and len(parts) == 1 and len(parts[0]) > 5


def _is_presented(item: Evidence) -> bool:
    """Whether the page offers it as the way to reach the organization."""
    if item.owner in (Owner.NOBODY, Owner.STRANGER):
        return item.place in FRAME or (item.owner == Owner.NOBODY and item.place == "contact" and not item.in_passing)
    return item.owner in OURS or item.owner == Owner.STAFFED_OFFICE


def _phone(seen: list[Evidence], subject: Subject) -> Verdict | None:
    if all(item.is_fax or not item.seen.spelling for item in seen) and any(item.is_fax for item in seen):
        return None
    number = seen[0].value.text
    owners = {item.owner for item in seen}
    presented = [item for item in seen if _is_presented(item)]
    official = [
        item
        for item in presented
        if item.owner != Owner.STAFFED_OFFICE and (item.owner == Owner.OFFICE or item.place in FRAME)
    ]
    if owners & PERSONS:
        # A firm's or an African office's number is often its head's too; a club's is then somebody's home.
        is_shared = subject.kind == "business" or subject.country in AFRICA or not is_mobile(number)
        has_premises = subject.kind in ("business", "church") and not is_mobile(number)
        if Owner.PRIVATE not in owners and ((official and is_shared) or (presented and has_premises)):
            return _ours(_best(official or presented))
        return _doubtful("beside_person") if presented else Verdict(True, ("beside_person",))
    if is_private_mobile(number):
        unnamed = [item for item in presented if item.owner != Owner.STAFFED_OFFICE]
        is_named = owners & {Owner.NEAR_PERSON, Owner.REPRESENTATIVE, Owner.SHARED, Owner.STAFFED_OFFICE}
        if official or (unnamed and (not is_named or subject.kind == "business")):
            return _ours(_best(official or unnamed))
        return _doubtful("mobile")
    if presented:
        return _ours(_best(presented))
    if (
        Owner.NEAR_PERSON in owners
        or Owner.REPRESENTATIVE in owners
        or (Owner.SHARED in owners and (is_mobile(number) or not _has_premises(subject)))
    ):
        return _doubtful("beside_person")
    if owners <= {Owner.NOBODY, Owner.STRANGER}:
        is_abroad = subject.country and country_of(number) != subject.country
        if all(item.place == "legal" and (item.in_passing or is_abroad) for item in seen):
            return None
        if all(item.in_passing for item in seen) or (
            Owner.NOBODY not in owners
            and (is_mobile(number) or not any(item.place in ("contact", "legal") for item in seen))
        ):
            return _doubtful("unclear_owner")
    return _ours(_best(seen))


def _address(seen: list[Evidence], subject: Subject) -> Verdict | None:
    owners = {item.owner for item in seen}
    presented = [item for item in seen if _is_presented(item)]
    if owners & PERSONS:
        official = [
            item for item in presented if item.owner in (Owner.OFFICE, Owner.STAFFED_OFFICE) or item.place in FRAME
        ]
        meeting = [item for item in seen if item.value.parts.get("use") == "meeting" and item.owner not in PERSONS]
        if Owner.PRIVATE not in owners and (official or (_has_premises(subject) and (presented or meeting))):
            return _ours(_best(official or presented or meeting))
        return _doubtful("beside_person") if presented else Verdict(True, ("beside_person",))
    if presented:
        return _ours(_best(presented))
    unnamed = [item for item in seen if item.owner in (Owner.NOBODY, Owner.STRANGER, Owner.OTHER_BODY)]
    if not unnamed:
        is_premises = (Owner.SHARED in owners and _has_premises(subject)) or (
            Owner.REPRESENTATIVE in owners and subject.kind == "business"
        )
        return _ours(_best(seen)) if is_premises else _doubtful("beside_person")
    parts = seen[0].value.parts
    is_local = not subject.city or not set(words(subject.city)).isdisjoint(words(parts["city"]))
    if subject.country and parts["country"] != subject.country and not is_local:
        return None
    for item in unnamed:
        if (
            item.beside_own_mailbox
            or (
                not item.in_passing
                and (
                    is_local
                    or item.place in ("contact", "home")
                    or (item.place == "legal" and item.owner == Owner.NOBODY)
                )
            )
            or (is_local and item.value.parts.get("use"))
        ):
            return _ours(item)
    return None


def _has_premises(subject: Subject) -> bool:
    """Whether an address below its name and its head's is likelier a shop or a church than a home."""
    return subject.kind in ("business", "church", "reuse_center")


def _best(seen: list[Evidence]) -> Evidence:
    return min(seen, key=lambda item: (item.owner not in OURS, PLACES[item.place]))


def _ours(item: Evidence) -> Verdict:
    reason = (
        REASONS.get(item.owner, "no_person_nearby") if item.value.kind in ("phone", "address") else "official_number"
    )
    rank = 10 + 5 * PLACES[item.place] + (0 if item.owner in OURS else 10)
    if item.value.kind == "phone":
        rank += 10 * is_private_mobile(item.value.text)
    rank += {"mail": -5, "meeting": 30}.get(item.value.parts.get("use", ""), 0)
    return Verdict(False, (reason, *_place(item)), rank=rank)


def _doubtful(reason: str) -> Verdict:
    return Verdict(True, (reason,), doubtful=True)


def _place(item: Evidence) -> tuple[str, ...]:
    return (f"in_{item.place}",) if item.place else ()
