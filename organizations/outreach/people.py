"""Which partner contacts we may neither store nor hand on."""

import re
from collections.abc import Iterable, Sequence

from organizations.models import Block
from organizations.models.outreach import PartnerContact
from organizations.models.person import restricted_digests
from organizations.redacting import HashFinder, erased_on_request
from organizations.values.spellings import Finder, for_words


def barred(people: Sequence[PartnerContact]) -> list[bool]:
    """For each, whether they have objected, or have had a detail erased or restricted."""
    if not people:
        return []
    digests = [person.digests for person in people]
    blocks = Block.objects.in_force().filter(digest__in=set().union(*digests))
    closed, erased = {*blocks.values_list("digest", flat=True), *restricted_digests()}, HashFinder(erased_on_request())
    return [
        bool(person.restricted_at or own & closed or (erased and erased.excerpt(signature(person))))
        for person, own in zip(people, digests, strict=True)
    ]


def name_finder(names: Iterable[str]) -> Finder:
    """Staff call people by their first name or their surname alone."""
    return Finder(map(for_words, re.findall(r"[^\W\d_]{3,}", " ".join(names))))


def signature(person: PartnerContact) -> str:
    return "\n".join(filter(None, [person.name, person.role, person.email, person.phone]))
