import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from organizations.values.redacting import redact_people
from organizations.values.types import Subject

CHURCH = Subject("Paroisse Saint Martin", "Liège")


@pytest.mark.parametrize(
    "mailbox",
    [
        "zq.xw@lesehaus.de",
        "ZQ.XW@LESEHAUS.DE",
        "zq.xw @ lesehaus . de",
        "zq.xw [at] lesehaus [dot] de",
        "zq.xw(ät)lesehaus(punkt)de",
        "zq.xw (a) lesehaus.de",
        "zq.xw{at}lesehaus.de",
        "zq.xw_at_lesehaus.de",
        "zq.xw -at- lesehaus.de",
        "zq dot xw at lesehaus dot org",
        "zq.xw arobase lesehaus point fr",
        "zq.xw chez lesehaus.fr",
        "zq.xw apenstaartje lesehaus punt nl",
        "zq.xw＠lesehaus．de",
        "zq.xw\u200b@\u00adlesehaus.de",
        "zq.xw\n@\nlesehaus.de",
        "zq.xw#lesehaus.de",
        "zq.xw@lesehaus",
        "mailto:zq.xw%40lesehaus.de",
    ],
)
def test_no_mailbox_leaves_however_it_is_spelled(mailbox):
    assert redact_people(f"bitte an {mailbox} schreiben", CHURCH) == "bitte an […] schreiben"


@pytest.mark.parametrize(
    "number",
    [
        "0661 480213",
        "+49 (0)661 / 48 02 - 13",
        "04.222.70.18",
        "(+221) 77 123 45 67",
        "48 02 13",
        "０６６１４８０２１３",
    ],
)
def test_no_number_leaves(number):
    assert redact_people(f"call {number} today", CHURCH) == "call […] today"


@given(st.text("0123456789", min_size=6, max_size=14), st.sampled_from(["", " ", ".", "-", " / ", "\u00a0", "\u2011"]))
def test_no_long_run_of_digits_leaves_whatever_parts_them(digits, separator):
    assert not re.search(r"\d", redact_people(f"tel{separator.join(digits)}fax", CHURCH))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Le pasteur Fiston Kabasele Ilunga prêche.", "Le pasteur […] prêche."),
        ("Trésorière : DIOP Ndèye Coumba", "Trésorière : […]"),
        ("Sous la houlette d'Éloïse Charpentier, on trie.", "Sous la houlette d'[…], on trie."),
        ("It is led by Blessing Okafor and Tom Baker.", "It is led by […] and […]."),
        ("Kesis Haileyesus Woldemichael serves.", "Kesis […] serves."),
        ("Met dank aan Marijke van den Heuvel.", "Met dank aan […]."),
        ("Voorganger is ds. G.J. ter Horst.", "Voorganger is ds. […]."),
        ("Frau Regal öffnet. Regal dankt allen.", "Frau […] öffnet. […] dankt allen."),
        ("Kassenprüfer ist H. Koch.", "Kassenprüfer ist […]."),
        ("Die Gemeinde St. Martin dankt Martin Okonkwo.", "Die Gemeinde St. Martin dankt […]."),
        ("Christian Mbarga plays in a Christian band.", "[…] plays in a Christian band."),
        ("photos: anna okwuosa", "photos: […]"),
        ("see www.facebook.com/anna.okwuosa or okwuosa.de", "see […] or […]"),
        ("led by ተስፋዬ ገብረማርያም", "led by […]"),
    ],
)
def test_no_name_leaves(text, left):
    assert redact_people(text, CHURCH) == left


@pytest.mark.parametrize(
    "text",
    [
        "La Paroisse Saint Martin accueille la Communauté Camerounaise de Liège.",
        "An Ethiopian Orthodox Tewahedo church for Eritreans and Ghanaians.",
        "Die Kirche St. Peter und Paul sammelt seit 1998 Kinderbücher für Kamerun.",
        "Sainte-Thérèse est une église kimbanguiste, fondée en 1987-1988 par des Congolais.",
        "We meet at home and give 12 000 books to schools in Kenya.",
    ],
)
def test_what_describes_the_organization_stays(text):
    assert redact_people(text, CHURCH) == text


def test_an_organization_that_is_named_after_a_person_keeps_its_name():
    assert redact_people("Die Helga Brandt Stiftung", Subject("Helga Brandt Stiftung")) == "Die Helga Brandt Stiftung"


@given(st.text(max_size=60))
def test_any_text_comes_out_printable_and_without_an_at_sign(text):
    prepared = redact_people(text, CHURCH)
    assert "@" not in prepared and prepared.replace("\n", "").isprintable()
