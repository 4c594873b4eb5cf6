"""Requests under Articles 15 to 18 GDPR, and the mail that we owe to requesters and staff."""

import uuid
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations.models import Contact, Organization

LINK_LIFETIME = timedelta(days=7)
DUE_SOON = timedelta(days=7)


def in_a_month() -> date:
    return timezone.localdate() + relativedelta(months=1)


class RightsRequestQuerySet(models.QuerySet["RightsRequest"]):
    def awaiting_officer(self) -> "RightsRequestQuerySet":
        """Also those whose link or answer has to be sent by hand."""
        stuck = Notice.objects.for_a_person().values("request")
        return self.filter(Q(state="open") | Q(pk__in=stuck))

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

    @property
    def has_mailbox(self) -> bool:
        """Not once the address is dropped, or redacted by an erasure."""
        return bool(self.email) and digest("email", self.email) == self.email_digest

    @property
    def is_overdue(self) -> bool:
        return not self.closed_at and self.due_on < timezone.localdate()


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
        return self.filter(state=Notice.State.FAILED, request=None, try_at__gt=timezone.now() - timedelta(days=7))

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
