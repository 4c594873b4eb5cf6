"""The filters above the list of organizations. A record must pass all that are set, and any one value of each."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from babel import Locale
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language, gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from betfrika.lib.admin import id_in
from crawling.reasons import Reason
from crawling.search.searching import none_found
from organizations import postcodes
from organizations.countries import country_choices, origin_name
from organizations.forms import colleague_name
from organizations.models import Contact, Organization, Tag, WebsiteStatus
from organizations.models.contact import WAYS
from organizations.models.lists import Import, Imported
from organizations.models.message import Message
from organizations.models.organization import comes_from, due_this_week, overdue
from organizations.models.outreach import Offer, Step
from organizations.outreach import handover, responses
from organizations.outreach.reach import Reach, among
from organizations.report.figures import MAY_READ_REPORT, Figure, Outcome
from organizations.values.origins import AFRICA
from organizations.values.text import fold

Choices = Iterable[tuple[str, Any]]
NONE, DIRECT, HELD, NOW, ME, DIASPORA = "none", "email-phone", "held", "now", "me", "africa"
MAIL_OR_CALL = f"{Step.MAIL}-{Step.CALL}"
WEBSITE_TONES = {"read": "good", "refused": "bad", "unreachable": "warn"}
WAITING = Q(website_reason=Reason.DAILY_LIMIT)  # for its turn at a host that has had its requests for the day
NOT_SET = (NONE, _("not set"))
NOBODY = Q(pk__in=[])


def language_name(code: str) -> str:
    return Locale((get_language() or "en")[:2]).languages.get(code, code)


def reach_for(request: HttpRequest) -> Reach:
    """The filters and the suggested order of one page share their answers."""
    return vars(request).setdefault("reach", Reach())


def _by_label(choices: Choices) -> Choices:
    return sorted(choices, key=lambda choice: fold(choice[1]))


def _any_of(conditions: Iterable[Q]) -> Q:
    return Q(NOBODY, *conditions, _connector=Q.OR)


class Box(NamedTuple):
    value: str
    label: object
    is_ticked: bool


class Input(NamedTuple):
    name: str
    label: object
    type: str
    value: str


class Filter(admin.ListFilter):
    """A button in the bar, which opens its `boxes` and `inputs`. One that has neither is shown only while it is set."""

    parameter_name: str
    more_parameters: tuple[str, ...] = ()
    is_common = False  # the others stand behind "More filters" until they are set
    hint: object = ""
    request: HttpRequest

    def __init__(self, request: HttpRequest, params: dict[str, list[str]], *args: Any) -> None:
        super().__init__(request, params, *args)
        self.given = {
            name: list(dict.fromkeys(filter(None, map(str.strip, params.pop(name, [])))))
            for name in self.expected_parameters()
        }
        self.values = self.given[self.parameter_name]
        self.is_set = any(self.given.values())

    def expected_parameters(self) -> list[Any]:
        return [self.parameter_name, *self.more_parameters]

    def has_output(self) -> bool:
        return True  # or Django would ignore the parameter, and show everything

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Organization]:
        return queryset.filter(self.chosen()) if self.is_set else queryset

    def chosen(self) -> Q:
        raise NotImplementedError

    def summary(self) -> list[object]:
        """What is chosen, in words."""
        return [box.label for box in self.boxes if box.is_ticked] + [one.value for one in self.inputs if one.value]

    @cached_property
    def boxes(self) -> list[Box]:
        return []

    @cached_property
    def inputs(self) -> list[Input]:
        return []

    @cached_property
    def lost(self) -> list[str]:
        """The values that are no longer among its choices, as when a tag was deleted."""
        return []


class Choice(Filter):
    """Boxes to tick. By default they are the texts in use in the field of its parameter's name."""

    def options(self) -> Choices:
        return _by_label((value, value) for value in Organization.objects.in_use(self.parameter_name))

    def condition(self, value: str) -> Q:
        return Q(**{self.parameter_name: "" if value == NONE else value})

    def lost_label(self, value: str) -> str:
        return value

    def chosen(self) -> Q:
        return _any_of(self.condition(value) for value in self.values if value in self.labels)

    @cached_property
    def labels(self) -> dict[str, Any]:
        return dict(self.options())

    @cached_property
    def lost(self) -> list[str]:
        return [value for value in self.values if value not in self.labels]

    @cached_property
    def boxes(self) -> list[Box]:
        """A lost value keeps its box. Without it, the next search would drop it and widen the list."""
        boxes = [Box(value, label, value in self.values) for value, label in self.labels.items()]
        return [*(Box(value, self.lost_label(value), True) for value in self.lost), *boxes]


class FromLink(Filter):
    """What another page has narrowed the list to. It can only be taken off."""


class KindFilter(Choice):
    title, parameter_name, is_common = _("kind"), "kind", True

    def options(self) -> Choices:
        return [*Organization.Kind.choices, NOT_SET]


class CountryFilter(Choice):
    title, parameter_name, is_common = _("country"), "country", True

    def options(self) -> Choices:
        offered = {*Organization.objects.in_use("country"), *self.values}
        countries = [(code, name) for code, name in country_choices() if code in offered]
        return [*countries, NOT_SET] if offered else []


class LanguageFilter(Choice):
    title, parameter_name = _("language"), "language"

    def options(self) -> Choices:
        self.combinations = Organization.objects.in_use("languages")
        return _by_label((code, language_name(code)) for code in set(" ".join(self.combinations).split()))

    def condition(self, value: str) -> Q:
        return Q(languages__in=[languages for languages in self.combinations if value in languages.split()])


class DenominationFilter(Choice):
    title, parameter_name = _("denomination"), "denomination"


class OriginFilter(Choice):
    title, parameter_name = pgettext_lazy("of a church's community", "origin"), "origins"

    def options(self) -> Choices:
        codes = set(" ".join(Organization.objects.in_use("origin_countries")).split())
        diaspora = [(DIASPORA, _("African diaspora"))] if codes & AFRICA or DIASPORA in self.values else []
        return [*diaspora, *_by_label((code, origin_name(code)) for code in codes)]

    def chosen(self) -> Q:
        return comes_from({*self.values, *(AFRICA if DIASPORA in self.values else ())})


class OriginTextFilter(Choice):
    title, parameter_name = _("origin, as written"), "origin"


class PostcodeFilter(Filter):
    title, parameter_name = _("postcode area"), "postcode"
    hint = _("The first digits or letters, such as 10, 40. Choose a country too, since countries have the same digits.")

    @cached_property
    def inputs(self) -> list[Input]:
        return [Input(self.parameter_name, _("Postcode begins with"), "text", ", ".join(self.values))]

    def chosen(self) -> Q:
        # As ids, or each of the page's queries would look for them again.
        return among(postcodes.organizations_in(",".join(self.values)))


class TagFilter(Choice):
    title, parameter_name = _("tag"), "tag"

    def options(self) -> Choices:
        return [(str(tag.pk), tag.name) for tag in Tag.objects.all()]

    def condition(self, value: str) -> Q:
        return Q(pk__in=Organization.tags.through.objects.filter(tag=int(value)).values("organization"))

    def lost_label(self, value: str) -> str:
        return gettext("a deleted tag")


class OwnerFilter(Choice):
    title, parameter_name, is_common = _("owner"), "owner", True

    def options(self) -> Choices:
        owns = Exists(Organization.objects.filter(owner=OuterRef("pk")))
        users = User.objects.filter(Q(is_staff=True, is_active=True) | owns | Q(pk__in=map(id_in, self.values)))
        colleagues = _by_label((str(user.pk), colleague_name(user)) for user in users)
        return [(ME, pgettext_lazy("owner", "me")), *colleagues, (NONE, _("nobody"))]

    def condition(self, value: str) -> Q:
        return Q(owner={ME: self.request.user.pk, NONE: None}.get(value, value))

    def lost_label(self, value: str) -> str:
        return gettext("a deleted account")


class StageFilter(Choice):
    title, parameter_name, is_common = _("stage"), "stage", True

    def options(self) -> Choices:
        return Organization.Stage.choices


class PriorityFilter(Choice):
    title, parameter_name = _("priority"), "priority"

    def options(self) -> Choices:
        return [*Organization.Priority.choices, NOT_SET]


class InterestFilter(Choice):
    title, parameter_name = _("interested in"), "interest"

    def options(self) -> Choices:
        return Offer.choices

    def condition(self, value: str) -> Q:
        return Q(offers__icontains=f'"{value}"')  # as text, since SQLite cannot look into a JSON list


class AnswerFilter(Choice):
    title, parameter_name = pgettext_lazy("from an organization", "answer"), "answer"
    conditions = {"no": responses.not_answered, "yes": responses.answered, "unasked": responses.not_approached}

    def options(self) -> Choices:
        return [("no", _("has not answered")), ("yes", _("has answered")), ("unasked", _("not approached yet"))]

    def condition(self, value: str) -> Q:
        return self.conditions[value]()


class FollowUpFilter(Choice):
    title, parameter_name, is_common = _("follow-up"), "follow_up", True
    more_parameters = ("follow_up_from", "follow_up_until")

    def options(self) -> Choices:
        return [
            ("overdue", _("overdue")),
            ("today", _("today")),
            ("week", _("overdue or within a week")),
            ("later", _("later")),
            (NONE, _("none planned")),
        ]

    def condition(self, value: str) -> Q:
        return {
            "overdue": overdue(),
            "today": Q(follow_up_on=timezone.localdate()),
            "week": due_this_week(),
            "later": Q(follow_up_on__isnull=False) & ~due_this_week(),
            NONE: Q(follow_up_on=None),
        }[value]

    def chosen(self) -> Q:
        """The dates count as one more box."""
        first, last = (one.value for one in self.inputs)
        if not (first or last):
            return super().chosen()
        span = _day(first) if first else date.min, _day(last) if last else date.max
        return super().chosen() | (Q(follow_up_on__range=span) if all(span) else NOBODY)

    @cached_property
    def inputs(self) -> list[Input]:
        labels = _("Or from this day"), _("Up to this day")
        days = ["".join(self.given[name][-1:]) for name in self.more_parameters]
        return [
            Input(name, label, "text" if day and not _day(day) else "date", day)  # a browser drops what is no date
            for name, label, day in zip(self.more_parameters, labels, days, strict=True)
        ]

    def summary(self) -> list[object]:
        ticked = [box.label for box in self.boxes if box.is_ticked]
        days = [date_format(day, "SHORT_DATE_FORMAT") if (day := _day(one.value)) else one.value for one in self.inputs]
        return [*ticked, " – ".join(day or "…" for day in days)] if any(days) else ticked


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


class WebsiteFilter(Choice):
    title, parameter_name = _("website"), "site"

    def options(self) -> Choices:
        others = [
            ("due", _("due to be read")),
            ("waiting", _("waiting")),
            ("new", _("not read yet")),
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


class ByReach(Choice):
    @property
    def reach(self) -> Reach:
        return reach_for(self.request)

    def if_active(self, condition: Q) -> Q:
        """Nobody who objected can be reached. The list holds such records only when it is asked to."""
        if not self.request.GET.get(StandingFilter.parameter_name):
            return condition
        return condition & ~Q(pk__in=Organization.objects.closed())


class PermissionFilter(ByReach):
    title, parameter_name, is_common = _("we may"), "may", True
    hint = _("“Now” means that a new mailing would e-mail them today: no partners, and nobody we wrote to lately.")

    def options(self) -> Choices:
        return [
            (NOW, _("e-mail them now")),
            (Step.MAIL.value, _("e-mail them")),
            (Step.CALL.value, _("call them")),
            *([(MAIL_OR_CALL, _("e-mail or call them"))] if MAIL_OR_CALL in self.values else []),  # from the charts
        ]

    def condition(self, value: str) -> Q:
        return self.if_active(self.reach.may_be_mailed_now() if value == NOW else self.reach.allows(*value.split("-")))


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


class StandingFilter(Choice):
    title, parameter_name = _("hidden records"), "hidden"

    def options(self) -> Choices:
        return [("only", _("only objected or restricted")), ("too", _("with objected and restricted"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Organization]:
        if "too" in self.values:
            return queryset
        return queryset.closed() if "only" in self.values else queryset.active()


class HandoverFilter(FromLink):
    title, parameter_name = _("handover"), "handover"

    def chosen(self) -> Q:
        return _any_of(handover.part_of(id_in(value)) for value in self.values)

    def summary(self) -> list[object]:
        return []


class ImportFilter(FromLink):
    title, parameter_name = _("imported list"), "imported__upload"

    def chosen(self) -> Q:
        return Q(pk__in=Imported.objects.filter(upload__in=map(id_in, self.values)).values("organization"))

    def summary(self) -> list[object]:
        return [*Import.objects.filter(pk__in=map(id_in, self.values)).order_by("pk").values_list("label", flat=True)]


class FigureFilter(FromLink):
    """Those that one figure of the report counts."""

    title, parameter_name = _("Report"), "figure"

    @cached_property
    def figure(self) -> Figure | None:
        return Figure.parse(self.values[-1], Outcome) if self.request.user.has_perms(MAY_READ_REPORT) else None

    def chosen(self) -> Q:
        return Q(pk__in=self.figure.organizations()) if self.figure else NOBODY

    def summary(self) -> list[object]:
        return [self.figure.in_words() if self.figure else gettext("no such figure")]


FILTERS = [
    KindFilter,
    CountryFilter,
    PermissionFilter,
    StageFilter,
    FollowUpFilter,
    OwnerFilter,
    AnswerFilter,
    InterestFilter,
    PriorityFilter,
    TagFilter,
    DenominationFilter,
    OriginFilter,
    OriginTextFilter,
    PostcodeFilter,
    LanguageFilter,
    DetailsFilter,
    WebsiteFilter,
    StandingFilter,
    HandoverFilter,
    ImportFilter,
    FigureFilter,
]
