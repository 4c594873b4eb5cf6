import lxml.html
import pytest

from organizations.models import Organization
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Mailing
from organizations.outreach import reach
from tests.organizations.admin.test_list import LIST
from tests.organizations.admin.test_saved_views import save
from tests.organizations.outreach.helpers import club, set_up_outreach


@pytest.fixture(autouse=True)
def outreach(settings, admin_user):
    set_up_outreach(settings, admin_user)


def fields_of(response, form="//form[input[@name='counted']]"):
    return dict(lxml.html.fromstring(response.text).xpath(form)[0].form_values())


def select_all(client, query, action):
    chosen = {"action": action, "select_across": 1, "_selected_action": 0, "index": 0}
    return fields_of(client.get(LIST + query), "//form[@id='changelist-form']") | chosen


def recipients():
    return sorted(Mailing.objects.get().recipients.values_list("organization__name", flat=True))


def test_select_all_asks_when_the_list_has_changed_and_then_keeps_to_those_it_counted(admin_client):
    club("a")
    chosen = select_all(admin_client, "?may=now", "start_mailing")
    club("b")
    question = admin_client.post(f"{LIST}?may=now", chosen)
    assert "from 1 to 2" in question.text and not Mailing.objects.exists()
    club("c")
    for _click in range(2):
        admin_client.post(f"{LIST}?may=now", fields_of(question))
    assert recipients() == ["Club a", "Club b"]


def test_a_second_click_does_not_change_those_that_the_first_brought_into_the_list(admin_client):
    club("a")
    club("twin", mailbox="info@a.example")
    question = admin_client.post(f"{LIST}?may=now", select_all(admin_client, "?may=now", "set_stage"))
    for _click in range(2):
        admin_client.post(f"{LIST}?may=now", fields_of(question) | {"apply": "", "stage": "partner"})
    assert Organization.objects.get(stage="partner").name == "Club a"


def test_a_ticked_row_stays_ticked_when_it_leaves_the_filter(admin_client):
    ticked = {"action": "start_mailing", "select_across": 0, "_selected_action": club(stage="contacted").pk, "index": 0}
    admin_client.post(f"{LIST}?stage=new", ticked)
    assert recipients() == ["Club lire"]


def test_no_mailing_starts_unseen_from_a_view_that_is_incomplete_or_has_changed(admin_client, monkeypatch):
    monkeypatch.setattr(reach, "LARGE", 1)
    club("a")
    club("b", country="DE")
    reach.refresh()
    CountryRule.objects.filter(country="DE").update(mail="allowed")
    write = f"{LIST}views/{save(admin_client, 'may=now').pk}/write/"
    assert "still working out" in admin_client.post(write, follow=True).text
    reach.refresh()
    question = admin_client.post(write, {"shown": 1})
    assert not Mailing.objects.exists()
    admin_client.post(write, fields_of(question))
    assert recipients() == ["Club a", "Club b"]
