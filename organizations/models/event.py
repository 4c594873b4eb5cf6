from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.models.contact import Contact
from organizations.models.organization import Organization


class EventQuerySet(models.QuerySet["Event"]):
    def approaches(self) -> "EventQuerySet":
        """We wrote to them, called them or met them."""
        return self.filter(kind__in=APPROACHES).exclude(code=Event.TAKEN_BACK)

    def answers(self) -> "EventQuerySet":
        """A person there replied, said yes or met us."""
        return self.filter(kind__in=ANSWERS).exclude(message__seems_stop=True)

    def contacts(self) -> "EventQuerySet":
        """In either direction. The latest is the "last contact"."""
        return self.filter(kind__in=[*APPROACHES, Event.Kind.REPLY, Event.Kind.GOODS]).exclude(code=Event.TAKEN_BACK)


class Event(models.Model):
    """One line of an organization's timeline. It points to a value and never copies it."""

    class Kind(models.TextChoices):
        IMPORTED = "imported", _("Imported")
        EDITED = "edited", _("Edited")
        MERGED = "merged", _("Merged with a duplicate")
        WEBSITE = "website", _("Website changed")
        FOUND = "found", _("New on the website")
        GONE = "gone", _("No longer on the website")
        DECIDED = "decided", _("Reviewed")
        RECTIFIED = "rectified", _("Corrected on request")
        STAGE = "stage", _("Stage changed")
        CONSENT = "consent", _("Consent recorded")
        WITHDRAWN = "withdrawn", _("Consent withdrawn")
        NOTE = "note", _("Note")
        CALL = "call", _("Call")
        MEETING = "meeting", _("Meeting")
        LETTER = "letter", _("Letter")
        MAIL = "mail", _("E-mail")
        FORM = "form", _("Message through their contact form")
        SOCIAL = "social", _("Message to their social account")
        REPLY = "reply", _("Reply")
        INTEREST = "interest", _("They are interested")
        AUTOMATIC = "automatic", _("Automatic reply")
        SKIPPED = "skipped", _("Message that we could not read")
        BOUNCE = "bounce", _("E-mail not delivered")
        CONTACT = "contact", _("Last contact, according to a list")
        HANDOVER = "handover", _("Handed over")
        GOODS = "goods", _("Goods or money")

    # Codes that qualify a message or a letter
    PERHAPS_SENT, TAKEN_BACK, REMINDER = "perhaps_sent", "taken_back", "reminder"

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="events")
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    at = models.DateTimeField(_("when"), default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    contact = models.ForeignKey(Contact, models.CASCADE, null=True, related_name="+")
    code = models.CharField(max_length=200, blank=True)  # the decision, the stage, or the names of edited fields
    text = models.TextField(_("text"), blank=True)
    # Only for what staff typed, which they can also correct. `at` is when it happened, and may be long before.
    logged_at = models.DateTimeField(null=True)
    corrected_at = models.DateTimeField(null=True)
    corrected_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # What a typed entry did to its record, for when it is corrected or removed: {field: [before, after]}
    changes = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    objects = EventQuerySet.as_manager()

    class Meta:
        verbose_name = _("timeline entry")
        verbose_name_plural = _("timeline entries")

    def __str__(self) -> str:
        return self.get_kind_display()


Kind = Event.Kind
APPROACHES = (Kind.MAIL, Kind.LETTER, Kind.CALL, Kind.MEETING, Kind.FORM, Kind.SOCIAL, Kind.CONTACT)
ANSWERS = (Kind.REPLY, Kind.INTEREST, Kind.MEETING)
