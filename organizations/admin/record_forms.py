"""The forms in which staff type an organization, a value, a tag or an owner."""

import re
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.contacts import subject_of
from organizations.models import Contact, Organization, Tag
from organizations.values.normalize import classify, normalize

BASICS = ["name", "website", "city", "country", "kind"]
MAX_DESCRIPTION = 2000


class OwnerField(forms.ModelChoiceField):
    def __init__(self) -> None:
        staff = User.objects.filter(is_staff=True).order_by("-is_active", "username")
        super().__init__(staff, required=False, label=_("Owner"), empty_label=_("nobody"))

    def label_from_instance(self, user: Any) -> str:
        return user.get_full_name() or user.username


class AddForm(forms.ModelForm):
    owner = OwnerField()

    class Meta:
        model = Organization
        fields = [*BASICS, "owner", "tags"]
        widgets = {"tags": forms.CheckboxSelectMultiple, "name": forms.TextInput({"autofocus": True})}
        help_texts = {"website": _("For example example.org. We read its contact details for you.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Tag.objects.exists():
            del self.fields["tags"]

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class EditForm(AddForm):
    owner = None  # type: ignore[assignment]  # set with the relationship, on the organization's page
    description = forms.CharField(
        label=_("Description"), required=False, max_length=MAX_DESCRIPTION, widget=forms.Textarea({"rows": 4})
    )

    class Meta(AddForm.Meta):
        fields = [*BASICS, "legal_form", "languages", "denomination", "origin", "description", "tags"]
        help_texts = {"languages": _("Two-letter codes, the main language first: fr nl")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A change is what differs from the form as it was shown, whatever a visit has stored since.
        for name, field in self.fields.items():
            field.show_hidden_initial = name != "tags"

    def clean_languages(self) -> str:
        codes = re.findall(r"[^\s,;/]+", self.cleaned_data["languages"].lower())
        if not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
            raise forms.ValidationError(gettext("Write each language as its code, such as en, fr, de or nl."))
        return " ".join(dict.fromkeys(codes))

    def changes(self) -> dict[str, Any]:
        cleaned = self.cleaned_data | {"website": self.instance.website}  # as the model normalized it
        return {name: cleaned[name] for name in self.changed_data}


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
        known = self.organization.contacts.filter(kind=kind, key=value.key).first()
        personal = known.is_personal if known else classify(value, subject_of(self.organization)).personal
        if personal and not self.cleaned_data["vouched"]:
            self.fields["vouched"].widget = forms.CheckboxInput()
            self.add_error("vouched", _("This may be a person's own. We keep only the organization's details here."))


class AssignForm(forms.Form):
    owner = OwnerField()


class TagForm(forms.Form):
    name = forms.CharField(
        label=_("Tag"),
        max_length=60,
        help_text=_("Choose a tag, or type a new one."),
        widget=forms.TextInput({"list": "tags", "autocomplete": "off", "autofocus": True}),
    )


class UntagForm(forms.Form):
    tag = forms.ModelChoiceField(Tag.objects.all(), label=_("Tag"))
