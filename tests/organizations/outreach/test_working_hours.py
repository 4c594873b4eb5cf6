from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Mailing
from organizations.outreach import mailings, sending, working_hours
from tests.organizations.outreach.helpers import club, draft, page_of, recipients


@pytest.mark.parametrize(
    ("country", "moment", "opening"),
    [
        ("BE", "2027-03-01T09:00+01:00", "2027-03-01T09:00+01:00"),
        ("BE", "2027-03-01T08:59+01:00", "2027-03-01T09:00+01:00"),
        ("BE", "2027-03-01T17:00+01:00", "2027-03-02T09:00+01:00"),
        ("BE", "2027-03-26T18:00+01:00", "2027-03-30T09:00+02:00"),  # a weekend, summer time and Easter Monday
        ("FR", "2027-07-14T10:00+02:00", "2027-07-15T09:00+02:00"),
        ("BE", "2027-07-14T10:00+02:00", "2027-07-14T10:00+02:00"),
        ("KE", "2027-03-01T16:00+01:00", "2027-03-02T09:00+03:00"),
        ("EG", "2027-02-05T10:00+02:00", "2027-02-07T09:00+02:00"),  # its weekend is Friday and Saturday
        ("CD", "2027-03-01T06:00+01:00", "2027-03-01T09:00+01:00"),
        ("PT", "2027-03-01T06:00+00:00", "2027-03-01T09:00+00:00"),
        ("", "2027-03-06T10:00+01:00", "2027-03-08T09:00+01:00"),
    ],
)
def test_it_knows_when_a_country_is_next_at_work(country, moment, opening):
    assert working_hours.next_opening(country, datetime.fromisoformat(moment)) == datetime.fromisoformat(opening)


@pytest.fixture
def evening_in_kenya(clock, staff):
    """And still afternoon in Belgium."""
    clock.shift(timedelta(hours=6))
    CountryRule.objects.update_or_create(country="KE", defaults={"mail": "allowed"})


def test_those_who_must_wait_hold_up_nobody_and_the_page_says_until_when(smtp, evening_in_kenya, clock, browse):
    kenyan = club("soma", country="KE")
    club()
    browse(page_of(mailing := draft(), "send"), {})
    sending.send_due()
    assert recipients(smtp) == ["info@lire.example"]
    page = " ".join(browse(page_of(mailing, "change")).text.split())
    assert "Kenya (1)</a> until Tuesday 2 March, 07:00" in page
    query = f"mailing__id__exact={mailing.pk}&state__exact=waiting&organization__country__in=KE"
    listed = browse(f"/admin/organizations/recipient/?{query}").context["cl"].result_list
    assert [row.organization for row in listed] == [kenyan]
    clock.shift(timedelta(hours=15))
    sending.send_due()
    assert recipients(smtp) == ["info@lire.example", "info@soma.example"]


def test_nobody_is_assessed_while_they_wait(smtp, evening_in_kenya):
    club("soma", country="KE")
    mailings.start(draft())
    with CaptureQueriesContext(connection) as queries:
        sending.send_due()
    assert not [query for query in queries if "organizations_countryrule" in query["sql"]]


def test_staff_can_send_right_away_also_once_the_mailing_waits(smtp, evening_in_kenya, browse):
    club("soma", country="KE")
    mailing = draft()
    assert "Do not wait for working hours" in browse(page_of(mailing, "send"), {}).text
    browse(page_of(mailing, "send"), {"at_once": ""})
    sending.send_due()
    assert recipients(smtp) == ["info@soma.example"]


def test_a_mailing_that_was_sending_before_there_were_hours_goes_on(smtp, evening_in_kenya):
    club("soma", country="KE")
    Mailing.objects.filter(pk=draft().pk).update(state="sending")
    sending.send_due()
    assert recipients(smtp) == ["info@soma.example"]
