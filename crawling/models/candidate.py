from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.models import Organization
from organizations.values.websites import MAX_URL_LENGTH


class Candidate(models.Model):
    """A website that may be an organization's."""

    class Origin(models.TextChoices):
        SERPER = "serper", _("web search")
        PLACES = "places", _("Google Places")
        MOVED = "moved", _("the listed website leads there")

    class State(models.TextChoices):
        WAITING = "waiting", _("to be visited")
        DOUBTFUL = "doubtful", _("to review")
        ACCEPTED = "accepted", _("accepted")
        REJECTED = "rejected", _("rejected")
        LINK = "link", _("social page")

    organization = models.ForeignKey(
        Organization, models.CASCADE, related_name="candidates", verbose_name=_("organization")
    )
    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    origin = models.CharField(_("found by"), max_length=20, choices=Origin)
    state = models.CharField(_("state"), max_length=20, choices=State, db_index=True)
    reason = models.CharField(max_length=30, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("possible website")
        verbose_name_plural = _("possible websites")
        constraints = [models.UniqueConstraint(fields=["organization", "url"], name="one_candidate")]

    def __str__(self) -> str:
        return gettext("Possible website %(number)s") % {"number": self.pk}
