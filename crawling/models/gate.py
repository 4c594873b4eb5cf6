from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crawling.models.visit import Visit
from crawling.reasons import Reason
from organizations.values.websites import MAX_URL_LENGTH


class Domain(models.Model):
    """Whose turn it is at a registrable domain, or at one of a site builder's places."""

    name = models.CharField(max_length=253, primary_key=True)
    turns = models.BigIntegerField(default=0)  # counts up whenever a turn begins or ends
    # The end of the last request or, while one is under way, the latest moment at which it can end.
    busy_until = models.DateTimeField(null=True)
    pause = models.FloatField(default=0)  # seconds that the last request's robots.txt asked for

    def __str__(self) -> str:
        return self.name


class Refusal(models.Model):
    """A no that nobody may override. It holds for a scope or, after a 429, for a domain."""

    place = models.CharField(max_length=MAX_URL_LENGTH, db_index=True)
    reason = models.CharField(max_length=30, choices=Reason)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.place


class RobotsFile(models.Model):
    """One reading of an origin's robots.txt. Older ones stay as long as the request log, for complaints."""

    origin = models.CharField(max_length=300)
    fetched_at = models.DateTimeField(default=timezone.now)
    text = models.TextField(blank=True)  # its directives; comments may name people
    failure = models.CharField(max_length=30, choices=Reason, blank=True)

    class Meta:
        indexes = [models.Index(fields=["origin", "fetched_at"])]

    def __str__(self) -> str:
        return f"{self.origin}/robots.txt"


class Request(models.Model):
    """A line of the request log. It is written before the request goes out."""

    visit = models.ForeignKey(
        Visit, models.SET_NULL, null=True, related_name="requests", verbose_name=_("website reading")
    )
    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    host = models.CharField(_("host"), max_length=253)
    domain = models.CharField(max_length=253, db_index=True)
    started_at = models.DateTimeField(_("started"))
    ended_at = models.DateTimeField(_("ended"), null=True)
    status = models.PositiveSmallIntegerField(_("HTTP status"), null=True)
    size = models.PositiveIntegerField(_("bytes"), default=0)
    reason = models.CharField(_("outcome"), max_length=30, choices=Reason, blank=True)

    class Meta:
        verbose_name = _("request to a website")
        verbose_name_plural = _("requests to websites")
        indexes = [models.Index(fields=["host", "started_at"])]

    def __str__(self) -> str:
        return gettext("Request %(number)s") % {"number": self.pk}
