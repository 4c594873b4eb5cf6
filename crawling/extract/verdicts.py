"""One verdict on a value from all that a visit saw of it. None drops the value as a third party's."""

from collections.abc import Set
from dataclasses import replace

from crawling.extract.evidence import Evidence
from crawling.extract.owners import Owner
from organizations.values.countries import AFRICA
from organizations.values.emails import brand_of, is_free_mail
from organizations.values.mailbox_names import is_own_domain, judge_mailbox
from organizations.values.people import ROLES
from organizations.values.phones import country_of, is_mobile, is_private_mobile
from organizations.values.places.kinds import is_exact
from organizations.values.text import words
from organizations.values.types import Subject, Verdict
from organizations.values.words import table

THIRD_PARTY_DOMAINS = table("mailboxes.third_party_domains")

FRAME = ("header", "footer", "data")  # what stands here is published as the whole site's
PLACES = {"legal": 0, "contact": 0, "footer": 1, "header": 1, "data": 2, "home": 3, "about": 4, "": 5}
OURS = {Owner.OFFICE, Owner.ORGANIZATION, Owner.CONTACT}
UNNAMED = {Owner.NOBODY, Owner.TITLED, Owner.STRANGER}
NAMED = {Owner.NEAR_PERSON, Owner.REPRESENTATIVE, Owner.SHARED, Owner.STAFFED_OFFICE}
PERSONS = {Owner.PERSON, Owner.PRIVATE}
FOREIGN = {Owner.THIRD_PARTY, Owner.OTHER_BODY}
REASONS = {
    Owner.OFFICE: "office_label",
    Owner.STAFFED_OFFICE: "office_label",
    Owner.ORGANIZATION: "beside_organization",
    Owner.SHARED: "beside_organization",
    Owner.REPRESENTATIVE: "beside_organization",
    Owner.AFTER_REPRESENTATIVE: "beside_organization",
    Owner.CONTACT: "contact_label",
}
# Where the head's name stands with these, the address is still likelier a shop or a church than a home.
PREMISES = {
    "business": {Owner.SHARED, Owner.STAFFED_OFFICE, Owner.REPRESENTATIVE},
    "church": {Owner.SHARED, Owner.STAFFED_OFFICE},
}
# Elsewhere, the number behind "Flowers" is that of whoever arranges them.
HAS_DEPARTMENTS = ("business", "reuse_center")


def judge(seen: list[Evidence], subject: Subject, people: Set[str]) -> Verdict | None:
    """`people` holds the words of the names that the site gives."""
    kind = seen[0].value.kind
    if kind == "email":
        return _mailbox(seen, subject, people)
    is_disputed = any(item.owner == Owner.THIRD_PARTY for item in seen)
    seen = [item for item in seen if not _is_foreign(item)]
    if not seen or (is_disputed and not any(item.owner in OURS | PERSONS or item.place in FRAME for item in seen)):
        return None
    if kind == "phone":
        return _phone(seen, subject)
    return _address(seen, subject) if kind == "address" else _ours(seen)


def _is_foreign(item: Evidence) -> bool:
    if item.owner == Owner.OTHER_BODY:
        return item.neighbour != "ours"
    is_unclaimed = item.owner in UNNAMED | {Owner.NEAR_PERSON} and item.place not in FRAME
    return item.owner == Owner.THIRD_PARTY or (
        is_unclaimed and item.neighbour == "other" and item.owner != Owner.NOBODY
    )


def _is_offered(item: Evidence) -> bool:
    """Whether the page gives it as the way to reach the organization, and names nobody."""
    if (
        item.in_passing
        and item.owner != Owner.OFFICE
        and item.value.kind == "phone"
        and item.place not in ("legal", *FRAME)
    ):
        return item.owner in OURS and not is_mobile(item.value.text)
    if item.owner == Owner.STRANGER and item.value.kind == "phone" and is_private_mobile(item.value.text):
        return False
    if item.owner not in UNNAMED or item.place in FRAME:
        return item.owner in OURS | UNNAMED
    if "whatsapp" in item.value.parts and not item.seen.spelling and item.owner != Owner.STRANGER:
        return True  # a chat button
    is_invitation = item.place == "contact" or item.neighbour == "ours"
    return item.owner == Owner.NOBODY and is_invitation and not item.in_passing


def _is_official(item: Evidence) -> bool:
    return _is_offered(item) and (item.owner == Owner.OFFICE or item.place in FRAME)


def _at_premises(item: Evidence, subject: Subject) -> bool:
    return item.owner in PREMISES.get(
        "church" if subject.country in AFRICA and subject.kind != "business" else subject.kind, ()
    )


def _in_firms_notice(seen: list[Evidence], subject: Subject) -> list[Evidence]:
    """A sole trader's details are the firm's where its legal notice or its own block gives them with its mailbox."""
    if subject.kind != "business" or any(item.owner == Owner.PRIVATE for item in seen):
        return []
    heads = (Owner.REPRESENTATIVE, Owner.AFTER_REPRESENTATIVE)
    own = [item for item in seen if item.owner == Owner.SHARED or (item.owner in heads and item.place == "legal")]
    return [item for item in own if item.neighbour == "ours"]


def _mailbox(seen: list[Evidence], subject: Subject, people: Set[str]) -> Verdict | None:
    local, _, domain = seen[0].value.text.partition("@")
    verdict, owners = judge_mailbox(seen[0].value.text, subject, people), {item.owner for item in seen}
    is_own = is_own_domain(domain, subject)
    is_named = "named_after_organization" in verdict.reasons
    if not is_own and not is_named:
        if owners <= FOREIGN or brand_of(domain) in THIRD_PARTY_DOMAINS:
            return None
        is_offered = any(_is_offered(item) and (item.owner != Owner.STRANGER or is_free_mail(domain)) for item in seen)
        is_in_notice = owners & {Owner.SHARED, Owner.AFTER_REPRESENTATIVE, Owner.STAFFED_OFFICE}
        if not verdict.personal and not is_offered and not is_in_notice:
            if owners & (PERSONS | NAMED):
                return _doubtful("beside_person")
            if not is_free_mail(domain):
                return None
    if verdict.doubtful and owners & PERSONS:
        return Verdict(True, ("beside_person",))
    if verdict.doubtful and _stands_for_a_subject(local, seen, is_own):
        verdict = Verdict(False, ("topic_mailbox",), rank=verdict.rank)
    if verdict.personal:
        return verdict
    best = _best(seen)
    return replace(verdict, reasons=(*verdict.reasons, *_place(best)), rank=min(100, verdict.rank + PLACES[best.place]))


def _stands_for_a_subject(local: str, seen: list[Evidence], is_own: bool) -> bool:
    """Whether a mailbox that is neither a role nor a known name is like "flohmarkt@", and not like "thandeka@"."""
    somebodys = NAMED - {Owner.SHARED}
    if any(item.is_topic and (_is_offered(item) or (is_own and item.owner not in somebodys)) for item in seen):
        return True
    if any(item.owner in NAMED for item in seen) or not any(_is_offered(item) for item in seen):
        return False
    return any(word in ROLES for word in words(local))


def _phone(seen: list[Evidence], subject: Subject) -> Verdict | None:
    if any(item.is_fax for item in seen) and all(item.is_fax or not item.seen.spelling for item in seen):
        return None
    number, owners = seen[0].value.text, {item.owner for item in seen}
    offered = [item for item in seen if _is_offered(item)]
    official = [item for item in offered if _is_official(item)]
    if in_notice := _in_firms_notice(seen, subject):
        return _ours(offered or in_notice)
    if owners & PERSONS:
        # A firm's or an African office's number is often its head's too; a club's is then somebody's home.
        may_be_shared = subject.kind == "business" or not is_private_mobile(number)
        has_premises = subject.kind in PREMISES and not is_mobile(number)
        if Owner.PRIVATE not in owners and ((official and may_be_shared) or (offered and has_premises)):
            return _ours(official or offered)
        return _doubtful("beside_person") if offered else Verdict(True, ("beside_person",))
    if is_private_mobile(number):
        is_named = owners & NAMED or any(item.neighbour == "person" for item in seen)
        if official or (offered and (not is_named or subject.kind == "business")):
            return _ours(official or offered)
        unnamed = [item for item in seen if item.owner == Owner.NOBODY and item.place == "home" and not item.in_passing]
        return _ours(unnamed) if unnamed and not is_named and subject.kind == "business" else _doubtful("mobile")
    return _ours(offered) if offered else _unoffered_phone(seen, subject)


def _unoffered_phone(seen: list[Evidence], subject: Subject) -> Verdict | None:
    """A landline, or an African mobile, that is given neither as the organization's nor as a person's."""
    number, owners = seen[0].value.text, {item.owner for item in seen}
    if owners & NAMED:
        at_premises = [item for item in seen if _at_premises(item, subject) and not is_mobile(number)]
        return _ours(at_premises) if at_premises else _doubtful("beside_person")
    if not owners <= UNNAMED:
        return _ours(seen)
    is_abroad = subject.country and country_of(number) != subject.country
    if all(item.place == "legal" and (item.in_passing or is_abroad) for item in seen):
        return None
    plain = [
        item
        for item in seen
        if not item.in_passing
        and not (item.neighbour == "person" and (is_mobile(number) or item.owner != Owner.NOBODY))
        and (item.owner != Owner.STRANGER or (not is_mobile(number) and subject.kind in HAS_DEPARTMENTS))
    ]
    return _ours(plain) if plain else _doubtful("unclear_owner")


def _address(seen: list[Evidence], subject: Subject) -> Verdict | None:
    owners = {item.owner for item in seen}
    offered = [item for item in seen if _is_offered(item)]
    if owners & PERSONS:
        sure = [item for item in offered if _is_official(item) or subject.kind in PREMISES]
        sure += _in_firms_notice(seen, subject)
        sure += [item for item in seen if item.owner in UNNAMED and item.value.parts.get("use") == "meeting"]
        if sure and Owner.PRIVATE not in owners:
            return _ours(sure)
        return _doubtful("beside_person") if offered else Verdict(True, ("beside_person",))
    if likely := offered or [item for item in seen if _at_premises(item, subject) or _is_likely_address(item, subject)]:
        return _ours(likely)
    return _doubtful("beside_person") if owners & (NAMED | {Owner.AFTER_REPRESENTATIVE}) else None


def _is_likely_address(item: Evidence, subject: Subject) -> bool:
    """Of one that names no owner. It may as well be a concert's venue or a supplier."""
    parts = item.value.parts
    is_local = not subject.city or not set(words(subject.city)).isdisjoint(words(parts["city"]))
    if item.owner not in UNNAMED | {Owner.OTHER_BODY} or (
        subject.country not in ("", parts["country"]) and not is_local
    ):
        return False
    if not parts["postcode"] and not is_exact(parts["street"]):
        return item.neighbour == "ours"
    if item.neighbour == "ours" or (is_local and "use" in parts):
        return True
    is_prominent = item.place in ("contact", "home") or (item.place == "legal" and item.owner == Owner.NOBODY)
    return not item.in_passing and (is_local or is_prominent)


def _best(seen: list[Evidence]) -> Evidence:
    return min(seen, key=lambda item: (item.owner not in OURS, PLACES[item.place]))


def _ours(seen: list[Evidence]) -> Verdict:
    item = _best(seen)
    is_detail = item.value.kind in ("phone", "address")
    reason = REASONS.get(item.owner, "no_person_nearby") if is_detail else "official_number"
    rank = 10 + 5 * PLACES[item.place] + (0 if item.owner in OURS else 10)
    rank += 10 if item.value.kind == "phone" and is_private_mobile(item.value.text) else 0
    rank += {"mail": -5, "meeting": 30}.get(item.value.parts.get("use", ""), 0)
    return Verdict(False, (reason, *_place(item)), rank=rank)


def _doubtful(reason: str) -> Verdict:
    return Verdict(True, (reason,), doubtful=True)


def _place(item: Evidence) -> tuple[str, ...]:
    return (f"in_{item.place}",) if item.place else ()
