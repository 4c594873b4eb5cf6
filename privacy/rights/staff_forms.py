"""What the privacy officer types: a request that came by post, an answer, a search of all stored text."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.countries import country_choices
from organizations.values import readings
from organizations.values.keys import phrase_words
from organizations.values.normalize import normalize
from organizations.values.places.finding import address_spans
from organizations.values.types import Value
from privacy.models import RightsRequest
from privacy.rights.forms import MAX_MESSAGE, MailboxField

NUMBER = re.compile(r"[\d\s+()./\-–]+")
POSTAL = re.compile(r".+\b\d{4,5}\b.*\D")


class EntryForm(forms.ModelForm[RightsRequest]):
    """A request that did not come through the public form."""

    received_on = forms.DateField(
        label=_("Received on"), initial=timezone.localdate, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    email = MailboxField(label=_("E-mail address for the answer"), required=False, max_length=254)
    language = forms.ChoiceField(label=_("Language of the answer"), choices=settings.LANGUAGES)
    details = forms.CharField(label=_("Who asks, and about what"), max_length=MAX_MESSAGE, widget=forms.Textarea)

    class Meta:
        model = RightsRequest
        fields = ["kind", "received_on", "details", "email", "language"]
        labels = {"kind": _("What they ask for")}

    def clean_received_on(self) -> date:
        day = self.cleaned_data["received_on"]
        if not 0 <= (timezone.localdate() - day).days <= 365:
            raise forms.ValidationError(_("Choose a day within the last year."))
        self.instance.created_at = min(timezone.make_aware(datetime.combine(day, time(12))), timezone.now())
        return day


class AnswerForm(forms.Form):
    message = forms.CharField(
        label=_("Your message, in the requester's language"), max_length=20_000, widget=forms.Textarea({"rows": 5})
    )


class NotesForm(forms.Form):
    """The notes as the requester would see them. One that was written after the page was opened is not released."""

    def __init__(self, notes: Mapping[str, Mapping[str, str]], data: Any = None) -> None:
        super().__init__(data)
        for pk, note in notes.items():
            self.fields[pk] = forms.CharField(
                label=f"{note['date']} · {note['kind']}",
                initial=note["text"],
                required=False,
                widget=forms.Textarea({"rows": 3}),
            )


class QueryForm(forms.Form):
    text = forms.CharField(label=_("E-mail address, phone number, name or postal address"), max_length=200)
    country = forms.ChoiceField(
        label=_("Country, for a number without country code"),
        choices=lambda: [("", ""), *country_choices()],
        required=False,
    )
    request = forms.ModelChoiceField(RightsRequest.objects.all(), required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        if text := self.cleaned_data.get("text"):
            self.what = _value(text, self.cleaned_data.get("country", "")) or text
        return self.cleaned_data


def _value(text: str, country: str) -> Value | None:
    if NUMBER.fullmatch(text):
        # Without a country, "(0)30 …" would be read as a Greek number.
        if (country or text.lstrip("( ").startswith(("+", "00"))) and (number := normalize("phone", text, country)):
            return number
        raise forms.ValidationError(_("Write the number with its country code, or choose the country."))
    if found := normalize("email", text) or normalize("social", text):
        return found
    if "@" in text:
        raise forms.ValidationError(_("This is not an e-mail address, such as name@example.org."))
    is_postal = POSTAL.fullmatch(text) or address_spans(text, country)
    if is_postal and (address := normalize("address", text, country)) and address.parts["street"]:
        return address
    if len("".join(words := phrase_words(text))) < 3 or len(words) > readings.MOST_WORDS:
        raise forms.ValidationError(_("Type at least three letters, and at most six words."))
    return None
