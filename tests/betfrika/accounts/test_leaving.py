import pytest
from django.contrib.auth.models import Group, User
from django.forms import modelform_factory
from django.test import Client

from organizations import objections
from organizations.forms import ChangesForm, OwnerField
from organizations.models import Event, Organization
from organizations.models.colleagues import Handover
from organizations.models.outreach import Mailing
from tests.helpers import make_organization

USERS = "/admin/auth/user/"


def colleague(name):
    user = User.objects.create_user(name, is_staff=True)
    user.groups.set(Group.objects.filter(name="Outreach"))
    return user


def save(client, user, *, is_active=False, in_group=True):
    typed = {"username": user.username, "groups": [group.pk for group in user.groups.all() if in_group]}
    return client.post(f"{USERS}{user.pk}/change/", typed | ({"is_active": "on"} if is_active else {}))


@pytest.fixture
def jonas(db):
    user = colleague("jonas")
    make_organization("Library", "", owner=user)
    return user


def test_a_colleague_takes_over_all_that_is_unfinished(admin_client, jonas):
    amina, objected = colleague("amina"), make_organization("Objected", "", owner=jonas)
    objections.record("form", organizations=[objected])
    for state in ("sending", "done"):
        Mailing.objects.create(name=state, state=state, author=jonas)
    question = save(admin_client, jonas).url
    assert not User.objects.get(pk=jonas.pk).is_active
    assert admin_client.post(question, {"successor": jonas.pk}).context["form"].errors
    assert admin_client.post(question, {}).context["form"].errors
    for _click in range(2):
        assert admin_client.post(question, {"successor": amina.pk, "note": "He has left"}).url == USERS

    assert set(Organization.objects.values_list("owner", flat=True)) == {amina.pk}
    assert dict(Mailing.objects.values_list("name", "author")) == {"sending": amina.pk, "done": jonas.pk}
    entry = Event.objects.get(kind="handover")
    assert (entry.organization.name, entry.text, Handover.objects.get(to=amina).mailings) == (
        "Library",
        "He has left",
        1,
    )


@pytest.mark.parametrize("way", [{"is_active": False}, {"is_active": True, "in_group": False}])
def test_the_home_page_asks_until_it_is_answered(admin_client, jonas, way):
    question = save(admin_client, jonas, **way).url
    assert question == f"{USERS}{jonas.pk}/take-over/" and question in admin_client.get("/admin/").text
    admin_client.post(question, {"successor": "none"})
    assert Organization.objects.get().owner is None and question not in admin_client.get("/admin/").text


def test_nothing_is_asked_about_one_who_stays_or_had_no_work(admin_client, jonas):
    assert save(admin_client, jonas, is_active=True).url == save(admin_client, colleague("amina")).url == USERS
    admin_client.post(f"{USERS}{jonas.pk}/take-over/", {"successor": "none"})
    assert Organization.objects.get().owner == jonas


def test_only_an_administrator_decides(admin_client, jonas):
    question, client = save(admin_client, jonas).url, Client()
    client.force_login(colleague("amina"), "django.contrib.auth.backends.ModelBackend")
    assert client.post(question, {"successor": "none"}).status_code == 403
    assert question not in client.get("/admin/").text


def test_one_who_is_switched_off_is_offered_only_where_they_are_the_owner(admin_client, jonas):
    save(admin_client, jonas)
    his, other = Organization.objects.get(), make_organization("School", "")
    form = modelform_factory(Organization, ChangesForm, fields=["owner"], formfield_callback=lambda _: OwnerField())
    assert "jonas (switched off)" in str(form(instance=his)["owner"])
    assert "jonas" not in str(form(instance=other)["owner"])
