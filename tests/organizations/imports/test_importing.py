import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from betfrika.lib.hashing import digest
from organizations import contacts, objections, records, tasks, timeline
from organizations.imports import batches, importing, matching, reading, screening, undoing
from organizations.imports import preview as previews
from organizations.models import Contact, Event, Forgotten, Organization, Sighting, Tag
from organizations.models.lists import Import, ImportRow
from organizations.outreach.door import usable_contacts
from organizations.values.normalize import normalize
from tests.helpers import erase, make_contact, make_organization

pytestmark = pytest.mark.django_db
HEAD = "name;town;country;website;email;phone\n"
FULDA = HEAD + "Bücherkiste Fulda;Fulda;DE;buecherkiste.example;info@buecherkiste.example;0661 480213\n"


def values(organization=None):
    return set((organization.contacts if organization else Contact.objects).values_list("text", flat=True))


def problems(upload):
    return {row.line: (row.outcome, *(" ".join(one).strip() for one in row.problems)) for row in upload.rows.all()}


def stored_text():
    return f"{list(ImportRow.objects.values_list('cells'))} {list(Event.objects.values_list('text'))} {values()}"


def undo(upload):
    assert undoing.start(upload)
    undoing.run(upload)


def test_a_row_becomes_a_record_with_classed_values_and_their_source(load):
    load(
        "Verein;Straße;Nr;PLZ;Ort;Tel;E-Mail;Homepage\n"
        "Lesehaus e.V.;Elbweg;4;1067;Dresden;351 4801234;"
        "Info@Lesehaus.example, petra.maier@gmx.example;lesehaus.example",
        default_country="DE",
        default_kind="association",
    )
    organization = Organization.objects.get()
    assert (organization.kind, organization.country, organization.scope) == ("association", "DE", "lesehaus.example")
    assert organization.next_visit_at
    assert dict(organization.contacts.values_list("text", "judged_personal")) == {
        "Elbweg 4, 01067 Dresden": False,
        "+493514801234": False,
        "info@lesehaus.example": False,
        "petra.maier@gmx.example": True,
    }
    assert list(Sighting.objects.values_list("source", "label")) == [("import", "list.csv")] * 4
    assert not ImportRow.objects.exists()


def test_a_preview_changes_no_record(preview):
    assert preview(FULDA).counts == {"new": 1}
    assert not Organization.objects.exists()


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("website", "https://www.facebook.com/lesehaus", {"https://www.facebook.com/lesehaus"}),
        ("website", "n/a", set()),
        ("email", "Office <info@a.example> or mail@a.example", {"info@a.example", "mail@a.example"}),
        ("phone", "0661 480213 / 0661 480214", {"+49661480213", "+49661480214"}),
        ("email", "info (at) a.example", {"info@a.example"}),
        ("phone", "Tel. 0661 480213 Tel. 0661 480214", {"+49661480213", "+49661480214"}),
        ("phone", "0661 / 48 02 13", {"+49661480213"}),
        ("phone", "661480213,00", {"+49661480213"}),
        ("phone", "661,480,213", {"+49661480213"}),
        ("phone", "4.96614802130E+11", {"+496614802130"}),
        ("address", "Domweg 4, 36037 Fulda", {"Domweg 4, 36037 Fulda"}),
        ("postcode", '="01067"', {"01067"}),
        ("postcode", "36.037", {"36037"}),
    ],
)
def test_cells_are_read_as_people_and_spreadsheets_write_them(load, column, cell, expected):
    upload = load(f"name\t{column}\nLesehaus\t{cell}\n", default_country="DE")
    assert (values(), problems(upload), Organization.objects.get().website) == (expected, {}, "")


def test_nothing_is_dropped_without_a_cause(load):
    upload = load(
        HEAD
        + ";Ulm;DE;;;\nA;Ulm;Atlantis;;;\nB;x;Ulm;DE;;;0731 1\nC;Ulm;DE;none yet;info@;4.96615E+10\nD;Ulm;;;;0731 48021"
    )
    assert problems(upload) == {
        2: ("faulty", "no_name"),
        3: ("faulty", "unknown_country"),
        4: ("faulty", "shifted", "unknown_country", "invalid website"),
        5: ("new", "rounded phone", "invalid website", "invalid email"),
        6: ("new", "no_country"),
    }
    assert set(Organization.objects.values_list("name", flat=True)) == {"C", "D"}


def test_the_rows_to_mend_can_be_downloaded_and_imported_again(load):
    upload, file = load(FULDA + "=Lesehaus;Ulm;Atlantis;;;\n"), io.BytesIO()
    previews.write_rows_to_mend(upload, file)
    table = reading.read(file.getvalue())
    assert [line.cells[:5] for line in table.lines] == [
        ["3", "The country is not one that we know.", "=Lesehaus", "Ulm", "Atlantis"]
    ]
    assert importing.new_import(table, "").mapping == ["", "", *upload.mapping]


def test_a_row_fills_blanks_and_overwrites_nothing(load, admin_user):
    organization = make_organization("Buecherkiste Fulda e.V.", "", country="", field_sources={"description": "person"})
    rejected = make_contact(organization, "email", "info@buecherkiste.example")
    contacts.decide(rejected, "rejected", admin_user)
    upload = load(FULDA.replace("phone", "phone;kind;description").replace("213", "213;church;Old text"))
    organization.refresh_from_db()
    assert (organization.name, organization.kind, organization.description) == (
        "Buecherkiste Fulda e.V.",
        "association",
        "",
    )
    assert (organization.country, organization.scope) == ("DE", "buecherkiste.example")
    assert organization.contacts.get(kind="email").decision == "rejected"
    assert problems(upload) == {2: ("fills", "differs description", "differs kind")}


def test_a_website_that_staff_rejected_is_not_filled_in(load):
    make_organization(website="").candidates.create(url="https://www.buecherkiste.example/", state="rejected")
    assert problems(load(FULDA)) == {2: ("fills", "differs website")}
    assert Organization.objects.get().website == ""


def test_among_many_of_one_name_each_row_finds_its_own(load, monkeypatch):
    monkeypatch.setattr(matching, "CROWD", 3)
    monkeypatch.setattr(batches, "MAX_ROWS", 4)
    text = "name;country;phone\n" + "".join(f"Oxfam;DE;0661 48021{number}\n" for number in range(9))
    assert load(text).counts == {"new": 9}
    assert load(text).counts == {"known": 9}


def test_a_record_named_after_its_address_gets_its_name(load):
    records.add_website("https://buecherkiste.example/")
    load(FULDA)
    assert Organization.objects.get().name == "Bücherkiste Fulda"


def test_importing_again_adds_nothing_even_after_a_renaming(load):
    text = "name;town;note\nLesehaus;Ulm;Open on Mondays\n"
    load(text)
    organization = Organization.objects.get()
    organization.name = "Haus des Lesens"
    organization.save()
    assert load(text).counts["known"] == 1
    assert list(Event.objects.filter(kind="note").values_list("text", flat=True)) == ["note: Open on Mondays"]


@pytest.mark.parametrize(
    "rows",
    [
        "St. Anna;Fulda;DE;;bistum.example\nSt. Georg;Fulda;DE;;bistum.example",
        "St. Anna;Berlin;DE;10115;\nSt. Anna;Berlin;DE;12209;",
        "St. Anna;Berlin;DE;;bistum.example/anna-mitte\nSt. Anna;Berlin;DE;;bistum.example/anna-sued",
        "Emmaüs;Mons;BE;;\nEmmaüs;Mons;FR;;",
        "Oxfam;Liège;BE;;oxfam.example\nOxfam;Namur;BE;;oxfam.example",
        "Grace Church;;GB;;grace-hull.example\nGrace Church;;GB;;grace-york.example",
    ],
)
def test_two_organizations_are_not_folded_into_one(load, rows):
    text = "name;town;country;postcode;website\n" + rows
    assert load(text).counts["new"] == 2
    assert load(text).counts == {"known": 2}


def test_a_second_row_about_one_organization_finds_the_first_in_an_earlier_batch(load, monkeypatch):
    monkeypatch.setattr(batches, "MAX_ROWS", 2)
    upload = load(
        HEAD + "Lesehaus;Ulm;;;;\nLesehaus;Ulm;DE;;;\nOther;Ulm;;;;\nLESEHAUS e.V.;Ulm;;;info@lesehaus.example;"
    )
    assert upload.counts == {"new": 2, "fills": 2}
    assert values(Organization.objects.get(name="Lesehaus", country="DE")) == {"info@lesehaus.example"}


@pytest.mark.parametrize(
    "row",
    [
        "Other name;Ulm;DE;http://www.buecherkiste.example/kontakt;;",
        "BUECHERKISTE FULDA e.V.;Fulda;DE;;;",
        "Other name;Ulm;DE;;kiste@mail.example;",
        "Other name;Ulm;DE;;;0661/480213",
    ],
)
def test_an_objection_blocks_a_row_after_the_record_is_gone_and_nothing_of_it_is_kept(preview, load, row):
    organization = make_organization()
    make_contact(organization, "email", "kiste@mail.example")
    make_contact(organization, "phone", "0661 480213")
    objections.record("form", website=organization.website)
    organization.delete()
    assert preview(HEAD + row).rows.get().cells == []
    assert load(HEAD + row).counts == {"objected": 1}
    assert not Organization.objects.exists()


@pytest.mark.parametrize(
    ("objector", "country", "cell"),
    [("04921 654321", "DE", "4921654321"), ("02165 4321", "DE", "4921654321"), ("0661 480213", "", "49661480213")],
)
def test_an_objectors_number_counts_though_the_row_gives_it_unclearly(load, objector, country, cell):
    objections.record("form", values=[normalize("phone", objector, "DE")])
    assert load(f"name;country;phone\nLesehaus;{country};{cell}").counts == {"objected": 1}
    assert cell not in stored_text()


def test_an_erased_number_is_not_kept_in_a_row_that_gives_it_unclearly(preview):
    Forgotten.objects.create(digest=digest("phone", "+4921654321"))
    preview("name;country;phone\nLesehaus;DE;4921654321")
    assert "654321" not in stored_text()


def test_a_row_keeps_the_town_of_its_erased_address_and_is_not_doubled(load):
    text = "name;country;address\nLesehaus;DE;Hauptweg 3, 36037 Fulda"
    load(text)
    erase(normalize("address", "Hauptweg 3, 36037 Fulda", "DE"))
    assert problems(load(text)) == {2: ("known", "erased")}
    assert Organization.objects.get().city == "Fulda"
    assert "Hauptweg" not in stored_text()


def test_a_row_with_a_website_of_its_own_is_used_without_an_objectors_number(load):
    objector = make_organization("Pfarrbüro", "")
    make_contact(objector, "phone", "0661 480213")
    objections.record("form", organizations=[objector])
    load(FULDA)
    assert [contact.key for contact in usable_contacts()] == ["info@buecherkiste.example"]


def test_a_tenant_that_the_privacy_officer_spared_is_still_filled(load):
    spared = make_organization("St. Anna", "https://bistum.example/anna")
    objections.record("form", website="https://bistum.example/").spared.add(spared)
    upload = load(
        HEAD + "St. Anna;Fulda;DE;bistum.example/anna;;0661 480213\nSt. Georg;Fulda;DE;bistum.example/georg;;"
    )
    assert upload.counts == {"fills": 1, "new": 1, "remarks": 1}
    assert list(Organization.objects.active()) == [spared]


def test_an_erased_value_is_kept_neither_in_rows_nor_in_notes(preview, load):
    Forgotten.objects.create(digest=digest("phone", "+49661480213"))
    objections.record("form", values=[normalize("email", "info@old.example")], own_details_only=True)
    text = (
        "name;country;email;phone;note;misc\nLesehaus;DE;INFO@old.example;661480213;Call 0661 480213;info@old.example"
    )
    preview(text)
    assert problems(load(text)) == {2: ("new", "erased")}
    assert "480213" not in stored_text()
    assert "old.example" not in stored_text().lower()


@pytest.mark.parametrize(
    ("kind", "column", "cell"),
    [
        ("phone", "phone", "4.9661480213E+10"),
        ("phone", "phone", "0661 480213 / 0661 555666"),
        ("email", "email", "x480213 (at) a.example"),
        ("address", "address", "Domweg 480213, 36037 Fulda"),
    ],
)
def test_an_erased_value_is_not_kept_however_it_is_written(preview, load, kind, column, cell):
    clean = {"phone": "0661 480213", "email": "x480213@a.example"}.get(kind, cell)
    Forgotten.objects.create(digest=digest(kind, normalize(kind, clean, "DE").key))
    text = f"name;country;{column}\nLesehaus;DE;{cell}"
    preview(text), load(text)
    assert "480213" not in stored_text()


def test_a_mailbox_at_the_domain_of_one_who_objected_is_not_used(load):
    objections.record("form", website="https://nein.example/")
    assert load(HEAD + "Lesehaus;Ulm;DE;lesehaus.example;info@nein.example;").counts["new"] == 1
    assert not usable_contacts().exists()


def test_an_erased_name_does_not_come_back_in_a_note(preview, load):
    erase("Petra Maier")
    text = "name;note;chair\nLesehaus;Ask Petra Maier;MAIER, Petra"
    preview(text), load(text)
    assert "Petra" not in stored_text()


def test_a_note_keeps_no_persons_mailbox_or_mobile(load):
    load("name;country;note\nLesehaus;DE;Ask petra.maier@gmx.example, 0171 2345678 or 0661 480213")
    assert Event.objects.get(kind="note").text == "note: Ask […], […] or 0661 480213"


def test_an_objection_after_the_preview_holds_and_clears_the_stored_row(preview):
    upload = preview(FULDA)
    objections.record("form", website="https://buecherkiste.example/")
    screening.rescreen()
    assert upload.rows.get().cells == []
    importing.start(upload, None)
    importing.run(upload)
    assert (upload.counts, Organization.objects.count()) == ({"objected": 1}, 0)


def test_a_restricted_record_is_left_untouched(load):
    organization = make_organization(website="", restricted_at=timezone.now())
    assert load(FULDA).counts == {"restricted": 1}
    organization.refresh_from_db()
    assert (organization.website, values(), organization.events.count()) == ("", set(), 0)


def test_a_killed_worker_is_followed_by_another_without_doubling(preview, monkeypatch):
    monkeypatch.setattr(batches, "MAX_ROWS", 2)
    upload = preview("name;town\n" + "".join(f"Club {number};Ulm\n" for number in range(5)))
    importing.start(upload, None)
    late, store = Import.objects.get(), importing.store

    def die_in_the_second_batch(upload, steps):
        store(upload, steps)
        if upload.position:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(importing, "store", die_in_the_second_batch)
        importing.run(upload)
    importing.run(late)  # a second worker, which believes that nothing is done yet
    assert Organization.objects.count() == 2
    tasks.run_imports()
    upload.refresh_from_db()
    assert (upload.state, upload.counts, Event.objects.count()) == ("done", {"new": 5}, 5)


def test_a_long_list_is_checked_by_the_worker(preview, monkeypatch):
    monkeypatch.setattr(importing, "CHECKED_AT_ONCE", 0)
    upload = preview(FULDA)
    assert not importing.start(upload, None)
    tasks.run_imports()
    upload.refresh_from_db()
    assert (upload.state, upload.counts) == ("draft", {"new": 1})


def test_a_list_that_breaks_the_import_stops_alone_and_is_not_quoted_in_the_log(preview, monkeypatch, log):
    upload = preview(FULDA)
    importing.start(upload, None)
    monkeypatch.setattr(importing, "store", lambda upload, steps: int(steps[0].listed.fields["name"]))
    tasks.run_imports()
    assert Import.objects.get().state == "stopped"
    assert "ValueError" in log.getvalue() and "Bücherkiste" not in log.getvalue()


def test_rows_from_a_directory_name_it_as_their_source():
    rows = [{"name": "Lesehaus", "email": "info@lesehaus.example", "phone": None}]
    upload = importing.draft_from_rows(rows, label="Federation", url="https://bund.example/")
    importing.start(upload, None)
    importing.run(upload)
    assert Sighting.objects.values_list("source", "label", "url").get() == (
        "directory",
        "Federation",
        "https://bund.example/",
    )


def test_undo_removes_what_only_that_import_added_and_nobody_worked_on(load, admin_user):
    old = make_organization(website="")
    make_contact(old, "phone", "0661 480213")
    upload = load(FULDA + "Gone;Ulm;DE;;;\nWorked;Ulm;DE;;;\n", tag=Tag.objects.create(name="fair"))
    assert old.tags.count() == 1
    timeline.log(Organization.objects.get(name="Worked"), Event.Kind.CALL, admin_user)
    undo(upload)
    old.refresh_from_db()
    assert set(Organization.objects.values_list("name", flat=True)) == {old.name, "Worked"}
    assert (old.website, values(old), old.events.count(), old.tags.count()) == ("", {"+49661480213"}, 0, 0)
    assert upload.undone == {"removed": 1, "restored": 1, "kept": 1}


def test_what_two_imports_gave_goes_only_with_both(load):
    first, second = load(FULDA, default_kind="church"), load(FULDA.replace("0661 480213", ""))
    undo(first)
    assert Organization.objects.values_list("kind", "scope").get() == ("", "buecherkiste.example")
    assert values(Organization.objects.get()) == {"info@buecherkiste.example"}
    undo(second)
    assert not Organization.objects.exists()


def test_the_command_reports_each_row_that_it_could_not_take(tmp_path):
    (tmp_path / "a.csv").write_text("name,town,colour\nLesehaus,Ulm,red\n,Bonn,blue\n")
    said = io.StringIO()
    call_command("import_organizations", tmp_path / "a.csv", "--country", "Allemagne", stderr=said)
    assert said.getvalue().splitlines() == [
        "Columns read: name as name; town as city",
        "Columns left out (--notes keeps them): colour",
        "row 3 (faulty): The name is missing.",
        "new: 1, faulty: 1",
    ]
    assert Organization.objects.get().country == "DE"


def test_the_command_refuses_a_list_without_names_and_changes_nothing(tmp_path):
    (tmp_path / "a.csv").write_text("town,phone\nUlm,1\n")
    with pytest.raises(CommandError, match="no column for the name"):
        call_command("import_organizations", tmp_path / "a.csv")
    assert not Import.objects.exists()


def test_a_restricted_organization_does_not_come_back_under_another_name(load):
    make_organization("Zweiter Eintrag")
    make_organization(restricted_at=timezone.now())
    upload = load(HEAD + "Förderverein Lesen;Fulda;DE;buecherkiste.example;;\n")
    assert upload.counts == {"restricted": 1} and Organization.objects.count() == 2


def test_a_list_in_portuguese_names_its_countries_so(load):
    load("Nome;Rua;Número;Localidade;País;Idiomas\nIgreja Luz;Rua do Forno;4;Maputo;Moçambique;português")
    assert list(Organization.objects.values_list("country", "languages")) == [("MZ", "pt")]
    assert values() == {"Rua do Forno 4, Maputo"}


def test_a_few_rows_with_much_text_are_left_to_the_worker_and_all_imported(preview):
    upload = preview("name,note\n" + "".join(f"Lesekreis {number},{'Bücher ' * 4000}\n" for number in range(30)))
    assert upload.state == "checking"
    assert [len(batch) for batch in batches.stored(upload)] == [9, 9, 9, 3]
    importing.check(upload)
    importing.start(upload, None)
    importing.run(upload)
    assert (upload.state, upload.counts) == ("done", {"new": 30})
