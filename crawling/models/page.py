import zlib

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika import policy
from crawling.models.visit import Visit
from organizations.models import Organization
from organizations.values.websites import MAX_URL_LENGTH


class PageQuerySet(models.QuerySet["Page"]):
    def unexpired(self) -> "PageQuerySet":
        """What may be shown or sent, even if the purge is late."""
        return self.filter(fetched_at__gt=timezone.now() - policy.retention())


class Page(models.Model):
    """The latest reading of one page."""

    class Purpose(models.TextChoices):
        HOME = "home", _("home page")
        LEGAL = "legal", _("legal notice")
        CONTACT = "contact", _("contact page")
        ABOUT = "about", _("about page")
        SOURCE = "source", _("source")

    organization = models.ForeignKey(Organization, models.CASCADE, null=True, related_name="pages")
    visit = models.ForeignKey(Visit, models.SET_NULL, null=True, related_name="pages")
    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    purpose = models.CharField(max_length=20, choices=Purpose)
    fetched_at = models.DateTimeField(_("read"), default=timezone.now, db_index=True)
    forbids_ai = models.BooleanField(default=False)  # by a response header or a meta tag
    crashed = models.BooleanField(default=False)  # extraction failed on it
    title = models.CharField(_("title"), max_length=300, blank=True)
    text = models.TextField(blank=True)
    packed_html = models.BinaryField(null=True)

    objects = PageQuerySet.as_manager()

    class Meta:
        verbose_name = _("stored page")
        verbose_name_plural = _("stored pages")
        indexes = [models.Index(fields=["fetched_at"], condition=models.Q(crashed=True), name="crashed_pages")]

    def __str__(self) -> str:
        return gettext("Page %(number)s") % {"number": self.pk}

    @property
    def html(self) -> str:
        if not self.packed_html or self.fetched_at <= timezone.now() - policy.html_retention():
            return ""
        return zlib.decompress(self.packed_html).decode()

    @html.setter
    def html(self, markup: str) -> None:
        self.packed_html = zlib.compress(markup.encode(errors="replace"), 1) if markup else None
