"""The forms in which staff type an organization or a value."""

import re
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.contacts import subject_of
from organizations.countries import origin_choices
from organizations.forms import ChangesForm, OwnerField
from organizations.imports.rows import LENGTHS
from organizations.imports.screening import FREE_TEXT
from organizations.models import Contact, Organization, Tag
from organizations.values import origins
from organizations.values.normalize import classify, normalize
from organizations.values.websites import normalize_website

BASICS = ["name", "website", "city", "country", "kind"]


class CountrySelects(forms.SelectMultiple):
    """One ordinary list for each chosen country and an empty one, as a list of 250 with several ticks is unusable."""

    use_fieldset = True

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        rows = [*filter(None, value or ()), ""]
        context = {"name": name, "choices": list(self.choices), "rows": rows}
        return render_to_string("organizations/countries_widget.html", context)


class OriginsField(forms.MultipleChoiceField):
    """Gives the codes as a record stores them: "CD CM"."""

    widget = CountrySelects

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=origin_choices, required=False, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return value.split() if isinstance(value, str) else value

    def clean(self, value: Any) -> str:
        codes = sorted(set(super().clean([code for code in value or () if code])))
        if len(codes) > origins.MOST:
            raise forms.ValidationError(gettext("Choose at most %(most)s countries.") % {"most": origins.MOST})
        return " ".join(codes)


class RecordForm(forms.ModelForm):
    class Meta:
        model = Organization
        fields = [*BASICS, "tags"]
        widgets = {
            "tags": forms.CheckboxSelectMultiple,
            "name": forms.TextInput({"autofocus": True}),
            "description": forms.Textarea({"rows": 4}),
            "no_advertising": forms.Textarea({"rows": 2}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Tag.objects.exists():
            del self.fields["tags"]

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean_website(self) -> str:
        typed = self.cleaned_data["website"]
        if typed == self.instance.website or not typed:
            return typed
        if url := normalize_website(typed):
            return url
        raise forms.ValidationError(gettext("This is not the address of a website, such as example.org."))


class AddForm(RecordForm):
    owner = OwnerField()

    class Meta(RecordForm.Meta):
        fields = [*BASICS, "owner", "tags"]
        help_texts = {"website": _("For example example.org. We read its contact details for you.")}


class EditForm(RecordForm, ChangesForm):
    site_moved = forms.BooleanField(
        label=_("The website has moved"),
        help_text=_("If you change the website: tick this if the old address was theirs too, and not a mistake."),
        required=False,
    )
    chosen_origins = OriginsField(
        label=_("Countries of origin"),
        help_text=_("They follow the text above until you change them here."),
    )
    field_order = ["name", "website", "site_moved"]

    class Meta(RecordForm.Meta):
        fields = [
            *BASICS, "legal_form", "languages", "denomination", "origin", "chosen_origins", "description",
            "no_advertising", "tags",
        ]  # fmt: skip
        help_texts = {
            "languages": _("Two-letter codes, the main language first: fr nl"),
            "no_advertising": _("While there is a text here, mailings leave them out."),
        }

    def __init__(self, *args: Any, instance: Organization, **kwargs: Any) -> None:
        # The page shows the countries that count, chosen or not. Only a change to them is stored as a choice.
        countries = " ".join(sorted(instance.origin_countries.split()))
        super().__init__(*args, instance=instance, initial={"chosen_origins": countries}, **kwargs)
        if not self.instance.website:
            del self.fields["site_moved"]
        for name in FREE_TEXT:
            self.fields[name].validators.append(MaxLengthValidator(LENGTHS[name]))

    def clean_languages(self) -> str:
        codes = re.findall(r"[^\s,;/]+", self.cleaned_data["languages"].lower())
        if not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
            raise forms.ValidationError(gettext("Write each language as its code, such as en, fr, de or nl."))
        return " ".join(dict.fromkeys(codes))


class ValueForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind"), choices=Contact.Kind.choices)
    text = forms.CharField(label=_("Value"), max_length=500, widget=forms.TextInput({"autocomplete": "off"}))
    vouched = forms.BooleanField(
        label=_("I am sure that this is the organization's own, and not a person's"),
        required=False,
        widget=forms.HiddenInput,
    )
    FAULTS = {
        "email": _("This is not an e-mail address, such as info@example.org."),
        "phone": _("This is not a phone number. Try it with its country code, such as +32 2 555 12 34."),
        "address": _("Write the address as street and number, then postcode and town."),
        "social": _("Paste the full address of the organization's page on the social network."),
        "form": _("Paste the full address of the page with the contact form."),
    }

    def __init__(self, organization: Organization, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.organization = organization

    def clean(self) -> None:
        if self.errors:
            return
        kind = self.cleaned_data["kind"]
        value = normalize(kind, self.cleaned_data["text"], self.organization.country)
        if not value:
            self.add_error("text", self.FAULTS.get(kind, _("This number should have digits in it.")))
            return
        self.value = value
        known = self.organization.contacts.holding(value)
        personal = known.personal().exists() if known else classify(value, subject_of(self.organization)).personal
        if personal and not self.cleaned_data["vouched"]:
            self.fields["vouched"].widget = forms.CheckboxInput()
            self.add_error("vouched", _("This may be a person's own. We keep only the organization's details here."))
