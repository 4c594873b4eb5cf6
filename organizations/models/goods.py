from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.models.event import Event


class Goods(models.Model):
    """What changed hands. Its timeline entry says when, with which organization, and who noted it."""

    class Direction(models.TextChoices):
        GIVEN = "given", _("we gave")
        RECEIVED = "received", _("we received")

    AMOUNTS = ("books", "boxes", "euros")

    event = models.OneToOneField(Event, models.CASCADE, related_name="goods")
    direction = models.CharField(_("given or received"), max_length=10, choices=Direction)
    books = models.PositiveIntegerField(_("books"), null=True, blank=True)
    boxes = models.PositiveIntegerField(_("boxes"), null=True, blank=True)
    euros = models.DecimalField(_("euros"), max_digits=10, decimal_places=2, null=True, blank=True)
    destination = models.CharField(_("where to"), max_length=200, blank=True)

    class Meta:
        verbose_name = _("goods or money")
        verbose_name_plural = _("goods or money")
        default_permissions = []

    def __str__(self) -> str:
        return gettext("Goods or money %(number)s") % {"number": self.pk}
