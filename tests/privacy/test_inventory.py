from django.apps import apps

from privacy import inventory
from privacy.inventory import TABLE, Erasure, Rule


def test_every_model_is_in_the_table():
    assert {model._meta.label for model in apps.get_models() if not model._meta.proxy} == set(TABLE)


def test_only_codes_hashes_and_host_names_go_unsearched():
    """A new text column in a model that is said to hold no personal value needs a second look."""
    unsearched = {
        f"{model._meta.label}.{column}"
        for model, rule in inventory.rules()
        if rule.erasure == Erasure.NOTHING and model.__module__.startswith(("organizations", "crawling", "privacy"))
        for column in Rule("").columns(model)
    }
    assert unsearched == {
        "crawling.Domain.name",
        "crawling.Refusal.place",
        "crawling.Worker.name",
        "organizations.Duplicate.reasons",
        "organizations.Forgotten.namesakes",
        "organizations.Imported.changes",
        "organizations.Inbox.last_skipped",
        "organizations.Inbox.positions",
        "organizations.Outgoing.fingerprints",
        "organizations.Outgoing.message_id",
    }


def test_the_periods_follow_the_settings(settings):
    settings.RETENTION_DAYS, settings.RETENTION_HTML_DAYS = 30, 5
    assert inventory.how_long(TABLE["crawling.Page"]) == "30 days; its HTML: 5 days"
