from django.db import models
from django.utils.translation import gettext_lazy as _

from organizations.countries import country_choices, country_name


class CountryRule(models.Model):
    """Whether we may approach organizations unasked. A country without a row gets neither e-mail nor calls."""

    class Rule(models.TextChoices):
        ALLOWED = "allowed", _("allowed")
        CONSENT = "consent", _("only with consent")
        NEVER = "never", _("never")

    country = models.CharField(_("country"), max_length=2, choices=country_choices, unique=True)
    mail = models.CharField(_("e-mail"), max_length=20, choices=Rule, default=Rule.CONSENT)
    call = models.CharField(_("phone calls"), max_length=20, choices=Rule, default=Rule.CONSENT)
    basis = models.TextField(_("legal basis"), blank=True)

    class Meta:
        ordering = ["country"]
        verbose_name = _("country rule")
        verbose_name_plural = _("country rules")

    def __str__(self) -> str:
        return country_name(self.country)
