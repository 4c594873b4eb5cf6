from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from organizations.models import Organization
from organizations.outreach.door import usable_contacts
from privacy.models import RightsRequest
from tests.helpers import make_contact, make_organization

pytestmark = pytest.mark.django_db

ADMIN = "/admin/privacy/rightsrequest"
SEARCH = f"{ADMIN}/search/"


@pytest.fixture
def note():
    text = "<b>Émile Daxberger</b>, 0170 / 555 0166, e.dax (at) post.example, Ulmenweg 12 in Fulda"
    return make_organization().events.create(kind="note", text=text)


@pytest.mark.parametrize(
    "query",
    [
        {"text": "daxberger emile"},
        {"text": "+49 170 5550166"},
        {"text": "01705550166", "country": "DE"},
        {"text": " E.Dax@post.example"},
        {"text": "Ulmenweg 12, 36037 Fulda"},
    ],
)
def test_the_officer_finds_a_value_and_erases_it(admin_client, note, query):
    page = admin_client.post(SEARCH, query).text
    assert "Timeline entry" in page and "<b>Émile" not in page
    admin_client.post(SEARCH, query | {"action": "erase"})
    note.refresh_from_db()
    assert note.text.count("[…]") == 1
    assert "Nothing found" in admin_client.post(SEARCH, query).text


def test_one_word_is_found_but_not_erased(admin_client, note):
    assert "Timeline entry" in admin_client.post(SEARCH, {"text": "Daxberger", "action": "erase"}).text
    assert "Daxberger" in Organization.objects.get().events.get().text


@pytest.mark.parametrize(
    ("text", "complaint"), [("030 1234567", "country code"), ("dax@", "not an e-mail"), ("%_", "three letters")]
)
def test_an_unclear_search_says_what_is_missing(admin_client, text, complaint):
    assert complaint in str(admin_client.post(SEARCH, {"text": text}).context["form"].errors)


def test_the_search_shows_nothing_that_has_expired(admin_client):
    make_organization().pages.create(text="Émile Daxberger", fetched_at=timezone.now() - timedelta(days=91))
    assert "Nothing found" in admin_client.post(SEARCH, {"text": "Daxberger"}).text


def test_the_officer_reports_restricts_and_releases_a_number(admin_client):
    make_contact(make_organization(), "phone", "0661 480213")
    query = {"text": "+49 661 480213"}
    assert admin_client.post(SEARCH, query | {"action": "download"}).json()["values"][0]["value"] == "+49661480213"
    for action, usable in (("restrict", 0), ("release", 1)):
        admin_client.post(SEARCH, query | {"action": action})
        assert usable_contacts().count() == usable


def test_an_organization_is_erased_only_by_the_button(admin_client):
    url = f"{ADMIN}/organization/{make_organization().pk}/erase/"
    assert "cannot be undone" in admin_client.get(url).text and Organization.objects.exists()
    admin_client.post(url)
    assert not Organization.objects.exists()


def test_outreach_staff_reach_none_of_the_officers_pages(client):
    user = User.objects.create(username="outreach", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_organization", "change_organization"]))
    client.force_login(user)
    case, organization = RightsRequest.objects.create(kind="erasure", state="open"), make_organization()
    paths = ["", "add/", "search/", "notice/1/", *(f"{case.pk}/{verb}/" for verb in ("change", "approve", "answer"))]
    paths += [f"organization/{organization.pk}/{verb}/" for verb in ("erase", "restrict")]
    assert {client.post(f"{ADMIN}/{path}").status_code for path in paths} == {403}
