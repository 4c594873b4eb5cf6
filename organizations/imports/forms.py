from collections import Counter
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.countries import country_choices
from organizations.imports import columns, reading
from organizations.imports.selection import Selection
from organizations.imports.tables import Unusable
from organizations.models import Organization, Tag
from organizations.models.lists import Import


class SelectionForm(forms.Form):
    only_words = forms.CharField(
        label=_("Only rows with one of these words"),
        required=False,
        max_length=300,
        help_text=_("In the name, description or town. Put commas between them. “book” also finds “bookshop”."),
    )
    only_postcodes = forms.CharField(
        label=_("Only rows whose postcode begins with"),
        required=False,
        max_length=300,
        help_text=_("For example: 49, 441, BS"),
    )


class UploadForm(SelectionForm):
    field_order = ["file", "pasted", "label"]

    file = forms.FileField(
        label=_("File"),
        required=False,
        widget=forms.FileInput({"accept": ".xlsx,.xls,.ods,.csv,.tsv,.txt,.json,.zip"}),
    )
    pasted = forms.CharField(
        label=_("Or paste rows from a spreadsheet, with their titles"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "wrap": "off", "spellcheck": "false"}),
    )
    label = forms.CharField(
        label=_("Where is the list from?"),
        required=False,
        max_length=300,
        help_text=_("Shown as the source of each detail. If you leave it empty, the name of the file is used."),
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        file, pasted = data["file"], data["pasted"]
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError(gettext("Either choose a file or paste rows."))
        try:
            selection = Selection(data["only_words"], data["only_postcodes"])
            data["table"] = reading.read_file(file.file, selection) if file else reading.read(pasted)
        except Unusable as error:
            raise forms.ValidationError(str(error)) from None
        data["label"] = data["label"] or (file.name if file else gettext("Pasted rows"))
        return data


class SettingsForm(SelectionForm):
    """How a list is to be read. It has a field `column_<place>` for each of the list's columns."""

    field_order = ["default_kind", "default_country", "tag", "skip_first_row"]

    default_kind = forms.ChoiceField(
        label=_("Kind, where the list gives none"), required=False, choices=[("", "—"), *Organization.Kind.choices]
    )
    default_country = forms.ChoiceField(
        label=_("Country, where the list gives none"), required=False, choices=lambda: [("", "—"), *country_choices()]
    )
    tag = forms.ModelChoiceField(Tag.objects.all(), label=_("Tag for all of them"), required=False, empty_label="—")
    skip_first_row = forms.BooleanField(label=_("The first row holds the titles of the columns"), required=False)

    def __init__(self, upload: Import, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(upload, name) for name in self.base_fields})
        if any(upload.headers):
            del self.fields["skip_first_row"]
        self.general = [self[name] for name in self.fields]
        named = [(column, capfirst(str(label))) for column, label in columns.LABELS.items() if column != "note"]
        choices = [("", gettext("Leave out")), ("note", gettext("Keep as a note")), *named]
        for place, (header, column) in enumerate(zip(upload.headers, upload.mapping, strict=True)):
            label = header or gettext("Column %(number)s") % {"number": place + 1}
            field = forms.ChoiceField(label=label, required=False, choices=choices, initial=column)
            self.fields[f"column_{place}"] = field
        self.columns = [self[f"column_{place}"] for place in range(len(upload.headers))]

    def clean(self) -> dict[str, Any]:
        mapping = [self.cleaned_data.pop(field.name, "") for field in self.columns]
        for column, count in Counter(mapping).items():
            if column and count > 1 and column not in columns.REPEATABLE:
                message = gettext("Only one column can be: %(column)s.")
                raise forms.ValidationError(message % {"column": columns.LABELS[column]})
        return self.cleaned_data | {"mapping": mapping}
