"""What the actions on many organizations ask."""

from django import forms
from django.utils.translation import gettext_lazy as _

from organizations.forms import OwnerField
from organizations.models import Tag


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
