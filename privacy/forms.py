"""What an objection names, as a member of the public or of staff types it."""

import re
from typing import Any

import phonenumbers
from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from organizations import objections
from organizations.countries import country_choices
from organizations.forms import WebsiteField, without_stray_spaces
from organizations.models import Objection, Organization
from organizations.values.normalize import normalize
from organizations.values.types import Value

INTERNATIONAL = re.compile(r"[^\d+]*(\+|00)")


class ObjectionForm(forms.Form):
    website = WebsiteField(label=_("Website"), required=False)
    email = forms.CharField(label=_("E-mail address"), required=False, max_length=320, widget=forms.EmailInput)
    phone = forms.CharField(label=_("Phone number"), required=False, max_length=40, widget=forms.TelInput)
    country = forms.ChoiceField(
        label=_("Country of the phone number"),
        help_text=_("Not needed if the number starts with a country code, such as +32."),
        required=False,
        choices=lambda: [("", ""), *country_choices()],
    )
    own_details_only = forms.BooleanField(
        label=_("Only my own details"),
        help_text=_("We then stop using this e-mail address or number, and may still contact the organization."),
        required=False,
    )

    def clean_email(self) -> Value | None:
        if not (typed := self.cleaned_data["email"]):
            return None
        if typed.count("@") > 1:
            raise forms.ValidationError(_("Enter one at a time. You can send this form again for the next."))
        if not (value := normalize("email", without_stray_spaces(typed))):
            raise forms.ValidationError(_("This is not an e-mail address, such as info@example.org."))
        return value

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("phone"):
            data["phone"] = _phone(data["phone"], data.get("country", ""))
        if not self.errors and not (data["email"] or data["phone"]):
            if data["own_details_only"]:
                raise forms.ValidationError(_("For your own details, enter your e-mail address or phone number."))
            if not data["website"] and not self.organizations():
                raise forms.ValidationError(_("Enter a website, an e-mail address or a phone number."))
        return data

    def organizations(self) -> list[Organization]:
        """Those that the objection names outright, as only staff can."""
        return []

    def record(self, channel: str, user: User | None = None) -> Objection:
        data = self.cleaned_data
        return objections.record(
            channel,
            website=data["website"],
            values=[value for value in (data["email"], data["phone"]) if value],
            organizations=self.organizations(),
            own_details_only=data["own_details_only"],
            user=user,
        )


def _phone(typed: str, country: str) -> Value:
    """Never a guess: an objection to the wrong country's number would protect nobody."""
    code = "+"
    if not INTERNATIONAL.match(typed):
        if not country:
            raise forms.ValidationError({"phone": _("Choose the number’s country, or start with its country code.")})
        code += str(phonenumbers.country_code_for_region(country))
    value = normalize("phone", typed, country)
    if not value or not value.key.startswith(code):
        raise forms.ValidationError({"phone": _("We do not recognize this number. Check its digits and its country.")})
    return value
