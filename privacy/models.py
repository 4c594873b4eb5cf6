"""Requests under Articles 15 to 18 GDPR, and the mail that we owe to requesters and staff."""

import uuid
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.models import Contact, Organization
from organizations.values.keys import phrase_words
from organizations.values.people import is_rare_name
from organizations.values.text import fold
from organizations.values.types import Value

LINK_LIFETIME = timedelta(days=7)
DUE_SOON = timedelta(days=7)


def in_a_month() -> date:
    return timezone.localdate() + relativedelta(months=1)


class RightsRequestQuerySet(models.QuerySet["RightsRequest"]):
    def unanswered(self) -> "RightsRequestQuerySet":
        """Also those whose link or answer has to be sent by hand."""
        stuck = Notice.objects.for_a_person().values("request")
        return self.filter(Q(state="open") | Q(pk__in=stuck))

    def awaiting_officer(self) -> "RightsRequestQuerySet":
        unanswered, untold = self.unanswered().values("pk"), self.with_recipients_to_tell().values("pk")
        return self.filter(Q(pk__in=unanswered) | Q(pk__in=untold))

    def with_recipients_to_tell(self) -> "RightsRequestQuerySet":
        """Article 19: something was corrected, erased or restricted, of which others hold an exported copy."""
        return self.filter(recipients_told_at=None).exclude(export_ids=[])

    def overdue(self) -> "RightsRequestQuerySet":
        return self.filter(state="open", due_on__lt=timezone.localdate())


class RightsRequest(models.Model):
    class Kind(models.TextChoices):
        ACCESS = "access", _("access")
        RECTIFICATION = "rectification", _("rectification")
        ERASURE = "erasure", _("erasure")
        RESTRICTION = "restriction", _("restriction")

    class State(models.TextChoices):
        UNCONFIRMED = "unconfirmed", _("not yet confirmed")
        OPEN = "open", _("to decide")
        ERASING = "erasing", _("being erased")
        DONE = "done", _("answered")
        REFUSED = "refused", _("refused")

    kind = models.CharField(_("right"), max_length=20, choices=Kind)
    state = models.CharField(_("state"), max_length=20, choices=State, default=State.UNCONFIRMED, db_index=True)
    # What the requester chose once the mailbox was proven theirs. With access, `organizations` asks for staff's notes.
    about_mailbox = models.BooleanField(default=False)
    organizations = models.ManyToManyField(Organization, related_name="rights_requests", blank=True)
    token = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)

    email = models.EmailField(_("e-mail address"), blank=True)
    email_digest = models.CharField(max_length=32, db_index=True, editable=False)  # outlives the address, as proof
    language = models.CharField(_("language"), max_length=10, default="en")
    details = models.TextField(_("message"), blank=True)
    export_ids = models.JSONField(default=list, editable=False)  # whose holders must be told (Article 19)
    recipients_told_at = models.DateTimeField(null=True)
    recipients_told_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    edited_notes = models.JSONField(default=dict)  # {id of a note: the text that is released in its place}
    restricted_organizations = models.ManyToManyField(Organization, related_name="+", blank=True)
    restricted_values = models.JSONField(default=list)  # their digests
    is_restricting = models.BooleanField(default=False)  # so long we keep the address, to tell them before it ends

    created_at = models.DateTimeField(_("received"), default=timezone.now)
    due_on = models.DateField(_("answer by"), default=in_a_month)
    extended = models.BooleanField(default=False)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True)  # the link was used: the mailbox is theirs
    approved_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)
    left_over = models.PositiveIntegerField(default=0)  # places that the erasure left to the privacy officer
    closed_at = models.DateTimeField(_("closed"), null=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    objects = RightsRequestQuerySet.as_manager()

    class Meta:
        verbose_name = _("rights request")
        verbose_name_plural = _("rights requests")

    def __str__(self) -> str:
        return pgettext("rights request", "Request %(number)s") % {"number": self.pk}

    @staticmethod
    def task_key(organization: Organization) -> str:
        """Under this, `edited_notes` holds what staff plan to do next there."""
        return f"task-{organization.pk}"

    @property
    def has_mailbox(self) -> bool:
        """Not once the address is dropped, or redacted by an erasure."""
        return bool(self.email) and digest("email", self.email) == self.email_digest

    @property
    def is_overdue(self) -> bool:
        return not self.closed_at and self.due_on < timezone.localdate()

    @property
    def has_recipients_to_tell(self) -> bool:
        return RightsRequest.objects.with_recipients_to_tell().filter(pk=self.pk).exists()

    @property
    def found_nothing(self) -> bool:
        """Its erasures had nothing to erase."""
        erased = list(self.searches.filter(state=Search.State.ERASED).values_list("erased", flat=True))
        return bool(erased) and not any(erased)


class SearchQuerySet(models.QuerySet["Search"]):
    def unfinished(self) -> "SearchQuerySet":
        return self.filter(state__in=Search.BUSY)


class Search(models.Model):
    """A search of all stored text, and perhaps its erasure. The worker does both, and resumes after a crash."""

    class State(models.TextChoices):
        SEARCHING = "searching", _("being searched for")
        FOUND = "found", _("searched for")
        ERASING = "erasing", _("being erased")
        ERASED = "erased", _("erased")

    BUSY = (State.SEARCHING, State.ERASING)

    # What it looks for. Erasing empties these.
    words = models.CharField(max_length=200, blank=True)
    details = models.JSONField(default=list)  # each with the fields of a `Value`
    names = models.JSONField(default=list)  # of erased organizations and their websites, for passing copies only
    of_organizations = models.BooleanField(default=False)

    state = models.CharField(max_length=20, choices=State, default=State.SEARCHING)
    request = models.ForeignKey(RightsRequest, models.SET_NULL, null=True, related_name="searches")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    failed_at = models.DateTimeField(null=True)
    percent = models.PositiveSmallIntegerField(null=True)  # None while it waits for its turn

    # Places are known by `Hit.key`, and their text is read when it is shown. So no copy of it is kept here.
    hits = models.JSONField(default=list)  # the first of those found; after erasing, those left to the officer
    found = models.PositiveIntegerField(default=0)
    mail_files = models.PositiveIntegerField(default=0)
    namesakes = models.JSONField(default=list)  # the hits that the officer unticked
    erased = models.JSONField(default=dict)  # how many rows of each model
    export_ids = models.JSONField(default=list)  # whose holders must be told (Article 19)

    objects = SearchQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("search of all stored text")
        verbose_name_plural = _("searches of all stored text")

    def __str__(self) -> str:
        return gettext("Search %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("admin:privacy_search_change", args=[self.pk])

    @property
    def values(self) -> list[Value]:
        return [Value(**detail) for detail in self.details]

    @property
    def value(self) -> Value | None:
        """The one that the officer typed, or that a requester proved to be theirs."""
        return self.values[0] if self.details and not self.of_organizations else None

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY

    @property
    def can_be_erased(self) -> bool:
        """One word alone only if it is a rare name: any other stands for too many people and things."""
        is_distinct = bool(self.value) or len(phrase_words(self.words)) > 1 or is_rare_name(fold(self.words))
        return self.state == self.State.FOUND and is_distinct


class Correction(models.Model):
    """A change that a requester proposes: to a field of the organization, or to one of its contact details."""

    request = models.ForeignKey(RightsRequest, models.CASCADE, related_name="corrections")
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    field = models.CharField(max_length=30)  # or the kind of contact detail
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)  # empty: wrong, and nothing takes its place

    class Meta:
        verbose_name = _("proposed correction")
        verbose_name_plural = _("proposed corrections")

    def __str__(self) -> str:
        return self.field


class NoticeQuerySet(models.QuerySet["Notice"]):
    def lately_failed_to_staff(self) -> "NoticeQuerySet":
        failed = self.filter(state=Notice.State.FAILED, try_at__gt=timezone.now() - timedelta(days=7))
        return failed.filter(request=None).exclude(once__startswith=Notice.TO_A_VISITOR)

    def for_a_person(self) -> "NoticeQuerySet":
        """Mail to a requester that did not go out, so that staff must send it."""
        return self.filter(state__in=[Notice.State.NO_SERVER, Notice.State.FAILED], request__isnull=False)


class Notice(models.Model):
    """One mail to a requester or to staff. Its recipient and text are dropped once it is sent."""

    class State(models.TextChoices):
        WAITING = "waiting", _("waiting")
        SENDING = "sending", _("being sent")
        SENT = "sent", _("sent")
        NO_SERVER = "no_server", _("not sent: no mail server is set up")
        FAILED = "failed", _("not delivered, or not for certain")
        BY_HAND = "by_hand", _("sent by hand")

    TO_A_VISITOR = "visitor/"  # begins the `once` of a mail to an address that anybody may have typed, or mistyped

    request = models.ForeignKey(RightsRequest, models.CASCADE, null=True, related_name="notices")
    is_answer = models.BooleanField(default=False)  # still owed after an erasure of its recipient
    once = models.CharField(max_length=100, null=True, blank=True, unique=True)
    recipient = models.EmailField(_("to"), blank=True)
    subject = models.CharField(_("subject"), max_length=200)
    body = models.TextField(_("text"), blank=True)

    state = models.CharField(_("state"), max_length=20, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(_("written"), default=timezone.now)
    try_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(_("sent"), null=True)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        verbose_name = _("notice by e-mail")
        verbose_name_plural = _("notices by e-mail")

    def __str__(self) -> str:
        return gettext("Notice %(number)s") % {"number": self.pk}

    @property
    def needs_a_person(self) -> bool:
        return self.state in (self.State.NO_SERVER, self.State.FAILED)


class DormantOrganization(Organization):
    """Gives the organizations that are up for review a list of their own in the admin."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("dormant organization")
        verbose_name_plural = _("dormant organizations")
