from django.test import Client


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
