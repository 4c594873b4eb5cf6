import pytest

from tests.helpers import make_organization, record_url

pytestmark = pytest.mark.browser


def test_staff_replace_a_country_of_origin_by_two_others(staff_page):
    church = make_organization(kind="church", origin="Congolese")
    page = staff_page
    page.goto(record_url(church, "edit"))
    lists = page.get_by_label("Country of origin")
    lists.last.select_option(label="Angola")
    lists.last.select_option(label="Congo - Brazzaville")
    lists.first.select_option(label="Remove this country")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/change/")
    church.refresh_from_db()
    assert church.origin_countries == "AO CG"
