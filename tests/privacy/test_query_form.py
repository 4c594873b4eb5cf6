import pytest

from privacy.rights.staff_forms import QueryForm


@pytest.mark.parametrize(
    ("text", "country", "postcode"),
    [
        ("12 rue de Rivoli, 75181 Paris Cedex 04", "FR", "75181"),
        ("Flat 2, 4 Orchard Way, York YO10 4DD", "", "YO10 4DD"),
        ("P.O. Box 123, Nairobi 00100", "KE", "00100"),
    ],
)
def test_the_officer_can_type_an_address_as_the_record_shows_it(db, text, country, postcode):
    form = QueryForm({"text": text, "country": country})
    assert form.is_valid()
    assert form.what.parts["postcode"] == postcode
