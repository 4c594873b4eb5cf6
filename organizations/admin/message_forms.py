"""The forms by which staff write to one person, and add an e-mail file to a record."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.outreach.inbox import parsing
from organizations.outreach.inbox.incoming import Incoming


class WriteForm(forms.Form):
    key = forms.CharField(max_length=100, initial=secrets.token_hex, widget=forms.HiddenInput)  # tells a second click
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)  # tells that a colleague was quicker
    subject = forms.CharField(label=_("Subject"), max_length=310)
    text = forms.CharField(label=_("Text"), max_length=20_000, widget=forms.Textarea({"rows": 10}))

    def __init__(self, data: Any = None, subject: str = "", signature: str = "", seen: int = 0) -> None:
        super().__init__(data, initial={"seen": seen, "subject": subject, "text": f"\n\n{signature}"})
        self.signature = signature

    def clean_text(self) -> str:
        text = "\n".join(self.cleaned_data["text"].splitlines())
        if text == self.signature:
            raise forms.ValidationError(_("Write your message above your name."))
        return text


class MailFileForm(forms.Form):
    file = forms.FileField(
        label=_("Drag an .eml file here, or choose one"),
        widget=forms.FileInput({"accept": ".eml,message/rfc822", "class": "bf-drop"}),
        error_messages={"required": _("Choose a file first.")},
    )

    def __init__(self, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, auto_id="mail_%s")
        self.too_large = gettext(
            "This file is larger than %(size)s MB. Save the message without its attachments, or note it as a reply."
        ) % {"size": parsing.MAX_BYTES // 1_000_000}
        self.fields["file"].widget.attrs |= {
            "data-most-bytes": str(parsing.MAX_BYTES),
            "data-too-large": self.too_large,
        }

    def clean_file(self) -> Incoming:
        upload = self.cleaned_data["file"]
        if upload.size > parsing.MAX_BYTES:
            raise forms.ValidationError(self.too_large)
        try:
            return parsing.parse(upload.read())
        except parsing.NoMail as problem:
            raise forms.ValidationError(str(problem)) from None
