"""The preview's questions about stages, owners, dates and contact persons."""

from typing import Any

from django import forms

from organizations.models.lists import Import


class HistoryForm(forms.Form):
    def __init__(self, upload: Import, data: Any = None) -> None:
        super().__init__(data, prefix="history")

    def settings(self) -> dict[str, Any]:
        """The fields of the import that the answers set."""
        return {}
