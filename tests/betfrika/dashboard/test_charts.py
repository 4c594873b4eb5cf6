import lxml.html
import pytest

from organizations import objections
from organizations.models.outreach import Consent
from organizations.outreach import decisions, mailings, reach, relationship
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, club_with_address, draft, set_up_outreach

LIST = "/admin/organizations/organization/"


@pytest.fixture(autouse=True)
def staff(db, settings, admin_user):
    return set_up_outreach(settings, admin_user)


def reached(client, country):
    """The chart's figure, and the names in the list that it links to."""
    page = lxml.html.fromstring(client.get(f"{LIST}coverage/").text)
    link = page.xpath(f"//a[contains(@href, 'country={country}')]")[0]
    return int(link.text), {row.name for row in client.get(link.get("href")).context["cl"].result_list}


def consent(organization, step="mail"):
    return Consent.objects.create(organization=organization, step=step, given_by="the chair", how="by phone")


def test_the_chart_the_filter_and_a_mailing_agree(admin_client):
    club("open")
    club("notice", no_advertising="Pas de publicité.")
    club("double", mailbox="info@notice.example")
    club_with_address("letter")
    make_contact(club("abroad"), "phone", "+49 661 480213")
    make_contact(called := club("called", mailbox=False), "phone", "04 222 70 18")
    consent(called, "call")
    club("lesen", country="DE")
    assert reached(admin_client, "BE") == (2, {"Club open", "Club called"})
    assert reached(admin_client, "DE") == (0, set())
    rows = draft().recipients.filter(step__in=["mail", "call"])
    assert set(rows.values_list("organization__name", flat=True)) == {"Club open", "Club called"}
    selection = admin_client.get(LIST, {"may": "mail"}).context["cl"].queryset
    assert mailings.create(selection, None).recipients.get().organization.name == "Club open"


def test_a_long_list_follows_a_consent_at_once_and_a_rule_after_the_job(admin_client, staff, monkeypatch):
    monkeypatch.setattr(reach, "LARGE", 1)
    first, _second = club("un", country="SN"), club("deux", country="SN")
    reach.refresh()
    assert reached(admin_client, "SN")[0] == 0
    relationship.record_consent(given := Consent(organization=first, step="mail", given_by="chair", how="call"), staff)
    assert reached(admin_client, "SN") == (1, {"Club un"})
    reach.refresh()
    relationship.withdraw(given)
    assert reached(admin_client, "SN")[0] == 0

    decisions.decide("SN", "mail", "allowed", staff)
    assert "still working out" in admin_client.get(f"{LIST}coverage/").text
    assert "still working out" in admin_client.get(LIST, {"may": "mail"}).text
    reach.refresh()
    assert "still working out" not in admin_client.get(LIST, {"may": "mail"}).text
    assert reached(admin_client, "SN")[0] == 2
    objections.record("form", organizations=[first])
    assert reached(admin_client, "SN") == (1, {"Club deux"})
