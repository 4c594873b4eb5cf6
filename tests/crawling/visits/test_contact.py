import pytest

from tests.helpers import make_organization, small_site, visit

pytestmark = pytest.mark.django_db


def test_it_finds_the_details_in_the_legal_notice(web):
    web.serve("buecherkiste.example", small_site())
    organization = visit(make_organization())
    assert organization.website_status == "read"
    assert web.paths("buecherkiste.example") == ["/robots.txt", "/", "/impressum"]
    assert organization.contacts.get(kind="email").text == "info@buecherkiste.example"
