import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from organizations.models.outreach import Mailing
from organizations.models.saved_view import SavedView
from organizations.values.normalize import normalize
from tests.helpers import erase, make_organization
from tests.organizations.admin.test_list import LIST
from tests.organizations.admin.test_list_filters import submitted_again
from tests.organizations.outreach.helpers import club


def colleague(name):
    """One who may look at organizations, and no more."""
    user = User.objects.create_user(name, is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_organization"))
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user, client


def save(client, query, name="Mine", **more):
    client.post(f"{LIST}views/new/?{query}", {"name": name, **more})
    return SavedView.objects.get(name=name)


def offered(client):
    return [view.name for view in client.get(LIST).context["cl"].views]


def test_a_view_is_saved_once_updated_renamed_and_deleted(admin_client):
    make_organization("A & B", "", country="BE")
    make_organization("C", "")
    save(admin_client, "country=DE&country=BE&q=A+%26+B&p=2&postcode=")
    view = save(admin_client, "q=A+%26+B&country=BE&country=DE")
    page = admin_client.get(LIST + view.link).context["cl"]
    assert ([row.name for row in page.result_list], page.view, page.question) == (["A & B"], view, view.query)
    assert "of this name already" in admin_client.post(f"{LIST}views/new/?kind=church", {"name": "mine"}).text

    admin_client.post(f"{LIST}views/{view.pk}/update/?country=DE&view={view.pk}")
    admin_client.post(f"{LIST}views/{view.pk}/", {"name": "Germany"})
    assert list(SavedView.objects.values_list("name", "query")) == [("Germany", "country=DE")]
    assert admin_client.get(f"{LIST}views/{view.pk}/remove/").status_code == 405
    assert [admin_client.post(f"{LIST}views/{view.pk}/remove/").status_code for _click in range(2)] == [302, 302]
    assert offered(admin_client) == []


def test_a_shared_view_is_its_makers_to_change_and_outlives_their_account(db):
    (maker, makers), (_other, others) = colleague("amina"), colleague("jonas")
    private, shared = save(makers, "stage=new"), save(makers, "owner=me", "Ours", is_shared="on")
    assert offered(others) == ["Ours"]
    for page in "", "update/", "remove/":
        assert [others.post(f"{LIST}views/{view.pk}/{page}").status_code for view in (private, shared)] == [404, 403]
    assert others.post(f"{LIST}views/{shared.pk}/write/").status_code == 403

    maker.delete()
    assert list(SavedView.objects.all()) == [shared]
    others.post(f"{LIST}views/{shared.pk}/", {"name": "Now mine"})
    assert offered(others) == ["Now mine"]


@pytest.mark.parametrize("what", ["tag", "owner"])
def test_a_view_whose_tag_or_owner_was_deleted_does_not_widen(admin_client, what):
    one = club(owner=colleague("amina")[0])
    gone = one.owner if what == "owner" else one.tags.create(name="spring")
    view = save(admin_client, f"{what}={gone.pk}")
    gone.delete()
    assert "no longer exists" in admin_client.get(LIST + view.link).text
    assert submitted_again(admin_client, view.link) == []
    assert "no mailing was started" in admin_client.post(f"{LIST}views/{view.pk}/write/", follow=True).text
    assert not Mailing.objects.exists()


def test_a_mailing_starts_from_a_view_with_those_it_holds_today(admin_client):
    view = save(admin_client, "kind=church&q=club&order=suggested", "Churches")
    church, _association = club("un", kind="church"), club("deux")
    write = f"{LIST}views/{view.pk}/write/"
    assert "mailing/new/" in admin_client.get("/admin/organizations/mailing/").text
    assert write in admin_client.get("/admin/organizations/mailing/new/").text
    assert write in admin_client.get(LIST + view.link).text
    assert write not in admin_client.get(f"{LIST}{view.link}&country=BE").text
    assert admin_client.post(write).url == admin_client.post(write).url
    assert (Mailing.objects.get().name, Mailing.objects.get().recipients.get().organization) == ("Churches", church)


def test_an_erasure_finds_what_a_view_searches_for(admin_client):
    save(admin_client, "kind=church&q=karin.berger%40gmx.de&stage=new")
    erase(normalize("email", "karin.berger@gmx.de", "DE"))
    assert not SavedView.objects.exists()
