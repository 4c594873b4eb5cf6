import pytest
from django.contrib.auth.models import User
from django.test import Client

from betfrika.accounts import first_password

GIVEN, OWN = "from the terminal 1", "a shelf full of books"
DETAILS = {"first_name": "Amara", "email": "amara@livres.example"}


@pytest.fixture
def amara(db):
    user = User.objects.create_superuser("amara", password=GIVEN)
    first_password.mark(user)
    return user


def log_in(password=GIVEN, name="amara"):
    client = Client()
    client.post("/admin/login/", {"username": name, "password": password})
    return client


def choose(client, password=OWN, **changes):
    return client.post("/admin/welcome/", DETAILS | {"new_password1": password, "new_password2": password} | changes)


def test_nothing_opens_until_it_is_changed(amara):
    client, other = log_in(), log_in()
    closed = ["/admin/", "/admin/settings/", "/admin/password_change/", "/admin/auth/user/"]
    assert {client.get(path).url for path in closed} == {"/admin/welcome/"}
    assert choose(client).url == "/admin/"
    assert [one.get("/admin/").status_code for one in (client, log_in(OWN), other)] == [200, 200, 302]
    assert User.objects.filter(**DETAILS).exists()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"password": GIVEN}, "Choose another password"),
        ({"password": "short"}, "too short"),
        ({"email": ""}, "required"),
    ],
)
def test_a_mistake_changes_nothing(amara, changes, said):
    client = log_in()
    assert said in choose(client, **changes).text
    assert client.get("/admin/").url == "/admin/welcome/" and not User.objects.get().first_name


def test_an_account_from_before_is_not_forced_and_must_give_its_old_password(admin_client, admin_user):
    assert admin_client.get("/admin/").status_code == 200
    choose(admin_client)
    assert User.objects.get().check_password("password")


def test_a_password_that_an_administrator_typed_is_a_first_password(admin_client):
    admin_client.post("/admin/auth/user/add/", {"username": "nora", "password1": GIVEN, "password2": GIVEN})
    assert choose(log_in(name="nora")).url == "/admin/" and log_in(OWN, "nora").get("/admin/").status_code == 200
    nora = User.objects.get(username="nora")
    admin_client.post(f"/admin/auth/user/{nora.pk}/password/", {"password1": GIVEN, "password2": GIVEN})
    assert log_in(name="nora").get("/admin/").url == "/admin/welcome/"


def test_everyone_edits_their_own_name_and_address_and_nothing_else(db):
    User.objects.create_user("nora", password=OWN, is_staff=True)
    client = log_in(OWN, "nora")
    assert "has no e-mail address" in client.get("/admin/").text
    assert (
        "has no e-mail address"
        not in client.post("/admin/account/", DETAILS | {"is_superuser": "on"}, follow=True).text
    )
    assert not User.objects.get(**DETAILS).is_superuser
