import phonenumbers
import pytest

from organizations.values import origins
from organizations.values.text import words

CASES = {
    "communauté congolaise": "CD",
    "ghanaische Gemeinde": "GH",
    "Eritrese": "ER",
    "Cabo-verdiana": "CV",
    "Camerounais, Ivoiriennes et Togo": "CI CM TG",
    "ÄTHIOPISCH-eritreischer Herkunft": "ER ET",
    "comunidade angolana e brasileiros": "AO BR",
    "Surinaamse en Ghanese gemeenschap": "GH SR",
    "Brasil, Haïti": "BR HT",
    "Nigerian": "NG",
    "nigériane": "NG",
    "nigérienne": "NE",
    "Niger": "NE",
    "Niger and Nigeria": "NE NG",
    "Guinée": "GN",
    "Guinea-Bissau": "GW",
    "guineense": "GW",
    "Guinéens de Bissau": "GW",
    "Guinée équatoriale": "GQ",
    "Papua New Guinea": "PG",
    "Congo (Brazzaville)": "CG",
    "Congolais de Brazzaville": "CG",
    "République du Congo": "CG",
    "République démocratique du Congo": "CD",
    "RDC et Congo-Brazzaville": "CD CG",
    "South Sudanese": "SS",
    "südsudanesische Gemeinde": "SS",
    "Soudan et Soudan du Sud": "SD SS",
    "Zuid-Afrikaanse": "ZA",
    "République centrafricaine": "CF",
    "West African": "XA",
    "Afrique de l'Ouest": "XA",
    "afrikanische Diaspora": "XA",
    "African, mostly Kenyan": "KE",
    "French-speaking": "",
    "francophone": "",
    "French- and English-speaking Africans": "XA",
    "Congolese and French-speaking": "CD",
    "Portuguese, English-speaking": "PT",
    "Camerounais de langue anglaise et française": "CM",
    "englisch- und französischsprachige Gemeinde": "",
    "Franstalige Rwandezen": "RW",
    "africanos de língua portuguesa": "XA",
    "Somali-speaking": "",
    "West Indian": "",
    "Latin American": "",
    "international": "",
    "": "",
}


def test_it_reads_countries_and_peoples_but_no_languages():
    assert {text: " ".join(origins.countries_in(text)) for text in CASES} == CASES


def test_every_african_country_has_its_people():
    named = {code for codes in origins._tables()["peoples"] | origins._tables()["in_doubt"] for code in codes.split()}
    assert origins.AFRICA <= named <= phonenumbers.SUPPORTED_REGIONS | {origins.SOMEWHERE_IN_AFRICA}


@pytest.mark.parametrize("section", ["peoples", "names"])
def test_each_entry_is_folded_and_leads_to_its_own_country(section):
    entries = [(entry, code) for code, listed in origins._tables()[section].items() for entry in listed]
    assert [one for one, code in entries if " ".join(words(one)) != one or origins.countries_in(one) != [code]] == []
