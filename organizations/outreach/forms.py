"""The forms about our relationship with one organization."""

import json
import re
from copy import copy
from datetime import date
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from organizations.forms import ChangesForm, HandoverNoteField, OwnerField
from organizations.models import Event, Organization
from organizations.models.outreach import Consent, Offer, PartnerContact
from organizations.outreach import handover, relationship
from organizations.redacting import HIDDEN, Mask
from organizations.values.emails import email
from organizations.values.phones import phone
from organizations.values.redacting import INVISIBLE

DATE = forms.DateInput({"type": "date"}, "%Y-%m-%d")
LONGEST_TEXT = 5000
PLAUSIBLE_YEAR = MinValueValidator(date(1990, 1, 1), _("Please check the year."))  # one typed as "26" comes as 0026
CLEARER_LABELS = {Event.Kind.MAIL: _("E-mail that we sent"), Event.Kind.REPLY: _("Reply from them")}
LOGGED_CHOICES = [(kind.value, CLEARER_LABELS.get(kind, kind.label)) for kind in relationship.LOGGED]


class PastDate(forms.DateField):
    widget = DATE
    default_validators = [MaxValueValidator(timezone.localdate, _("This date is in the future.")), PLAUSIBLE_YEAR]


class MaskedForm(ChangesForm):
    """Shows its `masked` texts as the timeline does, with dots for hidden values. Its `changes` have the values."""

    masked: tuple[str, ...] = ()

    def __init__(self, data: Any = None, *, instance: Model, mask: Mask, **kwargs: Any) -> None:
        self.mask, self.unmasked = mask, {name: getattr(instance, name) for name in self.masked}
        instance = copy(instance)
        texts = {name: mask.note(text) for name, text in self.unmasked.items()}
        for name, text in texts.items():
            setattr(instance, name, text)
        super().__init__(data, instance=instance, initial=kwargs.pop("initial", {}) | texts, **kwargs)

    def clean(self) -> None:
        super().clean()
        for name in self.masked:
            if HIDDEN in self.changes.get(name, ""):
                self._put_values_back(name)

    def is_up_to_date(self, *names: str) -> bool:
        """Whether these fields, or else all, are still stored as they were when the page was opened."""
        try:
            shown = json.loads(self.data.get("shown", ""))
        except ValueError:
            return False
        return isinstance(shown, dict) and all(shown.get(name) == self.stored[name] for name in names or self.stored)

    def _put_values_back(self, name: str) -> None:
        """Only if each is hidden again afterwards: a letter typed against the dots would make it another value."""
        around = self.initial[name].split(HIDDEN)
        found = re.fullmatch("(.+?)".join(map(re.escape, around)), INVISIBLE.sub("", self.unmasked[name]), re.DOTALL)
        typed = self.changes[name]
        if found and typed.count(HIDDEN) == len(found.groups()):
            values = iter(found.groups())
            whole = re.sub(HIDDEN, lambda dots: next(values), typed)
            if self.mask.note(whole) == typed and len(whole) <= getattr(self.fields[name], "max_length", 0):
                self.changes[name] = whole
                return
        self.add_error(name, _("The dots stand for hidden details. Leave them as they are, or take all of them out."))


class RelationshipForm(MaskedForm):
    """The next step, a new entry for the timeline, and how things stand. One button saves all of it."""

    masked = ("follow_up_task",)

    done = forms.BooleanField(label=_("This is done"), required=False)
    text = forms.CharField(
        label=_("What happened?"),
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 2, "placeholder": _("A few words, if you like")}),
    )
    happened = forms.ChoiceField(label=_("Log as"), choices=[("", _("Note")), *LOGGED_CHOICES], required=False)
    day = PastDate(label=_("Date"), required=False, initial=timezone.localdate)
    owner = OwnerField()
    handover_note = HandoverNoteField()
    offers = forms.MultipleChoiceField(
        label=_("Interested in"), choices=Offer.choices, required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Organization
        fields = ["stage", "owner", "priority", "follow_up_on", "follow_up_task", "offers"]
        widgets = {
            "follow_up_on": DATE,
            "follow_up_task": forms.TextInput({"placeholder": _("For example: call about the boxes")}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="relationship_%s", **kwargs)
        self.fields["handover_note"].label = _("What should your colleague know?")
        cast(forms.ChoiceField, self.fields["priority"]).choices = [("", "–"), *Organization.Priority.choices]
        self.fields["follow_up_on"].validators.append(PLAUSIBLE_YEAR)

    def save_for(self, user: User) -> None:
        pk, typed = self.instance.pk, self.cleaned_data
        if "owner" in self.changes:
            handover.hand_over(Organization.objects.filter(pk=pk), typed["owner"], user, typed["handover_note"])
        # Not one that a colleague has set meanwhile. What was typed beside the tick is the next follow-up.
        if typed["done"] and self.is_up_to_date("follow_up_on", "follow_up_task"):
            relationship.finish_follow_up(pk, user, typed["day"])
        relationship.update(pk, user, self.changes, typed["happened"], typed["text"], typed["day"])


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
