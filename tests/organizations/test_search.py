import pytest
from django.utils import timezone

from organizations import objections
from organizations.models import Organization
from organizations.search import matching
from organizations.values.normalize import normalize
from tests.helpers import make_contact, make_organization


@pytest.fixture
def church(db):
    make_organization()
    church = make_organization(
        "Église de l’Espérance",
        "https://www.esperance.example/",
        city="München",
        description="Une chorale. Écrire à k.berger@gmx.de ou 0171 2345678.",
    )
    make_contact(church, "email", "accueil@paroisse.example")
    make_contact(church, "phone", "089 4802130")
    make_contact(church, "email", "k.berger@gmx.de", personal=True)
    make_contact(church, "phone", "0171 2345678", personal=True)
    return church


def found(typed):
    return list(Organization.objects.filter(matching(typed)))


@pytest.mark.parametrize(
    "typed",
    [
        "EGLISE",
        "l'esperance",
        "munchen église",
        "Muenchen",
        "chorale",
        "esperance.example",
        "https://www.esperance.example/contact?x=1",
        " Accueil@Paroisse.example ",
        "@paroisse.example",
        "089 / 480 21 30",
        "+49 (0)89 4802130",
        "0049894802130",
    ],
)
def test_it_finds_an_organization_however_staff_type(church, typed):
    assert found(typed) == [church]


@pytest.mark.parametrize("typed", ["k.berger@gmx.de", "berger@", "@gmx.de", "0171 2345678", "+491712345678"])
def test_a_personal_value_finds_nothing(church, typed):
    assert found(typed) == []


def test_a_restricted_or_objected_value_finds_nothing(church):
    church.contacts.filter(kind="phone").update(restricted_at=timezone.now())
    objections.record("mail", values=[normalize("email", "accueil@paroisse.example")], own_details_only=True)
    assert found("089 4802130") == found("accueil@paroisse.example") == []


@pytest.mark.parametrize("typed", ["%", "_", "%@%", "000000", "église fulda", "x " * 3000])
def test_wildcards_and_nonsense_find_nothing_wrong(church, typed):
    assert len(found(typed)) == (2 if typed.startswith("x") else 0)  # the x of .example


def test_a_number_is_found_as_it_was_before_a_renumbering(db):
    make_contact(library := make_organization(country="BJ"), "phone", "+229 21 30 45 67")
    assert found("+229 21 30 45 67") == [library]
