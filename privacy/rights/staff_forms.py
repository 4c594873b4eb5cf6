from datetime import date, datetime, time

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from privacy.models.rights import RightsRequest
from privacy.rights.forms import MAX_MESSAGE, MailboxField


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
