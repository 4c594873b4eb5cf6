"""A form saves all that was typed, only what changed, and once."""

from datetime import timedelta

import pytest
from django.utils import timezone

from organizations import objections
from organizations.duplicates import merging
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


def test_after_being_asked_save_logs_the_call_that_was_meant(admin_client, organization, opened):
    save_relationship(admin_client, organization, stage="declined")
    asked = save_relationship(admin_client, organization, opened, stage="partner", happened="call")
    assert form_in(asked.text)["happened"] == ["call"]


def test_a_note_follows_a_merge_and_is_handed_back_after_an_objection(admin_client, admin_user, organization, opened):
    survivor = merging.merge(make_organization("Kiste", ""), organization, admin_user)
    admin_client.post(record_url(organization, "relationship"), opened | {"text": "Ask in May"})
    objections.record("phone", organizations=[survivor])
    refused = admin_client.post(record_url(survivor, "relationship"), opened | {"text": "Ask in June"})
    assert survivor.events.get(kind="note").text == "Ask in May"
    assert "Not saved" in refused.text and "Ask in June" in refused.text


def test_an_old_page_keeps_what_a_colleague_added_to_a_partner_contact(admin_client, organization):
    person = organization.partner_contacts.create(name="Anne Dupuis")
    url = f"{record_url(organization, 'partner-contact')}?person={person.pk}"
    opened = form_on(admin_client, url)
    for typed in ({"phone": "0661 480213"}, {"role": "Chair"}):
        admin_client.post(url, opened | typed)
    assert organization.partner_contacts.values_list("phone", "role").get() == ("+49661480213", "Chair")
