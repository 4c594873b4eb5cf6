import pytest
from django.template import Context, Template
from django.utils import timezone

from organizations.redacting import HIDDEN, Mask
from tests.helpers import make_contact, make_organization


@pytest.fixture
def organization(db):
    organization = make_organization()
    make_contact(organization, "email", "info@buecherkiste.example")
    make_contact(organization, "phone", "0661 480213")
    return organization


def test_the_organizations_own_values_stay(organization):
    text = "Write to Info@buecherkiste.example or call +49 661 480213. Open since 03.05.2019."
    assert Mask(organization)(text) == text


@pytest.mark.parametrize(
    "spelled", ["k.berger@gmx.de", "K.Berger (at) gmx.de", "0171 2345678", "+49 (0)171 / 234 56 78", "k.berger@gm"]
)
def test_any_other_mailbox_or_number_is_hidden(organization, spelled):
    assert Mask(organization)(f"Karin: {spelled}, evenings") == f"Karin: {HIDDEN}, evenings"


def test_a_home_address_is_hidden_across_lines(organization):
    make_contact(organization, "address", "Amselweg 3, 36043 Fulda", personal=True)
    assert "Amselweg" not in Mask(organization)("Karin Berger\nAmselweg\n3\n36043 Fulda")


def test_a_restricted_value_is_hidden_though_generic(organization):
    organization.contacts.filter(kind="email").update(restricted_at=timezone.now())
    assert Mask(organization)("info@buecherkiste.example") == HIDDEN


def test_a_review_reveals_only_the_value_under_review(organization):
    karin = make_contact(organization, "email", "karin@gmx.de", personal=True)
    make_contact(organization, "email", "otto@gmx.de", personal=True)
    assert Mask(organization, reviewing=[karin])("karin@gmx.de, otto@gmx.de") == f"karin@gmx.de, {HIDDEN}"


def test_a_note_by_staff_loses_only_known_personal_values(organization):
    make_contact(organization, "phone", "0171 2345678", personal=True)
    assert Mask(organization).note("Not 0171/2345678 but 0661 555010") == f"Not {HIDDEN} but 0661 555010"


def test_the_filter_escapes_and_without_an_organization_hides_everything(organization):
    template = Template("{% load masking %}{{ text|masked:organization }}|{{ text|masked }}")
    shown = template.render(Context({"text": "<b> info@buecherkiste.example", "organization": organization}))
    assert shown == f"&lt;b&gt; info@buecherkiste.example|&lt;b&gt; {HIDDEN}"
