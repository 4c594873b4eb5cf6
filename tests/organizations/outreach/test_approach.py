import pytest
from django.utils import timezone

from organizations import objections
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Consent
from organizations.outreach import mailings, relationship
from organizations.outreach.approach import assess_one
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, club_with_address, draft, outcomes

pytestmark = pytest.mark.usefixtures("staff")


def verdict(organization):
    approach = assess_one(organization.pk)
    return approach.step, approach.reason


def consent(organization, step="mail"):
    return Consent.objects.create(organization=organization, step=step, given_by="the chair", how="by phone")


def test_it_picks_the_best_generic_mailbox():
    organization = club(mailbox=False)
    make_contact(organization, "email", "anne.dupuis@lire.example", personal=True, rank=0)
    make_contact(organization, "email", "old@lire.example", rank=1, gone_at=timezone.now())
    make_contact(organization, "email", "webmaster@lire.example", rank=80)
    make_contact(organization, "email", "info@lire.example", rank=10)
    assert assess_one(organization.pk).contact.text == "info@lire.example"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"stage": "declined"}, "declined"),
        ({"no_advertising": "Pas de publicité."}, "no_advertising"),
        ({"website_status": "disallowed"}, "disallowed"),
        ({"restricted_at": timezone.now()}, "closed"),
        ({"suspended_at": timezone.now()}, "closed"),
    ],
)
def test_a_no_rules_out_every_step_even_with_consent(fields, reason):
    organization = club_with_address()
    make_contact(organization, "email", "info@lire.example")
    consent(organization)
    type(organization).objects.update(**fields)
    assert verdict(organization) == ("", reason)


def test_an_objection_rules_out_every_step():
    organization = club_with_address()
    objections.record("form", website="https://lire.example/")
    assert verdict(organization) == ("", "closed")


def test_germany_is_mailed_only_while_its_consent_stands():
    organization = club(country="DE")
    consent(organization, "call")
    assert verdict(organization) == ("", "no_consent")
    consent(organization)
    again = consent(organization)
    assert verdict(organization) == ("mail", "")
    relationship.withdraw(again)
    assert verdict(organization) == ("", "no_consent")


def test_consent_does_not_open_a_country_that_is_undecided_or_forbidden():
    organization = club(country="KE")
    consent(organization)
    assert verdict(organization) == ("", "no_rule")
    CountryRule.objects.create(country="KE", mail="never")
    assert verdict(organization) == ("", "forbidden")


@pytest.mark.parametrize(("kind", "raw"), [("phone", "+49 661 480213"), ("email", "buero@lesen-example.de")])
def test_the_strictest_country_that_a_detail_points_to_applies(kind, raw):
    organization = club()
    make_contact(organization, kind, raw)
    assert verdict(organization) == ("", "no_consent")


def test_the_country_of_an_address_counts():
    organization = club()
    make_contact(organization, "address", "Domweg 4, 36037 Fulda", parts={"street": "Domweg 4", "country": "DE"})
    assert verdict(organization) == ("letter", "no_consent")


@pytest.mark.parametrize(
    ("ending", "reason"), [("de", "no_consent"), ("berlin", "no_consent"), ("co.ke", "no_rule"), ("io", ""), ("fr", "")]
)
def test_the_country_of_the_domain_counts(ending, reason):
    assert verdict(club(website=f"https://lire-example.{ending}/"))[1] == reason


def test_a_french_mail_service_places_nobody_in_france():
    assert verdict(club(country="", mailbox="club.lire@yahoo.fr")) == ("", "no_country")


def test_the_next_step_is_a_letter_then_a_call_then_the_form_then_an_account():
    CountryRule.objects.filter(country="BE").update(call="allowed")
    organization = club(mailbox=False)
    steps = []
    for kind, raw in [
        ("social", "https://www.facebook.com/clublire"),
        ("form", "https://lire.example/contact"),
        ("phone", "04 222 70 18"),
        ("address", "Rue des Sorbiers 18, 4000 Liège"),
    ]:
        make_contact(organization, kind, raw)
        steps.append(verdict(organization)[0])
    assert steps == ["social", "form", "call", "letter"]


def test_calls_need_consent_until_the_privacy_officer_allows_them():
    organization = club(mailbox=False)
    make_contact(organization, "phone", "04 222 70 18")
    assert verdict(organization)[0] == ""
    consent(organization, "call")
    assert verdict(organization)[0] == "call"


@pytest.mark.parametrize("parts", [{"street": "Rue Haute 7", "use": "meeting"}, {"street": "", "postcode": "4000"}])
def test_no_letter_goes_to_a_meeting_place_or_a_bare_town(parts):
    organization = club(mailbox=False)
    make_contact(organization, "address", "Rue Haute 7, 4000 Liège", parts=parts)
    assert verdict(organization) == ("", "no_mailbox")


def test_no_letter_goes_to_a_name_that_the_font_cannot_print():
    assert verdict(club_with_address(name="ቅድስት ማርያም")) == ("", "no_mailbox")


@pytest.mark.parametrize("fields", [{"stage": "declined"}, {"restricted_at": timezone.now()}, {"country": "DE"}])
def test_a_second_record_is_no_way_around_a_no_from_the_same_mailbox(fields):
    club(**fields)
    assert verdict(club("double", mailbox="info@lire.example"))[0] == ""


def test_a_mailbox_that_an_objected_record_gains_later_is_not_mailed_through_another():
    objected = club(mailbox=False)
    objections.record("form", organizations=[objected])
    make_contact(objected, "email", "info@double.example")
    assert verdict(club("double")) == ("", "shared")


def test_a_shared_mailbox_is_planned_once(monkeypatch):
    monkeypatch.setattr("organizations.outreach.mailings.CHUNK", 2)
    for word in ("un", "deux", "trois"):
        club(word, mailbox="info@doyenne.example")
    mailing = draft()
    mailings.check_some(mailing)
    assert outcomes(mailing) == [("waiting", "", "mail"), *[("left_out", "same_mailbox", "")] * 2]
