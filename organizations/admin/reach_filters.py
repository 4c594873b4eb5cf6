"""The filters by how an organization can and may be reached."""

from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from organizations.admin.filter_base import NONE, Choice, Choices
from organizations.models import Contact
from organizations.models.contact import WAYS
from organizations.models.message import Message
from organizations.models.outreach import Step
from organizations.outreach.reach import Reach

DIRECT, HELD, NOW = "email-phone", "held", "now"
MAIL_OR_CALL = f"{Step.MAIL}-{Step.CALL}"


def reach_for(request: HttpRequest) -> Reach:
    """The filters and the suggested order of one page share their answers."""
    return vars(request).setdefault("reach", Reach())


class ByReach(Choice):
    @property
    def reach(self) -> Reach:
        return reach_for(self.request)


class PermissionFilter(ByReach):
    title, parameter_name, is_common = _("we may"), "may", True
    finds_closed = False
    hint = _("“Now” means that a new mailing would e-mail them today: no partners, and nobody we wrote to lately.")

    def options(self) -> Choices:
        return [
            (NOW, _("e-mail them now")),
            (Step.MAIL.value, _("e-mail them")),
            (Step.CALL.value, _("call them")),
            *([(MAIL_OR_CALL, _("e-mail or call them"))] if MAIL_OR_CALL in self.values else []),  # from the charts
        ]

    def condition(self, value: str) -> Q:
        return self.reach.may_be_mailed_now() if value == NOW else self.reach.allows(*value.split("-"))


class DetailsFilter(ByReach):
    """What we have, whether or not the country's rule lets us use it."""

    title, parameter_name = _("contact details"), "reach"

    def options(self) -> Choices:
        return [
            (DIRECT, _("e-mail or phone")),
            *((way, Contact.Kind(way).label) for way in WAYS),
            (NONE, _("nothing yet")),
            (HELD, _("on hold")),
        ]

    def condition(self, value: str) -> Q:
        held = Q(pk__in=Message.objects.holding().values("organization"))
        if value == HELD:
            return held
        if value == NONE:
            return ~self.if_active(self.reach.has(*WAYS)) & ~held
        return self.if_active(self.reach.has(*value.split("-")))
