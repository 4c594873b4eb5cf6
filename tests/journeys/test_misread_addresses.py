"""Addresses of which an earlier release read too little or too much, and their neighbours."""

import pytest

from organizations.models import Contact, Organization
from organizations.values.addresses import address
from privacy.erasure import searches
from privacy.rights import cases, restriction
from tests.helpers import erase, make_organization, visit
from tests.journeys.test_respelling import ADDRESS, NAME, block, serve, stored, usable

pytestmark = pytest.mark.django_db

DOOR_8, DOOR_9 = (address(f"Lindengasse 5/3/{door}", "1070", "Wien", "AT") for door in (8, 9))


def neighbour(web, name, door):
    """As an earlier release left it: the page shows the door, and the row is the whole house."""
    host = f"{name.lower()}.example"
    serve(web, door.text, host)
    organization = visit(make_organization(NAME, f"https://{host}/", city="Wien", country="AT"))
    organization.contacts.all().delete()
    stored(organization, ADDRESS.old)
    return organization


def test_erasing_one_door_spares_the_row_of_the_next(web):
    one, other = neighbour(web, "Lesehaus", DOOR_8), neighbour(web, "Kinderclub", DOOR_9)
    erase(DOOR_8)
    assert usable() == [DOOR_9.text]
    assert not visit(one).contacts.exists()
    assert visit(other).contacts.usable().get().sightings.exists()


def test_the_search_lists_the_shorter_rows_that_erasure_deletes(admin_client):
    stored(make_organization("Lesehaus", ""), ADDRESS.old, "import")
    search = searches.begin(DOOR_8, None)
    cases.erase_due()
    (row,) = admin_client.get(search.get_absolute_url()).context["rows"]
    assert (row.organization.name, row.excerpt) == ("Lesehaus", ADDRESS.old.text)


@pytest.mark.parametrize("released", [DOOR_8, ADDRESS.old], ids=["door", "house"])
def test_ending_a_neighbours_restriction_ends_no_other(web, released):
    for name, door in (("Lesehaus", DOOR_8), ("Kinderclub", DOOR_9)):
        visit(neighbour(web, name, door))
    restriction.restrict_value(DOOR_9)
    restriction.restrict_value(released)
    restriction.release_value(released)
    assert usable() == [DOOR_8.text]


# The country, the line in a list, and the street, postcode and town that an earlier release made of it.
MISREAD = [
    ("KE", "Plot 7, Ash Highway, Thika, Kiambu County", "Plot 7, Ash Highway, Thika||Kiambu County"),
    ("UG", "Plot 4, Ash Road, Masaka, Central Region, Uganda", "Plot 4, Ash Road, Masaka, Central Region||Uganda"),
    ("UG", "P.O. Box 34, Plot 12 Ash Road, Kampala", "P.O. Box 34||Plot"),
    ("NG", "4 Ash Avenue, Ikeja, Lagos State, Nigeria", "4 Ash Avenue, Ikeja||Lagos"),
    ("PT", "Rua do Forno 4, 7000-123 Évora, Portugal", "Rua do Forno 4, 7000-123 Évora||Portugal"),
    ("GB", "4 Dean Street, Gateshead, Tyne and Wear, NE8 1AA", "4 Dean Street, Gateshead, Tyne and Wear||NE8 1AA"),
    ("GB", "Sparrowby, Buxton, Derbyshire SK17 8ET", "Sparrowby|SK17 8ET|Buxton"),
    ("PT", "Rua do Forno 4, 7000-123 Évora", "Rua do Forno 4, 7000-123 Évora||Évora"),
    ("AT", "Wiener Straße 4, 3100 ST PÖLTEN", "Wiener Straße 4|3100 ST|PÖLTEN"),
]


@pytest.mark.parametrize(("country", "line", "earlier"), MISREAD)
def test_a_listed_address_that_was_misread_stays_erased(load, country, line, earlier):
    block(address(*earlier.split("|"), country), "value")
    load(f"name;country;street\n{NAME};{country};{line}")
    assert not Contact.objects.exists()


@pytest.mark.parametrize(("country", "line", "earlier"), MISREAD[:6])
def test_a_record_whose_town_was_misread_is_neither_doubled_nor_brought_back(load, country, line, earlier):
    value, text = address(*earlier.split("|"), country), f"name;country;street\n{NAME};{country};{line}"
    organization = make_organization(NAME, "", city=value.parts["city"], country=country)
    stored(organization, value, "import")
    load(text)
    assert (Organization.objects.count(), usable()) == (1, [value.text])
    organization.contacts.all().delete()
    load(text)
    assert Organization.objects.count() == 1
    erase(organization)
    load(text)
    assert not Organization.objects.exists()


def test_an_address_that_was_read_with_the_name_before_it_stays_erased(web):
    serve(web, "Gospel Ministry Aue 9, 36037 Fulda")
    organization = visit(make_organization(NAME))
    assert "Gospel" not in str(organization.contacts.get().parts)
    organization.contacts.all().delete()
    block(address("Gospel Ministry Aue 9", "36037", "Fulda", "DE"), "value")
    assert not visit(organization).contacts.exists()
