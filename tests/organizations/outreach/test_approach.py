from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.formats import date_format

from organizations import objections
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Consent, Outgoing
from organizations.outreach import mailings, outgoing, relationship
from organizations.outreach.approach import assess_one
from tests.helpers import make_contact, record_url
from tests.organizations.outreach.helpers import club, club_with_address, draft, outcomes

pytestmark = pytest.mark.usefixtures("staff")


def verdict(organization, mailing=None):
    approach = assess_one(organization.pk, mailing)
    return approach.step, approach.reason


def consent(organization, step="mail", days_ago=0):
    given_on = timezone.localdate() - timedelta(days_ago)
    given = Consent(organization=organization, step=step, given_by="the chair", how="by phone", given_on=given_on)
    relationship.record_consent(given, None)
    return given


def write_to(organization, days_ago=0):
    """Gives the mailing, which also writes to partners."""
    mailing = draft()
    mailing.includes_partners = True
    sent = outgoing.record(mailing.recipients.get(organization=organization), assess_one(organization.pk))
    Outgoing.objects.filter(pk=sent.pk).update(at=sent.at - timedelta(days_ago))
    return mailing


def with_every_way(**fields):
    organization = club_with_address(**fields)
    make_contact(organization, "email", "info@lire.example")
    make_contact(organization, "phone", "+32 4 222 70 18")
    make_contact(organization, "form", "https://lire.example/contact")
    make_contact(organization, "social", "https://www.facebook.com/clublire")
    return organization


def ways(organization):
    return list(assess_one(organization.pk).ways)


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
    again = consent(organization, days_ago=1)
    assert verdict(organization) == ("mail", "")
    relationship.withdraw(again)
    assert verdict(organization) == ("", "no_consent")


@pytest.mark.parametrize(("country", "reason"), [("KE", "no_rule"), ("", "no_country")])
def test_without_a_rule_consent_is_needed_and_is_enough(country, reason):
    organization = club(country=country)
    assert verdict(organization) == ("", reason)
    consent(organization)
    assert verdict(organization) == ("mail", "")


@pytest.mark.parametrize("fields", [{"country": "KE"}, {"country": "", "mailbox": "info@soma-example.co.ke"}])
def test_never_holds_against_consent(fields, admin_client):
    CountryRule.objects.create(country="KE", mail="never")
    organization = club(**fields)
    consent(organization)
    assert verdict(organization) == ("", "forbidden")
    assert "Consent does not change that." in admin_client.get(record_url(organization)).text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"no_advertising": "Pas de publicité."}, "no_advertising"), ({"website_status": "disallowed"}, "disallowed")],
)
def test_a_notice_or_robots_txt_gives_way_only_for_what_was_consented_to(fields, reason):
    organization = with_every_way()
    type(organization).objects.update(**fields)
    assert (ways(organization), verdict(organization)) == ([], ("", reason))
    consent(organization, "call")
    assert (ways(organization), verdict(organization)) == (["call"], ("call", reason))
    given = consent(organization)
    assert (ways(organization), verdict(organization)) == (["mail", "call"], ("mail", ""))
    relationship.withdraw(given)
    assert ways(organization) == ["call"]


@pytest.mark.parametrize(
    ("fields", "step"),
    [({"no_advertising": "Non."}, "mail"), ({"stage": "declined"}, ""), ({"restricted_at": timezone.now()}, "")],
)
def test_consent_outweighs_only_the_notice_of_another_record_with_the_mailbox(fields, step):
    club(**fields)
    double = club("double", mailbox="info@lire.example")
    assert verdict(double)[0] == ""
    consent(double)
    assert verdict(double)[0] == step


def test_the_rule_for_e_mail_also_covers_forms_and_social_messages():
    organization = with_every_way(country="DE")
    assert ways(organization) == ["letter"]
    consent(organization)
    assert ways(organization) == ["mail", "letter", "form", "social"]


@pytest.mark.parametrize(
    ("number", "country"), [("+223 20 22 33 44", "ML"), ("+1 876 927 1660", "JM"), ("+44 1534 456789", "JE")]
)
def test_a_number_points_to_its_country_also_where_several_share_a_code(number, country):
    organization = club()
    make_contact(organization, "phone", number)
    assert assess_one(organization.pk).countries == {"BE", country}


def test_a_wait_shows_its_date_and_is_over_on_that_day(admin_client):
    organization = club()
    write_to(organization, days_ago=29)
    tomorrow = timezone.localdate() + timedelta(1)
    assert (verdict(organization), assess_one(organization.pk).waits_until) == (("", "recent"), tomorrow)
    assert f"again from {date_format(tomorrow)}" in admin_client.get(record_url(organization)).text
    Outgoing.objects.update(at=timezone.localtime().replace(hour=23, minute=59) - timedelta(30))
    assert (verdict(organization), assess_one(organization.pk).waits_until) == (("mail", ""), None)


@pytest.mark.parametrize(("change", "reason"), [({"step": "form"}, "recent"), ({"failed": True}, "")])
def test_a_message_by_hand_starts_the_wait_and_a_failed_one_does_not(change, reason):
    write_to(organization := club())
    Outgoing.objects.update(**change)
    assert verdict(organization)[1] == reason


@pytest.mark.parametrize("answer", ["reply", "consent"])
def test_an_answer_lifts_the_wait_once_and_never_within_the_mailing(answer, staff):
    organization = club()
    mailing = write_to(organization)
    consent(organization) if answer == "consent" else relationship.update(organization.pk, staff, {}, "reply")
    assert verdict(organization) == ("mail", "")
    assert verdict(organization, mailing) == ("", "recent")
    assert assess_one(organization.pk, mailing).waits_until is None
    write_to(organization)
    assert verdict(organization) == ("", "recent")


def test_a_consent_from_before_the_message_or_a_withdrawn_one_lifts_nothing():
    write_to(organization := club(), days_ago=5)
    consent(organization, days_ago=6)
    assert verdict(organization) == ("", "recent")
    relationship.withdraw(consent(organization, days_ago=4))
    assert verdict(organization) == ("", "recent")


def test_consent_to_calls_lifts_the_wait_for_calls_alone():
    organization = with_every_way()
    consent(organization)
    write_to(organization)
    consent(organization, "call")
    assert verdict(organization) == ("call", "recent")


def test_a_mailbox_waits_whichever_record_it_was_written_to_for():
    write_to(club(), days_ago=10)
    double = assess_one(club("double", mailbox="info@lire.example").pk)
    assert (double.reason, double.waits_until) == ("same_mailbox", timezone.localdate() + timedelta(20))


@pytest.mark.parametrize("stage", ["in_talks", "partner"])
def test_a_mailing_leaves_out_partners_unless_staff_say_otherwise(stage):
    organization, mailing = with_every_way(stage=stage), draft()
    assert (verdict(organization, mailing), verdict(organization)) == (("", "partner"), ("mail", ""))
    mailing.includes_partners = True
    assert verdict(organization, mailing) == ("mail", "")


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
