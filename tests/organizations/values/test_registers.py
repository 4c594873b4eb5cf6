import pytest

from organizations.values.registers import register_spans

WRITTEN = [
    ("DE", "Amtsgericht Charlottenburg, VR 31204 B", ["VR 31204 B, Amtsgericht Charlottenburg"]),
    ("DE", "Vereinsregister Nr. 812 beim Amtsgericht Bad Homburg.", ["VR 812, Amtsgericht Bad Homburg"]),
    ("DE", "Vereinsregister des Amtsgerichts Köln unter der Nummer 9917", ["VR 9917, Amtsgericht Köln"]),
    ("DE", "Vereinsregister: Amtsgericht Ulm, 7204", ["VR 7204, Amtsgericht Ulm"]),
    ("DE", "Handelsregister\nRegisternummer: HRB 7710", ["HRB 7710"]),
    ("DE", "HRB 7710 HL, Amtsgericht Lübeck", ["HRB 7710 HL, Amtsgericht Lübeck"]),
    ("DE", "VR 31204B (AG Charlottenburg)", ["VR 31204 B, Amtsgericht Charlottenburg"]),
    ("DE", "Amtsgericht Frankfurt (Oder)\nRegisternummer: 812 FF", ["VR 812 FF, Amtsgericht Frankfurt (Oder)"]),
    ("DE", "Amtsgericht Frankfurt am Main Vorstand, VR 812", ["VR 812, Amtsgericht Frankfurt am Main"]),
    ("DE", "AG Köln VR 812\nAG Bonn HRB 771", ["VR 812, Amtsgericht Köln", "HRB 771, Amtsgericht Bonn"]),
    ("PT", "Pessoa colectiva n.º 501 442 600", ["NIPC 501442600"]),
    ("PT", "NIPC 501442601, NIF 218418205", []),
    ("PT", "NIF: PT 501 442 600", ["NIPC 501442600", "PT501442600"]),
    ("AO", "NIF: 5417082093", ["NIF 5417082093"]),
    ("MZ", "NUIT nº 700418209, NUEL 100418209", ["NUIT 700418209", "NUEL 100418209"]),
    ("DE", "VR-Nr.: 200 418", ["VR 200418"]),
    ("DE", "VR Bank Mitte, seit 1998 im Vereinsregister 2003 eingetragen", []),
    ("DE", "USt-IdNr.: 287411908", ["DE287411908"]),
    ("DE", "USt-IdNr.: DE123456789, VR 12345", []),
    ("DE", "IBAN DE02 1203 0000 0000 2020 51", []),
    ("AT", "ZVR-Nr.: 041882093, UID: ATU 64188202, FN 204418 k", ["ZVR 041882093", "FN 204418 k", "ATU64188202"]),
    ("DE", "Handelsregister B 204418", ["HRB 204418"]),
    ("FR", "immatriculée sous le numéro 527 801 641", ["SIREN 527801641"]),
    ("GB", "Registered Charity (England and Wales) Nº 1144418", ["Charity 1144418"]),
    ("LU", "RCSL F4418", ["RCS F4418"]),
    ("AT", "Vereinsregisternummer: 418820937", ["ZVR 418820937"]),
    ("BE", "N° d’entreprise : 731.884.202", ["BCE/KBO 0731.884.202"]),
    ("BE", "TVA : BE 0731 884 202", ["BE0731884202"]),
    ("BE", "Lesehaus asbl – 0731.884.202 – RPM Liège", ["BCE/KBO 0731.884.202"]),
    ("BE", "BCE 0731.884.203", []),
    ("BE", "IBAN BE68 5390 0754 7034", []),
    ("FR", "N° SIRET : 814 339 073 00011 - APE 9499Z", ["SIRET 81433907300011"]),
    ("FR", "RCS Paris B 814 339 073", ["SIREN 814339073"]),
    ("FR", "SIREN 814 339 074", []),
    ("FR", "déclarée sous le n°W751204418", ["RNA W751204418"]),
    ("NL", "Kamer van Koophandel te Utrecht onder nummer 30204418", ["KvK 30204418"]),
    ("GB", "Registered Charity Number: 204418", ["Charity 204418"]),
    ("GB", "a registered charity (no. 1104418) and company (04418820)", ["Charity 1104418", "Company 04418820"]),
    ("GB", "Charity Reg. No. 1104418", ["Charity 1104418"]),
    ("GB", "Registered in England No. 4418820", ["Company 4418820"]),
    ("GB", "registered with the Charity Commission for England and Wales, number 1104418", ["Charity 1104418"]),
    ("GB", "Our charity raised 250000 last year", []),
    ("GB", "ICO registration number ZA204418", []),
    ("CD", "RCCM : CD/KIN/RCCM/14-B-3204", ["RCCM CD/KIN/RCCM/14-B-3204"]),
    ("NG", "RC: 1204418", ["RC 1204418"]),
    ("KE", "Reg. No: OP.218/051/12-0441/8820", ["OP.218/051/12-0441/8820"]),
]


@pytest.mark.parametrize(("country", "text", "numbers"), WRITTEN)
def test_it_finds_numbers_by_their_label_and_check_digits(country, text, numbers):
    assert [value.text for _, _, value in register_spans(text, country)] == numbers


def test_a_siret_is_its_siren():
    keys = {value.key for _, _, value in register_spans("SIREN 814339073, SIRET 81433907300011", "FR")}
    assert keys == {"814339073"}
