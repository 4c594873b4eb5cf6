import pytest
from django.db import OperationalError, connection
from django.test import Client

pytestmark = pytest.mark.django_db


def test_a_wrong_address_gets_a_plain_page_that_does_not_repeat_it(client):
    response = client.get("/no-such-thing")
    assert response.status_code == 404
    assert "There is no page here" in response.text and "no-such-thing" not in response.text


def test_a_form_without_its_cookie_says_what_to_do():
    response = Client(enforce_csrf_checks=True).post("/privacy/object/", {"website": "club.example"})
    assert response.status_code == 403 and "reload the page" in response.text


def test_staff_learn_of_a_wrong_hash_key(admin_client, settings):
    form = {"channel": "mail", "website": "club.example"}
    admin_client.post("/admin/organizations/objection/add/", form)
    settings.HASH_KEY, admin_client.raise_request_exception = "another", False
    assert "HASH_KEY is not the key" in admin_client.post("/admin/organizations/objection/add/", form).text


@pytest.mark.parametrize(("path", "status"), [("/no-such-thing", 404), ("/bot", 500), ("/health", 503)])
def test_they_answer_without_the_database_and_name_no_wrong_contact(path, status, settings):
    def away(*query):
        raise OperationalError

    settings.CONTROLLER_PHONE = "+32 4 555 01 23"
    with connection.execute_wrapper(away):
        response = Client(raise_request_exception=False).get(path, headers={"Host": "crm.example"})
    assert response.status_code == status and "bot@betfrika.org" not in response.text
    assert ("+32 4 555 01 23" in response.text) == (path != "/health")
