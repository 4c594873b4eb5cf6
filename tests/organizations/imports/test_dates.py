from datetime import date

import pytest

from organizations.imports import dates


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2024-03-25",
            "2024-03-25 00:00:00",
            "2024-03-25T10:12:00+01:00",
            "2024/3/25",
            "20240325",
            "45376",
            "45376,5",
        ),
        *("25/03/2024", "3/25/24 4:05 PM", "25.3.24", "25-03-2024 14h30", "25. 3. 2024, 14.30 Uhr", "Mo, 25.03.2024"),
        *("25 mars 2024", "lun. 25 mars 2024 à 9h", "25. März 2024", "25-Mrz-24", "25 maart 2024", "25 mrt. '24"),
        *("March 25th, 2024", "25-Mar-24", "Monday, 25 March 2024 10:00"),
    ],
)
def test_any_usual_spelling_is_read(text):
    assert dates.read(text) == date(2024, 3, 25)


@pytest.mark.parametrize("text", ["soon", "31/02/2024", "2024", "25 mars", "0001-01-01", "1/2/2024 or 25/3/2024", "7"])
def test_what_is_no_single_day_is_not_guessed(text):
    assert dates.read(text, dates.DAY_FIRST) is None


def test_an_order_is_needed_only_where_there_are_two_readings():
    assert dates.read("03/11/2024") is None
    assert dates.read("03/11/2024", dates.MONTH_FIRST) == date(2024, 3, 11)
    assert dates.read("03.11.2024") == dates.read("03/11/2024", dates.DAY_FIRST) == date(2024, 11, 3)
    assert [dates.order_in(code) for code in ("BE", "US", "CN")] == [dates.DAY_FIRST, dates.MONTH_FIRST, ""]
