import lxml.html
from django.contrib.auth.models import Group

from betfrika.dashboard import sidebar
from organizations import objections
from organizations.models import Contact, Tag
from tests.helpers import make_contact, make_organization


def menu(client, url="/admin/"):
    """Each entry's title, and the figure beside it."""
    entries = lxml.html.fromstring(client.get(url).text).xpath("//*[@id='nav-sidebar-apps']//li/a")
    words = [[span.text_content().strip() for span in entry.xpath("span")] for entry in entries]
    return {title: "".join(figure) for _icon, title, *figure in words}


def doubt(number):
    organization = make_organization(f"Library {number}", f"https://site{number}.example/")
    return make_contact(organization, "email", f"karin@site{number}.example", personal=True, doubtful=True)


def test_an_empty_installation_offers_every_way_to_begin_and_no_empty_list(admin_client):
    shown = menu(admin_client).keys()
    assert shown >= {"Imports", "Mailings", "Public directories", "Objections", "Rights requests", "Settings"}
    assert not shown & {"Messages", "Doubtful values", "Possible duplicates", "Tags", "Exports", "Request log"}
    Tag.objects.create(name="Spring")
    assert menu(admin_client).keys() - shown == {"Tags"}


def test_a_queue_says_how_much_waits_and_goes_when_it_is_done(admin_client):
    first, second, objected = doubt(1), doubt(2), doubt(3)
    objections.record("form", organizations=[objected.organization])
    assert menu(admin_client)["Doubtful values"] == "2"
    Contact.objects.filter(pk=first.pk).update(decision="personal")
    assert menu(admin_client)["Doubtful values"] == "1"
    Contact.objects.filter(pk=second.pk).update(decision="personal")
    assert "Doubtful values" not in menu(admin_client)
    assert menu(admin_client, "/admin/organizations/contact/")["Doubtful values"] == ""


def test_a_long_queue_is_not_counted_to_its_end(admin_client, monkeypatch):
    monkeypatch.setattr(sidebar, "MOST_SHOWN", 1)
    doubt(1), doubt(2)
    assert menu(admin_client)["Doubtful values"] == "1+"


def test_an_account_without_a_group_learns_nothing_from_it(client, django_user_model):
    doubt(1)
    user = django_user_model.objects.create_user("amina", is_staff=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    assert menu(client) == {"Home": ""}
    user.groups.set(Group.objects.filter(name="Outreach"))
    assert menu(client)["Doubtful values"] == "1"
