import pytest

from crawling.models.services import Call
from crawling.services import engines
from crawling.services.calls import Unavailable
from organizations.models import Organization
from tests.helpers import make_contact, make_organization


@pytest.mark.parametrize(
    ("name", "city", "country", "kind", "query"),
    [
        ("St. Martin", "Fulda", "DE", "church", "St. Martin Fulda Kirche"),
        ("Kirche am Markt", "Fulda", "DE", "church", "Kirche am Markt Fulda"),
        ("De Brug vzw", "Gent", "BE", "association", "De Brug vzw Gent vereniging"),
        ("Oasis", "Mons", "BE", "reuse_center", "Oasis Mons ressourcerie"),
        ("Shalom", "Thiès", "SN", "church", "Shalom Thiès église"),
        ("Jules Verne", "Nantes", "FR", "library", "Jules Verne Nantes bibliothèque"),
        ("Am Park", "Fulda", "DE", "school", "Am Park Fulda Schule"),
        ("Shalom", "", "", "", "Shalom"),
        ("Kringloop.nl", "Delft", "NL", "", "Kringloop.nl Delft"),
        ('"Oase" -Nord site:x', "Fulda", "DE", "", "Oase Nord site x Fulda"),
        ("Oase (anna@oase.de, 0171 3920041)", "Fulda", "DE", "", "Oase ( , ) Fulda"),
    ],
)
def test_a_query_is_the_name_the_town_and_one_word_for_the_kind(name, city, country, kind, query):
    assert engines.query(Organization(name=name, city=city, country=country, kind=kind)) == query


def test_each_language_has_a_word_for_each_kind():
    assert set(engines.KIND_WORDS) == {f"{code}.{kind}" for code in engines.LANGUAGES for kind in Organization.Kind}


def test_the_services_get_nothing_else_of_the_record(outside):
    outside.finds()
    outside.maps()
    make_contact(make_organization(website="", description="Secret"), "phone", "0661 480213")
    outside.work()
    assert outside.got("serper") == [{"q": "Bücherkiste Fulda Verein", "gl": "de", "hl": "de"}]
    assert outside.got("places") == [{"textQuery": "Bücherkiste Fulda Verein", "pageSize": 3, "regionCode": "DE"}]
    assert outside.hits("serper")[0].headers["x-api-key"] == "test-key"
    assert outside.hits("places")[0].headers["x-goog-fieldmask"] == "places.id,places.displayName,places.websiteUri"


def test_source_reading_and_the_search_for_a_website_share_one_response(outside):
    outside.finds(("A report", "https://paper.example/1"), ("No address", "javascript:alert(1)"))
    organization = make_organization(website="")
    assert engines.result_urls(organization) == ["https://paper.example/1"]
    outside.work()
    assert engines.result_urls(organization) == ["https://paper.example/1"]
    assert len(outside.got("serper")) == 1


def test_without_a_key_it_says_so(outside):
    with pytest.raises(Unavailable, match="No key"):
        engines.result_urls(make_organization())


def test_no_mailbox_or_number_in_a_result_is_kept(outside):
    outside.finds(("Anruf 0171 3920041 oder anna@oase.de\0\ud800", "https://paper.example/1"))
    engines.result_urls(make_organization())
    assert '"title": "Anruf […] oder […]"' in Call.objects.get().response
