"""The filters above the list of organizations. The home page counts through them, so its figures match its links."""

from collections.abc import Iterable
from typing import Any

from babel import Locale
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from crawling.reasons import Reason
from crawling.search.searching import none_found
from organizations.countries import country_choices
from organizations.models import Contact, Organization, Tag, WebsiteStatus
from organizations.models.contact import WAYS
from organizations.models.message import Message
from organizations.models.outreach import Step
from organizations.outreach.reach import may_be_reached_by
from organizations.values.text import fold

Choices = Iterable[tuple[str, Any]]
NONE, DIRECT, HELD = "none", "email-phone", "held"
MAIL_OR_CALL = f"{Step.MAIL}-{Step.CALL}"
WEBSITE_TONES = {"read": "good", "refused": "bad", "unreachable": "warn"}
WAITING = Q(website_reason=Reason.DAILY_LIMIT)  # for its turn at a host that has had its requests for the day
NOT_SET = (NONE, _("not set"))


def reached_by(*kinds: str) -> Exists:
    return Exists(Contact.objects.usable().filter(organization=OuterRef("pk"), kind__in=kinds))


def language_name(code: str) -> str:
    return Locale((get_language() or "en")[:2]).languages.get(code, code)


def _in_use(field: str) -> list[str]:
    return list(filter(None, Organization.objects.order_by(field).values_list(field, flat=True).distinct()))


class Choice(admin.SimpleListFilter):
    """A drop-down list, which by default compares the field of its parameter's name."""

    parameter_name: str

    def options(self) -> Choices:
        return [(value, value) for value in sorted(_in_use(self.parameter_name), key=fold)]

    def condition(self, value: str) -> Q:
        return Q(**{self.parameter_name: "" if value == NONE else value})

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return self.options()

    def has_output(self) -> bool:
        return True  # or Django would ignore the parameter, and show everything

    def queryset(self, request: HttpRequest, queryset: QuerySet[Organization]) -> QuerySet[Organization]:
        if not (value := self.value()):
            return queryset
        return queryset.filter(self.condition(value)) if value in dict(self.lookup_choices) else queryset.none()


class KindFilter(Choice):
    title, parameter_name = _("kind"), "kind"

    def options(self) -> Choices:
        return [*Organization.Kind.choices, NOT_SET]


class CountryFilter(Choice):
    title, parameter_name = _("country"), "country"

    def options(self) -> Choices:
        used = _in_use("country")
        return [*((code, name) for code, name in country_choices() if code in used), NOT_SET]


class LanguageFilter(Choice):
    title, parameter_name = _("language"), "language"

    def options(self) -> Choices:
        self.combinations = _in_use("languages")
        codes = set(" ".join(self.combinations).split())
        return sorted(((code, language_name(code)) for code in codes), key=lambda choice: fold(choice[1]))

    def condition(self, value: str) -> Q:
        return Q(languages__in=[languages for languages in self.combinations if value in languages.split()])


class DenominationFilter(Choice):
    title, parameter_name = _("denomination"), "denomination"


class OriginFilter(Choice):
    title, parameter_name = pgettext_lazy("of a church's community", "origin"), "origin"


class TagFilter(Choice):
    title, parameter_name = _("tag"), "tag"

    def options(self) -> Choices:
        return [(str(tag.pk), tag.name) for tag in Tag.objects.all()]

    def condition(self, value: str) -> Q:
        return Q(tags=value)


class OwnerFilter(Choice):
    title, parameter_name = _("owner"), "owner"

    def options(self) -> Choices:
        staff = User.objects.filter(is_staff=True).order_by("username")
        return [*((str(user.pk), user.get_full_name() or user.username) for user in staff), (NONE, _("nobody"))]

    def condition(self, value: str) -> Q:
        return Q(owner=None if value == NONE else value)


class StageFilter(Choice):
    title, parameter_name = _("stage"), "stage"

    def options(self) -> Choices:
        return Organization.Stage.choices


class WebsiteFilter(Choice):
    title, parameter_name = _("website"), "site"

    def options(self) -> Choices:
        others = [
            ("due", _("visit due")),
            ("waiting", _("waiting")),
            ("new", _("not visited yet")),
            (NONE, _("no website")),
        ]
        return [*WebsiteStatus.choices, *others, ("not_found", _("no website found"))]

    def condition(self, value: str) -> Q:
        others = {
            "due": Q(next_visit_at__lte=timezone.now()),
            "waiting": WAITING,
            "new": Q(website_status="") & ~Q(scope=""),
            NONE: Q(scope=""),
            "not_found": none_found(),
        }
        return others.get(value) or Q(website_status=value)


class PermissionFilter(Choice):
    title, parameter_name = _("we may"), "may"

    def options(self) -> Choices:
        return [
            (MAIL_OR_CALL, _("e-mail or call them")),
            (Step.MAIL.value, _("e-mail them")),
            (Step.CALL.value, _("call them")),
        ]

    def condition(self, value: str) -> Q:
        return may_be_reached_by(*value.split("-"))


class ReachFilter(Choice):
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
        return Q(~reached_by(*WAYS) & ~held if value == NONE else reached_by(*value.split("-")))


class StandingFilter(Choice):
    title, parameter_name = _("hidden records"), "hidden"

    def options(self) -> Choices:
        return [("only", _("only objected or restricted")), ("too", _("with objected and restricted"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Organization]:
        if self.value() == "only":
            return queryset.closed()
        return queryset if self.value() == "too" else queryset.active()


FILTERS = [
    KindFilter,
    CountryFilter,
    PermissionFilter,
    ReachFilter,
    StageFilter,
    OwnerFilter,
    TagFilter,
    WebsiteFilter,
    LanguageFilter,
    DenominationFilter,
    OriginFilter,
    StandingFilter,
]
