import pytest

from betfrika.lib import setting
from organizations.models import Objection, Organization
from organizations.outreach.door import usable_contacts
from privacy.models import Notice
from tests.helpers import make_contact, make_organization

URL = "/privacy/object/"


@pytest.fixture(autouse=True)
def organization(db):
    organization = make_organization()
    make_contact(organization, "email", "info@buecherkiste.example")
    make_contact(organization, "phone", "0661 480213")
    return organization


@pytest.mark.parametrize(
    "typed",
    [
        {"website": " WWW.Buecherkiste.example/kontakt "},
        {"email": "Info@Buecherkiste.example"},
        {"phone": "+49 (0)661 480213"},
        {"phone": "0049 661 480213", "country": "BE"},
        {"phone": "0661 / 48 02 13", "country": "DE"},
    ],
)
def test_one_detail_takes_the_organization_out_at_once(client, typed):
    assert client.post(URL, typed).status_code == 302
    assert not Organization.objects.active().exists()


def test_own_details_leave_the_organization(client):
    client.post(URL, {"email": "info@buecherkiste.example", "own_details_only": "on"})
    assert [contact.kind for contact in usable_contacts()] == ["phone"]


def test_the_answer_is_the_same_whether_or_not_we_hold_anything(client):
    known, unknown = (
        client.post(URL, {"website": site}, follow=True) for site in ("buecherkiste.example", "unknown.example")
    )
    assert (known.status_code, known.content) == (200, unknown.content)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({}, "Enter a website"),
        ({"website": "our club"}, "not the address of a website"),
        ({"email": "info"}, "not an e-mail address"),
        ({"email": "a@one.example, b@two.example"}, "one at a time"),
        ({"phone": "0661 480213"}, "Choose the number"),
        ({"phone": "0661 4802135", "country": "IS"}, "do not recognize"),
        ({"website": "buecherkiste.example", "own_details_only": "on"}, "For your own details"),
    ],
)
def test_what_is_unclear_gets_a_message_and_records_nothing(client, typed, message):
    assert message in client.post(URL, typed).text
    assert not Objection.objects.exists()


def test_the_privacy_contact_is_told_without_the_value(client, settings):
    client.post(URL, {"email": "ada.berg@post.example"})
    notice = Notice.objects.get()
    assert notice.recipient == setting.get("PRIVACY_CONTACT_EMAIL")
    assert f"/objection/{Objection.objects.get().pk}/" in notice.body and "berg" not in notice.body


def test_a_flood_is_refused_and_others_can_still_object(client):
    answers = [client.post(URL, {"website": f"site{number}.example"}).status_code for number in range(21)]
    assert answers == [302] * 20 + [429]
    assert (Objection.objects.count(), Notice.objects.count()) == (20, 10)
    assert client.post(URL, {"website": "other.example"}, REMOTE_ADDR="192.0.2.7").status_code == 302


def test_opening_a_link_objects_to_nothing(client):
    client.get(URL, {"website": "buecherkiste.example"})
    assert not Objection.objects.exists()


@pytest.mark.parametrize(
    ("method", "path", "data"),
    [
        ("post", "/privacy/object/", {"website": "verein.example/%00"}),
        ("post", "/privacy/object/", {"website": "verein.example/\0"}),
        ("post", "/privacy/object/", {"email": "a%00@verein.example"}),
        ("post", "/privacy/request/", {"kind": "access", "email": "a%00@verein.example"}),
        ("get", "/privacy/request/%00/", {}),
        ("get", "/u/%00", {}),
    ],
)
def test_a_nul_is_refused_and_not_stored(client, method, path, data):
    response = getattr(client, method)(path, data)
    assert response.status_code == 400 or "errorlist" in response.text
    assert not Objection.objects.exists()
