from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.models.event import Event
from organizations.models.organization import Organization
from organizations.models.outreach import Outgoing
from organizations.models.person import OfAPerson, is_restricted

OFFICER = "organizations.change_objection"  # the permission that tells the privacy officer from outreach


class MessageQuerySet(models.QuerySet["Message"]):
    def restricted(self) -> "MessageQuerySet":
        """They are kept beyond their time, and not used."""
        return self.filter(is_restricted("reply_to"))

    def shown(self) -> "MessageQuerySet":
        """What staff may read and answer."""
        return self.exclude(is_restricted("reply_to"))

    def holding(self) -> "MessageQuerySet":
        """Those that hold all outreach to their organization until a person has decided."""
        return self.filter(seems_stop=True, organization__isnull=False)

    def from_them(self) -> "MessageQuerySet":
        """What a person there wrote, or may have written. After any of these, an organization is not silent."""
        return self.filter(kind__in=Message.BY_A_PERSON, organization__isnull=False)

    def of_active_records(self) -> "MessageQuerySet":
        return self.filter(organization__isnull=False).exclude(organization__in=Organization.objects.closed())

    def in_use(self) -> "MessageQuerySet":
        """What outreach may read and answer."""
        return self.shown().of_active_records().exclude(kind=Message.Kind.WITHHELD)

    def readable_by(self, user: User) -> "MessageQuerySet":
        """The privacy officer also reads what is restricted or closed, and objections that name no organization."""
        if not user.has_perm("organizations.view_message"):
            return self.none()
        if user.has_perm(OFFICER):
            return self.filter(Q(organization__isnull=False) | Q(needs_officer=True))
        return self.in_use()

    def needing_a_person(self) -> "MessageQuerySet":
        """What they wrote, and the news that a one-to-one message did not arrive. A mailing sees to its own bounces."""
        return self.filter(Q(kind__in=Message.BY_A_PERSON) | Q(kind__in=Message.UNDELIVERED, outgoing=None))

    def unsettled(self) -> "MessageQuerySet":
        return self.needing_a_person().filter(Q(settled_at=None) | Q(seems_stop=True))

    def waiting(self) -> "MessageQuerySet":
        """For a member of staff to answer or decide."""
        return self.unsettled().in_use()

    def to_answer(self) -> "MessageQuerySet":
        return self.waiting().filter(seems_stop=False, is_uncertain=False)

    def to_answer_by(self, user: User) -> "MessageQuerySet":
        """What has no owner who could answer it is for everyone who may."""
        theirs = Q(organization__owner=user)
        if user.has_perm("organizations.add_message"):
            able = ModelBackend().with_perm("organizations.add_message").filter(is_staff=True)
            theirs |= Q(organization__owner=None) | ~Q(organization__owner__in=able)
        return self.to_answer().filter(theirs)

    def stops(self) -> "MessageQuerySet":
        return self.holding().of_active_records()

    def uncertain(self) -> "MessageQuerySet":
        return self.filter(is_uncertain=True).of_active_records()

    def for_officer(self) -> "MessageQuerySet":
        return self.filter(needs_officer=True)

    def decide(self, **fields: Any) -> None:
        """Every decision about a message is saved by this, so that a restore can tell the later of two."""
        self.update(**fields, decided_at=timezone.now())

    def make_nobodys(self, user: User | None = None) -> None:
        """Only the digest, the kind and the dates stay, so that its mail is not taken again."""
        ties = dict.fromkeys(["organization", "outgoing", "event"])
        questions = dict.fromkeys(["is_uncertain", "seems_stop", "needs_officer"], False)
        self.decide(**Message.NO_CONTENT, **ties, **questions, changes={}, settled_at=timezone.now(), settled_by=user)


class Message(OfAPerson):
    """What came from an organization on our list, or what staff wrote to it one to one.

    Its person is the other side: who wrote it or, of our own message, who got it.
    When its content expires or is erased, the row stays: its digest keeps it from being taken again.
    """

    class Kind(models.TextChoices):
        REPLY = "reply", _("reply")
        INTEREST = "interest", _("interest")  # from the page on which they say yes
        SKIPPED = "skipped", _("message that we could not read")
        WITHHELD = "withheld", _("message after an objection or erasure")  # for the privacy officer alone
        AUTOMATIC = "automatic", _("automatic reply")
        DEAD = "dead", _("address does not exist")
        FAILED = "failed", _("not delivered")
        DELAYED = "delayed", _("delivery delayed")
        OBJECTION = "objection", _("objection")  # with the token of our unsubscribe header
        OURS = "ours", _("our message")

    DETAILS = {*OfAPerson.DETAILS, "reply_to"}
    BY_A_PERSON = (Kind.REPLY, Kind.INTEREST, Kind.SKIPPED, Kind.WITHHELD)
    BY_THEM = (*BY_A_PERSON, Kind.AUTOMATIC, Kind.OBJECTION)  # of the others, the address is the one that we wrote to
    UNDELIVERED = (Kind.DEAD, Kind.FAILED)
    # The columns that hold what somebody wrote, with their values once that is gone.
    NO_CONTENT = {
        **dict.fromkeys(["name", "address", "subject", "text", "whole_text", "message_id", "references"], ""),
        **dict.fromkeys(["attachments", "phone", "address_digest", "phone_digest", "reply_to", "reply_to_digest"], ""),
        "awaits_content": False,
    }

    digest = models.CharField(max_length=32, unique=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    at = models.DateTimeField(_("when"), default=timezone.now)
    stored_at = models.DateTimeField(default=timezone.now, db_index=True)
    # None for an objection whose token we do not know, where staff said that it is nobody's, and after an erasure.
    organization = models.ForeignKey(
        Organization, models.CASCADE, null=True, related_name="messages", verbose_name=_("organization")
    )
    is_uncertain = models.BooleanField(default=False)  # whether it is this organization's; staff decide
    outgoing = models.ForeignKey(Outgoing, models.SET_NULL, null=True, related_name="messages")  # that it answers
    event = models.OneToOneField(Event, models.SET_NULL, null=True, related_name="message")
    # What it changed in its record, each field with its value before and after, so that this can be taken back.
    changes = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    # Where they want our answer, if not at `address`. Of our answer, which went there, the one that they wrote from.
    reply_to = models.CharField(_("address for answers"), max_length=254, blank=True)
    reply_to_digest = models.CharField(max_length=32, blank=True)
    subject = models.CharField(_("subject"), max_length=300, blank=True)
    text = models.TextField(_("text"), blank=True)  # without what it quotes; of a bounce, the server's words
    whole_text = models.TextField(_("whole text"), blank=True)
    attachments = models.TextField(_("attachments"), blank=True)  # their names, one to a line
    message_id = models.CharField(max_length=250, blank=True, db_index=True)
    references = models.TextField(blank=True)  # the Message-IDs of its thread, between spaces
    awaits_content = models.BooleanField(default=False)  # a restore knew of it, and its mail is yet to be read again

    seems_stop = models.BooleanField(default=False)  # until a person has decided
    # Until the privacy officer has seen it: an objection whose token we do not know, or mail of a closed record.
    needs_officer = models.BooleanField(default=False)
    # When staff answered it, or found that it needs no answer. Of our own, when the mail server was done with it.
    settled_at = models.DateTimeField(null=True)
    settled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)  # when a person last said whose or what it is, or whether it waits

    objects = MessageQuerySet.as_manager()

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        indexes = [models.Index(fields=["organization"], condition=Q(seems_stop=True), name="holding_messages")]

    def __str__(self) -> str:
        return gettext("Message %(number)s") % {"number": self.pk}

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.reply_to_digest = digest("email", self.reply_to)
        super().save(*args, **kwargs)

    def is_in_use(self) -> bool:
        return Message.objects.filter(pk=self.pk).in_use().exists()

    @property
    def addresses(self) -> list[str]:
        return list(filter(None, [self.address, self.reply_to]))

    @property
    def has_content(self) -> bool:
        return any([self.name, *self.addresses, self.subject, self.text, self.whole_text, self.attachments])
