from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.models.organization import Organization
from organizations.models.outreach import Consent, Outgoing
from organizations.models.person import OfAPerson


class ConsentProof(OfAPerson):
    """Somebody ticked the box for e-mail when saying yes. It leads to a consent once their mailbox has confirmed it."""

    token = models.CharField(max_length=32, unique=True)  # of the link that confirms it
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="consent_proofs")
    outgoing = models.ForeignKey(Outgoing, models.PROTECT, related_name="+")  # the letter or e-mail that led them here
    language = models.CharField(max_length=2)
    words = models.TextField()  # that stood beside the box
    asked_at = models.DateTimeField(default=timezone.now)
    confirmed_at = models.DateTimeField(null=True)
    consent = models.OneToOneField(Consent, models.CASCADE, null=True, related_name="proof")

    class Meta:
        default_permissions = ()
        verbose_name = _("proof of a consent")
        verbose_name_plural = _("proofs of consents")

    def __str__(self) -> str:
        return gettext("Proof of consent %(number)s") % {"number": self.pk}
