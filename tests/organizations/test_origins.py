"""A record's countries of origin follow its text, until somebody chooses them."""

import sqlite3
from contextlib import closing

import pytest

from organizations import records
from organizations.models import FieldSource
from tests.cluster.product import Product
from tests.helpers import edit, erase, form_on, make_organization, record_url, undo


@pytest.fixture
def church(db):
    church = make_organization(kind="church")
    records.set_fields(church, FieldSource.MODEL, {"origin": "Congolese and Angolan"})
    return church


def test_saving_the_page_unchanged_leaves_them_to_the_text(admin_client, church):
    assert form_on(admin_client, record_url(church, "edit"))["chosen_origins"] == ["AO", "CD", ""]
    edit(admin_client, church)
    edit(admin_client, church, origin="Ghanaian")
    assert (church.origin_countries, church.source_of("chosen_origins")) == ("GH", "")


@pytest.mark.parametrize(("chosen", "stored"), [(["CG", "", "AO", "CG"], "AO CG"), ([""], "")])
def test_what_staff_choose_stays(admin_client, church, chosen, stored):
    edit(admin_client, church, chosen_origins=chosen)
    edit(admin_client, church, origin="Ghanaian")
    assert church.origin_countries == stored


def test_only_countries_can_be_chosen(admin_client, church):
    url = record_url(church, "edit")
    response = admin_client.post(url, form_on(admin_client, url) | {"chosen_origins": ["ZZ"]})
    assert list(response.context["form"].errors) == ["chosen_origins"]


@pytest.mark.parametrize(("text", "countries"), [("", ""), ("Togolese", "TG")])
def test_a_rectification_replaces_even_chosen_countries_for_good(admin_client, admin_user, church, text, countries):
    edit(admin_client, church, chosen_origins=["CG"])
    records.rectify(church, "origin", text, admin_user)
    records.set_fields(church, FieldSource.LIST, {"origin": "Congolese", "chosen_origins": "CG"})
    church.refresh_from_db()
    assert church.origin_countries == countries


def test_they_go_with_a_wrong_website(admin_client, church):
    edit(admin_client, church, website="https://other.example/")
    assert (church.origin, church.origin_countries, church.source_of("chosen_origins")) == ("", "", "")


def test_they_go_with_an_undone_import(load):
    church = make_organization()
    upload = load(f"name,website,origin\n{church.name},{church.website},Ghanaian")
    church.refresh_from_db()
    assert church.origin_countries == "GH"
    undo(upload)
    church.refresh_from_db()
    assert church.origin_countries == ""


def test_they_go_with_erased_words(church):
    erase("Congolese and Angolan")
    church.refresh_from_db()
    assert church.origin_countries == ""


def test_stored_records_get_their_countries_and_become_searchable(tmp_path, web):
    product = Product(tmp_path, web)
    product.run("migrate")
    product.python(
        "one = Organization.objects.create(name='Saint-Éloi', origin='Érythrée', description='Voir k.berger@gmx.de')",
        "one.events.create(kind='note', text='Des BIBLES illustrées')",
        "one.events.create(kind='imported', text='list.csv')",
        "one.partner_contacts.create(name='Thérèse Mbala')",
        "Organization.objects.update(search_text='saint-eloi voir k.berger@gmx.de')",
    )
    product.run("migrate", "organizations", "0013")
    product.run("migrate")
    with closing(sqlite3.connect(tmp_path / "data" / "betfrika.sqlite3")) as database:
        rows = database.execute(
            "SELECT origin_countries, search_text FROM organizations_organization "
            "UNION ALL SELECT kind, search_text FROM organizations_event "
            "UNION ALL SELECT basis, search_text FROM organizations_partnercontact"
        )
        assert dict(rows) == {
            "ER": " saint eloi erythree voir st ",
            "note": " des bibles illustrees ",
            "imported": "",
            "answered": " therese mbala ",
        }
