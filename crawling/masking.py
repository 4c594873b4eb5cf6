"""Hiding personal values in stored text from staff who are not reviewing them."""

import re
from collections.abc import Collection

from crawling.extract.spans import detail_spans
from organizations.contacts import unstorable
from organizations.models import Contact, Organization, Sighting

HIDDEN = "•••••"
# Also the halves of a mailbox that the end of a snippet cut through.
MAILBOX_LIKE = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w.-]{0,253}\w)?")


class Mask:
    """Hides an organization's personal, restricted and erased values, or all its values if its record is `closed`."""

    def __init__(
        self, organization: Organization | None = None, reviewing: Collection[Contact] = (), closed: bool = False
    ) -> None:
        self.country = organization.country if organization else ""
        contacts = list(organization.contacts.all()) if organization else []
        barred = unstorable(contact.digest for contact in contacts)
        self.hidden = {
            one
            for one in contacts
            if closed or one.restricted_at or one.digest in barred or (one.is_personal and one not in reviewing)
        }
        self.shown = {contact.key for contact in contacts if contact not in self.hidden}
        self.spellings = _spellings(self.hidden)

    def __call__(self, text: str) -> str:
        """In a page's text, a mailbox or number that is not known as the organization's counts as personal."""
        spans = [(start, end) for start, end, value in detail_spans(text, self.country) if value.key not in self.shown]
        spans += [match.span() for match in MAILBOX_LIKE.finditer(text) if match[0].lower() not in self.shown]
        return self._hide(text, spans)

    def note(self, text: str) -> str:
        """What staff wrote loses only the values that are known to be hidden."""
        keys = {contact.key for contact in self.hidden}
        return self._hide(text, [(a, b) for a, b, value in detail_spans(text, self.country) if value.key in keys])

    def _hide(self, text: str, spans: list[tuple[int, int]]) -> str:
        pieces, position = [], 0
        for start, end in sorted([*spans, *(match.span() for match in self.spellings.finditer(text))]):
            if start >= position:
                pieces += [text[position:start], HIDDEN]
            position = max(position, end)
        return "".join([*pieces, text[position:]])


def _spellings(contacts: Collection[Contact]) -> re.Pattern[str]:
    spellings = {spelling for contact in contacts for spelling in (contact.text, contact.parts.get("street", ""))}
    spellings.update(Sighting.objects.filter(contact__in=contacts).values_list("spelling", flat=True))
    patterns = [r"\s+".join(map(re.escape, one.split())) for one in sorted(spellings, key=len, reverse=True)]
    return re.compile("|".join(filter(None, patterns)) or "(?!)", re.IGNORECASE)
