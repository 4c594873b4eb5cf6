from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

VIEW = "view"  # the parameter by which the list knows which view is open
NOT_SAVED = {VIEW, "p", "all", "e", "_popup", "_to_field"}  # nor Django's own for the page, an error or a pop-up
ESCAPES = str.maketrans({"%": "%25", "&": "%26", "+": "%2B", "=": "%3D"})


def query_of(parameters: QueryDict) -> str:
    """The same text for the same search and filters. What staff typed stays legible, so that an erasure finds it."""
    pairs = {(name, value.strip()) for name, values in parameters.lists() for value in values if name not in NOT_SAVED}
    return "&".join(f"{name.translate(ESCAPES)}={value.translate(ESCAPES)}" for name, value in sorted(pairs) if value)


def keep_if_shared(collector: Any, field: Any, views: Any, using: str) -> None:
    """What becomes of the views of an account that is deleted."""
    models.SET_NULL(collector, field, views.filter(is_shared=True), using)
    models.CASCADE(collector, field, views.filter(is_shared=False), using)


class SavedViewQuerySet(models.QuerySet["SavedView"]):
    def seen_by(self, user: User) -> "SavedViewQuerySet":
        return self.filter(Q(user=user) | Q(is_shared=True)).select_related("user").order_by(Lower("name"), "pk")


class SavedView(models.Model):
    """A search and its filters under a name. It holds the question, so its answer is always today's."""

    name = models.CharField(_("name"), max_length=100)
    query = models.TextField()  # see `query_of`
    user = models.ForeignKey(settings.AUTH_USER_MODEL, keep_if_shared, null=True, related_name="+")
    is_shared = models.BooleanField(_("share with my colleagues"), default=False)

    objects = SavedViewQuerySet.as_manager()

    class Meta:
        verbose_name = _("saved view")
        verbose_name_plural = _("saved views")
        default_permissions = []

    def __str__(self) -> str:
        return self.name

    @property
    def parameters(self) -> QueryDict:
        return QueryDict(self.query)

    @property
    def link(self) -> str:
        """What follows the list's address to open it."""
        return "?" + urlencode([*self.parameters.lists(), (VIEW, [self.pk])], doseq=True)

    @property
    def has_maker(self) -> bool:
        return bool(self.user and self.user.is_active)

    def may_be_changed_by(self, user: User) -> bool:
        """A shared view whose maker has left is the whole team's."""
        return self.user == user or (self.is_shared and (user.is_superuser or not self.has_maker))
