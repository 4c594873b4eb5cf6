"""What a later visit changes, and what it leaves alone."""

import pytest

from betfrika.lib.hashing import digest
from demo.web import Reply, redirect
from organizations import contacts, records
from organizations.models import FieldSource, Forgotten
from organizations.outreach.door import usable_contacts
from organizations.values.normalize import normalize
from tests.helpers import make_contact, make_organization, visit
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db
HOST = "buecherkiste.example"
INFO = f"info@{HOST}"


@pytest.fixture
def pages(web):
    web.serve(HOST, pages := small_site())
    return pages


def usable():
    return list(usable_contacts().filter(kind="email").best_first().values_list("text", flat=True))


def test_it_confirms_adds_and_marks_as_gone(pages):
    organization = visit(make_organization())
    pages["/impressum"] = pages["/impressum"].replace("info@", "buero@")
    visit(organization)
    phone = organization.contacts.get(kind="phone")
    assert phone.last_seen > phone.first_seen
    assert phone.sightings.count() == 1
    assert usable() == [f"buero@{HOST}"]
    assert set(organization.events.values_list("kind", "contact__text")) == {("gone", INFO), ("found", f"buero@{HOST}")}
    assert organization.pages.count() == 2


def test_a_value_that_returns_is_usable_again(pages):
    organization = visit(make_organization())
    pages["/impressum"] = pages["/impressum"].replace("info@", "buero@")
    visit(organization)
    pages.update(small_site())
    visit(organization)
    assert usable() == [INFO]


@pytest.mark.parametrize(
    "changes",
    [
        {"/": Reply(status=503)},
        {"/impressum": Reply(status=500)},
        {"/impressum": ""},
        {"/impressum": html("Wegen Wartungsarbeiten geschlossen.")},
        dict.fromkeys(["/", "/impressum"], html("We are down for maintenance.")),
        {"/impressum": small_site()["/"]},
        {"/impressum": html("<!--" + "x " * 1_000_000 + "-->")},
    ],
    ids=["site down", "page down", "empty", "notice on the page", "notice on the site", "home for all", "cut off"],
)
def test_nothing_is_gone_unless_its_page_was_read_in_full(pages, changes):
    organization = visit(make_organization())
    pages.update(changes)
    visit(organization)
    assert not organization.contacts.exclude(gone_at=None)
    assert usable() == [INFO]


def test_a_value_on_a_page_that_is_no_longer_linked_falls_behind(pages):
    organization = visit(make_organization())
    pages["/"] = html('Bücherkiste Fulda <a href="/kontakt">Kontakt</a>')
    pages["/kontakt"] = html(f"<h1>Kontakt</h1>Domweg 4, 36037 Fulda<br>E-Mail: verwaltung@{HOST}")
    visit(organization)
    assert usable() == [f"verwaltung@{HOST}", INFO]


@pytest.mark.parametrize("decision", ["rejected", "personal"])
def test_a_visit_does_not_undo_a_decision(pages, admin_user, decision):
    organization = visit(make_organization())
    contacts.decide(organization.contacts.get(kind="email"), decision, admin_user)
    visit(organization)
    assert usable() == []


def test_what_staff_entered_stays_and_leads(pages, admin_user):
    organization = make_organization(legal_form="Stiftung", field_sources={"legal_form": "person"})
    contacts.enter(organization, normalize("email", f"buecher@{HOST}"), admin_user)
    visit(organization)
    assert usable() == [f"buecher@{HOST}", INFO]
    assert organization.legal_form == "Stiftung"


def test_a_listed_value_is_one_row_with_two_sources(pages):
    organization = make_organization()
    contact = make_contact(organization, "phone", "0661/480213")
    make_contact(organization, "email", f"post@{HOST}")
    visit(organization)
    assert sorted(contact.sightings.values_list("source", flat=True)) == ["import", "page"]
    assert set(usable()) == {INFO, f"post@{HOST}"}


def test_a_forgotten_value_is_not_stored_again_in_any_form(pages):
    gone = f"ute.rautenberg@{HOST}"
    pages.update(small_site(notice=f"<p>Kasse: {gone}</p>"))
    Forgotten.objects.create(digest=digest("email", gone))
    organization = visit(make_organization())
    stored = [(page.text, page.html) for page in organization.pages.all()]
    assert gone not in str([stored, list(organization.contacts.values_list("text", "sightings__snippet"))])
    assert usable() == [INFO]


def test_a_corrected_website_retires_what_the_wrong_one_said(pages):
    organization = visit(make_organization())
    records.set_website(organization, "https://richtig.example/", FieldSource.PERSON)
    assert usable() == []
    assert (organization.website_status, organization.legal_form) == ("", "")


@pytest.mark.parametrize(("prefix", "title"), [("ww25", HOST), ("webmail", "Login")])
def test_a_strange_page_on_a_subdomain_is_no_move(web, pages, prefix, title):
    organization = visit(make_organization())
    pages["/"] = redirect(f"https://{prefix}.{HOST}/")
    web.serve(f"{prefix}.{HOST}", {"/": html("Loading", title=title)})
    assert visit(organization).website == f"https://{HOST}/"
    assert organization.candidates.get().state == "doubtful"
    assert usable() == [INFO]


def test_after_a_move_nothing_is_gone_until_the_new_site_was_read_in_full(web, pages):
    organization = visit(make_organization())
    pages["/"] = redirect("https://neu.example/")
    web.serve("neu.example", moved := small_site() | {"/impressum": Reply(status=500)})
    visit(organization)
    assert usable() == [INFO]
    moved.update(small_site("neu.example"))
    visit(organization)
    assert usable() == ["info@neu.example"]


@pytest.mark.parametrize(
    ("notice", "reason"),
    [
        ('Wartungsmodus <a href="/impressum">Impressum</a>', "maintenance"),
        ("Account suspended. Contact us: support@hoster.example", "maintenance"),
        (f"Wartungsmodus. E-Mail: {INFO}", ""),
    ],
)
def test_a_notice_in_place_of_the_site_changes_nothing(pages, notice, reason):
    organization = visit(make_organization())
    summary = (
        '<meta name="description" content="Die Website wird in Kürze wieder für Sie verfügbar sein, versprochen.">'
    )
    pages.update(dict.fromkeys(pages, html(notice, head=summary)))
    assert visit(organization).website_reason == reason
    assert "Kürze" not in organization.description
    assert usable() == [INFO]
