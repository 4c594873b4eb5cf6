from typing import Any, cast

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from organizations.models import Contact, Organization
from organizations.values.emails import email
from organizations.values.normalize import normalize
from organizations.values.types import Kind as ValueKind
from organizations.values.websites import normalize_website
from privacy.models import Correction, RightsRequest
from privacy.rights import corrections, standing

Kind = RightsRequest.Kind
MAX_MESSAGE = 3000
ADDABLE = [Contact.Kind.EMAIL, Contact.Kind.PHONE, Contact.Kind.ADDRESS]


class MailboxField(forms.EmailField):
    def clean(self, value: Any) -> str:
        """In the form in which addresses are stored. A domain in its own script stays as typed."""
        found = email(value or "")
        super().clean(found.key if found else value)
        if value and not found:
            raise forms.ValidationError(_("This is not an e-mail address, such as name@example.org."))
        return found.key if found else ""


class RequestForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What would you like?"),
        widget=forms.RadioSelect,
        choices=[
            (Kind.ACCESS, _("See the data you hold")),
            (Kind.RECTIFICATION, pgettext_lazy("my data", "Correct it")),
            (Kind.ERASURE, _("Erase it")),
            (Kind.RESTRICTION, _("Restrict it: keep it, but do not use it")),
        ],
    )
    email = MailboxField(
        label=_("Your e-mail address"),
        help_text=_("We send a link there. If you write for an organization, use one of its addresses."),
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    details = forms.CharField(
        label=_("Anything else (optional)"),
        help_text=_("For instance a name or a phone number that we should look for. Our privacy officer reads this."),
        required=False,
        max_length=MAX_MESSAGE,
        widget=forms.Textarea({"rows": 3}),
    )


class ExtentForm(forms.Form):
    """What a proven mailbox asks to see, erase or restrict."""

    LABELS = {
        Kind.ACCESS: _("Also ask for the messages and our staff's notes about"),
        Kind.ERASURE: _("Erase the whole organization"),
        Kind.RESTRICTION: _("Restrict the whole organization"),
    }

    about_mailbox = forms.BooleanField(required=False)
    organizations = forms.ModelMultipleChoiceField(
        Organization.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, case: RightsRequest, data: Any = None) -> None:
        super().__init__(data)
        self.case = case
        own = self.fields["about_mailbox"]
        own.initial = not case.details
        text = _("Erase the address %(email)s") if case.kind == Kind.ERASURE else _("Restrict the address %(email)s")
        own.label = text % {"email": case.email}
        if case.kind == Kind.ACCESS:
            del self.fields["about_mailbox"]
        whole = cast(forms.ModelMultipleChoiceField, self.fields["organizations"])
        whole.queryset, whole.label = standing.speaks_for(case.email), self.LABELS[Kind(case.kind)]
        if case.kind != Kind.RESTRICTION:
            whole.help_text = _("Our privacy officer decides this. Until then we do not contact the organization.")
        elif not all(standing.is_surely_of(case.email, one) for one in whole.queryset):
            whole.help_text = _("Our privacy officer first checks that you speak for it.")
        if not whole.queryset.exists():
            del self.fields["organizations"]

    def clean(self) -> None:
        if self.case.kind != Kind.ACCESS and not self.case.details and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Please tick at least one box."))

    def choice(self) -> dict[str, Any]:
        return self.cleaned_data


class CorrectionForm(forms.Form):
    """The published details of the organizations that a mailbox speaks for, to be overwritten."""

    def __init__(self, case: RightsRequest, data: Any = None) -> None:
        super().__init__(data)
        self.case = case
        self.targets: dict[str, Correction] = {}
        organizations = standing.speaks_for(case.email)
        for organization in organizations:
            self._add_fields(organization, f"{organization.name}: " if len(organizations) > 1 else "")
        self.fields["details"] = forms.CharField(
            label=_("What else is wrong?") if organizations else _("What is wrong, and what is right?"),
            initial=case.details,
            required=False,
            max_length=MAX_MESSAGE,
            widget=forms.Textarea({"rows": 3}),
        )

    def clean(self) -> None:
        for name, correction in self.targets.items():
            if name in self.changed_data and name in self.cleaned_data and name in self.data:
                self._check(name, correction)
        if not self.errors and not self.proposed() and not self.cleaned_data["details"]:
            raise forms.ValidationError(_("Please change something, or tell us what is wrong."))

    def proposed(self) -> list[Correction]:
        # A detail that was found after the form was shown is not in the data, and must not count as emptied.
        return [self.targets[name] for name in self.changed_data if name in self.targets and name in self.data]

    def choice(self) -> dict[str, Any]:
        return {"proposed": self.proposed(), "details": self.cleaned_data["details"]}

    def _add_fields(self, organization: Organization, prefix: str) -> None:
        fields = [
            name for name in corrections.FIELDS if name not in ("denomination", "origin") or getattr(organization, name)
        ]
        contacts = organization.contacts.published().shown().order_by("kind", "rank")
        targets = {name: Correction(organization=organization, field=name) for name in fields}
        targets |= {str(one.pk): Correction(organization=organization, field=one.kind, contact=one) for one in contacts}
        missing = set(ADDABLE) - {contact.kind for contact in contacts}
        targets |= {kind: Correction(organization=organization, field=kind) for kind in sorted(missing)}
        for key, correction in targets.items():
            column = getattr(Organization, correction.field).field if correction.field in fields else None
            name = f"{organization.pk}-{key}"
            self.targets[name] = correction
            self.fields[name] = forms.CharField(
                label=prefix + capfirst(corrections.label(correction.field)),
                initial=" ".join(corrections.current(correction).split()),
                required=correction.field == "name",
                max_length=(column and column.max_length) or MAX_MESSAGE,
                widget=forms.Textarea({"rows": 3}) if correction.field == "description" else None,
            )

    def _check(self, name: str, correction: Correction) -> None:
        correction.text = typed = self.cleaned_data[name]
        if typed and correction.field == "website":
            correction.text = normalize_website(typed)
        elif typed and correction.field not in corrections.FIELDS:
            value = normalize(cast(ValueKind, correction.field), typed, correction.organization.country)
            correction.text = typed if value else ""
        if typed and not correction.text:
            self.add_error(name, _("We cannot read this. Please check it; a phone number may need its country code."))
