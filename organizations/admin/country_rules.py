"""The table of country rules."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from organizations.models.country_rule import CountryRule


@admin.register(CountryRule)
class CountryRuleAdmin(ModelAdmin):
    list_display = ["country", "mail", "call", "basis"]
    list_before_template = "organizations/outreach/country_rules.html"
    fields = ["country", "mail", "call", "basis"]
    radio_fields = {"mail": admin.HORIZONTAL, "call": admin.HORIZONTAL}

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "country":  # Unfold would preselect the first
            kwargs["choices"] = db_field.get_choices()
        return super().formfield_for_choice_field(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["country"] if obj else []
