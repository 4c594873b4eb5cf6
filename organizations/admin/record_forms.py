"""The forms in which staff type an organization or a value."""

import re
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.contacts import subject_of
from organizations.forms import ChangesForm, OwnerField
from organizations.imports.rows import LENGTHS
from organizations.imports.screening import FREE_TEXT
from organizations.models import Contact, Organization, Tag
from organizations.values.normalize import classify, normalize
from organizations.values.websites import normalize_website

BASICS = ["name", "website", "city", "country", "kind"]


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
    field_order = ["name", "website", "site_moved"]

    class Meta(RecordForm.Meta):
        fields = [*BASICS, "legal_form", "languages", "denomination", "origin", "description", "no_advertising", "tags"]
        help_texts = {
            "languages": _("Two-letter codes, the main language first: fr nl"),
            "no_advertising": _("While there is a text here, mailings leave them out."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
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
