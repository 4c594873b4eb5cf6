"""Contact details as staff see them: masked, linked, and with their evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import phonenumbers
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from organizations.contacts import explain_reasons, unstorable
from organizations.models import Contact, Organization, Sighting
from organizations.redacting import HIDDEN, Mask

ICONS = {"email": "mail", "phone": "call", "address": "location_on", "form": "edit_note", "social": "share"}


class Evidence(NamedTuple):
    sighting: Sighting
    snippet: str
    page_id: int | None


@dataclass
class Detail:
    contact: Contact
    usable: bool
    withheld: bool  # restricted, erased or objected to: shown to nobody here
    revealed: bool  # under review
    evidence: list[Evidence]

    @property
    def masked(self) -> bool:
        return self.withheld or (self.contact.is_personal and not self.revealed)

    @property
    def text(self) -> str:
        return HIDDEN if self.masked else readable(self.contact)

    @property
    def icon(self) -> str:
        return ICONS.get(self.contact.kind, "badge")

    @property
    def link(self) -> str:
        text = self.contact.text
        if not self.usable:
            return ""
        web = text if text.startswith(("https://", "http://")) else ""
        return {"email": f"mailto:{text}", "phone": f"tel:{text}"}.get(self.contact.kind, web)

    @property
    def to_review(self) -> bool:
        contact = self.contact
        return contact.doubtful and not (contact.decision or contact.gone_at or self.withheld)

    @property
    def reason(self) -> str:
        return explain_reasons(self.contact.reasons)

    @property
    def badge(self) -> tuple[Promise, str] | None:
        """What it is, if not plainly the organization's, and in which tone to say so."""
        contact = self.contact
        cases = [
            (self.withheld, _("may not be used"), "bad"),
            (contact.decision == Contact.Decision.REJECTED, _("marked as wrong"), ""),
            (self.to_review, _("to review"), "warn"),
            (contact.is_personal, _("a person's"), ""),
            (contact.gone_at, _("no longer on the website"), ""),
            (contact.bounced_at, _("bounced"), "bad"),
            (not self.usable, _("may not be used"), "bad"),
            (contact.decision, _("confirmed"), "good"),
        ]
        return next(((label, tone) for applies, label, tone in cases if applies), None)


def readable(contact: Contact) -> str:
    if contact.kind == Contact.Kind.PHONE:
        return phonenumbers.format_number(
            phonenumbers.parse(contact.text), phonenumbers.PhoneNumberFormat.INTERNATIONAL
        )
    if contact.kind in (Contact.Kind.SOCIAL, Contact.Kind.FORM):
        return contact.text.partition("://")[2].removeprefix("www.").rstrip("/") or contact.text
    return contact.text


def details_of(organization: Organization, mask: Mask) -> list[Detail]:
    """Every value of an active organization that has not expired, by kind, the best first."""
    contacts = organization.contacts.unexpired().best_first().select_related("decided_by").prefetch_related("sightings")
    kinds = Contact.Kind.values
    return _details(organization, sorted(contacts, key=lambda contact: kinds.index(contact.kind)), mask)


def under_review(organization: Organization, contacts: list[Contact]) -> list[Detail]:
    """These values unmasked. Other personal values in their snippets stay hidden."""
    return _details(organization, contacts, Mask(organization, reviewing=contacts), revealed=True)


def best_ways(details: Iterable[Detail]) -> list[Detail]:
    """The best mailbox (or else the contact form), number and postal address."""
    best: dict[str, Detail] = {}
    for detail in sorted(details, key=lambda one: one.contact.parts.get("use") == "meeting"):
        if detail.usable:
            best.setdefault(detail.contact.kind, detail)
    ways = [best.get("email") or best.get("form"), best.get("phone"), best.get("address")]
    return [way for way in ways if way] or [way for way in [best.get("social")] if way]


def _details(organization: Organization, contacts: list[Contact], mask: Mask, revealed: bool = False) -> list[Detail]:
    usable = set(organization.contacts.usable().values_list("pk", flat=True))
    barred = unstorable(contact.digest for contact in contacts)
    pages = dict(organization.pages.unexpired().values_list("url", "pk"))
    details = []
    for contact in contacts:
        withheld = bool(contact.restricted_at) or (contact.digest in barred and contact.pk not in usable)
        detail = Detail(contact, contact.pk in usable, withheld, revealed, [])
        for one in sorted(contact.sightings.all(), key=lambda sighting: sighting.gone):
            # The words around a person's value usually name the person.
            snippet = "" if detail.masked else mask(one.current_snippet)
            detail.evidence.append(Evidence(one, snippet, pages.get(one.url)))
        details.append(detail)
    return details
