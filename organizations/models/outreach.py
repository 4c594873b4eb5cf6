from datetime import date, datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.digests import digests_of
from organizations.models.contact import Contact
from organizations.models.event import Event
from organizations.models.lists import Export
from organizations.models.objection import Objection
from organizations.models.organization import Organization
from organizations.models.searched import Searched
from organizations.values.searchable import searchable
from organizations.values.text import words
from organizations.values.types import Value


class Offer(models.TextChoices):
    BOOKS = "books", _("books")
    COLLECTIONS = "collections", _("collections")
    DONATIONS = "donations", _("donations")

    @classmethod
    def labels_in(cls, code: str) -> list[str]:
        """A timeline entry's `code` has the offers between commas."""
        return [str(offer.label) for offer in cls if offer in code.split(",")]


class Step(models.TextChoices):
    """A way to approach an organization, the preferred one first."""

    MAIL = "mail", _("e-mail")
    LETTER = "letter", _("letter")
    CALL = "call", _("phone call")
    FORM = "form", _("contact form")
    SOCIAL = "social", _("social account")


BY_HAND = [Step.FORM, Step.SOCIAL]


class Reason(models.TextChoices):
    """Why an organization gets no e-mail."""

    CLOSED = "closed", _("They objected, or their data is restricted")
    DECLINED = "declined", _("They declined our offer")
    HELD = "held", _("Their reply seems to say stop, and nobody has decided yet")
    NO_ADVERTISING = "no_advertising", _("They want no advertising")
    DISALLOWED = "disallowed", _("Their website is closed to our crawler")
    RECENT = "recent", _("We have written to them lately")
    PARTNER = "partner", _("They are our partners, or in talks with us")
    NO_TOWN = "no_town", _("The text names the town, and we do not know it")
    BY_STAFF = "by_staff", _("A member of staff left them out")
    NO_MAILBOX = "no_mailbox", _("They have no general e-mail address that we may use")
    SAME_MAILBOX = "same_mailbox", _("We write to the same e-mail address for another organization")
    SHARED = "shared", _("Their e-mail address is also that of an organization that gets nothing from us")
    BOUNCED = "bounced", _("Their e-mail address does not exist")
    NO_MAIL_DOMAIN = "no_mail_domain", _("The domain of their e-mail address takes no mail")
    REFUSED = "refused", _("The mail server refused the message to them")
    GAVE_UP = "gave_up", _("The mail server put the message to them off for days")
    NO_COUNTRY = "no_country", _("We do not know their country")
    NO_RULE = "no_rule", _("E-mail to their country needs consent, or a decision by the privacy officer")
    FORBIDDEN = "forbidden", _("The rule for their country allows no e-mail")
    NO_CONSENT = "no_consent", _("E-mail to their country needs consent, and none is recorded")


class ReminderReason(models.TextChoices):
    """Why an organization gets no reminder, besides any `Reason`."""

    ANSWERED = "answered", _("They have answered, or we have spoken with them")
    UNDELIVERED = "undelivered", _("Our e-mail did not reach them")
    OTHER_MAILING = "other_mailing", _("Another mailing has written to them since")
    WRITTEN_TO = "written_to", _("One of us has written to them since")
    HAD_IT = "had_it", _("They have had this reminder already")
    MAILBOX_GONE = "mailbox_gone", _("We no longer use the address that we wrote to")


class Consent(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="consents")
    step = models.CharField(
        _("consent to"), max_length=20, choices=[(step.value, step.label) for step in (Step.MAIL, Step.CALL)]
    )
    given_by = models.CharField(_("who gave it"), max_length=200)
    given_on = models.DateField(_("when"), default=timezone.localdate)
    how = models.CharField(_("how"), max_length=300)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("consent")
        verbose_name_plural = _("consents")

    def __str__(self) -> str:
        return gettext("Consent %(number)s") % {"number": self.pk}


class PartnerContact(Searched):
    """A person who gave us their details, for one-to-one use. No mailing reads this table; an export only if asked."""

    class Basis(models.TextChoices):
        ANSWERED = "answered", _("answered us")
        GAVE_DETAILS = "gave_details", _("gave us their details in a call or meeting")

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="partner_contacts")
    name = models.CharField(_("name"), max_length=200)
    role = models.CharField(_("role"), max_length=200, blank=True)
    email = models.CharField(_("e-mail address"), max_length=254, blank=True)  # in its normal form, as is the phone
    phone = models.CharField(_("phone number"), max_length=40, blank=True)
    basis = models.CharField(_("why we may keep this"), max_length=20, choices=Basis, default=Basis.ANSWERED)
    given_on = models.DateField(_("when"), default=timezone.localdate)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    restricted_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("partner contact")
        verbose_name_plural = _("partner contacts")

    def __str__(self) -> str:
        return gettext("Partner contact %(number)s") % {"number": self.pk}

    def derive(self) -> None:
        self.search_text = searchable(self.name, self.role)

    @property
    def digests(self) -> set[str]:
        details = Value("email", self.email, self.email), Value("phone", self.phone, self.phone)
        return {one for value in details for one in digests_of(value)}

    def is_same_as(self, other: "PartnerContact") -> bool:
        """Colleagues may share the office's phone, so a number tells only where there is no mailbox to go by."""
        if person_digest(self.name) == person_digest(other.name):
            return True
        return self.email == other.email if self.email else bool(self.phone) and self.phone == other.phone


def person_digest(name: str) -> str:
    """The same for "Marie Dupont" and "DUPONT, Marie"."""
    return digest("person", " ".join(sorted(words(name))))


class ExportedPerson(models.Model):
    """One partner contact in one export. The hashes say who it was when the contact is changed or gone."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="people")
    person = models.ForeignKey(PartnerContact, models.SET_NULL, null=True, related_name="+")
    name_digest = models.CharField(max_length=32)
    email_digest = models.CharField(max_length=32)
    phone_digest = models.CharField(max_length=32)

    class Meta:
        verbose_name = _("partner contact in an export")
        verbose_name_plural = _("partner contacts in exports")
        default_permissions = []

    def __str__(self) -> str:
        return str(self.pk)


class Mailing(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("draft")
        SENDING = "sending", _("sending")
        REMINDING = "reminding", _("reminders to come")  # and no first e-mail
        PAUSED = "paused", _("paused")
        DONE = "done", _("finished")

    class Trouble(models.TextChoices):
        DOWN = "down", _("The mail server is not taking messages. Nothing is lost: we keep trying.")
        LOGIN = "login", _("We could not sign in to our mailbox. Ask your administrator, then send again.")
        REFUSED = "refused", _("The mail server refuses mail from our account, perhaps for a quota. Nothing is lost.")
        CUT_OFF = "cut_off", _("The mail server broke off while it had a message.")
        SETUP = "setup", _("A setting that mailings need is missing.")

    RUNNING = (State.SENDING, State.REMINDING)

    name = models.CharField(_("name"), max_length=200)
    texts = models.JSONField(default=dict)  # {"fr": {"subject": …, "body": …}}
    language = models.CharField(_("language for all others"), max_length=2, blank=True)
    follow_up_days = models.PositiveSmallIntegerField(_("follow up after (days)"), default=14)
    includes_partners = models.BooleanField(_("also write to partners and those in talks"), default=False)
    # Each so many days after the e-mail before it: [{"days": 7, "texts": {"fr": …}}]
    planned_reminders = models.JSONField(default=list)
    reminders_paused = models.BooleanField(default=False)
    keeps_hours = models.BooleanField(default=False)  # whether first e-mails wait for working hours; chosen with Send
    state = models.CharField(_("state"), max_length=20, choices=State, default=State.DRAFT)
    trouble = models.CharField(max_length=20, choices=Trouble, blank=True)
    server_reply = models.CharField(max_length=300, blank=True)  # without any address
    unclear_refusals = models.PositiveSmallIntegerField(default=0)  # in a row
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("written by")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("mailing")
        verbose_name_plural = _("mailings")

    def __str__(self) -> str:
        return self.name


class Attachment(models.Model):
    """The PDF that goes with a mailing's first e-mail. It stands apart, so that no list of mailings loads it."""

    mailing = models.OneToOneField(Mailing, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    content = models.BinaryField()

    class Meta:
        verbose_name = _("attachment of a mailing")
        verbose_name_plural = _("attachments of mailings")

    def __str__(self) -> str:
        return self.name


class SentText(models.Model):
    """A mailing's text in one language, as it stood when somebody got it. Its placeholders are not filled in."""

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="sent_texts")
    reminder = models.PositiveSmallIntegerField(default=0)  # its number; 0 for the mailing's first message
    language = models.CharField(max_length=2)
    subject = models.CharField(_("subject"), max_length=200)  # a reminder has none of its own
    body = models.TextField(_("text"))

    class Meta:
        verbose_name = _("text that was sent")
        verbose_name_plural = _("texts that were sent")

    def __str__(self) -> str:
        return str(self.mailing)


class Outgoing(models.Model):
    """A message or letter that left. It holds hashes only and outlives its organization, so its link always works."""

    token = models.CharField(max_length=32, unique=True)
    step = models.CharField(max_length=20, choices=Step)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    failed = models.BooleanField(default=False)  # known not to have arrived
    message_id = models.CharField(max_length=250, blank=True, db_index=True)  # of an e-mail
    reminder = models.PositiveSmallIntegerField(default=0)  # its number; 0 for the mailing's first message
    language = models.CharField(max_length=2, blank=True)  # in which it was written
    address_digest = models.CharField(max_length=32, db_index=True)
    fingerprints = models.JSONField()
    organization = models.ForeignKey(Organization, models.SET_NULL, null=True, related_name="+")
    mailing = models.ForeignKey(Mailing, models.SET_NULL, null=True, related_name="+")
    objection = models.ForeignKey(Objection, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.get_step_display()


class Delivery(models.Model):
    """One message of a mailing on its way to one organization. `sending` works on these."""

    class State(models.TextChoices):
        UNCHECKED = "unchecked", _("being checked")
        WAITING = "waiting", _("to be e-mailed")
        CLAIMED = "claimed", _("being sent")
        SENT = "sent", _("e-mail sent")
        UNKNOWN = "unknown", _("perhaps sent")
        LEFT_OUT = "left_out", _("no e-mail")
        PRINTED = "printed", _("letter printed")
        BY_HAND = "by_hand", _("written by hand")

    UNSENT = (State.WAITING, State.CLAIMED)

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="%(class)ss", verbose_name=_("mailing"))
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+", verbose_name=_("organization"))
    state = models.CharField(_("state"), max_length=20, choices=State, default=State.UNCHECKED)
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, related_name="+")

    # Tries to e-mail it
    tried_at = models.DateTimeField(null=True)
    tried_digest = models.CharField(max_length=32, blank=True)  # of the mailbox
    times_put_off = models.PositiveSmallIntegerField(default=0)
    server_reply = models.CharField(max_length=300, blank=True)  # without any address

    # What it got
    outgoing = models.ForeignKey(Outgoing, models.SET_NULL, null=True, related_name="+")
    text = models.ForeignKey(SentText, models.SET_NULL, null=True, related_name="%(class)ss")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    read_inbox = models.CharField(max_length=254, blank=True)  # where replies go, if we have read all of them

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.get_state_display()


class Recipient(Delivery):
    """One organization in one mailing. A merge may leave it two rows; `Outgoing` sees to it that one is served."""

    reason = models.CharField(_("why no e-mail"), max_length=20, choices=Reason, blank=True)
    step = models.CharField(_("next step"), max_length=20, choices=Step, blank=True)
    languages = models.CharField(max_length=30, blank=True)  # that it is likely to read, such as "fr nl"
    chosen_language = models.CharField(max_length=2, blank=True)  # by staff
    gets_reminders = models.BooleanField(default=True)  # unless staff left it out of them
    given_up = models.CharField(max_length=20, choices=Reason, blank=True)  # why the mailbox tried is tried no more

    # When it was written to
    subject = models.TextField(_("subject"), blank=True)  # as it read, with the name and the town of that day
    stage_before = models.CharField(max_length=20, blank=True)
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")
    changes = models.JSONField(null=True)  # the fields of the organization that this filled, with their new values
    batch = models.PositiveIntegerField(null=True)  # the PDF that holds its letter
    is_downloaded = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("recipient")
        verbose_name_plural = _("recipients")
        indexes = [
            models.Index(fields=["mailing", "state", "step", "reason"], name="recipients_by_outcome"),
            models.Index(fields=["state"], name="recipients_by_state"),
        ]


class Reminder(Delivery):
    """One of a mailing's planned reminders, to one recipient. Its row is made once the e-mail before it is sent."""

    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="reminders")
    first = models.ForeignKey(Outgoing, models.CASCADE, related_name="+")  # the e-mail that it reminds of
    number = models.PositiveSmallIntegerField()  # 1 or 2
    since = models.DateTimeField()  # when the e-mail before it left
    released_at = models.DateTimeField(null=True)  # by staff
    reason = models.CharField(max_length=20, choices=[*Reason.choices, *ReminderReason.choices], blank=True)

    class Meta:
        verbose_name = _("reminder")
        verbose_name_plural = _("reminders")
        constraints = [models.UniqueConstraint(fields=["first", "number"], name="one_reminder")]
        indexes = [
            models.Index(fields=["mailing", "state", "number", "since"], name="reminders_by_date"),
            models.Index(fields=["state"], name="reminders_by_state"),
        ]

    @classmethod
    def to(cls, recipient: Recipient, number: int, since: datetime) -> "Reminder":
        return cls(
            mailing_id=recipient.mailing_id,
            organization_id=recipient.organization_id,
            recipient=recipient,
            first_id=recipient.outgoing_id,
            number=number,
            since=since,
            state=cls.State.WAITING,
        )

    @property
    def due_on(self) -> date:
        return timezone.localdate(self.since) + timedelta(self.mailing.planned_reminders[self.number - 1]["days"])
