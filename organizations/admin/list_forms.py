"""What the actions on many organizations ask, and what a saved view does."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from organizations.forms import HandoverNoteField, OwnerField
from organizations.models import Organization, Tag
from organizations.models.saved_view import SavedView

NOT_CHOSEN, NO_PRIORITY = ("", "—"), "none"


class HandoverForm(forms.Form):
    owner = OwnerField()
    note = HandoverNoteField()


class TagForm(forms.Form):
    name = forms.CharField(
        label=_("Tag"),
        max_length=60,
        help_text=_("Choose a tag, or type a new one."),
        widget=forms.TextInput({"list": "tags", "autocomplete": "off", "autofocus": True}),
    )


class UntagForm(forms.Form):
    tag = forms.ModelChoiceField(Tag.objects.all(), label=_("Tag"))


class StageForm(forms.Form):
    stage = forms.ChoiceField(
        label=_("Stage"),
        choices=[NOT_CHOSEN, *Organization.Stage.choices],
        help_text=_("Those that declined get no more mailings, and their follow-up ends."),
    )


class PriorityForm(forms.Form):
    priority = forms.ChoiceField(
        label=_("Priority"),
        choices=[NOT_CHOSEN, *Organization.Priority.choices, (NO_PRIORITY, _("not set"))],
        help_text=_("In the suggested order, high and medium come first, and low comes last."),
    )

    def clean_priority(self) -> str:
        return "" if self.cleaned_data["priority"] == NO_PRIORITY else self.cleaned_data["priority"]


class FollowUpForm(forms.Form):
    follow_up_on = forms.DateField(
        label=_("Next follow-up"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text=_("You become the owner of those that have none."),
    )
    follow_up_task = forms.CharField(
        label=_("What to do"),
        required=False,
        max_length=Organization._meta.get_field("follow_up_task").max_length,
        help_text=_("If you leave this empty, each keeps what it says now."),
    )
    remove = forms.BooleanField(label=_("Remove their follow-ups instead"), required=False)

    def clean(self) -> dict[str, Any]:
        """Gives the changes. An empty form must not wipe the follow-ups."""
        day, task, remove = (self.cleaned_data.get(name) for name in self.fields)
        if not self.errors and (bool(day or task) if remove else not day):
            raise forms.ValidationError(_("Either choose a date, or tick the box to remove their follow-ups."))
        return {"follow_up_on": day} | ({"follow_up_task": task} if task else {})


class ViewForm(forms.ModelForm):
    class Meta:
        model = SavedView
        fields = ["name", "is_shared"]
        labels = {"is_shared": _("Share with my colleagues")}
        widgets = {"name": forms.TextInput({"autofocus": True, "autocomplete": "off"})}
        help_texts = {"is_shared": _("They can open it and write to it. It stays when you leave.")}

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        others = SavedView.objects.seen_by(self.instance.user).exclude(pk=self.instance.pk)
        if any(other.name.casefold() == name.casefold() for other in others):
            raise forms.ValidationError(_("There is a view of this name already."))
        return name
