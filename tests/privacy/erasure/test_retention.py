from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from betfrika.lib import jobs
from crawling.models import Page, Request, RobotsFile, Visit
from crawling.models.services import Call
from organizations import covering, objections
from organizations.models import Organization, Sighting
from organizations.values.normalize import normalize
from privacy import notices
from privacy.erasure import retention
from tests.helpers import make_contact, make_organization, visit
from tests.pages import small_site
from tests.privacy.leftovers import places_holding

pytestmark = pytest.mark.django_db

TREASURER = "<h2>Vorstand</h2><p>Kassenwart: Bero Lindqvist<br>bero.lindqvist@post.example<br>Mobil: 0170 5550142</p>"


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def purge_after(**delta):
    with later(**delta):
        call_command("purge_expired")


@pytest.fixture
def organization(web):
    web.serve("buecherkiste.example", small_site(notice=TREASURER))
    return visit(make_organization())


def test_html_goes_in_the_last_run_before_day_14(organization):
    purge_after(days=14, minutes=-61)
    assert not Page.objects.filter(packed_html=None).exists()
    purge_after(days=14, minutes=-59)
    assert [(page.packed_html, bool(page.text)) for page in Page.objects.all()] == [(None, True)] * 2


@pytest.mark.django_db(transaction=True)
def test_by_day_90_only_the_organizations_own_details_are_left(organization):
    Call.objects.create(organization=organization, service="anthropic", request="Bero Lindqvist")
    notices.queue("bero.lindqvist@post.example", "Hello", "Hello")
    notices.send_due()
    purge_after(days=90, minutes=-61)
    assert organization.contacts.personal().count() == 2
    assert all(model.objects.exists() for model in (Page, Request, RobotsFile, Visit, Call))

    purge_after(days=90, minutes=-59)
    assert not any(model.objects.exists() for model in (Page, Request, RobotsFile, Visit, Call))
    assert places_holding("lindqvist", "5550142") == set()
    assert {contact.kind for contact in organization.contacts.all()} >= {"email", "phone"}
    assert set(Sighting.objects.values_list("snippet", "url")) == {("", "https://buecherkiste.example/impressum")}


def test_a_personal_value_goes_90_days_after_it_was_first_stored(organization):
    with later(days=60):
        visit(organization)
        note = organization.events.create(kind="note", text="Ruf 0170-5550142 an")
        partner = organization.partner_contacts.create(name="Bero", email="bero.lindqvist@post.example")
    purge_after(days=90)

    def stored():
        return " ".join(
            [*Page.objects.values_list("text", flat=True), *Sighting.objects.values_list("snippet", flat=True)]
        )

    note.refresh_from_db(), partner.refresh_from_db()
    assert (note.text, partner.email) == ("Ruf […] an", "bero.lindqvist@post.example")
    for day in (90, 120):
        assert "Kassenwart" in stored()
        assert "@post.example" not in stored() and "5550142" not in stored()
        assert not organization.contacts.personal().exists()
        with later(days=day):
            visit(organization)


def test_the_first_marking_counts_for_every_organization_that_has_the_value():
    for age, name in ((90, "One"), (5, "Other")):
        marked = timezone.now() - timedelta(days=age)
        make_contact(make_organization(name, ""), "email", "b.l@post.example", personal=True, marked_personal_at=marked)
    assert retention.purge() == 2


def test_an_objection_outlasts_the_personal_value_that_tied_it():
    objections.record("form", values=[normalize("email", "bero@gmail.com")])
    organization = make_organization()
    make_contact(organization, "email", "bero@gmail.com", personal=True)
    purge_after(days=90)
    assert not organization.contacts.exists()
    assert organization in Organization.objects.objected()


def test_it_works_through_more_rows_than_one_batch(monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    old = timezone.now() - timedelta(days=91)
    Request.objects.bulk_create(Request(started_at=old) for _ in range(5))
    assert retention.purge() == 5


def test_a_sign_in_is_not_cut_short(admin_client):
    session = admin_client.session
    session.set_expiry(600)
    session.save()
    retention.purge()
    assert session.exists(session.session_key)


def test_two_purges_do_not_overlap():
    with jobs.alone("purge"):
        assert retention.purge() is None


def test_the_admin_shows_the_last_purge_and_warns_when_one_is_overdue(admin_client):
    admin_client.post("/admin/privacy/dormantorganization/purge/")
    page = admin_client.get("/admin/privacy/dormantorganization/retention/").text
    assert "Last purge" in page and "overdue" not in page
    with later(hours=3):
        assert "overdue" in admin_client.get("/admin/privacy/dormantorganization/retention/").text
        assert "purge of expired data is overdue" in admin_client.get("/admin/").text


def test_staff_keep_or_erase_dormant_organizations(admin_client):
    old, now = timezone.now() - timedelta(days=731), timezone.now()
    kept, erased = (make_organization(name, f"https://{name}.example/", created_at=old) for name in ("kept", "idle"))
    for field in ("worked_at", "confirmed_at", "restricted_at"):
        make_organization(field, "", created_at=old, **{field: now})
    assert set(retention.dormant()) == {kept, erased}

    url = "/admin/privacy/dormantorganization/"
    admin_client.post(url, {"action": "keep", "_selected_action": kept.pk})
    assert "cannot be undone" in admin_client.post(url, {"action": "erase", "_selected_action": erased.pk}).text
    assert list(retention.dormant()) == [erased]
    admin_client.post(url, {"action": "erase", "_selected_action": erased.pk, "sure": ""})
    assert Organization.objects.count() == 4 and not retention.dormant()
    assert not covering.forbids_reading("https://idle.example/")
