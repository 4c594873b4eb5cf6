from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.models.contact import Contact
from organizations.models.event import Event
from organizations.models.objection import Block, Objection
from organizations.models.organization import Organization
from organizations.models.outreach import Outgoing, PartnerContact


def _restricted() -> Q:
    """Of an organization or a person that has had its data restricted."""
    partners = PartnerContact.objects.filter(restricted_at__isnull=False)
    in_advance = Block.objects.in_force().filter(objection__channel=Objection.Channel.RESTRICTION)
    return (
        Q(organization__in=Organization.objects.filter(restricted_at__isnull=False))
        | Q(address_digest__in=Contact.objects.filter(restricted_at__isnull=False).values("digest"))
        | Q(address_digest__in=in_advance.values("digest"))
        | Q(address__in=partners.exclude(email="").values("email"))
        | Q(phone__in=partners.exclude(phone="").values("phone"))
    )


class MessageQuerySet(models.QuerySet["Message"]):
    def restricted(self) -> "MessageQuerySet":
        """They are kept beyond their time, and not used."""
        return self.filter(_restricted())

    def shown(self) -> "MessageQuerySet":
        """What staff may read and answer."""
        return self.exclude(_restricted())

    def holding(self) -> "MessageQuerySet":
        """Those that hold all outreach to their organization until a person has decided."""
        return self.filter(seems_stop=True, organization__isnull=False)

    def from_them(self) -> "MessageQuerySet":
        """What a person there wrote, or may have written. After any of these, an organization is not silent."""
        return self.filter(kind__in=Message.BY_A_PERSON, organization__isnull=False)

    def waiting(self) -> "MessageQuerySet":
        """For a member of staff to answer or decide."""
        unsettled = self.shown().from_them().filter(Q(settled_at=None) | Q(seems_stop=True))
        return unsettled.exclude(organization__in=Organization.objects.closed())


class Message(models.Model):
    """What came from an organization on our list, or what staff wrote to it one to one.

    When its content expires or is erased, the row stays: its digest keeps it from being taken again.
    """

    class Kind(models.TextChoices):
        REPLY = "reply", _("reply")
        INTEREST = "interest", _("interest")  # from the page on which they say yes
        SKIPPED = "skipped", _("message that we could not read")
        AUTOMATIC = "automatic", _("automatic reply")
        DEAD = "dead", _("address does not exist")
        FAILED = "failed", _("not delivered")
        DELAYED = "delayed", _("delivery delayed")
        OBJECTION = "objection", _("objection")  # with the token of our unsubscribe header
        OURS = "ours", _("our message")

    BY_A_PERSON = (Kind.REPLY, Kind.INTEREST, Kind.SKIPPED)
    UNDELIVERED = (Kind.DEAD, Kind.FAILED)
    # The columns that hold what somebody wrote, with their values once that is gone.
    NO_CONTENT = {
        **dict.fromkeys(["name", "address", "subject", "text", "whole_text", "message_id", "references"], ""),
        **dict.fromkeys(["attachments", "phone", "address_digest"], ""),
        "awaits_content": False,
    }

    digest = models.CharField(max_length=32, unique=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    at = models.DateTimeField(_("when"), default=timezone.now)
    stored_at = models.DateTimeField(default=timezone.now, db_index=True)
    # None for an objection whose token we do not know, and where staff said that it is nobody's on our list.
    organization = models.ForeignKey(
        Organization, models.CASCADE, null=True, related_name="messages", verbose_name=_("organization")
    )
    is_uncertain = models.BooleanField(default=False)  # whether it is this organization's; staff decide
    outgoing = models.ForeignKey(Outgoing, models.SET_NULL, null=True, related_name="messages")  # that it answers
    event = models.OneToOneField(Event, models.SET_NULL, null=True, related_name="message")

    # The other side: who wrote it or, of our own message, who got it.
    name = models.CharField(_("name"), max_length=200, blank=True)
    address = models.CharField(_("e-mail address"), max_length=254, blank=True)  # in its normal form
    address_digest = models.CharField(max_length=32, blank=True)
    phone = models.CharField(_("phone number"), max_length=40, blank=True)  # if they gave one when saying yes
    subject = models.CharField(_("subject"), max_length=300, blank=True)
    text = models.TextField(_("text"), blank=True)  # without what it quotes; of a bounce, the server's words
    whole_text = models.TextField(_("whole text"), blank=True)
    attachments = models.TextField(_("attachments"), blank=True)  # their names, one to a line
    message_id = models.CharField(max_length=250, blank=True, db_index=True)
    references = models.TextField(blank=True)  # the Message-IDs of its thread, between spaces
    awaits_content = models.BooleanField(default=False)  # a restore knew of it, and its mail is yet to be read again

    seems_stop = models.BooleanField(default=False)  # until a person has decided
    settled_at = models.DateTimeField(null=True)  # when staff answered it, or found that it needs no answer
    settled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    objects = MessageQuerySet.as_manager()

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        indexes = [models.Index(fields=["organization"], condition=Q(seems_stop=True), name="holding_messages")]

    def __str__(self) -> str:
        return gettext("Message %(number)s") % {"number": self.pk}

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.address_digest = digest("email", self.address)
        super().save(*args, **kwargs)
