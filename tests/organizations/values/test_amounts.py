import pytest

from organizations.values import amounts

SUMS = {
    "1250.50": ["1.250,50", "1,250.50", "1 250,5", "1\u202f250,50\u00a0€", "1'250.50", "EUR 1250.5"],
    "1250.00": ["1 250", "1250", "€1250", "1.250,-", "1250 euros"],
    "12.50": ["12,5 €", "12.50"],
    "1250000.00": ["1.250.000"],
}


def test_sums_are_read_as_people_type_them():
    assert {total: {str(amounts.euros(one)) for one in typed} for total, typed in SUMS.items()} == {
        total: {total} for total in SUMS
    }


@pytest.mark.parametrize("typed", ["1.250", "1,250 €", "0,125"])
def test_a_sum_that_can_be_read_in_two_ways_is_refused(typed):
    with pytest.raises(amounts.Ambiguous):
        amounts.euros(typed)


@pytest.mark.parametrize("typed", ["-5", "12 50", "1.250.50", "1,25,0", "1e3", "$12", "1250,505", "€", "NaN"])
def test_what_is_no_sum_is_refused(typed):
    with pytest.raises(ValueError):
        amounts.euros(typed)


def test_books_have_no_decimals():
    assert {amounts.whole_number(typed) for typed in ("1250", "1.250", "1,250", "1 250")} == {1250}
    with pytest.raises(ValueError):
        amounts.whole_number("12,5")
