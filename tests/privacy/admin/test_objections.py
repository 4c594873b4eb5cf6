import pytest
from django.contrib.auth.models import Group, User

from organizations import objections
from organizations.exports import exporting
from organizations.models import Objection, Organization
from organizations.values.normalize import normalize
from tests.helpers import make_organization, record_url

pytestmark = pytest.mark.django_db
LIST = "/admin/organizations/objection/"


def log_in(client, group):
    user = User.objects.create_user("nora", is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    client.force_login(user)
    return user


@pytest.fixture
def objection():
    make_organization()
    return objections.record("form", website="https://buecherkiste.example/")


@pytest.mark.parametrize("by", ["website", "organization"])
def test_staff_record_one_in_one_step(client, by):
    user, organization = log_in(client, "Outreach"), make_organization()
    named = {"website": "buecherkiste.example", "organization": organization.pk}[by]
    page = client.post(f"{LIST}add/", {"channel": "phone", by: named}, follow=True)
    assert "Bücherkiste Fulda" in page.text
    assert Objection.objects.get().recorded_by == user
    assert not Organization.objects.active().exists() and not Objection.objects.unseen().exists()


def test_a_new_one_is_listed_until_it_is_seen(client, objection):
    log_in(client, "Privacy officer")
    assert "buecherkiste.example" in client.get(f"{LIST}?state=new").text
    assert client.get(f"{LIST}{objection.pk}/seen/").status_code == 405
    client.post(f"{LIST}{objection.pk}/seen/")
    assert "buecherkiste.example" not in client.get(f"{LIST}?state=new").text


def test_lifting_needs_a_reason_and_keeps_the_first(client, objection):
    log_in(client, "Privacy officer")
    client.post(f"{LIST}{objection.pk}/lift/", {"reason": " "})
    assert not Organization.objects.active().exists()
    for reason in ("They never sent it.", "Something else"):
        page = client.post(f"{LIST}{objection.pk}/lift/", {"reason": reason}, follow=True)
    assert "They never sent it." in page.text
    assert Organization.objects.active().exists()


def test_an_erased_value_cannot_be_lifted(admin_client):
    erased = objections.record("erasure", values=[normalize("email", "ada@post.example")], own_details_only=True)
    admin_client.post(f"{LIST}{erased.pk}/lift/", {"reason": "A mistake"})
    assert Objection.objects.get().lifted_at is None


@pytest.mark.parametrize("step", ["lift", "seen", "tenants", "delete"])
def test_outreach_cannot_decide(client, objection, step):
    log_in(client, "Outreach")
    assert client.post(f"{LIST}{objection.pk}/{step}/", {"reason": "We want them"}).status_code == 403


def test_the_officer_spares_tenants_but_never_the_one_who_objected(admin_client):
    diocese = make_organization("Bistum Talheim", "https://bistum.example/")
    anna, _ = (make_organization(f"St. {name}", f"https://bistum.example/st-{name}") for name in ("Anna", "Georg"))
    objection = objections.record("form", website="https://bistum.example/")
    assert "St. Georg" in admin_client.get(f"{LIST}{objection.pk}/change/").text
    admin_client.post(f"{LIST}{objection.pk}/tenants/", {"spared": [anna.pk, diocese.pk]})
    assert list(Organization.objects.active()) == [anna]
    admin_client.post(f"{LIST}{objection.pk}/tenants/", {"all": ""})
    assert Organization.objects.active().count() == 2
    assert objections.forbids_reading(anna.website)


def test_it_names_who_exported_the_organization(admin_client):
    exporting.note(exporting.begin("csv", taken_by="Nora Diallo"), [make_organization()])
    exporting.note(exporting.begin("csv", taken_by="Piet Maes"), [make_organization("Leseclub", "")])
    objection = objections.record("form", website="https://buecherkiste.example/")
    page = admin_client.get(f"{LIST}{objection.pk}/change/").text
    assert "Nora Diallo" in page and "Piet Maes" not in page


def test_the_panel_shows_an_organizations_own_objections(admin_client, objection):
    assert str(objection) in admin_client.get(record_url(Organization.objects.get())).text
    assert str(objection) not in admin_client.get(record_url(make_organization("Leseclub", ""))).text
