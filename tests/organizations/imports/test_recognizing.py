"""Lists that people have made by hand: their columns, section lines, numbers and links."""

import io

import pytest
import xlsxwriter

from organizations.imports import importing, reading
from organizations.imports.rows import understand
from organizations.models import Organization
from tests.organizations.imports.test_reading import open_document

pytestmark = pytest.mark.django_db


def understood(upload):
    return [understand(row, upload) for row in upload.rows.exclude(outcome="left_out").order_by("number")]


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("Lesehaus;Hauptweg 3;89073;Ulm;0731 654321;info@a.example", "name;street;postcode;city;phone;email"),
        ("www.a.example\tBoekenhuis\tGent\tBelgië", "website;name;city;country"),
        ("Nominativo;Posta\nCasa del Libro;info@a.example", "name;email"),
        ("Verein;Adresse;Tel. Büro;Mitglieder\nLesehaus;info@a.example;731654321;1200", "name;email;phone;"),
        ("Verein;Ortsnetz;Telefon\nLesehaus;0731;654321", "name;area_code;phone"),
        ("Vereniging;Netnummer;Abonnee\nLeeshoek;38;4221234", "name;area_code;phone"),
        ("Association;Télécopie;Tél. trésorier\nLire;02 41 00 00 01;02 41 00 00 02", "name;;"),
        ("Association;Nom\nLire au Quai;Dupont", "name;"),
        ("Name;Gemeinde\nPetra Maier;Christuskirche Hof", ";name"),
        ("Name;Gemeinde;Ort\nMüller;St. Marien;Hof\nDr. Schmidt;St. Anna;Ulm", ";name;city"),
        ("Name;Gemeinde\nOkonkwo-Brinkmöller;Christuskirche Hof", ";name"),
        ("Name;Gemeinde\nMüller;Hof", "name;city"),
        ("Name;Gemeinde\nMartin Luther Haus;Hof", "name;city"),
        ("Naam;Gemeente\nDe Ark;Nijkerk", "name;city"),
        ("Name;Charity\nShelf Help;1123456", "name;"),
        ("Name;Church\nHope House;Baptist\nThe Well;Baptist\nShelf Help;Baptist", "name;"),
        ("Firma;Ort;Telefon geschäftlich;Fax geschäftlich\nBuch GmbH;Hof;09281 990172;", "name;city;phone;"),
        ("Naam;Gemeente;Vzw\nPiet Jansen;Gent;De Kapel", ";city;name"),
        ("Name;Group\nAnn Lee;Shelf Help", ";name"),
        ("Name;Group\nShelf Help;Northern", "name;"),
        ("Nom;Type d'établissement\nJean Moulin;École élémentaire", "name;"),
        ("Name;Land/Region\nLesehaus;Österreich", "name;country"),
        ("Nom;Structure\nLire au Quai;association", "name;kind"),
        ("Name;Church\nBook Aid;no\nSt Anne;yes", "name;"),
    ],
)
def test_columns_are_recognized_by_what_they_hold(text, mapping):
    found = importing.new_import(reading.read(text), "list").mapping
    assert ["" if column.startswith("person") else column for column in found] == mapping.split(";")


@pytest.mark.parametrize("header", ["", "Website\n", "Name\n"])
def test_a_list_of_bare_websites_is_named_by_them(load, header):
    load(f"{header}www.teehaus.example\nhttps://tausch.example/\n")
    names = set(Organization.objects.values_list("name", "scope"))
    assert names == {("teehaus.example", "teehaus.example"), ("tausch.example", "tausch.example")}


@pytest.mark.parametrize("filled_down", ["", ";FAUX"])
def test_sections_and_totals_are_no_records_but_organizations_like_them_are(preview, filled_down):
    records = ["Total Praise;;", "Total;Paris;", "ACAT;;", "Association 2000;;", "Lesehaus;Ulm;3", "Lire;Nantes;4"]
    lines = ["NORD;;", *records[:4], "BRETAGNE;;", records[4], "Zwischensumme;;3", "Nantes;;", records[5]]
    lines += ["Sous-total Nantes;;", "--- à voir ---;;", "Maine-et-Loire (49);;", "Écoles (0);;"]
    lines += ["Total : 6 structures;;", "Stand: 01.03.2026;;"]
    upload = preview("\n".join(["Nom;Ville;Cartons;Vu", *(line + filled_down for line in lines)]))
    assert [listed.fields["name"] for listed in understood(upload)] == [line.split(";")[0] for line in records]


@pytest.mark.parametrize(
    ("first", "second", "are_headings"),
    [
        ("Églises réformées", "Associations sportives", True),
        ("Vereine A-K", "Kirchen in Bayern", True),
        ("NORTH YORKSHIRE", "Churches in the north", True),
        ("Bibliothèques Sans Frontières", "Schools for Africa", False),
        ("Bibliothèques sans frontières", "Caritas", False),
    ],
)
def test_a_lone_line_is_a_heading_only_if_it_reads_like_one(first, second, are_headings):
    table = reading.read(f"Name;Town\n{first};\nLesehaus;Ulm\n{second};\nLire;Nantes")
    assert table.set_aside == ({0: "section", 2: "section"} if are_headings else {})


def test_a_name_that_is_a_kind_or_a_place_heads_nothing_in_a_list_of_names():
    assert reading.read("Name\nStadtbücherei\nJordan\nKringwinkel").set_aside == {}


def test_what_any_register_marks_as_dissolved_is_left_out(load):
    load("Charity name;Charity number;Status\nBook Aid;1123456;Registered\nOld Books;212345;Removed")
    assert Organization.objects.get().name == "Book Aid"


@pytest.mark.parametrize(
    ("headers", "cells", "outcome"),
    [
        ("Vorwahl;Telefon", "731;6543210", "+497316543210"),
        ("Telefon;Vorwahl", "6543210;(0731)", "+497316543210"),
        ("Vorwahl;Telefon", "491;92345", "+4949192345"),
        ("Vorwahl;Telefon", "0731;089 654321", "+4989654321"),
        ("Vorwahl;Telefon", "731;7316543210", "+497316543210"),
        ("Vorwahl;Fax;Vorwahl;Telefon", "089;1234;0731;654321", "+49731654321"),
        ("Indicatif;Téléphone", "+33;02 61 91 40 12", "+33261914012"),
        ("Vorwahl;Telefon", ";65432101", "no_area_code"),
        ("Ort;Telefon", "Ulm;6543210", "no_area_code"),
        ("Ort;Telefon", "Emden;4921654321", "+494921654321"),
        ("Ort;Telefon", "Köln;49221654321", "+49221654321"),
        ("PLZ;Telefon", "50667;49221654321", "+49221654321"),
        ("Ort;Telefon", ";497316543210", "+497316543210"),
        ("Ort;Telefon", ";4921654321", "two_readings"),
    ],
)
def test_a_number_is_right_or_left_out_with_a_remark(preview, headers, cells, outcome):
    (listed,) = understood(preview(f"Verein;{headers}\nLesehaus;{cells}", default_country="DE"))
    numbers = [value.text for value in listed.values.values() if value.kind == "phone"]
    assert numbers + [code for code, _column in listed.problems] == [outcome]


def linked_workbook(second_site):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["Name", "E-mail"])
        sheet.write_url(2, 1, "https://a.example/one", string="Lesehaus")
        sheet.write_url(2, 2, "mailto:info@a.example?subject=Hi", string="write")
        sheet.write_formula(3, 1, f'=HYPERLINK("{second_site}","Teehaus")', value="Teehaus")
        sheet.write_url(3, 2, "mailto:info@a.example", string="info@b.example")
    return file.getvalue()


def test_links_behind_cells_are_read_unless_the_text_is_an_address_itself(preview):
    rows = understood(preview(linked_workbook("https://b.example/")))
    assert [(one.fields["name"], one.fields["website"], *(v.text for v in one.values.values())) for one in rows] == [
        ("Lesehaus", "https://a.example/one", "info@a.example"),
        ("Teehaus", "https://b.example/", "info@b.example"),
    ]


def test_links_into_one_directory_are_no_websites(preview):
    assert [listed.scope for listed in understood(preview(linked_workbook("https://a.example/two")))] == ["", ""]


def test_a_link_to_a_map_is_no_website(preview):
    rows = understood(preview(linked_workbook("https://www.google.com/maps/place/Teehaus")))
    assert [listed.scope for listed in rows] == ["a.example/one", ""]


def test_links_are_read_from_an_open_document_and_from_formulas_in_text(preview):
    link = '<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="https://a.example/">Lesehaus</text:a>'
    for content in (open_document([["Name"], [link]]), 'Name\n=HYPERLINK("https://a.example/","Lesehaus")'):
        (listed,) = understood(preview(content))
        assert (listed.fields["name"], listed.scope) == ("Lesehaus", "a.example")
