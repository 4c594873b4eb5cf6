from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class SavedView(models.Model):
    """A search and its filters under a name. It holds the question, so its answer is always today's."""

    name = models.CharField(_("name"), max_length=100)
    query = models.TextField()  # as in the address of the list
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    is_shared = models.BooleanField(_("share with my colleagues"), default=False)

    class Meta:
        verbose_name = _("saved view")
        verbose_name_plural = _("saved views")
        default_permissions = []

    def __str__(self) -> str:
        return self.name
