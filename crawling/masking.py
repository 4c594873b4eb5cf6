"""Hiding personal values in stored text from staff who are not reviewing them."""

import re

from crawling.extract.spans import detail_spans
from organizations.models import Contact, Organization, Sighting

HIDDEN = "•••••"
# Also the halves of a mailbox that the end of a snippet cut through.
MAILBOX_LIKE = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w.-]{0,253}\w)?")


class Mask:
    """Hides every mailbox and number but those known as the organization's, and its other personal values."""

    def __init__(self, organization: Organization | None = None, reviewing: Contact | None = None) -> None:
        self.country = organization.country if organization else ""
        contacts = list(organization.contacts.all()) if organization else []
        personal = [contact for contact in contacts if contact.is_personal and contact != reviewing]
        self.shown = {contact.key for contact in contacts if contact not in personal}
        spellings = {contact.text for contact in personal}
        if personal:
            spellings.update(Sighting.objects.filter(contact__in=personal).values_list("spelling", flat=True))
        spellings.update(contact.parts.get("street", "") for contact in personal)
        patterns = [r"\s+".join(map(re.escape, one.split())) for one in sorted(spellings, key=len, reverse=True)]
        self.personal = re.compile("|".join(filter(None, patterns)) or "(?!)", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        spans = [match.span() for match in self.personal.finditer(text)]
        spans += [(start, end) for start, end, value in detail_spans(text, self.country) if value.key not in self.shown]
        spans += [match.span() for match in MAILBOX_LIKE.finditer(text) if match[0].lower() not in self.shown]
        pieces, position = [], 0
        for start, end in sorted(spans):
            if start >= position:
                pieces += [text[position:start], HIDDEN]
            position = max(position, end)
        return "".join([*pieces, text[position:]])
