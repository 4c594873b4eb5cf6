"""What one member of staff is told of another's doings, and in which language."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.models.event import Event, EventQuerySet


class Handover(models.Model):
    """Tells a colleague of the organizations that were passed on to them at one moment.

    Which they are, and the note, stand on their timelines alone, where merging and erasure look after them.
    """

    to = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    mailings = models.PositiveIntegerField(default=0)  # how many came along, from an account that was switched off
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("handover")
        verbose_name_plural = _("handovers")
        default_permissions = []

    def __str__(self) -> str:
        return str(self.pk)

    def entries(self) -> EventQuerySet:
        """Of the organizations that are still theirs. It may have been a mistake, and been put right since."""
        entries = Event.objects.filter(kind=Event.Kind.HANDOVER, at=self.at, code=str(self.to_id))
        return entries.filter(organization__owner=self.to_id)


class StaffLanguage(models.Model):
    """That in which they last logged in. Mail to them is written while their browser is not there to ask."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    language = models.CharField(max_length=10)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.language
