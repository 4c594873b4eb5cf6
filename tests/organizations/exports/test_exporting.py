import csv
import io
import json
import zipfile
from datetime import UTC, date, datetime

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone, translation
from hypothesis import given
from hypothesis import strategies as st

from organizations import objections
from organizations.exports import exporting, formats
from organizations.models import Organization, Tag
from organizations.models.lists import Export
from organizations.models.outreach import ExportedPerson
from organizations.values.normalize import normalize
from organizations.values.text import guard, unguard
from privacy.erasure import searches
from tests.helpers import make_contact, make_organization


def exported(format="json", *options):
    out = io.StringIO()
    call_command("export_organizations", "--format", format, "--recipient", "Print shop", *options, stdout=out)
    return json.loads(out.getvalue()) if format == "json" else out.getvalue()


def workbook():
    file = io.BytesIO()
    formats.write_xlsx(exporting.records(exporting.begin("xlsx"), Organization.objects.all(), True), file, True)
    return file.getvalue()


@pytest.fixture
def full(db):
    owner = User.objects.create_user("amara", first_name="Amara", last_name="Lindqvist", is_staff=True)
    organization = make_organization(
        '=Bücher; "Kiste", Fulda',
        legal_form="e.V.",
        description="- Books,\nand more",
        denomination="Baptist",
        origin="Ghana",
        languages="de en",
        no_advertising="Keine Werbung.",
        chosen_origins="CM GH",
        stage="in_talks",
        owner=owner,
        priority="high",
        offers=["books", "donations"],
        follow_up_on=date(2031, 2, 3),
        follow_up_task="Ask about boxes",
    )
    organization.tags.create(name="Fair, autumn")
    organization.events.create(kind="call", at=datetime(2024, 11, 3, 12, tzinfo=UTC))
    given = {"given_on": date(2024, 5, 6), "basis": "gave_details"}
    organization.partner_contacts.create(name="Anke Voss", phone="+4917623418890", **given)
    organization.partner_contacts.create(name="Tove Marklund", role="Chair", email="tove@post.example", **given)
    for kind, text in [
        ("email", "info@buecherkiste.example"),
        ("email", "vorstand@buecherkiste.example"),
        ("phone", "0661 480213"),
        ("phone", "+32 4 222 33 44"),
        ("address", "Elbweg 4, 01067 Dresden"),
        ("address", "Domweg 4, 36037 Fulda"),
        ("form", "https://buecherkiste.example/kontakt"),
        ("social", "facebook.com/buecherkiste"),
        ("registration", "VR 1234"),
        ("vat", "DE136695976"),
    ]:
        make_contact(organization, kind, text)
    return organization


def test_only_what_outreach_may_use_is_exported(db):
    organization = make_organization()
    make_contact(organization, "email", "info@buecherkiste.example")
    make_contact(organization, "email", "petra@buecherkiste.example", personal=True)
    make_contact(organization, "email", "alt@buecherkiste.example", decision="rejected")
    make_organization("Restricted", "", restricted_at=timezone.now())
    objections.record("form", organizations=[make_organization("Objected", "")])
    assert [(one["name"], one["emails"]) for one in exported()] == [(organization.name, ["info@buecherkiste.example"])]
    assert Export.objects.get(taken_by="Print shop", count=1).entries.get().organization == organization


@pytest.mark.parametrize("language", ["csv", "en", "fr", "de", "nl"])
def test_a_csv_file_or_a_workbook_in_any_language_imports_back_the_same(full, load, language):
    with translation.override("en" if language == "csv" else language):
        content = exported("csv", "--with-people").encode() if language == "csv" else workbook()
    before = exported("json", "--with-people")
    assert all(value for name, value in before[0].items() if name not in ("website_status", "withheld"))
    assert load(content).counts == {"known": 1}
    full.delete(), Tag.objects.all().delete()
    assert load(content).counts == {"new": 1}
    assert exported("json", "--with-people") == before


def test_the_csv_for_staff_is_in_their_language_and_imports_back(full, load):
    with translation.override("de"):
        lines = formats.as_csv_in_words(exporting.records(exporting.begin("csv"), Organization.objects.all()))
    content, before = "".join(lines), exported()
    assert content.startswith('"Name";"Art";') and '"im Gespräch";"Amara Lindqvist"' in content
    assert "'01067" in content
    full.delete()
    load(content)
    assert exported() == before


def test_partner_contacts_leave_only_on_request_and_never_those_who_may_not(full):
    assert "Marklund" not in exported("csv") + json.dumps(exported())
    assert not ExportedPerson.objects.exists()
    full.partner_contacts.create(name="Rita Restricted", restricted_at=timezone.now())
    make_organization("Declined", "", stage="declined").partner_contacts.create(name="Dirk Declined")
    objections.record("form", values=[normalize("phone", "+4917623418890")], own_details_only=True)
    records = exported("json", "--with-people")
    assert [person["name"] for one in records for person in one["people"]] == ["Tove Marklund"]
    assert {one["withheld"] for one in records} == {"", "declined"}


def test_what_to_do_names_no_partner_contact_who_stays_out_of_the_export(full):
    full.follow_up_task = "Call Ms Voss, then Tove"
    full.save()
    assert exported()[0]["follow_up_task"] == "Call Ms […], then […]"
    full.partner_contacts.filter(name="Anke Voss").update(restricted_at=timezone.now())
    assert exported("json", "--with-people")[0]["follow_up_task"] == "Call Ms […], then Tove"


def test_who_took_a_partner_contact_is_known_after_the_contact_is_gone(full):
    exported(), exported("json", "--with-people")
    full.partner_contacts.all().delete()
    mailbox, taken = normalize("email", "tove@post.example"), Export.objects.latest("pk")
    assert searches.exports_holding(mailbox) == [taken.pk]
    by_name = searches.begin("MARKLUND Tove", None)
    searches.run_due()
    by_name.refresh_from_db()
    assert by_name.export_ids == [taken.pk]
    assert list(exporting.exports_concerning(objections.record("form", values=[mailbox]))) == [taken]


def test_no_cell_is_a_formula(full):
    cells = [cell for row in csv.reader(io.StringIO(exported("csv"))) for cell in row]
    assert '\'=Bücher; "Kiste", Fulda' in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook())).read("xl/worksheets/sheet1.xml")


@given(st.text("'=+-@ \ta1", max_size=6))
def test_guarding_can_always_be_taken_back(text):
    assert unguard(guard(text)) == text


def test_an_objection_stops_an_export_under_way(db, monkeypatch):
    monkeypatch.setattr(exporting, "CHUNK", 1)
    first, second = make_organization("A", ""), make_organization("B", "")
    records = exporting.records(exporting.begin("csv"), Organization.objects.all())
    assert next(records)["name"] == "A"
    assert exporting.exports_of([first]).count() == 1
    objections.record("form", organizations=[second])
    assert list(records) == []
    assert not exporting.exports_of([second])


def test_who_took_an_organization_is_known_after_its_erasure(full):
    other = objections.record("form", website="https://other.example/")
    exported()
    objection = objections.record("form", values=[normalize("phone", "+49661480213")])
    full.delete()
    assert [export.taken_by for export in exporting.exports_concerning(objection)] == ["Print shop"]
    assert not exporting.exports_concerning(other)


def test_a_description_takes_no_value_past_the_door(db):
    text = "Since 1987-2003. Write to info@kiste.example or tove.marklund@gmail.com, or call 0661 480213."
    organization = make_organization(description=text, follow_up_task=text)
    make_contact(organization, "email", "info@kiste.example")
    make_contact(organization, "email", "tove.marklund@gmail.com", personal=True)
    make_contact(organization, "phone", "0661 480213")
    objections.record("form", values=[normalize("phone", "+49661480213")], own_details_only=True)
    (record,) = exported()
    assert record["follow_up_task"] == record["description"]
    assert record["description"] == "Since 1987-2003. Write to info@kiste.example or […], or call […]."


def test_an_address_keeps_its_cedex(db):
    make_contact(make_organization(country="FR"), "address", "12 rue Haute, CS 41234, 35012 Rennes Cedex 3")
    assert exported()[0]["addresses"][0]["city"] == "Rennes Cedex 3"
