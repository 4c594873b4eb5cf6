from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from crawling.models import Dispatcher, Page
from organizations import objections, timeline
from organizations.models import Event, Forgotten, Organization
from tests.helpers import form_on, make_contact, make_organization, run_due_visits, visit
from tests.pages import small_site

LIST = "/admin/organizations/organization/"
NEW = {"name": "Bücherkiste Fulda", "city": "Fulda", "country": "DE", "website": "buecherkiste.example"}


def record(client, organization):
    return client.get(f"{LIST}{organization.pk}/change/").text


def edit_form(client, organization):
    return form_on(client, f"{LIST}{organization.pk}/edit/")


def test_an_added_organization_shortly_shows_its_contacts_and_where_they_were_found(admin_client, web):
    web.serve("buecherkiste.example", small_site())
    assert "in line to be read" in admin_client.post(f"{LIST}add/", NEW, follow=True).text
    run_due_visits()
    organization = Organization.objects.get()
    assert 'hx-select=".bf-page"' in admin_client.get(f"{LIST}{organization.pk}/progress/?work=visit").text
    text = record(admin_client, organization)
    assert 'href="mailto:info@buecherkiste.example"' in text
    assert 'href="https://buecherkiste.example/impressum"' in text
    assert f"/admin/crawling/page/{Page.objects.get(purpose='legal').pk}/change/" in text


def test_it_says_why_a_site_was_not_read_and_when_it_is_next_tried(admin_client, web):
    web.serve("buecherkiste.example", small_site() | {"/robots.txt": "User-agent: *\nDisallow: /"})
    text = record(admin_client, visit(make_organization()))
    assert "robots.txt asks us not to read it" in text
    assert "We try again on" in text


def test_a_waiting_visit_says_that_the_crawl_is_paused(admin_client):
    Dispatcher.objects.create(pk=1, paused_until=timezone.now() + timedelta(minutes=1))
    assert "our own internet connection is down" in record(admin_client, make_organization())


@pytest.mark.parametrize("changed", [{"name": "Another name"}, {"website": ""}])
def test_one_that_objected_cannot_be_added_again(admin_client, changed):
    objections.record("mail", organizations=[make_organization()])
    Organization.objects.all().delete()
    response = admin_client.post(f"{LIST}add/", NEW | changed | {"anyway": ""})
    assert "cannot be added" in response.text
    assert not Organization.objects.exists()


def test_a_likely_duplicate_is_added_only_after_a_warning(admin_client):
    make_organization("Buecherkiste Fulda e.V.", "")
    assert "listed already" in admin_client.post(f"{LIST}add/", NEW).text
    assert Organization.objects.count() == 1
    admin_client.post(f"{LIST}add/", NEW | {"anyway": ""})
    assert Organization.objects.count() == 2


def test_a_restricted_record_cannot_be_got_round_by_adding_it_again(admin_client):
    make_organization(restricted_at=timezone.now())
    assert "may not be used" in admin_client.post(f"{LIST}add/", NEW | {"anyway": ""}).text
    assert Organization.objects.count() == 1


def test_an_edit_settles_what_staff_changed_and_keeps_what_a_visit_found_meanwhile(admin_client):
    organization = make_organization(description="Two\nlines")
    form = edit_form(admin_client, organization)
    Organization.objects.update(legal_form="e.V.")
    admin_client.post(f"{LIST}{organization.pk}/edit/", form | {"languages": "FR, nl"})
    organization.refresh_from_db()
    assert (organization.languages, organization.legal_form) == ("fr nl", "e.V.")
    assert organization.field_sources == {"languages": "person"}
    assert list(organization.events.values_list("kind", "code")) == [("edited", "languages")]


def test_another_website_retires_what_the_old_one_said(admin_client, web):
    web.serve("buecherkiste.example", small_site())
    organization = visit(make_organization())
    form = edit_form(admin_client, organization) | {"website": "New.example"}
    admin_client.post(f"{LIST}{organization.pk}/edit/", form)
    assert not organization.contacts.usable().exists()
    assert organization.visits.get(state="waiting").url == "https://new.example/"


def test_a_typed_value_is_checked_and_one_that_looks_personal_needs_a_word(admin_client):
    organization = make_organization()
    url = f"{LIST}{organization.pk}/add-value/"
    assert "not a phone number" in admin_client.post(url, {"kind": "phone", "text": "12"}).text
    assert "may be a person" in admin_client.post(url, {"kind": "phone", "text": "0171 2345678"}).text
    assert not organization.contacts.exists()
    admin_client.post(url, {"kind": "phone", "text": "0171 2345678", "vouched": "on"})
    assert organization.contacts.usable().get().text == "+491712345678"


def test_an_erased_value_cannot_be_typed_in_again(admin_client):
    organization = make_organization()
    Forgotten.objects.create(digest=make_contact(organization, "email", "info@x.example").digest)
    organization.contacts.all().delete()
    typed = {"kind": "email", "text": "info@x.example", "vouched": "on"}
    assert "was erased" in admin_client.post(f"{LIST}{organization.pk}/add-value/", typed).text


def test_personal_values_and_old_snippets_appear_nowhere_on_the_page(admin_client):
    organization = make_organization(description="Ask karin@gmx.de", no_advertising="No ads to karin@gmx.de")
    karin = make_contact(organization, "email", "karin@gmx.de", personal=True, doubtful=True)
    karin.sightings.update(snippet="Karin Berger, karin@gmx.de")
    office = make_contact(organization, "email", "info@buecherkiste.example")
    office.sightings.update(snippet="<i>Office</i>: info@buecherkiste.example, else karin@gmx.de")
    office.sightings.create(source="page", snippet="Long ago", seen_at=timezone.now() - timedelta(days=91))
    timeline.log(organization, Event.Kind.FOUND, contact=karin, text="karin@gmx.de")
    text = record(admin_client, organization)
    assert "&lt;i&gt;Office&lt;/i&gt;: info@buecherkiste.example, else •••••" in text
    assert "No ads to •••••" in text
    assert "karin" not in text.lower()
    assert "Long ago" not in text


@pytest.mark.parametrize("why", ["An objection covers", "is restricted"])
def test_a_closed_record_is_marked_and_offers_no_way_to_reach_or_change_it(admin_client, why):
    organization = make_organization(restricted_at=timezone.now() if why == "is restricted" else None)
    timeline.log(organization, Event.Kind.FOUND, contact=make_contact(organization, "email", "info@b.example"))
    if why == "An objection covers":
        objections.record("mail", organizations=[organization])
    text = record(admin_client, organization)
    assert why in text
    assert "info@b.example" not in text
    assert 'href="https://buecherkiste' not in text
    for page in ["edit", "add-value", "visit"]:
        assert admin_client.post(f"{LIST}{organization.pk}/{page}/").status_code == 404


def test_looking_is_not_changing(client, django_user_model):
    organization = make_organization()
    reader = django_user_model.objects.create_user("reader", is_staff=True)
    client.force_login(reader, "django.contrib.auth.backends.ModelBackend")
    assert client.get(f"{LIST}{organization.pk}/change/").status_code == 403
    reader.user_permissions.add(Permission.objects.get(codename="view_organization"))
    assert "/edit/" not in record(client, organization)
    for page in ["add", *(f"{organization.pk}/{name}" for name in ["edit", "add-value", "visit"])]:
        assert client.post(f"{LIST}{page}/", NEW).status_code == 403


def test_a_visit_is_asked_for_by_post_only(admin_client):
    organization = make_organization()
    assert admin_client.get(f"{LIST}{organization.pk}/visit/").status_code == 405
    admin_client.post(f"{LIST}{organization.pk}/visit/")
    assert organization.visits.get().by_staff
