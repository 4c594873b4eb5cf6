"""What becomes of an earlier version's country rules, as after an upgrade or the restore of an old backup."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry

from organizations.models.country_rule import CountryRule

first = import_module("organizations.migrations.0002_country_rules")
upgrade = import_module("organizations.migrations.0011_rules_for_mali_and_luxembourg")


@pytest.fixture(autouse=True)
def earlier_rules(db):
    CountryRule.objects.all().delete()
    first.add_rules(apps, None)


def log(user, country, action, message=""):
    LogEntry.objects.log_actions(user.pk, CountryRule.objects.filter(country=country), action, message)


def upgraded():
    upgrade.bring_up_to_date(apps, None)
    return {rule.country: rule for rule in CountryRule.objects.all()}


def test_only_mali_and_luxembourg_are_added_and_nobody_has_decided():
    rules = upgraded()
    assert {country for country, rule in rules.items() if rule.mail == "allowed"} == {"BE", "FR", "ML", "LU"}
    assert {country: rule.call for country, rule in rules.items() if rule.call} == {"LU": "allowed"}
    assert {(rule.mail_decided_at, rule.call_decided_at) for rule in rules.values()} == {(None, None)}


def test_what_the_officer_set_stays_and_is_known_as_theirs(admin_user):
    CountryRule.objects.create(country="ML", mail="never", call="consent", basis="Our lawyer's letter")
    log(admin_user, "ML", ADDITION)
    CountryRule.objects.filter(country="BE").update(mail="consent")  # so long ago that the history has expired
    log(admin_user, "DE", CHANGE, [{"changed": {"fields": ["Phone calls"]}}])  # changed, and changed back
    rules = upgraded()
    mali, belgium, germany = rules["ML"], rules["BE"], rules["DE"]
    assert (mali.mail, mali.call, mali.basis) == ("never", "consent", "Our lawyer's letter")
    assert mali.mail_decided_by == mali.call_decided_by == admin_user
    assert (belgium.mail, belgium.mail_decided_by, bool(belgium.mail_decided_at)) == ("consent", None, True)
    assert (belgium.call, belgium.call_decided_at) == ("", None)
    assert (germany.call, germany.call_decided_by, germany.mail_decided_at) == ("consent", admin_user, None)


def test_a_deleted_rule_does_not_come_back(admin_user):
    CountryRule.objects.create(country="LU", mail="allowed", call="consent")
    log(admin_user, "LU", DELETION)
    CountryRule.objects.filter(country__in=["LU", "FR"]).delete()
    assert upgraded().keys() & {"LU", "FR", "ML"} == {"ML"}
