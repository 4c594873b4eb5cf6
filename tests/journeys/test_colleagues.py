"""A form saves all that was typed, only what changed, and once."""

from datetime import timedelta

import pytest
from django.utils import timezone

from organizations.models import Event, Tag
from tests.helpers import form_in, form_on, make_organization, record_url, save_relationship

pytestmark = pytest.mark.django_db

SOON = timezone.localdate() + timedelta(days=3)


@pytest.fixture
def organization():
    return make_organization(offers=["books"])


@pytest.fixture
def opened(admin_client, organization):
    return form_on(admin_client, record_url(organization))


def test_save_keeps_the_note(admin_client, organization):
    save_relationship(admin_client, organization, text="Ask in May", stage="in_talks")
    assert (organization.stage, organization.events.get(kind="note").text) == ("in_talks", "Ask in May")


def test_a_double_click_on_call_logs_one_call_and_keeps_the_date(admin_client, organization, opened):
    for _click in range(2):
        assert (
            save_relationship(admin_client, organization, opened, happened="call", follow_up_on=SOON).status_code == 302
        )
    assert (organization.stage, organization.follow_up_on, Event.objects.get().kind) == ("contacted", SOON, "call")


def test_an_old_page_undoes_nothing_of_a_colleagues(admin_client, organization, opened):
    save_relationship(admin_client, organization, stage="declined", offers=["books", "donations"])
    save_relationship(admin_client, organization, opened, happened="call", offers=["collections"])
    assert (organization.stage, organization.offers) == ("declined", ["collections", "donations"])


def test_where_both_changed_a_field_the_second_is_asked_and_loses_nothing(admin_client, organization, opened):
    save_relationship(admin_client, organization, stage="declined")
    asked = save_relationship(admin_client, organization, opened, stage="partner", text="They signed")
    assert "changed to “declined”" in asked.text and organization.stage == "declined"
    save_relationship(admin_client, organization, form_in(asked.text))
    assert (organization.stage, organization.events.get(kind="note").text) == ("partner", "They signed")


def test_an_old_edit_page_keeps_a_colleagues_tag(admin_client, organization):
    ours, theirs = (Tag.objects.create(name=name) for name in ("ours", "theirs"))
    opened = form_on(admin_client, record_url(organization, "edit"))
    organization.tags.add(theirs)
    admin_client.post(record_url(organization, "edit"), opened | {"tags": [ours.pk]})
    assert list(organization.tags.all()) == [ours, theirs]
