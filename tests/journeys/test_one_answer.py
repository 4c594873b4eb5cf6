"""The list, the record and the export give one answer to whether a value may be used."""

import json

import pytest
from django.utils import timezone

from organizations.duplicates import merging
from organizations.models import Organization
from organizations.redacting import Mask
from organizations.values.normalize import normalize
from privacy.rights import restriction
from tests.helpers import (
    erase,
    exported,
    make_contact,
    make_organization,
    record_url,
    save_relationship,
)
from tests.journeys.world import FREUNDE

pytestmark = pytest.mark.django_db

LIST, SHARED = "/admin/organizations/organization/", "buero@dachverband.example"


@pytest.fixture
def two():
    both = [make_organization(name, f"https://{name}.example/") for name in "ab"]
    return [make_contact(organization, "email", SHARED) for organization in both]


def offered(client, organization):
    """Whether the list, the record and the export offer the shared mailbox."""
    on_record = f"mailto:{SHARED}" in client.get(record_url(organization)).text
    return {SHARED in client.get(LIST).text, on_record, SHARED in json.dumps(exported())}


def test_a_bounce_counts_for_every_record_and_so_does_its_end(two, admin_client):
    one, other = two
    admin_client.post(f"/admin/organizations/contact/{one.pk}/decide/", {"decision": "bounced"})
    later = make_contact(make_organization("c", ""), "email", SHARED)
    assert offered(admin_client, other.organization) == offered(admin_client, later.organization) == {False}
    admin_client.post(f"/admin/organizations/contact/{later.pk}/decide/", {"decision": "works_again"})
    assert offered(admin_client, one.organization) == {True}


def test_a_declined_organization_is_exported_with_its_stage_and_no_way_to_reach_it(two, admin_client):
    declined = two[0].organization
    for kind, text in [("phone", "0661 480213"), ("address", "Domweg 4, 36037 Fulda"), ("registration", "VR 1234")]:
        make_contact(declined, kind, text)
    Organization.objects.update(description="Ring 0661 480213, or come to Domweg 4, 36037 Fulda.")
    save_relationship(admin_client, declined, stage="declined")
    record = exported()[0]
    assert (record["stage"], record["phones"], record["addresses"], record["registrations"]) == (
        "declined",
        [],
        [],
        ["VR 1234"],
    )
    assert record["description"] == "Ring […], or come to […]."
    assert offered(admin_client, two[1].organization) == {False}


def test_a_restriction_closes_every_record_of_the_site(two, admin_client, load):
    twin = make_organization("Twin", "https://a.example/")
    restriction.restrict(Organization.objects.filter(name="a"))
    assert "Twin" not in admin_client.get(LIST).text + json.dumps(exported())
    assert "restricted" in admin_client.get(f"{LIST}?hidden=only&q=Twin").text
    assert "This record is restricted" in admin_client.get(record_url(twin)).text
    assert load("name;city\nTwin;Fulda").counts == {"restricted": 1}
    assert offered(admin_client, two[1].organization) == {False}


@pytest.mark.parametrize(
    "spelled",
    [
        "anna.peeters(at)gmail.com",
        "anna.peeters [at] gmail [dot] com",
        "anna.peeters at gmail punt com",
        "anna.peeters @ gmail",
        "anna at leesclub.be",
        "anna.peeters\u200b@gmail.com",
        "anna.peeters©gmail.com",
        "linkedin.com/in/anna.peeters",
    ],
)
@pytest.mark.parametrize("column", ["description", "legal_form", "no_advertising"])
def test_a_persons_detail_in_listed_text_is_not_exported(load, spelled, column):
    load(f"name;country;{column}\nLeesclub;BE;Vraag {spelled} ernaar")
    assert exported()[0][column] == "Vraag […] ernaar"


@pytest.mark.parametrize(
    "text",
    [
        "Visit us at leesclub.org",
        "Books @ home, 1990-2020",
        "Services at stmarys.org.uk",
        "Books at www.lesehaus.org",
        "Gegründet 1998, 12000 Bücher",
        "Meets at 10:30 on 12.05.2026",
    ],
)
def test_ordinary_text_is_exported_whole(load, text):
    load(f"name;country;description\nLeesclub;BE;{text}")
    assert exported()[0]["description"] == text


@pytest.mark.parametrize(
    "country,number",
    [("CM", "677123456"), ("SN", "771234567"), ("ML", "76123456"), ("BE", "476 12 34 56"), ("DE", "171 3920041")],
)
def test_a_mobile_without_a_label_or_a_zero_is_redacted(load, country, number):
    load(f"name;city;country;description\nEglise;Ville;{country};Demander Paul {number}")
    assert number not in exported()[0]["description"]


def test_a_personal_mobile_is_not_exported_in_a_description():
    one = make_organization(country="CM", city="Douala", description="Demander Paul 677123456")
    make_contact(one, "phone", "677123456", personal=True)
    assert "677123456" not in exported()[0]["description"]


def test_erased_mobile_does_not_come_back_by_a_list(load):
    erase(normalize("phone", "+237677123456"))
    load("name;city;country;description\nEglise;Douala;CM;Demander Paul 677123456")
    assert "677123456" not in exported()[0]["description"]


def test_a_home_street_is_hidden_on_the_record_and_in_the_export():
    one = make_organization(description="Abgabe bei Frau Berg, Lindenweg 7.")
    make_contact(one, "address", "Lindenweg 7, 36037 Fulda", personal=True)
    assert "Lindenweg" not in Mask(one)(one.description)
    assert "Lindenweg" not in exported()[0]["description"]


def test_a_restriction_holds_for_a_site_that_a_merge_gave_up(web, admin_user):
    a, b = make_organization(), make_organization("Lesefreunde", f"https://{FREUNDE}/")
    make_organization("Kinderclub", f"https://{FREUNDE}/")
    Organization.objects.filter(pk=b.pk).update(restricted_at=timezone.now())
    assert [(one["name"], one["city"]) for one in exported()] == [("Bücherkiste Fulda", "Fulda")]
    merging.merge(a, b, admin_user)
    assert [(one["name"], one["city"]) for one in exported()] == []
