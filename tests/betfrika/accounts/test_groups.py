import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User

from betfrika.accounts import groups, two_factor

pytestmark = pytest.mark.django_db


def member(name):
    user = User.objects.create_user(name.split()[0].lower(), is_staff=True)
    user.groups.add(Group.objects.get(name=name))
    return user


@pytest.mark.parametrize("name", [groups.OUTREACH, groups.PRIVACY_OFFICER])
def test_a_group_has_exactly_the_permissions_of_the_table(name):
    assert member(name).get_all_permissions() == groups.granted(name)


def test_migrating_puts_a_changed_group_right():
    Group.objects.get(name=groups.OUTREACH).permissions.set(Permission.objects.filter(codename="change_user"))
    groups.bring_up_to_date()
    assert member(groups.OUTREACH).get_all_permissions() == groups.granted(groups.OUTREACH)


def test_an_administrator_can_open_every_list(client):
    client.force_login(member(groups.ADMINISTRATOR))
    for model in admin.site._registry:
        response = client.get(f"/admin/{model._meta.app_label}/{model._meta.model_name}/", follow=True)
        assert response.status_code == 200, model


@pytest.mark.parametrize("name", [groups.OUTREACH, groups.PRIVACY_OFFICER])
def test_only_administrators_manage_accounts(client, name):
    client.force_login(member(name))
    response = client.get("/admin/auth/user/")
    assert response.status_code == 403 and "ask your administrator" in response.text


def test_a_new_account_can_work_at_once(admin_client):
    password = "a shelf full of books"
    form = {"username": "nora", "password1": password, "password2": password, "two_factor_required": "on"}
    admin_client.post("/admin/auth/user/add/", form | {"groups": Group.objects.get(name=groups.OUTREACH).pk})
    nora = User.objects.get(username="nora")
    assert nora.is_staff and nora.check_password(password) and nora.has_perm("organizations.view_organization")
    assert two_factor.is_required(nora)
    admin_client.post(f"/admin/auth/user/{nora.pk}/change/", {"username": "nora"})
    nora.refresh_from_db()
    assert not nora.is_active and not two_factor.is_required(nora)


def test_administrators_cannot_lock_themselves_out(client):
    user = member(groups.ADMINISTRATOR)
    client.force_login(user)
    client.post(f"/admin/auth/user/{user.pk}/change/", {"username": "boss"})
    user = User.objects.get(username="boss")
    assert user.is_active and user.has_perm("auth.change_user")


def test_a_ready_made_group_can_be_read_but_not_changed(admin_client):
    url = f"/admin/auth/group/{Group.objects.get(name=groups.OUTREACH).pk}/change/"
    assert "Can export organizations" in admin_client.get(url).text
    assert admin_client.post(url, {"name": "Mine"}).status_code == 403
