import io
import zipfile

import pytest
import xlsxwriter

from organizations.imports import columns, reading

ROWS = [["Nom", "Ville", "Téléphone"], ["Église du Cœur", "Liège", "04 222 33 44"], ["L’Été, asbl", "Évère", "02 1"]]


def saved(separator, encoding, newline="\r\n", above=""):
    lines = [separator.join(f'"{cell}"' if separator in cell else cell for cell in row) for row in ROWS]
    return (above + newline.join(lines)).encode(encoding)


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def open_document(rows, attribute=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row {attribute}>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def cells(table):
    return [table.headers, *(line.cells for line in table.lines)]


SAVED = {
    "comma": saved(",", "utf-8", "\n"),
    "Excel's UTF-8": saved(";", "utf-8-sig"),
    "Windows": saved(";", "cp1252"),
    "Unicode text": saved("\t", "utf-16"),
    "old Mac": saved(";", "mac_roman", "\r"),
    "title": saved(";", "utf-8", above="Associations, églises, et autres\r\n\r\n"),
    "separator line": saved("|", "utf-8", above="sep=|\r\n"),
    "pasted": saved("\t", "utf-8").decode(),
    "xlsx": workbook(List=[["Our partners"], [], *ROWS]),
    "ods": open_document(ROWS),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(way):
    assert cells(reading.read(SAVED[way])) == ROWS


def test_one_accent_in_a_long_windows_file_is_read_right():
    content = ("name;town\n" + "Plain name;Town\n" * 3000 + "Église;Liège").encode("cp1252")
    assert reading.read(content).lines[-1].cells == ["Église", "Liège"]


def test_rows_keep_the_number_that_a_spreadsheet_shows():
    table = reading.read("Title\n\nname,town\nA,B\n\nname,town\nC,D\n")
    assert [(line.number, line.cells) for line in table.lines] == [(4, ["A", "B"]), (7, ["C", "D"])]


def test_a_single_column_is_not_split_at_its_commas():
    assert cells(reading.read("Name\nBooks, Tea and More\nSt Anne, Hull\n"))[1] == ["Books, Tea and More"]


def test_a_list_without_headers_keeps_its_first_row():
    table = reading.read("Boekenhuis\tGent\tvereniging\nLeeshoek\tAalst\tvereniging\n")
    assert (table.headers, len(table.lines)) == (["", "", ""], 2)


def test_numbers_in_a_workbook_lose_their_decimal_point():
    assert cells(reading.read(workbook(A=[["name", "zip"], ["A", 1067.0]])))[1] == ["A", "1067"]


def test_what_a_website_or_a_database_left_in_a_cell_is_cleaned_away():
    table = reading.read("name,website\nCaf&eacute; &amp;\x00 Co\u200b&nbsp;,a.example/?a=1&copy=2\n".encode())
    assert cells(table)[1] == ["Café & Co", "a.example/?a=1&copy=2"]


def test_a_cell_merged_over_several_rows_holds_for_each():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "A", "B"])
        sheet.write(0, 1, "town")
        sheet.merge_range(1, 1, 2, 1, "Gent")
    assert cells(reading.read(file.getvalue()))[1:] == [["A", "Gent"], ["B", "Gent"]]


def test_every_sheet_that_is_a_list_is_read_and_the_others_are_named():
    book = workbook(Help=[["Read me"]], BE=[["name", "town"], ["A", "Gent"]], DE=[["town", "name"], ["Ulm", "B"]])
    table = reading.read(book)
    assert table.lines == [("BE", 2, ["A", "Gent"]), ("DE", 2, ["B", "Ulm"])]
    assert table.skipped_sheets == ["Help"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (b"name,town\n", "no rows"),
        (b"%PDF-1.7 name", "cannot be read"),
        (b"PK\x03\x04broken", "cannot be read"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" * 9, "cannot be read"),
        (b'name,town\nA,Gent\n"B,Ulm\nC,Bonn\n', "Row 3"),
        (",".join(["name", "town", *"x" * 200]), "more than 100 columns"),
        (workbook(A={0: ["name"], 900_000: [""] * 16_000 + ["stray"]}), "far outside"),
        (open_document([["name"], ["A"]], 'table:number-rows-repeated="9000000"'), "more than 100000 rows"),
    ],
    ids=range(9),
)
def test_an_unusable_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(reading.Unusable, match=cause):
        reading.read(content)


def merged(text, rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", *"A" * rows])
        sheet.merge_range(1, 1, rows, 1, text)
    return file.getvalue()


LONG = "lorem ipsum " * 2700
HUGE_WHEN_UNPACKED = {
    "a shared text, past the reader's memory": lambda: workbook(A=[["name"], *[[LONG]] * 30_000]),
    "a shared text, past the limit of characters": lambda: workbook(A=[["name"], *[[LONG]] * 2000]),
    "a text spread over sheets": lambda: workbook(**{name: [["name"], *[[LONG]] * 600] for name in "ABC"}),
    "a repeated row": lambda: open_document([[LONG]], 'table:number-rows-repeated="90000"'),
    "a merged text": lambda: merged(LONG, 2000),
    "a huge row": lambda: open_document([["x" * 5_000_000]]),
    "many sheets": lambda: workbook(**{f"S{number}": [["name"], ["A"]] for number in range(201)}),
    "empty lines": lambda: "name\nA" + "\n" * 2_000_000,
}


@pytest.mark.parametrize("way", HUGE_WHEN_UNPACKED)
def test_a_file_that_stands_for_too_much_is_refused(way):
    with pytest.raises(reading.Unusable, match="too much text"):
        reading.read(HUGE_WHEN_UNPACKED[way]())


def test_a_row_that_is_too_long_is_named():
    with pytest.raises(reading.Unusable, match="Row 3 holds more than 100000 characters"):
        reading.read(workbook(A=[["name"], ["A"], [LONG] * 4]))


def test_the_limits_hold_for_all_sheets_together(monkeypatch):
    sheets = {name: [["name", *(f"{name}{number}" for number in range(60))], ["A", "B"]] for name in "XY"}
    with pytest.raises(reading.Unusable, match="more than 100 columns"):
        reading.read(workbook(**sheets))
    monkeypatch.setattr(reading, "MAX_CELLS", 100)
    with pytest.raises(reading.Unusable, match="too much text"):
        reading.read(workbook(**sheets))


def test_a_heap_of_accents_is_cut_short():
    assert reading.cell_text("x" + "\u0316" * 30_000 + " Lie\u0300ge") == "x" + "\u0316" * 30 + " Liège"


def test_a_list_away_from_the_corner_keeps_its_row_numbers_and_merged_cells():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet()
        sheet.write_column(3, 2, ["name", "A", "", "B", "C"])
        sheet.write(3, 3, "town")
        sheet.merge_range(4, 3, 6, 3, "Gent")
    lines = [(line.number, line.cells[2:]) for line in reading.read(file.getvalue()).lines]
    assert lines == [(5, ["A", "Gent"]), (7, ["B", "Gent"]), (8, ["C", ""])]


def test_a_list_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    with pytest.raises(reading.Unusable, match="more than 2 rows"):
        reading.read("name\nA\nB\nC\n")
    with pytest.raises(reading.Unusable, match="larger than"):
        reading.read(bytes(reading.MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("headers", "mapping"),
    [
        ("NAAM;Woonplaats;E-mailadres;Tel. 2;Website (URL)", "name;city;email;phone;website"),
        ("Firma;Strasse;Nr.;PLZ;Fax;Telefon (privat)", "name;street;house_number;postcode;;"),
        ("Nom;Prénom;Association", ";;name"),
        ("Name;Organisation", ";name"),
        ("Gemeinde;Ort", "name;city"),
        ("Name;Gemeinde", "name;city"),
        ("Dénomination;Commune", "name;city"),
        ("name;denomination;Home page", "name;denomination;website"),
    ],
)
def test_columns_are_recognized_by_their_headers(headers, mapping):
    assert columns.guess_mapping(headers.split(";")) == mapping.split(";")


def test_every_column_is_known_by_its_own_key_and_label():
    for column, label in columns.LABELS.items():
        assert columns.guess_mapping(["organization", column])[1] in (column, "" if column == "name" else column)
        assert column in columns.guess_mapping(["organization", str(label)])


def test_countries_and_kinds_are_recognized_by_name():
    names = ["Oesterreich", "côte d’Ivoire", "DEU", "uk", "Pays-Bas", "RDC", "AE", "Atlantis"]
    assert list(map(columns.country_named, names)) == ["AT", "CI", "DE", "GB", "NL", "CD", "AE", ""]
    assert list(map(columns.kind_named, ["Église", "reuse_center", "VZW"])) == ["church", "reuse_center", "association"]
