"""The forms in which staff record goods or money, and correct an entry of the timeline."""

from copy import copy
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Count
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.outreach.forms import LOGGED_CHOICES, LONGEST_TEXT, MaskedForm, PastDate
from organizations.redacting import Mask
from organizations.values import amounts
from organizations.values.finding import traceable_spans

LARGEST_AMOUNT = 10_000_000
MOST_DESTINATIONS = 50


class CountField(forms.Field):
    """Takes a number as people type it. Nought is as good as none."""

    widget = forms.TextInput({"inputmode": "numeric", "maxlength": 20})
    default_error_messages = {"invalid": _("Enter a whole number, such as 1250.")}

    def read(self, typed: str) -> int | Decimal:
        return amounts.whole_number(typed)

    def to_python(self, value: Any) -> int | Decimal | None:
        if not (typed := str(value or "").strip()):
            return None
        try:
            number = self.read(typed)
        except amounts.Ambiguous:
            message = gettext("This can be read in two ways. Leave out the mark between thousands, or add the cents.")
            raise forms.ValidationError(message) from None
        except ValueError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None
        if number > LARGEST_AMOUNT:
            raise forms.ValidationError(gettext("One entry can hold ten million at most."))
        return number or None


class EurosField(CountField):
    widget = forms.TextInput({"inputmode": "decimal", "maxlength": 20})
    default_error_messages = {"invalid": _("Enter a sum in euros, such as 1250 or 12.50.")}

    def read(self, typed: str) -> Decimal:
        return amounts.euros(typed)

    def prepare_value(self, value: Any) -> Any:
        return number_format(value) if isinstance(value, Decimal) else value


class GoodsForm(forms.ModelForm):
    direction = forms.ChoiceField(
        label=_("Given or received?"), choices=Goods.Direction.choices, widget=forms.RadioSelect
    )
    day = PastDate(label=_("Date"), initial=timezone.localdate)
    books = CountField(label=_("Books"), required=False)
    boxes = CountField(label=_("Boxes"), required=False)
    euros = EurosField(label=_("Euros"), required=False)
    text = forms.CharField(
        label=_("A few words, if you like"), required=False, max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2})
    )

    class Meta:
        model = Goods
        fields = ["direction", "day", "books", "boxes", "euros", "destination", "text"]
        widgets = {"destination": forms.TextInput({"list": "destinations"})}

    def clean(self) -> None:
        super().clean()
        if not any(self.cleaned_data.get(name) or name in self.errors for name in Goods.AMOUNTS):
            raise forms.ValidationError(gettext("Enter books, boxes or euros."))


class CorrectGoodsForm(GoodsForm, MaskedForm):
    masked = ("text", "destination")


class CorrectEntryForm(MaskedForm):
    masked = ("text",)

    kind = forms.ChoiceField(label=_("Log as"), choices=[(Event.Kind.NOTE.value, _("Note")), *LOGGED_CHOICES])
    day = PastDate(label=_("Date"))
    text = forms.CharField(
        label=_("What happened?"), required=False, max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 5})
    )

    class Meta:
        model = Event
        fields = ["kind", "day", "text"]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("kind") == Event.Kind.NOTE and self.cleaned_data.get("text") == "":
            self.add_error("text", gettext("A note needs a few words."))


def form_to_correct(entry: Event, data: Any) -> MaskedForm:
    """A form compares what was typed with one object, so that object is given the entry's day and text."""
    has_goods = entry.kind == Event.Kind.GOODS
    shown: Any = copy(entry.goods if has_goods else entry)
    shown.day, shown.text = timezone.localdate(entry.at), entry.text
    form = CorrectGoodsForm if has_goods else CorrectEntryForm
    return form(data, instance=shown, mask=Mask(entry.organization), initial={"day": shown.day})


def earlier_destinations() -> list[str]:
    """The commonest first. One that holds a mailbox or a number stays on its own record, where it can be hidden."""
    goods = Goods.objects.exclude(destination="").exclude(event__organization__in=Organization.objects.closed())
    counted = goods.values_list("destination").annotate(times=Count("pk")).order_by("-times", "destination")
    return [place for place, _times in counted[:MOST_DESTINATIONS] if not traceable_spans(place)]
