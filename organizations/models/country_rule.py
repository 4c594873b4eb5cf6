from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.countries import country_choices, country_name


class CountryRule(models.Model):
    """Whether we may approach a country's organizations unasked. Without a row, or where it is blank, we need consent.

    A rule without the time of a decision came with the program.
    """

    class Rule(models.TextChoices):
        ALLOWED = "allowed", _("allowed")
        CONSENT = "consent", _("only with consent")
        NEVER = "never", _("never")

    class Channel(models.TextChoices):
        """What a rule is about. Each is the name of a column, and of the step that a consent can be for."""

        MAIL = "mail", _("e-mail")
        CALL = "call", _("phone calls")

    country = models.CharField(_("country"), max_length=2, choices=country_choices, unique=True)
    mail = models.CharField(_("e-mail"), max_length=20, choices=Rule, blank=True)
    mail_decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    mail_decided_at = models.DateTimeField(null=True)
    call = models.CharField(_("phone calls"), max_length=20, choices=Rule, blank=True)
    call_decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    call_decided_at = models.DateTimeField(null=True)
    basis = models.TextField(_("legal basis"), blank=True)  # in the officer's words; ours are in `country_law`

    class Meta:
        ordering = ["country"]
        verbose_name = _("country rule")
        verbose_name_plural = _("country rules")

    def __str__(self) -> str:
        return country_name(self.country)

    def decided(self, channel: str) -> tuple[User | None, datetime | None]:
        return getattr(self, f"{channel}_decided_by"), getattr(self, f"{channel}_decided_at")

    def decide(self, channel: str, rule: str, user: User | None, at: datetime | None = None) -> list[str]:
        """An empty rule takes the decision back. Names the columns to save."""
        values = {
            channel: rule,
            f"{channel}_decided_by": user if rule else None,
            f"{channel}_decided_at": (at or timezone.now()) if rule else None,
        }
        for name, value in values.items():
            setattr(self, name, value)
        return list(values)
