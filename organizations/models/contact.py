from typing import cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from betfrika import policy
from organizations.models.objection import Block
from organizations.models.organization import Organization
from organizations.values import types
from organizations.values.types import Value
from organizations.values.websites import MAX_URL_LENGTH

PERSONAL = Q(decision="personal") | (Q(judged_personal=True) & ~Q(decision="generic"))


class ContactQuerySet(models.QuerySet["Contact"]):
    def personal(self) -> "ContactQuerySet":
        return self.filter(PERSONAL)

    def generic(self) -> "ContactQuerySet":
        return self.exclude(PERSONAL)

    def unexpired(self) -> "ContactQuerySet":
        """What may be shown, even if the purge is late."""
        return self.exclude(PERSONAL & Q(first_seen__lte=timezone.now() - policy.retention()))

    def unrestricted(self) -> "ContactQuerySet":
        """A restriction holds for the value, in whichever record it stands."""
        return self.exclude(digest__in=Contact.objects.filter(restricted_at__isnull=False).values("digest"))

    def unclaimed(self) -> "ContactQuerySet":
        """Without what someone has had restricted, or has objected to as their own."""
        own = Block.objects.in_force().filter(reach=Block.Reach.VALUE).values("digest")
        return self.unrestricted().exclude(digest__in=own)

    def usable(self) -> "ContactQuerySet":
        """As far as the value itself goes. Outreach asks outreach/door.py, which minds the organization too."""
        return (
            self.generic()
            .unrestricted()
            .filter(gone_at=None, bounced_at=None)
            .exclude(decision=Contact.Decision.REJECTED)
            .exclude(doubtful=True, decision="")
            .exclude(digest__in=Block.objects.in_force().values("digest"))
            .exclude(domain_digest__in=Block.objects.covering_organizations().values("digest"))
        )

    def to_review(self) -> "ContactQuerySet":
        return self.unexpired().filter(doubtful=True, decision="", gone_at=None)

    def best_first(self) -> "ContactQuerySet":
        return self.order_by("rank", "pk")


class Contact(models.Model):
    """One value of one organization, however many sources name it."""

    class Kind(models.TextChoices):
        EMAIL = "email", _("e-mail address")
        PHONE = "phone", _("phone number")
        ADDRESS = "address", _("postal address")
        FORM = "form", _("contact form")
        SOCIAL = "social", _("social account")
        REGISTRATION = "registration", _("registration number")
        VAT = "vat", _("VAT number")

    class Decision(models.TextChoices):
        GENERIC = "generic", _("the organization's")
        PERSONAL = "personal", _("a person's")
        REJECTED = "rejected", _("wrong")

    organization = models.ForeignKey(
        Organization, models.CASCADE, related_name="contacts", db_index=False, verbose_name=_("organization")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    key = models.CharField(max_length=500)
    text = models.CharField(_("value"), max_length=MAX_URL_LENGTH)
    parts = models.JSONField(default=dict)
    digest = models.CharField(max_length=32, db_index=True)
    domain_digest = models.CharField(max_length=32, db_index=True)  # of a mailbox that is not at a free-mail service

    judged_personal = models.BooleanField()
    doubtful = models.BooleanField(default=False)
    reasons = models.JSONField(default=list)
    rank = models.PositiveSmallIntegerField(default=50)

    decision = models.CharField(_("decision"), max_length=20, choices=Decision, blank=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    first_seen = models.DateTimeField(_("first seen"), default=timezone.now)
    last_seen = models.DateTimeField(_("last seen"), default=timezone.now)
    gone_at = models.DateTimeField(_("gone since"), null=True)
    bounced_at = models.DateTimeField(_("bounced"), null=True)
    restricted_at = models.DateTimeField(_("restricted since"), null=True)

    objects = ContactQuerySet.as_manager()

    class Meta:
        verbose_name = _("contact detail")
        verbose_name_plural = _("contact details")
        constraints = [models.UniqueConstraint(fields=["organization", "kind", "key"], name="one_row_per_value")]
        indexes = [
            models.Index(fields=["first_seen"], condition=Q(doubtful=True), name="doubtful_contacts"),
            models.Index(fields=["digest"], condition=Q(restricted_at__isnull=False), name="restricted_contacts"),
        ]

    def __str__(self) -> str:
        # Never the value: this text goes into the admin's history.
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def value(self) -> Value:
        return Value(cast(types.Kind, self.kind), self.key, self.text, self.parts)

    @property
    def is_personal(self) -> bool:
        return self.decision == self.Decision.PERSONAL or (
            self.judged_personal and self.decision != self.Decision.GENERIC
        )


class Sighting(models.Model):
    """Where a value came from."""

    class Source(models.TextChoices):
        PAGE = "page", _("the organization's website")
        IMPORT = "import", _("an imported list")
        DIRECTORY = "directory", _("a public directory")
        STAFF = "staff", _("a member of staff")
        ORGANIZATION = "organization", _("the organization itself")

    contact = models.ForeignKey(Contact, models.CASCADE, related_name="sightings")
    source = models.CharField(_("source"), max_length=20, choices=Source)
    url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    label = models.CharField(max_length=300, blank=True)  # the list, the directory or the member of staff
    snippet = models.TextField(blank=True)
    spelling = models.CharField(max_length=500, blank=True)  # the value as it stands in the page's text
    seen_at = models.DateTimeField(default=timezone.now)
    gone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.get_source_display()

    @property
    def current_snippet(self) -> str:
        return self.snippet if self.seen_at > timezone.now() - policy.retention() else ""


class Forgotten(models.Model):
    """The keyed hash of a value that was erased or has expired, and is never to be stored again."""

    digest = models.CharField(max_length=32, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.digest
