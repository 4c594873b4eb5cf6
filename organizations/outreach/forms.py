from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.forms import ChangesForm, OwnerField
from organizations.models import Organization
from organizations.models.outreach import Consent, Offer, PartnerContact
from organizations.outreach import relationship
from organizations.values.emails import email
from organizations.values.phones import phone

DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class RelationshipForm(ChangesForm):
    """Whichever button is pressed saves all of it. The button gives the `happened`."""

    text = forms.CharField(
        label=_("What happened?"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2, "placeholder": _("A few words, if you like")}),
    )
    owner = OwnerField()
    offers = forms.MultipleChoiceField(
        label=_("Interested in"), choices=Offer.choices, required=False, widget=forms.CheckboxSelectMultiple
    )
    happened = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in relationship.LOGGED], required=False)

    class Meta:
        model = Organization
        fields = ["stage", "owner", "follow_up_on", "offers"]
        widgets = {"follow_up_on": DATE}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="relationship_%s", **kwargs)

    def note_field(self) -> dict[str, Any]:
        return {"visible_fields": [self["text"]], "non_field_errors": self.non_field_errors()}

    def own_fields(self) -> dict[str, Any]:
        return {"visible_fields": [self[name] for name in self.Meta.fields], "hidden_fields": self.hidden_fields()}


class PastDate(forms.DateField):
    widget = DATE
    default_validators = [MaxValueValidator(timezone.localdate, _("This date is in the future."))]


class ConsentForm(forms.ModelForm):
    class Meta:
        model = Consent
        fields = ["step", "given_by", "given_on", "how"]
        field_classes = {"given_on": PastDate}
        help_texts = {"how": _("For example: by phone, when we called about our letter.")}


class PartnerContactForm(forms.ModelForm):
    class Meta:
        model = PartnerContact
        fields = ["name", "role", "email", "phone", "basis", "given_on"]
        field_classes = {"given_on": PastDate}

    def clean_email(self) -> str:
        typed = self.cleaned_data["email"]
        if value := email(typed):
            return value.key
        if typed:
            raise forms.ValidationError(_("This is not an e-mail address."))
        return ""

    def clean_phone(self) -> str:
        typed = self.cleaned_data["phone"]
        if value := phone(typed, self.instance.organization.country):
            return value.key
        if typed:
            raise forms.ValidationError(_("This is not a phone number. Try it with its country code, such as +32."))
        return ""


class EditPartnerContactForm(PartnerContactForm, ChangesForm):
    pass
