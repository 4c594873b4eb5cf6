import io
import json
import zipfile

import pytest
from django.core.management import call_command

from organizations.imports import importing, reading
from organizations.imports import preview as previews
from organizations.imports.selection import Selection
from organizations.imports.tables import Unusable
from organizations.imports.translating import without_shouting
from organizations.models import Contact, Organization
from organizations.models.lists import ImportRow

pytestmark = pytest.mark.django_db

# Each has two people at one organization, one of them without its town, and somebody who is at none.
CARDS = (
    "Anna;Roth;Lesehaus;Ulm;0731 654321;info@lesehaus.example;Privatweg 3;0171 2345678;1970-02-03\n"
    "Karl;Beck;Lesehaus;;0731 654322;;Privatweg 4;;\n"
    "Oma;Erna;;;;;Privatweg 5;;\n"
)
ADDRESS_BOOKS = [
    "First Name;Last Name;Company;Business City;Business Phone;E-mail Address;Home Street;Mobile Phone;Birthday",
    "Prénom;Nom;Société ;Ville (bureau);Téléphone (bureau);Adresse de messagerie;Rue (domicile);Tél. mobile;"
    "Anniversaire",
    "Vorname;Nachname;Firma;Ort geschäftlich;Telefon geschäftlich;E-Mail-Adresse;Straße privat;Mobiltelefon;Geburtstag",
    "Voornaam;Achternaam;Bedrijf;Werkadres, plaats;Telefoon op werk;E-mailadres;Huisadres, straat;Mobiele telefoon;"
    "Verjaardag",
]
RNA = (
    "id;siret;date_disso;titre;objet;adrs_numvoie;adrs_typevoie;adrs_libvoie;adrs_codepostal;adrs_libcommune;"
    "adrg_declarant;siteweb;position\n"
    "W011000001;;0001-01-01;LES AMIS DU LIVRE;prêter des livres;7;RUE;des Tilleuls;01100;OYONNAX;Odile Vasseur;;A\n"
    "W011000002;;2019-06-01;LIRE HIER;livres;;;;01100;OYONNAX;;;D\n"
    "W491000003;;0001-01-01;BOULE ANGEVINE;jouer;;;;49100;ANGERS;;;A\n"
)
CHARITY = {
    "date_of_extract": "2026-10-22 00:00:00.0000000",
    "registered_charity_number": "1123456",
    "linked_charity_number": "0",
    "charity_name": '"BOOKS FOR ALL',
    "charity_registration_status": "Registered",
    "charity_contact_address1": "4 Mill Lane",
    "charity_contact_address2": "STROUD",
    "charity_contact_address3": "Gloucestershire",
    "charity_contact_postcode": "GL5 1AB",
    "charity_activities": "We collect\nbooks.",
    "charity_contact_web": "www.booksforall.example",
}
CHARITIES = [
    CHARITY,
    CHARITY | {"charity_name": "OLD BOOKS", "charity_registration_status": "Removed"},
    CHARITY | {"charity_name": "ROOF FUND", "linked_charity_number": "1"},
]


def usable(kind):
    return sorted(Contact.objects.usable().filter(kind=kind).values_list("text", flat=True))


def zipped(name, text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("headers", ADDRESS_BOOKS, ids=["en", "fr", "de", "nl"])
def test_outlook_gives_one_organization_and_nothing_private_is_even_stored(preview, headers):
    upload = preview(f"{headers}\n{CARDS}", default_country="DE")
    stored = str(list(ImportRow.objects.values_list("cells")))
    assert not any(private in stored for private in ("Privatweg", "2345678", "1970"))
    assert upload.unread_columns == headers.split(";")[-3:]
    importing.start(upload, None)
    importing.run(upload)
    assert list(Organization.objects.values_list("name", "city")) == [("Lesehaus", "Ulm")]
    assert (usable("phone"), usable("email")) == (["+49731654321", "+49731654322"], ["info@lesehaus.example"])


def test_colleagues_are_one_organization_though_none_gives_a_town(load):
    load(f"{ADDRESS_BOOKS[0]}\n{CARDS.replace('Ulm', '')}", default_country="DE")
    assert Organization.objects.get().name == "Lesehaus"


@pytest.mark.parametrize(("name", "label"), [("Organization Name", "Label"), ("Organization 1 - Name", "Type")])
def test_googles_cells_are_read_by_their_labels(name, label):
    groups = [f"Phone {n} - {label},Phone {n} - Value,Address {n} - {label},Address {n} - Formatted" for n in (1, 2)]
    table = reading.read(
        f"{name},Labels,{','.join(groups)}\n"
        "De Haven,* myContacts ::: Fair,Mobile,0470 12 34 56,Home,Thuisweg 1,"
        '* Work,09 277 04 61 ::: 09 277 04 62,Work,"Kaai 9\n9000 Gent\nBE"\n'
    )
    assert dict(zip(table.mapping, table.lines[0].cells, strict=True)) == {
        "name": "De Haven",
        "street": "Kaai 9\n9000 Gent",
        "country": "BE",
        "phone": "09 277 04 61\n09 277 04 62",
        "tags": "Fair",
    }


def test_hubspot_gives_its_stages_in_our_words_and_may_be_wider_than_a_list():
    extra = [f"Property {number}" for number in range(200)]
    table = reading.read(
        f"Record ID,Company name,Company Domain Name,Lifecycle Stage,Lead Status,{','.join(extra)}\n"
        f"1,Relire,relire.example,Customer,Open{',' * 200}blue\n"
    )
    assert table.mapping == ["name", "website", "stage", ""]
    assert table.lines[0].cells == ["Relire", "relire.example", "partner", "blue"]


def test_civicrm_gives_only_the_employer_of_a_person_and_keeps_a_wish_for_no_mail(load):
    load(
        "Contact Type,Organization Name,Current Employer,First Name,Street Address,City,Phone,Do Not Email\n"
        "Individual,,Book Aid Hull,Ruth,9 Home Close,Beverley,01482 654321,\n"
        "Organization,Book Aid Hull,,,1 Dock Street,Hull,01482 654000,1\n"
        "Household,,,,2 Other Close,York,,\n",
        default_country="GB",
    )
    organization = Organization.objects.get()
    assert (organization.city, organization.no_advertising) == ("Hull", "CiviCRM: Do Not Email")
    assert sorted(organization.contacts.values_list("text", flat=True)) == ["+441482654000", "1 Dock Street, Hull"]


@pytest.mark.parametrize(
    ("headers", "person"),
    [
        ("Type de contact;Nom de l'organisation;Employeur actuel;Rue;Sexe;Ne pas envoyer de courriel", "Individu"),
        ("Kontaktart;Organisationsname;Aktueller Arbeitgeber;Straße;Geburtsdatum;Keine E-Mails senden", "Person"),
        ("Contacttype;Organisatienaam;Huidige werkgever;Straat;Geboortedatum;Niet e-mailen", "Persoon"),
    ],
)
def test_civicrm_is_read_in_the_other_languages(headers, person):
    table = reading.read(f"{headers}\n{person};;Lire;Privatweg 3;1970-02-03;\nOrganisation;Lire;;Kaai 9;;1")
    assert table.mapping == ["name", "street", "no_advertising"]
    refusal = f"CiviCRM: {headers.rpartition(';')[2]}"
    assert [line.cells for line in table.lines] == [["Lire", "", ""], ["Lire", "Kaai 9", refusal]]


def test_hubspot_is_read_in_french():
    table = reading.read(
        "ID de fiche d'informations,Nom de l'entreprise,Pays/Région,Phase du cycle de vie\n1,Lire,France,Client"
    )
    assert (table.mapping, table.lines[0].cells) == (["name", "country", "stage"], ["Lire", "France", "partner"])


def test_an_organization_in_a_cards_fields_for_a_person_is_one(load):
    load(f"{ADDRESS_BOOKS[0]}\nParoisse;du Port;;Angers\nAnn;Church;;York")
    assert Organization.objects.get().name == "Paroisse du Port"


def test_a_status_that_staff_have_added_to_an_extract_is_read():
    text = RNA.replace("position\n", "position;Statut\n").replace(";A\n", ";A;Refus\n")
    upload = importing.new_import(reading.read_file(io.BytesIO(text.encode()), Selection()), "list")
    assert (upload.headers[-1], upload.mapping[-1]) == ("Statut", "stage")


def test_an_extract_without_its_names_is_refused():
    with pytest.raises(Unusable, match="lacks the column “titre”"):
        reading.read(RNA.replace("titre", ""))


def test_a_registers_street_is_doubtful_and_its_dissolved_bodies_stay_out(admin_client, preview):
    upload = preview(RNA)
    page = admin_client.get(upload.get_absolute_url()).text
    assert "dissolved" in page and "adrg_declarant" in page
    assert "Tilleuls" not in page and "Vasseur" not in page
    importing.start(upload, None)
    importing.run(upload)
    assert set(Organization.objects.values_list("name", "city", "country")) == {
        ("Les Amis du Livre", "Oyonnax", "FR"),
        ("Boule Angevine", "Angers", "FR"),
    }
    assert Contact.objects.get(doubtful=True).text == "7 RUE des Tilleuls, 01100 Oyonnax"
    assert usable("address") == ["49100 Angers"]


def test_a_registers_street_stays_doubtful_in_the_rows_to_mend(preview):
    file = io.BytesIO()
    previews.write_rows_to_mend(preview(RNA.replace("Vasseur;;", "Vasseur;no site;")), file)
    assert "doubtful_street" in reading.read(file.getvalue()).mapping


def test_the_older_extract_of_the_rna_has_no_number_to_give():
    table = reading.read("id;titre;adr1;adrs_codepostal;libcom;position\n491P0000123;LIRE;2 RUE HAUTE;49100;ANGERS;A")
    assert table.mapping == ["name", "doubtful_street", "postcode", "city"]


@pytest.mark.parametrize(
    "content",
    [
        "\r\n".join("\t".join(row) for row in (CHARITY, *(one.values() for one in CHARITIES))).encode(),
        zipped("publicextract.charity.json", json.dumps(CHARITIES, indent=1)),
    ],
    ids=["text", "zipped JSON"],
)
def test_the_charity_commissions_extract_needs_no_mapping(content, tmp_path):
    (tmp_path / "extract").write_bytes(content)
    call_command("import_organizations", tmp_path / "extract", "--postcodes", "GL5", stderr=io.StringIO())
    organization = Organization.objects.get()
    assert (organization.name, organization.city, organization.country) == ('"Books for All', "Stroud", "GB")
    assert organization.description.split() == ["We", "collect", "books."]
    assert "1123456" in usable("registration")[0] and not usable("address")


def test_an_extract_may_be_larger_than_a_list_if_few_rows_are_selected(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    content = RNA.encode("cp1252")
    table = reading.read_file(io.BytesIO(content), Selection("Preter", "01"))
    assert ([line.number for line in table.lines], table.unread_rows) == ([2], 2)
    with pytest.raises(Unusable, match="Give words or postcodes"):
        reading.read_file(io.BytesIO(content), Selection())
    with pytest.raises(Unusable, match="No row"):
        reading.read_file(io.BytesIO(content), Selection("tennis"))


def test_capitals_become_ordinary_writing_but_for_acronyms():
    assert without_shouting("L'ATELIER DU CCAS D'ANGERS") == "L'Atelier du CCAS d'Angers"
    assert without_shouting("PCC OF ST MARY'S, A.B.C.") == "PCC of St Mary's, A.B.C."
