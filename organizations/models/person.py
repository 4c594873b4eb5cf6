"""The person behind a message or a consent, and which addresses and numbers are restricted."""

from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.models.contact import Contact
from organizations.models.objection import Block, Objection
from organizations.models.organization import Organization
from organizations.models.outreach import PartnerContact


class OfAPerson(models.Model):
    """These details are one person's: erasing or restricting any of them covers the whole row."""

    DETAILS = {"name", "address", "phone"}

    name = models.CharField(_("name"), max_length=200, blank=True)
    address = models.CharField(_("e-mail address"), max_length=254, blank=True)  # in its normal form
    address_digest = models.CharField(max_length=32, blank=True, db_index=True)
    phone = models.CharField(_("phone number"), max_length=40, blank=True)  # if they gave one when saying yes
    phone_digest = models.CharField(max_length=32, blank=True)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.address_digest, self.phone_digest = digest("email", self.address), digest("phone", self.phone)
        super().save(*args, **kwargs)


def is_restricted(*other_addresses: str) -> Q:
    """For the rows of a model that is `OfAPerson`: that person, or their organization, has had its data restricted."""
    contacts, in_advance, partners = _restrictions()
    found = Q(organization__in=Organization.objects.filter(restricted_at__isnull=False))
    for column, of_partner in {"phone": "phone", **dict.fromkeys(["address", *other_addresses], "email")}.items():
        for rows in (contacts, in_advance):
            found |= Q(**{f"{column}_digest__in": rows.values("digest")})
        found |= Q(**{f"{column}__in": partners.exclude(**{of_partner: ""}).values(of_partner)})
    return found


def restricted_digests() -> set[str]:
    """Of all restricted values. They are few."""
    contacts, in_advance, partners = _restrictions()
    stored = contacts.order_by().values_list("digest", flat=True).union(in_advance.values_list("digest"))
    return set(stored).union(*(partner.digests for partner in partners))


def _restrictions() -> tuple[QuerySet[Contact], QuerySet[Block], QuerySet[PartnerContact]]:
    """A restriction is noted on the rows that hold the value or, if there are none, in advance as an objection."""
    return (
        Contact.objects.filter(restricted_at__isnull=False),
        Block.objects.in_force().filter(objection__channel=Objection.Channel.RESTRICTION),
        PartnerContact.objects.filter(restricted_at__isnull=False),
    )
