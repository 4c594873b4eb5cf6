import uuid
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.core.mail import send_mail
from django.core.management import call_command
from django.db import models
from django.utils import timezone

from betfrika.lib.hashing import digest
from crawling.models import Page, RobotsFile
from crawling.queue import claims
from organizations import covering, objections
from organizations.models import Block, Contact, Forgotten, Objection, Organization
from organizations.models.lists import ImportRow
from organizations.records import add_website
from organizations.redacting import key_digest
from organizations.values.normalize import normalize
from organizations.values.readings import Key
from privacy import inventory
from privacy.erasure import files
from privacy.erasure.replay import replay
from privacy.inventory import Erasure
from tests.helpers import erase, make_contact, make_organization, visit
from tests.pages import html, small_site
from tests.privacy.leftovers import places_holding, tables_holding

pytestmark = pytest.mark.django_db

MAILBOX = normalize("email", "odile.vantrappen@buecherkiste.example")
MOBILE = normalize("phone", "+49 170 5550177")
BOARD = (
    "<h2>Vorstand</h2><p>Odile Vantrappen<br>Mobil: 0170 / 555 0177<br>"
    '<a href="mailto:odile.vantrappen@buecherkiste.example">odile.vantrappen (at) buecherkiste.example</a></p>'
)
FILLERS = {
    models.DateTimeField: timezone.now,
    models.DateField: timezone.localdate,
    models.BooleanField: lambda: True,
    models.IntegerField: lambda: 1,
    models.JSONField: list,
}


def row_of(model, **given):
    """A row with whatever else it cannot do without."""
    for field in model._meta.concrete_fields:
        if field.name in given or field.null or field.has_default() or field is model._meta.auto_field:
            continue
        if field.is_relation:
            given[field.name] = row_of(field.related_model)
        elif isinstance(field, models.CharField):
            given[field.name] = uuid.uuid4().hex[: min(field.max_length, 12)]
        elif filler := next((filler for kind, filler in FILLERS.items() if isinstance(field, kind)), None):
            given[field.name] = filler()
    return model._default_manager.create(**given)


def plant_everywhere(text):
    """One row for each column that can hold text, and a session and mail files."""
    left_to_officer = {"organizations.Organization.name", "organizations.Organization.city"}
    left_to_officer |= {"organizations.Organization.website"}
    for model, rule in inventory.rules():
        if (
            rule.erasure not in (Erasure.REDACT, Erasure.EMPTY, Erasure.DELETE)
            or model._meta.label == "sessions.Session"
        ):
            continue
        for column in rule.columns(model):
            field = model._meta.get_field(column)
            if column == "packed_html":
                Page(url="https://a.example/", html=f"<img alt='{text}'>").save()
            elif f"{model._meta.label}.{column}" not in left_to_officer and (field.max_length or 99) >= len(text):
                row_of(model, **{column: {"in": [text]} if isinstance(field, models.JSONField) else text})
    session = SessionStore()
    session["search"] = text
    session.save()
    send_mail("Grüße", f"{'Schöne Grüße ' * 90} {text}", None, ["staff@betfrika.example"])


@pytest.fixture
def mail_files(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = files.mail_folder()
    yield
    files.remove_mail_before(timezone.now() + timedelta(days=1))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("spelling", "fragment", "erase_it"),
    [
        (
            "Q.Zeldenrust@post.example",
            "zeldenrust",
            lambda: erase(normalize("email", "q.zeldenrust@post.example")),
        ),
        ("0171 555-0199", "555-0199", lambda: erase(normalize("phone", "+491715550199"))),
        ("Okonkwo-Brandt, Zoé", "okonkwo", lambda: erase("zoe okonkwo brandt")),
    ],
)
def test_a_value_planted_everywhere_is_gone_from_every_table_and_file(mail_files, spelling, fragment, erase_it):
    plant_everywhere(spelling)
    before = places_holding(fragment)
    assert {"crawling_page", "django_admin_log", "organizations_importrow", "crawling_call", "session"} <= before
    assert erase_it().hits == []
    assert places_holding(fragment) == set()


def test_erasing_a_person_leaves_the_organization_and_lasts_through_visits(web):
    web.serve("buecherkiste.example", small_site(notice=BOARD))
    organization = visit(make_organization())
    assert organization.contacts.personal().count() == 2

    erase(MAILBOX), erase(MOBILE), erase("Odile Vantrappen")
    visit(organization)

    assert not organization.contacts.personal().exists()
    assert organization in Organization.objects.active()
    assert organization.contacts.get(kind="email").text == "info@buecherkiste.example"
    assert "Vorstand" in organization.pages.get(purpose="legal").text
    assert not tables_holding("vantrappen", "555 0177")


def test_an_erased_value_is_not_imported_again(tmp_path):
    erase(normalize("email", "info@lesehaus.example"))
    (tmp_path / "list.csv").write_text("name,city,country,email\nLesehaus,Fulda,DE,info@lesehaus.example\n")
    call_command("import_organizations", str(tmp_path / "list.csv"))
    assert Organization.objects.get().name == "Lesehaus"
    assert not Contact.objects.exists()


def test_an_erased_name_leaves_organizations_and_their_streets_to_the_officer():
    organization = make_organization("Stiftung Martin Ohlenbusch", description="Gegründet von Martin Ohlenbusch.")
    street = make_contact(organization, "address", "Martin-Ohlenbusch-Platz 3, 36037 Fulda")
    make_contact(organization, "email", "martin.ohlenbusch@post.example", personal=True)
    left = erase("Martin Ohlenbusch").hits
    organization.refresh_from_db()
    assert left == [f"organizations.Organization:{organization.pk}", f"organizations.Contact:{street.pk}"]
    assert (organization.name, organization.description) == ("Stiftung Martin Ohlenbusch", "Gegründet von […].")
    assert list(organization.contacts.all()) == [street]


def test_a_colleagues_account_is_left_to_the_officer():
    user = User.objects.create(username="odile", email=MAILBOX.key)
    assert erase(MAILBOX).hits == [f"auth.User:{user.pk}"]


@pytest.mark.parametrize("named", [{"values": [MAILBOX]}, {"website": "https://buecherkiste.example/"}])
def test_an_objection_holds_when_the_value_that_tied_it_is_erased(named):
    objections.record("form", **named)
    organization = make_organization(website="")
    make_contact(organization, "email", MAILBOX.key, personal=True)
    assert organization in Organization.objects.objected()
    erase(MAILBOX)
    assert organization in Organization.objects.objected()


@pytest.mark.django_db(transaction=True)
def test_an_erased_organization_is_gone_and_stays_out(web, admin_user, tmp_path):
    web.serve("quellenhof.example", small_site("quellenhof.example"))
    organization = visit(make_organization("Wanderbuch Zwiesel", "https://quellenhof.example/"))
    organization.events.create(kind="note", text="Wanderbuch ruft zurück")
    LogEntry.objects.log_actions(admin_user.pk, [organization], 2, "Changed")

    erase(organization, admin_user)

    assert places_holding("wanderbuch", "info@quellenhof") == set()
    assert add_website("https://www.quellenhof.example/") is None
    (tmp_path / "list.csv").write_text("name,city\nWanderbuch Zwiesel e.V.,Fulda\n")
    call_command("import_organizations", str(tmp_path / "list.csv"))
    assert not Organization.objects.exists()


def test_erasing_a_duplicate_does_not_shut_out_its_twin(admin_user):
    twins = [make_organization(), make_organization()]
    for twin in twins:
        make_contact(twin, "email", "info@buecherkiste.example")
    erase(twins[0], admin_user)
    assert Organization.objects.active().get().contacts.get().text == "info@buecherkiste.example"
    erase(twins[1], admin_user)
    assert covering.forbids_reading("https://buecherkiste.example/")


def test_erasures_that_left_only_the_hash_of_the_value_are_made_again_too():
    kept, erased = make_organization(), make_organization("Lesehaus", "https://lesehaus.example/")
    make_contact(kept, "email", MAILBOX.key, personal=True)
    note = kept.events.create(kind="note", text="Odile Vantrappen, 0170 5550177, und Paul Dorn")
    carried_over = Objection.objects.create(channel="erasure")
    carried_over.blocks.create(reach=Block.Reach.DERIVED, digest=erased.scope_digest)
    for value in (MAILBOX, MOBILE):
        carried_over.blocks.create(reach=Block.Reach.VALUE, digest=digest(value.kind, value.key))
    hashes = [key_digest(Key("words", "odile vantrappen")), *carried_over.blocks.values_list("digest", flat=True)]

    replay([Forgotten.objects.create(digest=one) for one in hashes], [carried_over])

    note.refresh_from_db()
    assert list(Organization.objects.all()) == [kept]
    assert not Contact.objects.exists()
    assert note.text == "[…], […], und Paul Dorn"


def test_an_erased_address_leaves_the_same_street_in_another_town():
    home, elsewhere = make_organization(), make_organization("Lesehaus", "", city="Kassel")
    make_contact(home, "address", "Ulmenweg 12, 36037 Fulda", personal=True)
    home.events.create(text="Kisten im Ulmenweg 12 abholen")
    for text in ("Ulmenweg 12, 34117 Kassel", "Ulmenweg 12, 36037 Fulda"):
        elsewhere.events.create(text=text)
    erase(normalize("address", "Ulmenweg 12, 36037 Fulda", "DE"))
    assert home.events.get().text == "Kisten im […] abholen"
    assert {event.text for event in elsewhere.events.all()} == {"Ulmenweg 12, 34117 Kassel", "[…], 36037 Fulda"}


def test_a_name_in_two_cells_of_a_list_is_erased():
    row = row_of(ImportRow, cells=["Lesehaus", "Odile", "Vantrappen", "Fulda"])
    erase("Odile Vantrappen")
    row.refresh_from_db()
    assert row.cells == ["Lesehaus", "[…]", "[…]", "Fulda"]


@pytest.mark.django_db(transaction=True)
def test_an_erased_name_stays_out_of_addresses_and_of_mailboxes_named_after_it(web):
    page = html(
        '<p>Kasse: Torben K. Zwirnmüller, <a href="mailto:torben.zwirnmueller@gmx.de">Mail</a></p>'
        "<h2>Geschäftsstelle</h2><p>info@buecherkiste.example</p>"
    )
    home = html('<a href="/kontakt/torben-zwirnmueller">Kontakt</a>')
    web.serve("buecherkiste.example", {"/": home, "/kontakt/torben-zwirnmueller": page})
    erase("Torben Zwirnmüller")
    organization = visit(visit(make_organization()))
    assert web.paths("buecherkiste.example").count("/kontakt/torben-zwirnmueller") == 2
    assert not tables_holding("zwirnm")
    assert organization.pages.count() == 2
    assert organization.contacts.usable().get().sightings.get().url == "https://buecherkiste.example/kontakt/[…]"


def test_a_website_named_after_an_erased_person_can_still_be_visited(web):
    web.serve("odile-vantrappen.example", small_site("odile-vantrappen.example"))
    organization = visit(make_organization(website="https://odile-vantrappen.example/"))
    erase("Odile Vantrappen")
    assert visit(organization).website_status == "read"


def test_erasing_a_name_opens_no_page_that_robots_txt_forbids(web):
    site = small_site() | {"/robots.txt": "User-agent: *\nDisallow: /kontakt-odile-vantrappen"}
    web.serve("buecherkiste.example", site | {"/": html('<a href="/kontakt-odile-vantrappen">Kontakt</a>')})
    organization = visit(make_organization())
    erase("Odile Vantrappen")
    assert not RobotsFile.objects.exists()
    visit(organization)
    assert "/kontakt-odile-vantrappen" not in web.paths("buecherkiste.example")


def test_a_list_loses_an_erased_name_where_erasure_would_take_it(preview, load):
    erase("Martin Ohlenbusch")
    mailboxes = "pfarramt@martinohlenbusch.example, martin.ohlenbusch@gmx.de"
    text = f"name;email;first;last\nLesehaus;{mailboxes};Martin;Ohlenbusch"
    assert preview(text).rows.get().cells[1:] == ["pfarramt@martinohlenbusch.example, […]", "[…]", "[…]"]
    load(text)
    assert Contact.objects.get().key == "pfarramt@martinohlenbusch.example"


def test_what_is_erased_while_a_visit_is_being_stored_stays_out(web, monkeypatch):
    web.serve("buecherkiste.example", small_site(notice=BOARD))
    erase("Paul Dorn")
    finishing = claims.finishing
    monkeypatch.setattr(claims, "finishing", lambda *arguments: erase("Odile Vantrappen") and finishing(*arguments))
    visit(make_organization())
    assert not tables_holding("vantrappen")
