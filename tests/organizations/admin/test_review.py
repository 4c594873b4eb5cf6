from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from organizations import objections
from tests.helpers import make_contact, make_organization

QUEUE = "/admin/organizations/contact/"


@pytest.fixture
def doubtful(db):
    return make_contact(make_organization(), "email", "kiste@gmx.de", personal=True, doubtful=True)


def test_the_queue_reveals_the_doubtful_value_and_no_other(admin_client, doubtful):
    make_contact(doubtful.organization, "email", "otto@gmx.de", personal=True)
    doubtful.sightings.update(snippet="kiste@gmx.de or otto@gmx.de")
    assert "kiste@gmx.de or •••••" in admin_client.get(QUEUE).text


@pytest.mark.parametrize(("decision", "usable"), [("generic", True), ("personal", False), ("rejected", False)])
def test_one_click_decides_and_clears_the_queue(admin_client, doubtful, decision, usable):
    row = admin_client.post(f"{QUEUE}{doubtful.pk}/decide/", {"decision": decision}, headers={"HX-Request": "true"})
    assert f'value="{decision}" aria-pressed="true"' in row.text
    assert doubtful.organization.contacts.usable().exists() == usable
    assert "kiste@gmx.de" not in admin_client.get(QUEUE).text


@pytest.mark.parametrize("why", ["expired", "restricted", "objected"])
def test_what_may_not_be_shown_cannot_be_reviewed_either(admin_client, doubtful, why):
    if why == "objected":
        objections.record("mail", organizations=[doubtful.organization])
    doubtful.marked_personal_at -= timedelta(days=91 if why == "expired" else 0)
    doubtful.restricted_at = timezone.now() if why == "restricted" else None
    doubtful.save()
    assert "kiste@gmx.de" not in admin_client.get(QUEUE).text
    assert admin_client.get(f"{QUEUE}{doubtful.pk}/change/").status_code == 404
    assert admin_client.post(f"{QUEUE}{doubtful.pk}/decide/", {"decision": "generic"}).status_code == 404


def test_a_correction_keeps_the_wrong_value_as_rejected(admin_client):
    wrong = make_contact(make_organization(), "phone", "0661 480213")
    admin_client.post(f"{QUEUE}{wrong.pk}/change/", {"text": "0661 480214"})
    decisions = dict(wrong.organization.contacts.values_list("text", "decision"))
    assert decisions == {"+49661480213": "rejected", "+49661480214": "generic"}


def test_a_bounce_takes_a_value_out_of_use_until_it_works_again(admin_client):
    office = make_contact(make_organization(), "email", "info@buecherkiste.example")
    for decision, usable in [("bounced", False), ("works_again", True)]:
        admin_client.post(f"{QUEUE}{office.pk}/decide/", {"decision": decision})
        assert office.organization.contacts.usable().exists() == usable
    assert admin_client.post(f"{QUEUE}{office.pk}/decide/", {"decision": "maybe"}).status_code == 400


def test_only_reviewers_see_a_personal_value(client, django_user_model, doubtful):
    reader = django_user_model.objects.create_user("reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_contact"))
    client.force_login(reader, "django.contrib.auth.backends.ModelBackend")
    for url in [QUEUE, f"{QUEUE}{doubtful.pk}/change/", f"{QUEUE}{doubtful.pk}/decide/"]:
        assert client.get(url).status_code == client.post(url).status_code == 403
