from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from organizations.models import Organization
from organizations.models.lists import Export
from organizations.outreach.door import usable_contacts
from privacy import tasks
from privacy.erasure import erasing, searches
from privacy.models import RightsRequest, Search
from tests.helpers import make_contact, make_organization
from tests.privacy.leftovers import places_holding
from tests.privacy.rights.asking import later

pytestmark = pytest.mark.django_db

ADMIN = "/admin/privacy/rightsrequest"
SEARCH = "/admin/privacy/search/"


def search(client, query):
    """The page of its result, once the worker has done its part."""
    url = client.post(SEARCH, query).url
    assert "We are searching" in client.get(url).text
    tasks.erase_due()
    return client.get(url)


def press(client, result, action, untick=lambda row: False):
    ticked = [row.key for row in result.context["rows"] if not untick(row)]
    response = client.post(result.request["PATH_INFO"], {"action": action, "hit": ticked})
    tasks.erase_due()
    return client.get(response.url) if response.status_code == 302 else response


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
    result = search(admin_client, query)
    assert "Timeline entry" in result.text and "<b>Émile" not in result.text
    assert "Timeline entry: 1" in press(admin_client, result, "erase").text
    note.refresh_from_db()
    assert note.text.count("[…]") == 1
    again = search(admin_client, query)
    assert "Nothing found" in again.text
    page = press(admin_client, again, "erase").text
    assert "There was nothing to erase" in page and "Erased" not in page


@pytest.mark.parametrize(
    ("word", "is_erased"), [("Daxberger", True), ("Émile", False), ("Müller", False), ("Bücher", False)]
)
def test_one_word_is_erased_only_if_it_is_a_rare_name(admin_client, word, is_erased):
    note = make_organization("Lesehaus").events.create(kind="note", text=f"{word} kommt")
    assert "Timeline entry" in press(admin_client, search(admin_client, {"text": word}), "erase").text
    note.refresh_from_db()
    assert (note.text == "[…] kommt") == is_erased


@pytest.mark.parametrize(
    ("text", "complaint"), [("030 1234567", "country code"), ("dax@", "not an e-mail"), ("%_", "three letters")]
)
def test_an_unclear_search_says_what_is_missing(admin_client, text, complaint):
    assert complaint in str(admin_client.post(SEARCH, {"text": text}).context["form"].errors)


def test_the_search_shows_nothing_that_has_expired(admin_client):
    make_organization().pages.create(text="Émile Daxberger", fetched_at=timezone.now() - timedelta(days=91))
    assert "Nothing found" in search(admin_client, {"text": "Daxberger"}).text


def test_the_officer_reports_restricts_and_releases_a_number(admin_client):
    make_contact(make_organization(), "phone", "0661 480213")
    result = search(admin_client, {"text": "+49 661 480213"})
    assert press(admin_client, result, "download").json()["values"][0]["value"] == "+49661480213"
    for action, usable in (("restrict", 0), ("release", 1)):
        press(admin_client, result, action)
        assert usable_contacts().count() == usable


def test_an_organization_is_erased_only_by_the_button(admin_client):
    url = f"{ADMIN}/organization/{make_organization().pk}/erase/"
    assert "cannot be undone" in admin_client.get(url).text and Organization.objects.exists()
    job = admin_client.post(url).url
    assert not Organization.objects.exists() and "We are erasing" in admin_client.get(job).text
    tasks.erase_due()
    assert "Organization: 1" in admin_client.get(job).text


def test_outreach_staff_reach_none_of_the_officers_pages(client):
    user = User.objects.create(username="outreach", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_organization", "change_organization"]))
    client.force_login(user)
    case, organization = RightsRequest.objects.create(kind="erasure", state="open"), make_organization()
    paths = [
        "",
        "add/",
        "notice/1/",
        *(f"{case.pk}/{verb}/" for verb in ("change", "approve", "answer", "told", "end")),
    ]
    paths += [f"organization/{organization.pk}/{verb}/" for verb in ("erase", "restrict")]
    assert {client.post(f"{ADMIN}/{path}").status_code for path in paths} == {403}

    job = searches.begin("Émile Daxberger", None).get_absolute_url()
    assert {send(url).status_code for url in (SEARCH, job) for send in (client.get, client.post)} == {403}


def test_a_namesake_is_unticked_and_stays(admin_client, note):
    other = make_organization("Lesehaus", "")
    namesake = other.partner_contacts.create(name="Emile Daxberger", phone="+3225551234")
    note.organization.partner_contacts.create(name="Émile Daxberger")
    result = search(admin_client, {"text": "Émile Daxberger"})
    page = press(admin_client, result, "erase", untick=lambda row: row.organization == other).text
    assert "Partner contact: 1" in page and "namesake's: 1" in page
    assert list(type(namesake).objects.all()) == [namesake]


def test_an_erasure_that_is_cut_off_goes_on_by_itself(admin_client, note, monkeypatch):
    for number in range(3):
        note.organization.events.create(kind="note", text=f"Émile Daxberger, {number}")
    result, erase_hit, calls = search(admin_client, {"text": "Émile Daxberger"}), erasing.erase_hit, []

    def killed_at_the_third(finder, hit):
        if len(calls) == 2:
            raise SystemExit
        calls.append(hit)
        return erase_hit(finder, hit)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(erasing, "erase_hit", killed_at_the_third)
        press(admin_client, result, "erase")
    assert "We are erasing" in admin_client.get(result.request["PATH_INFO"]).text
    tasks.erase_due()
    assert Search.objects.get().erased == {"organizations.Event": 4}


def test_a_job_that_fails_says_so_holds_up_no_other_and_is_tried_again(admin_client, note):
    page = note.organization.pages.create(packed_html=b"damaged")
    failing = searches.begin("Émile Daxberger", None)
    searches.discard([make_organization("Lesehaus", "")], None)
    tasks.erase_due()
    assert "Something went wrong" in admin_client.get(failing.get_absolute_url()).text
    assert list(Search.objects.unfinished()) == [failing]
    page.delete()
    with later(minutes=11):
        tasks.erase_due()
    assert not Search.objects.unfinished().exists()


@pytest.mark.django_db(transaction=True)
def test_the_searches_themselves_keep_nothing_of_what_is_erased(admin_client, note):
    for text in ("Daxberger", "Daxberger, Emile", "Émile Daxberger"):
        result = search(admin_client, {"text": text})
    press(admin_client, result, "erase")
    assert places_holding("daxberger") == set()


def test_a_search_for_a_request_notes_there_whom_to_tell(admin_client):
    organization = make_organization()
    make_contact(organization, "phone", "0661 480213")
    Export.objects.create(taken_by="Print shop", format="csv").entries.create(organization=organization)
    case = RightsRequest.objects.create(kind="erasure", state="open")
    press(admin_client, search(admin_client, {"text": "+49 661 480213", "request": case.pk}), "erase")
    page = admin_client.get(f"{ADMIN}/{case.pk}/change/").text
    assert "Contact detail: 1" in page and "Print shop" in page and "I have told them" in page


def test_a_partner_contact_that_the_officer_has_not_seen_is_not_erased(admin_client, note):
    result = search(admin_client, {"text": "Émile Daxberger"})
    note.organization.partner_contacts.create(name="Émile Daxberger")
    page = press(admin_client, result, "erase").text
    assert "Nothing was erased yet" in page and "Partner contact" in page
    assert note.organization.partner_contacts.exists()
