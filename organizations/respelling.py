"""Bringing what is stored under a value's earlier key to today's, when a visit, a list or staff give that value again.

The keys are in values/earlier.py. Call these in the transaction that stores the value.
"""

from collections.abc import Iterable, Mapping

from betfrika.lib.hashing import digest
from organizations.digests import digests_of, other_digests
from organizations.duplicates.combining import STRICTEST_FIRST, combine
from organizations.models import Block, Contact, Forgotten, Sighting
from organizations.models.contact import ONE_READER, domain_digest
from organizations.models.outreach import Outgoing, PartnerContact
from organizations.values.addresses import parts_to_store
from organizations.values.earlier import keys_of
from organizations.values.types import Value

Decision = Contact.Decision
FORMER_KEY = "former_key"  # among the parts of an address that was respelled; a backup may still have that key


def digests_to_ban(value: Value, *, for_backups: bool = True) -> list[str]:
    """Under which to record an objection, an erasure or a restriction, today's first.

    Of an address only those that a row has or had: the others may be those of the whole house or neighbourhood.
    """
    if value.kind in ONE_READER:
        return digests_of(value)
    rows = Contact.objects.holding(value)
    former = [row.parts[FORMER_KEY] for row in rows if for_backups and FORMER_KEY in row.parts]
    return [digest(value.kind, key) for key in dict.fromkeys([value.key, *(row.key for row in rows), *former])]


def carry_over(values: Iterable[Value]) -> None:
    """What holds for a mailbox or number under an earlier key holds for today's from now on. Call it first.

    The queries that say "usable" and "closed" compare one digest with another, and so need know nothing of spellings.
    """
    for value in {value for value in values if value.kind in ONE_READER and len(keys_of(value)) > 1}:
        today, *earlier = digests_of(value)
        _copy_bans(earlier, today)
        _change_key_everywhere(value)


def _copy_bans(earlier: list[str], today: str) -> None:
    """The old ones stay, since a backup may bring the earlier key back."""
    blocks = Block.objects.filter(digest__in=earlier)
    copies = [Block(objection_id=block.objection_id, reach=block.reach, digest=today) for block in blocks]
    Block.objects.bulk_create(copies, ignore_conflicts=True)
    forgotten = Forgotten.objects.filter(digest__in=earlier, doubtful=False)
    Forgotten.remember(Forgotten(digest=today, created_at=row.created_at) for row in forgotten)


def _change_key_everywhere(value: Value) -> None:
    """A mailbox or number has one reader, whose bounce and "no" in one record count in all. Its text stays."""
    (key, *earlier_keys), (today, *earlier) = keys_of(value), digests_of(value)
    Outgoing.objects.filter(address_digest__in=earlier).update(address_digest=today)
    PartnerContact.objects.filter(**{f"{value.kind}__in": earlier_keys}).update(**{value.kind: key})
    for contact in Contact.objects.select_for_update().filter(digest__in=earlier):
        if double := Contact.objects.filter(organization=contact.organization_id, digest=today).first():
            contact = _as_one(contact, double)
        contact.key, contact.digest = key, today
        contact.save()
    Contact.objects.filter(digest=today).update(domain_digest=domain_digest(value))


def _as_one(contact: Contact, double: Contact) -> Contact:
    """Of two rows that one record has for one value. The text of the one that a person or a list gave stays."""
    kept, absorbed = (double, contact) if is_given(double) else (contact, double)
    for one, other in ((kept, absorbed), (absorbed, kept)):
        if one.decision == Decision.REJECTED and other.decision == Decision.GENERIC:
            one.decision = ""  # staff corrected its spelling
        if one.is_mere_doubt and is_given(other) and not other.is_personal:
            one.judged_personal = one.doubtful = False  # a page's doubt does not outweigh a list
    combine(kept, absorbed)
    return kept


def is_given(contact: Contact) -> bool:
    """By a person or a list, and not only by pages."""
    return any(sighting.source != Sighting.Source.PAGE for sighting in contact.sightings.all())


def rows_of(values: Mapping[str, Value], contacts: Mapping[str, Contact]) -> dict[str, Contact]:
    """The row that stands for each value which a record has already. All three are by digest.

    An address that only pages gave takes on the fuller spelling here. Unlike a mailbox, it changes in this record
    alone, since the same house may be meant with another door elsewhere.
    """
    rows = {one: contacts[one] for one in values if one in contacts}
    unclaimed = {one: contact for one, contact in contacts.items() if one not in values}
    kinds = {contact.kind for contact in unclaimed.values()}
    for one, value in values.items():
        candidates = (
            [unclaimed.pop(old) for old in other_digests(value) if old in unclaimed] if value.kind in kinds else []
        )
        # A street and a box may each have had a row. The one with the strictest decision goes on.
        for earlier in sorted(candidates, key=lambda contact: STRICTEST_FIRST.index(contact.decision)):
            may_change = bool(earlier.pk) and not is_given(earlier) and not earlier.restricted_at
            if one not in rows:
                rows[one] = _respelled(earlier, value) if may_change else earlier
            elif may_change and earlier.decision in ("", rows[one].decision):
                _fold(earlier, into=rows[one])
    return rows


def tell_apart(contact: Contact, value: Value, shown: Iterable[Value]) -> None:
    """A row without a door may be the neighbour's of this address. If its pages have `shown` so, it gets that door."""
    fuller = [one for one in shown if contact.key in keys_of(one)[1:]]
    if fuller and not any(one.key in keys_of(value) or value.key in keys_of(one) for one in fuller):
        own = {row.digest: row for row in contact.organization.contacts.filter(key__in=[contact.key, fuller[0].key])}
        rows_of({digest(value.kind, fuller[0].key): fuller[0]}, own)


def _respelled(contact: Contact, value: Value) -> Contact:
    today = digest(value.kind, value.key)
    _copy_bans([contact.digest], today)
    contact.parts = contact.parts | parts_to_store(value) | {FORMER_KEY: contact.key}
    contact.key, contact.digest, contact.text = value.key, today, value.text
    share_restrictions([contact])
    contact.save()
    return contact


def _fold(earlier: Contact, into: Contact) -> None:
    """The fuller address has been judged or given on its own, so the shorter one adds only its past."""
    earlier.judged_personal, earlier.doubtful, earlier.reasons = into.judged_personal, into.doubtful, into.reasons
    combine(into, earlier)


def inherit(new: Contact, contacts: Mapping[str, Contact]) -> None:
    """One row may have stood for what are now two addresses. What staff said against it holds for the `new` one too.

    `contacts` are the record's rows, by the digests that they had before `rows_of`.
    """
    for earlier in [contacts[one] for one in other_digests(new.value) if one in contacts] if contacts else []:
        if earlier.decision in (Decision.PERSONAL, Decision.REJECTED):
            new.decision, new.decided_at, new.decided_by = earlier.decision, earlier.decided_at, earlier.decided_by
            new.judged_personal |= earlier.is_personal
            new.marked_personal_at = earlier.marked_personal_at
            new.derive()


def share_restrictions(contacts: Iterable[Contact]) -> None:
    """An address that is restricted under its earlier key, in whichever record, is so under today's. Saves nothing."""
    addresses = [contact for contact in contacts if contact.kind == Contact.Kind.ADDRESS]
    restricted = Contact.objects.filter(kind=Contact.Kind.ADDRESS, restricted_at__isnull=False)
    since = dict(restricted.values_list("digest", "restricted_at")) if addresses else {}
    for contact in addresses if since else ():
        contact.restricted_at = next((since[old] for old in other_digests(contact.value) if old in since), None)
