"""The preview's questions about stages, owners, dates and contact persons."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils import formats
from django.utils.translation import gettext as _

from betfrika.lib.hashing import digest
from organizations.forms import colleague_name
from organizations.imports import dates, history, history_questions
from organizations.imports.history_words import Accounts
from organizations.models import Organization
from organizations.models.lists import Import
from organizations.models.outreach import PartnerContact

Choices = Iterable[tuple[Any, Any]]


class HistoryForm(forms.Form):
    """It has a field for each of the list's stage words and owners' names, and only such others as the list needs."""

    def __init__(self, upload: Import, data: Any = None) -> None:
        super().__init__(None if data is None else data.copy(), prefix="history")
        self.upload, self.questions = upload, history_questions.open_questions(upload)
        self.stages, self.owners = self._ask_stages(), self._ask_owners()
        self.general = [*self._ask_date_order(), *self._ask_basis()]

    def settings(self) -> dict[str, Any]:
        """The fields of the import that the answers set."""
        found, given = dict(self.upload.history), {name: self.cleaned_data[name] for name in self.changed_data}
        stages = {text.casefold(): given[field.name] for field, text, _rows in self.stages if field.name in given}
        owners = {
            text.casefold(): int(given[field.name]) if given[field.name] else None
            for field, text, _rows in self.owners
            if field.name in given
        }
        found["stage_answers"] = found.get("stage_answers", {}) | stages
        found["owner_answers"] = found.get("owner_answers", {}) | owners
        return {"history": found | {name: given[name] for name in ("date_answer", "basis") if name in given}}

    def _ask_stages(self) -> list[tuple[forms.BoundField, str, int]]:
        found = self.upload.history
        choices = [("", _("Please choose")), *Organization.Stage.choices, (history.NO_STAGE, _("no stage"))]
        words = [(text, text, rows) for text, rows in found.get("stage_words", ())]
        if found.get("more_stage_words") or history.OTHER_WORDS in found.get("stage_answers", ()):
            words.append((history.OTHER_WORDS, _("All other words"), 0))
        return [
            (self._ask(_name("stage", text), label, choices, history.stage_for(text, self.upload)), text, rows)
            for text, label, rows in words
        ]

    def _ask_owners(self) -> list[tuple[forms.BoundField, str, int]]:
        if not (names := self.upload.history.get("owner_names")):
            return []
        choices = [("", _("nobody")), *((user.pk, colleague_name(user)) for user in Accounts().users)]
        return [
            (self._ask(_name("owner", name), name, choices, history.owner_for(name, self.upload) or ""), name, rows)
            for name, rows in names
        ]

    def _ask_date_order(self) -> list[forms.BoundField]:
        """Also where the list settles it, since its country can mislead."""
        found = self.upload.history
        if not (readings := dates.readings(found.get("unclear_date", ""))):
            return []
        choices = [(order, formats.date_format(day)) for order, day in readings.items()]
        order = found.get("date_answer") or found["unclear_date_order"]
        label = _("Which day is %(date)s?") % {"date": found["unclear_date"]}
        choices = choices if order else [("", _("Please choose")), *choices]
        return [self._ask("date_answer", label, choices, order, _("The list's other dates are read in the same way."))]

    def _ask_basis(self) -> list[forms.BoundField]:
        if not self.upload.history.get("people_without_basis"):
            return []
        choices = [("", _("Leave them out")), *PartnerContact.Basis.choices]
        label = _("Why may we keep the contact persons, where the list does not say?")
        help_text = _("Choose a reason only if it is true of every one of them. A name found on a website stays out.")
        return [self._ask("basis", label, choices, self.upload.history.get("basis", ""), help_text)]

    def _ask(self, name: str, label: str, choices: Choices, initial: object, help_text: str = "") -> forms.BoundField:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=list(choices), initial=str(initial), required=False, help_text=help_text
        )
        if self.is_bound and self.add_prefix(name) not in self.data:  # the page was opened before this was asked
            self.data[self.add_prefix(name)] = str(initial)  # type: ignore[index]
        return self[name]


def _name(kind: str, text: str) -> str:
    """By its text and not its place, which another mapping would change."""
    return f"{kind}_{digest('word', text.casefold())[:12]}"
