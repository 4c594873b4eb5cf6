import pytest
from django.urls import reverse

from organizations.outreach import languages, mailings
from organizations.values.addresses import address
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import act, club, draft, send

pytestmark = pytest.mark.usefixtures("staff")


@pytest.mark.parametrize(
    ("site", "country", "town", "postcode", "texts", "expected"),
    [
        ("", "SN", "Dakar", "", "en fr", "fr"),
        ("", "KE", "Nairobi", "", "fr en", "en"),
        ("sw", "KE", "Nairobi", "", "fr en", "en"),
        ("", "CM", "Douala", "", "en fr", "fr"),
        ("", "RW", "Kigali", "", "fr en", "en"),
        ("", "AO", "Luanda", "", "en fr", "en"),
        ("", "", "", "", "de fr", "de"),
        ("en fr", "FR", "Lyon", "", "fr en", "en"),
        ("pl", "FR", "Lyon", "", "en fr", "fr"),
        ("", "BE", "Zele", "9240", "en fr nl", "nl"),
        ("", "BE", "Zele", "9240", "en fr", "en"),
        ("", "BE", "Spa", "4900", "en fr nl", "fr"),
        ("", "BE", "Bütgenbach", "4750", "en fr de", "de"),
        ("", "BE", "Bütgenbach", "4750", "en fr nl", "fr"),
        ("", "BE", "Jette", "1090", "en nl", "nl"),
        ("", "BE", "GENT", "", "en fr nl", "nl"),
        ("", "BE", "Nergens", "", "en fr nl", "fr"),
        ("nl", "BE", "Nergens", "", "en fr", "en"),
        ("fr", "BE", "Zele", "9240", "en fr nl", "fr"),
        ("", "CH", "Gland", "1196", "en fr de", "fr"),
        ("", "CH", "Düdingen", "3186", "en fr de", "de"),
        ("", "CH", "Tafers", "1712", "en fr de", "de"),
        ("", "CH", "Chiasso", "6830", "en fr de", "en"),
    ],
)
def test_the_site_then_the_place_then_the_mailing_give_the_language(site, country, town, postcode, texts, expected):
    organization = club(languages=site, country=country, city=town)
    if postcode:
        found = address("", postcode, town, country)
        make_contact(organization, "address", "Rue des Sorbiers 18, 4000 Liège")
        organization.contacts.filter(kind="address").update(parts=found.parts)
    mailing = draft({code: {"subject": "Books", "body": "Hello"} for code in texts.split()})
    mailing.language = texts[:2]
    assert languages.of(mailing.recipients.get()) == expected


def test_staff_change_a_language_where_there_is_a_text_and_it_lasts(admin_client, smtp):
    club("a")
    club("b")
    row = (mailing := draft()).recipients.order_by("pk").first()
    assert "Nothing was changed" in act(admin_client, "nl", row)
    act(admin_client, "en", row)
    mailings.check_again(mailing)
    send(mailing)
    assert [message["Content-Language"] for message in smtp.messages] == ["en", "fr"]
    assert "Nothing was changed" in act(admin_client, "fr", row)
    changelist = admin_client.get(reverse("admin:organizations_recipient_changelist")).context["cl"]
    assert [changelist.model_admin.language(one) for one in changelist.result_list] == ["English", "French"]
