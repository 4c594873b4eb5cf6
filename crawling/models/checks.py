"""What staff start by hand: site checks, source readings and look-ups in public directories."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika import policy
from crawling.checks.results import Result
from crawling.models.visit import Page, Visit
from organizations.countries import country_choices
from organizations.models import Organization
from organizations.models.lists import Import
from organizations.values.websites import MAX_URL_LENGTH


def _kept_about(organization: Organization) -> models.Q:
    return models.Q(visit__organization=organization, visit__created_at__gt=timezone.now() - policy.retention())


class SiteCheckQuerySet(models.QuerySet["SiteCheck"]):
    def latest_of(self, organization: Organization) -> "SiteCheck | None":
        return self.filter(_kept_about(organization)).select_related("visit").order_by("pk").last()


class SiteCheck(models.Model):
    visit = models.OneToOneField(Visit, models.CASCADE, related_name="site_check")
    name = models.CharField(max_length=300, blank=True)  # to look for, if not that of the visit's organization
    full = models.BooleanField(_("full review"), default=False)
    results = models.JSONField(default=list)  # codes, addresses and figures; never a page's words

    objects = SiteCheckQuerySet.as_manager()

    class Meta:
        verbose_name = _("site check")
        verbose_name_plural = _("site checks")

    def __str__(self) -> str:
        return gettext("Site check %(number)s") % {"number": self.pk}

    def read_results(self) -> list[Result]:
        return [Result(**stored) for stored in self.results]

    @property
    def faults(self) -> int:
        return sum(result.ok is False for result in self.read_results())


class SourceQuerySet(models.QuerySet["Source"]):
    def count_read_about(self, organization: Organization) -> int:
        return self.filter(_kept_about(organization), page__isnull=False).values("url").distinct().count()


class Source(models.Model):
    """One address of a source reading."""

    visit = models.ForeignKey(Visit, models.CASCADE, related_name="sources")
    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    outcome = models.CharField(max_length=30, blank=True)  # "read", or why not; empty until the visit ends
    page = models.ForeignKey(Page, models.SET_NULL, null=True, related_name="+")

    objects = SourceQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("source")
        verbose_name_plural = _("sources")

    def __str__(self) -> str:
        return gettext("Source %(number)s") % {"number": self.pk}


class DirectorySearch(models.Model):
    """A question to OpenStreetMap or, with a visit, the reading of a member list. Its result is a draft import."""

    class State(models.TextChoices):
        WAITING = "waiting", _("under way")
        CHOOSING = "choosing", _("choose the place")
        DONE = "done", _("ready")
        FAILED = "failed", _("no result")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(_("kind"), max_length=20, choices=Organization.Kind, blank=True)
    country = models.CharField(_("country"), max_length=2, choices=country_choices, blank=True)
    place = models.CharField(_("place"), max_length=120, blank=True)
    areas = models.JSONField(default=list)  # the areas of that name; one, once it is chosen
    visit = models.OneToOneField(Visit, models.CASCADE, null=True, related_name="directory_search")

    state = models.CharField(_("state"), max_length=20, choices=State, default=State.WAITING, db_index=True)
    reason = models.CharField(max_length=30, blank=True)  # why it failed, or has to wait
    attempts = models.PositiveSmallIntegerField(default=0)
    found = models.PositiveIntegerField(_("found"), default=0)
    left_out = models.PositiveIntegerField(default=0)
    upload = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(_("started"), default=timezone.now)

    class Meta:
        verbose_name = _("directory search")
        verbose_name_plural = _("directory searches")

    def __str__(self) -> str:
        return gettext("Directory search %(number)s") % {"number": self.pk}


class OverpassQuery(models.Model):
    """A query to OpenStreetMap's server, noted so that all our processes together keep its usage policy."""

    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    size = models.PositiveIntegerField(default=0)
    quiet_until = models.DateTimeField()  # no other query starts before

    def __str__(self) -> str:
        return f"Overpass query {self.pk}"
