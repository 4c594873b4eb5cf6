from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.models.contact import Contact
from organizations.models.objection import Objection
from organizations.models.organization import Organization
from organizations.models.searched import Searched
from organizations.values.searchable import searchable

PARTNER = Organization.Stage.PARTNER
ANSWERING = timedelta(days=30)  # for so long after their message, an e-mail of ours is the answer to it
TRIAL = timedelta(days=30)  # a partner whose stage is set back within this time never was one
DELETED_MAILING = 0


class EventQuerySet(models.QuerySet["Event"]):
    def approaches(self) -> "EventQuerySet":
        """We wrote to them, called them or met them. The e-mail that answers their message is not one."""
        message_from_them = Q(kind__in=[Kind.REPLY, Kind.SKIPPED, Kind.INTEREST]) & ~TICKED_BY_STAFF
        # Entries about an earlier day all stand at its end, in the order in which staff logged them.
        is_earlier = Q(at__lt=OuterRef("at")) | Q(pk__lt=OuterRef("pk"))
        just_before = _of_same_organization().filter(
            message_from_them, is_earlier, at__range=(OuterRef("at") - ANSWERING, OuterRef("at"))
        )
        is_answer = Q(kind=Kind.MAIL, outgoing=None) & Q(Exists(just_before))
        return self.filter(kind__in=APPROACHES)._arrived().exclude(is_answer)

    def answers(self) -> "EventQuerySet":
        """A person there replied, said yes on our page or met us.

        A request to stop is no answer. Once decided, it is known by the objection with which staff settled it.
        """
        its_objection = Objection.objects.in_force().filter(
            channel=Objection.Channel.MAIL,
            organizations=OuterRef("organization"),
            created_at__range=(OuterRef("message__stored_at"), OuterRef("message__settled_at")),
        )
        says_stop = Q(message__seems_stop=True) | Q(Exists(its_objection))
        return self.filter(kind__in=ANSWERS).exclude(says_stop).exclude(TICKED_BY_STAFF)

    def contacts(self) -> "EventQuerySet":
        """In either direction. The latest is the "last contact"."""
        kinds = {*APPROACHES, *ANSWERS, Kind.GOODS}
        return self.filter(kind__in=sorted(kinds))._arrived().exclude(TICKED_BY_STAFF)

    def partnerships(self) -> "EventQuerySet":
        """Staff set the stage to partner, for the first time that was no mistake.

        The entry of a stage that came with a list has the list's name as its text. Such a partner was not won that day.
        """
        earlier = _of_same_organization()._made_partner().filter(pk__lt=OuterRef("pk"))
        return self._made_partner().filter(text="").exclude(Exists(earlier))

    def with_mailing(self) -> "EventQuerySet":
        """Adds `mailing`, the id of the one that the entry belongs to, or DELETED_MAILING, or None.

        That is the mailing whose message it answers, or else the last that wrote to them before it.
        """
        sent = apps.get_model("organizations", "Outgoing").objects.filter(failed=False)
        before = sent.filter(organization=OuterRef("organization"), at__lte=OuterRef("at")).order_by("-at")
        mailing = Case(
            When(message__outgoing__isnull=False, then=_mailing_in("message__outgoing__mailing")),
            default=Subquery(before.values(its_mailing=_mailing_in("mailing"))[:1]),
        )
        return self.annotate(mailing=mailing)

    def with_sending_mailing(self) -> "EventQuerySet":
        """Likewise for approaches. What staff send or say by themselves belongs to no mailing."""
        return self.annotate(mailing=Case(When(outgoing__isnull=False, then=_mailing_in("outgoing__mailing"))))

    def _arrived(self) -> "EventQuerySet":
        """Without a letter that was taken back, and an e-mail that came back."""
        bounces = apps.get_model("organizations", "Message")
        came_back = bounces.objects.filter(kind__in=bounces.UNDELIVERED, outgoing=OuterRef("outgoing"))
        marked = Q(code__in=[Event.TAKEN_BACK, Event.CAME_BACK])
        return self.exclude(marked).exclude(outgoing__failed=True).exclude(Exists(came_back))

    def _made_partner(self) -> "EventQuerySet":
        """Without mistakes. After a merge, a later stage may be the other record's, so today's stage counts too."""
        later = _of_same_organization().filter(kind=Kind.STAGE, pk__gt=OuterRef("pk"))
        set_back = Exists(later.filter(at__lt=OuterRef("at") + TRIAL).exclude(code=PARTNER))
        did_not_hold = ~Q(organization__stage=PARTNER) | Q(Exists(later.filter(code=PARTNER)))
        return self.filter(kind=Kind.STAGE, code=PARTNER).exclude(Q(text="") & Q(set_back) & did_not_hold)


def _of_same_organization() -> EventQuerySet:
    return Event.objects.filter(organization=OuterRef("organization"))


def _mailing_in(column: str) -> Coalesce:
    return Coalesce(column, DELETED_MAILING, output_field=models.BigIntegerField())


class Event(Searched):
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

    DONE = "done"  # the code of a note that holds the words of a finished follow-up
    # Codes that qualify a message or a letter
    PERHAPS_SENT, TAKEN_BACK, REMINDER = "perhaps_sent", "taken_back", "reminder"
    CAME_BACK = "came_back"  # of a one-to-one e-mail, which has no `outgoing` to tell

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="events")
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    at = models.DateTimeField(_("when"), default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    contact = models.ForeignKey(Contact, models.CASCADE, null=True, related_name="+")
    # Of what a mailing sent. It outlives the mailing, and knows whether the message arrived.
    outgoing = models.ForeignKey("Outgoing", models.SET_NULL, null=True, related_name="+")
    code = models.CharField(max_length=200, blank=True)  # the decision, the stage, or the names of edited fields
    text = models.TextField(_("text"), blank=True)
    # Only for what staff typed, which they can also correct. `at` is when it happened, and may be long before.
    logged_at = models.DateTimeField(null=True)
    corrected_at = models.DateTimeField(null=True)
    corrected_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # What a typed entry or a list's refusal did to its record, for when it is taken back: {field: [before, after]}
    changes = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    objects = EventQuerySet.as_manager()

    class Meta:
        verbose_name = _("timeline entry")
        verbose_name_plural = _("timeline entries")
        indexes = [
            models.Index(fields=["kind", "at", "organization"], name="entries_by_date"),
            # Without this one, SQLite would look for one organization's entries among all of their kind.
            models.Index(fields=["organization", "kind", "at"], name="entries_of_organization"),
            models.Index(fields=["organization"], condition=Q(search_text__gt=""), name="searched_entries"),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    def derive(self) -> None:
        is_by_staff = self.logged_at or self.kind in WRITTEN_BY_STAFF  # a mailing's name is no note
        self.search_text = searchable(prose=self.text) if is_by_staff else ""


Kind = Event.Kind
APPROACHES = (Kind.MAIL, Kind.LETTER, Kind.CALL, Kind.MEETING, Kind.FORM, Kind.SOCIAL, Kind.CONTACT)
ANSWERS = (Kind.REPLY, Kind.SKIPPED, Kind.INTEREST, Kind.MEETING)
TICKED_BY_STAFF = Q(kind=Kind.INTEREST, message=None)  # an offer, perhaps long after they spoke of it
WRITTEN_BY_STAFF = (Kind.NOTE, Kind.CALL, Kind.MEETING, Kind.REPLY, Kind.CONTACT, Kind.HANDOVER, Kind.GOODS)
