from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import MaxValueValidator
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from organizations.forms import ChangesForm, OwnerField
from organizations.models import Organization
from organizations.models.outreach import Consent, Mailing, Offer, PartnerContact
from organizations.outreach import relationship, wording
from organizations.values.emails import email
from organizations.values.phones import phone

DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class MailingForm(forms.ModelForm):
    language = forms.ChoiceField(
        label=_("Language for all others"),
        choices=settings.LANGUAGES,
        help_text=_("For organizations in whose language you have written no text."),
    )
    follow_up_days = forms.IntegerField(label=_("Follow up after (days)"), min_value=1, max_value=365)

    class Meta:
        model = Mailing
        fields = ["name", "language", "follow_up_days", "includes_partners"]
        help_texts = {"name": _("Only staff see it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["language"] = self.instance.language or (get_language() or "en")[:2]
        for code, _name in settings.LANGUAGES:
            text = self.instance.texts.get(code, {})
            self.fields[f"subject_{code}"] = _text_field(_("Subject"), text.get("subject"), 200, forms.TextInput())
            self.fields[f"body_{code}"] = _text_field(_("Text"), text.get("body"), 10_000, forms.Textarea({"rows": 12}))

    def own_fields(self) -> dict[str, Any]:
        return {"visible_fields": [self[name] for name in self.Meta.fields]}

    def translations(self) -> Iterator[dict[str, Any]]:
        """Each language's fields, as a part of the form that can be shown by itself."""
        for code, name in settings.LANGUAGES:
            fields = [self[f"subject_{code}"], self[f"body_{code}"]]
            in_use = code == self["language"].value() or any(field.value() for field in fields)
            yield {"language": name, "visible_fields": fields, "in_use": in_use}

    def clean(self) -> None:
        texts = {}
        for code, _name in settings.LANGUAGES:
            text = {part: self.cleaned_data.get(f"{part}_{code}") for part in ("subject", "body")}
            if all(text.values()):
                texts[code] = {part: "\n".join(str(words).splitlines()) for part, words in text.items()}
            elif any(text.values()) or code == self.cleaned_data.get("language"):
                for part in (part for part, words in text.items() if words == ""):
                    self.add_error(f"{part}_{code}", _("Write both a subject and a text in this language."))
        self.instance.texts = texts


def _text_field(label: Any, initial: str | None, max_length: int, widget: forms.Widget) -> forms.CharField:
    return forms.CharField(
        label=label, initial=initial, required=False, max_length=max_length, widget=widget, validators=[_placeholders]
    )


def _placeholders(text: str) -> None:
    unknown = wording.placeholders_in(text) - set(wording.PLACEHOLDERS)
    if unknown or {"{", "}"} & set(wording.PLACEHOLDER.sub("", text)):
        known = ", ".join(f"{{{name}}}" for name in wording.PLACEHOLDERS)
        raise forms.ValidationError(_("Curly brackets may only be used for these: %(known)s"), params={"known": known})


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
