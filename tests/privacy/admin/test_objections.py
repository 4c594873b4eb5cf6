import lxml.html
import pytest
from django.contrib.auth.models import Group, User
from django.utils.datastructures import MultiValueDict

from betfrika.lib import setting
from organizations import covering, objections
from organizations.exports import exporting
from organizations.models import Objection, Organization
from organizations.outreach.door import usable_contacts
from organizations.values.normalize import normalize
from privacy.models import Notice
from tests.helpers import make_contact, make_organization, record_url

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


def send(client, objection, **typed):
    """The form in which the officer spares, as a browser sends it."""
    page = lxml.html.fromstring(client.get(f"{LIST}{objection.pk}/change/").text)
    data = MultiValueDict()
    for name, value in page.get_element_by_id("rows").form_values():
        data.appendlist(name, value)
    return client.post(f"{LIST}{objection.pk}/tenants/", dict(data.lists()) | typed, follow=True)


def test_the_officer_spares_tenants_but_never_the_one_who_objected(admin_client):
    diocese = make_organization("Bistum Talheim", "https://bistum.example/")
    anna, _ = (make_organization(f"St. {name}", f"https://bistum.example/st-{name}") for name in ("Anna", "Georg"))
    objection = objections.record("form", website="https://bistum.example/")
    send(admin_client, objection, spared=[anna.pk, diocese.pk])
    assert list(Organization.objects.active()) == [anna]
    send(admin_client, objection, all="")
    assert Organization.objects.active().count() == 2
    assert covering.forbids_reading(anna.website)
    send(admin_client, objection, spared=[])
    assert not Organization.objects.active().exists()


def test_the_page_lists_exactly_those_that_are_dark_and_sparing_all_gives_everything_back(admin_client, settings):
    for number in range(7):
        parish = make_organization(f"Pfarrei {number}", "" if number else "https://null.example/")
        make_contact(parish, "email", f"pfarramt{number}@bistum.example")
    bystander = make_organization()
    objection = objections.record("phone", website="https://bistum.example/", user=User.objects.get())
    assert Objection.objects.unseen().exists()
    assert "needs your decision" in Notice.objects.get(recipient=setting.get("PRIVACY_CONTACT_EMAIL")).subject

    rows = admin_client.get(f"{LIST}{objection.pk}/change/").context["rows"]
    assert {row.organization for row in rows if row.reason} == set(Organization.objects.closed())
    assert [(bool(row.reason), row.loses_details) for row in rows] == [(False, True), *[(True, True)] * 6]
    for one in Organization.objects.all():
        assert (f"{LIST}{objection.pk}/" in admin_client.get(record_url(one)).text) == (one != bystander)

    send(admin_client, objection, all="")
    assert (Organization.objects.closed().count(), usable_contacts().count()) == (0, 7)
    assert not Objection.objects.unseen().exists()


def test_a_repeat_is_lifted_with_it_and_another_objection_is_named(admin_client, objection):
    repeat = objections.record("form", website="http://www.buecherkiste.example/kontakt")
    other = objections.record("phone", organizations=Organization.objects.all())
    assert admin_client.get(f"{LIST}{objection.pk}/change/").context["repeats"] == [repeat]
    page = admin_client.post(f"{LIST}{objection.pk}/lift/", {"reason": "A prank"}, follow=True).text
    assert list(Objection.objects.in_force()) == [other] and f"still covered by {other}" in page


def test_lifting_names_the_lists_that_lost_rows(admin_client, load):
    objection = objections.record("form", website="https://lesehaus.example/")
    load("name;website\nLesehaus;lesehaus.example")
    page = admin_client.post(f"{LIST}{objection.pk}/lift/", {"reason": "A prank"}, follow=True).text
    assert "Import these lists again" in page and "list.csv" in page


@pytest.mark.parametrize("query", ["", "jürgen.example", "www.st-jürgen.example", "Hagenau"])
def test_the_list_says_whom_each_concerns_as_people_write_it(admin_client, client, query):
    make_organization("St. Jürgen Hagenau", "https://xn--st-jrgen-95a.example/")
    client.post("/privacy/object/", {"website": "Www. st-jürgen. example."})
    page = admin_client.get(LIST, {"q": query}).text
    assert "St. Jürgen Hagenau" in page and ">st-jürgen.example<" in page and "xn--" not in page


def test_it_names_who_exported_the_organization(admin_client):
    exporting.note(exporting.begin("csv", taken_by="Nora Diallo"), [make_organization()])
    exporting.note(exporting.begin("csv", taken_by="Piet Maes"), [make_organization("Leseclub", "")])
    objection = objections.record("form", website="https://buecherkiste.example/")
    page = admin_client.get(f"{LIST}{objection.pk}/change/").text
    assert "Nora Diallo" in page and "Piet Maes" not in page


def test_the_panel_shows_an_organizations_own_objections(admin_client, objection):
    assert str(objection) in admin_client.get(record_url(Organization.objects.get())).text
    assert str(objection) not in admin_client.get(record_url(make_organization("Leseclub", ""))).text
