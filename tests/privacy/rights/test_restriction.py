import pytest

from betfrika.lib import setting
from organizations.models import Contact, Organization
from organizations.models.lists import Export
from organizations.outreach.door import usable_contacts
from privacy.erasure import retention
from privacy.models import RightsRequest
from privacy.rights import restriction, standing
from tests.helpers import make_contact, make_organization, record_url, visit
from tests.pages import small_site
from tests.privacy.rights.asking import ADMIN, OFFICE, PERSON, decide, later, mail_to

pytestmark = pytest.mark.django_db


def test_a_restricted_organization_is_kept_but_not_visited_or_exported(web, client, admin_client, ask, organization):
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk})
    visit(organization)
    assert (web.paths("buecherkiste.example"), usable_contacts().count(), Contact.objects.count()) == ([], 0, 4)
    admin_client.post(f"{ADMIN}/organization/{organization.pk}/restrict/", {"release": ""})
    assert usable_contacts().count() == 2


def test_restricting_one_address_leaves_the_rest(client, ask, organization):
    client.post(ask("restriction", OFFICE), {"about_mailbox": "on"})
    assert [contact.kind for contact in usable_contacts()] == ["phone"]


def test_restricting_an_address_that_we_find_only_later_keeps_it_out_of_use(web, client, ask):
    client.post(ask("restriction", OFFICE), {"about_mailbox": "on"})
    web.serve("buecherkiste.example", small_site())
    visit(make_organization())
    assert {contact.kind for contact in usable_contacts()} == {"phone", "address"}


def test_a_restricted_value_stays_restricted_in_a_record_that_gets_it_later(client, ask, organization):
    client.post(ask("restriction", OFFICE), {"about_mailbox": "on"})
    make_contact(make_organization("Lesekreis Hünfeld", ""), "email", OFFICE)
    assert not usable_contacts().filter(key=OFFICE).exists()
    restriction.release_value(standing.mailbox(OFFICE))
    assert usable_contacts().filter(key=OFFICE).count() == 2


def test_a_partners_restricted_mailbox_is_not_used_when_a_visit_finds_it(client, ask, web):
    organization = make_organization()
    organization.partner_contacts.create(name="Tove Marklund", email=OFFICE)
    client.post(ask("restriction", OFFICE), {"about_mailbox": "on"})
    web.serve("buecherkiste.example", small_site())
    assert visit(organization).contacts.filter(key=OFFICE).exists()
    assert not usable_contacts().filter(key=OFFICE).exists()


def test_a_restricted_organizations_mailbox_is_not_used_for_another_record(client, ask, organization):
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk})
    make_contact(make_organization("Bücherkiste e.V.", "", city=""), "email", OFFICE)
    assert not usable_contacts().exists()


def test_a_restricted_personal_value_is_kept_until_the_restriction_ends(client, admin_user, ask, organization):
    client.post(ask("restriction", PERSON), {"about_mailbox": "on"})
    with later(days=3 * 366):
        retention.purge()
        assert [contact.key for contact in Contact.objects.unexpired().personal()] == [PERSON]
        assert not retention.dormant().exists()
        case = RightsRequest.objects.get()
        assert case.email == PERSON, "we promised to tell them before it ends"
        restriction.end(case, admin_user)
        retention.purge()
        assert not Contact.objects.personal().exists() and not RightsRequest.objects.exists()


@pytest.mark.parametrize("page", ["/bot", "/privacy/"])
def test_the_public_pages_name_that_exception(client, page):
    assert "if its owner has had it restricted" in client.get(page).text


def test_the_officer_hears_whom_to_tell_and_records_it(client, admin_client, ask, smtp, settings, organization):
    Export.objects.create(taken_by="Print shop", format="csv").entries.create(organization=organization)
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk})
    assert "Please tell them" in mail_to(smtp, setting.get("PRIVACY_CONTACT_EMAIL"))[-1]
    page = f"{ADMIN}/{RightsRequest.objects.awaiting_officer().get().pk}/change/"
    assert "Print shop" in admin_client.get(page).text
    decide(admin_client, "told")
    assert "They were told on" in admin_client.get(page).text and not RightsRequest.objects.awaiting_officer().exists()


def test_without_an_export_there_is_nothing_to_do(client, ask, organization):
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk})
    assert not RightsRequest.objects.awaiting_officer().exists()


@pytest.mark.parametrize("diocese_publishes_it", [False, True])
def test_a_parishs_mailbox_cannot_restrict_its_diocese(client, ask, diocese_publishes_it):
    diocese, parish = make_organization("Bistum", "https://bistum.example/"), make_organization("St. Ida", "")
    for holder in [parish, diocese][: 1 + diocese_publishes_it]:
        make_contact(holder, "email", "st-ida@bistum.example")
    client.post(ask("restriction", "st-ida@bistum.example"), {"organizations": diocese.pk})
    assert list(standing.speaks_for("st-ida@bistum.example")) == [parish]
    assert not standing.speaks_for("st-veit@bistum.example")
    assert Organization.objects.active().count() == 2


@pytest.mark.parametrize("way", ["record", "request"])
def test_ending_a_restriction_ends_all_of_it(client, admin_client, ask, organization, way):
    organization.partner_contacts.create(name="Tove Marklund", email=OFFICE)
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk, "about_mailbox": "on"})
    case = RightsRequest.objects.get()
    assert str(case) in admin_client.get(record_url(organization)).text
    path = f"organization/{organization.pk}/restrict" if way == "record" else f"{case.pk}/end"
    admin_client.post(f"{ADMIN}/{path}/", {"release": ""})
    assert (usable_contacts().count(), organization.partner_contacts.get().restricted_at) == (2, None)
    assert not RightsRequest.objects.get().is_restricting


def test_one_that_came_before_we_had_the_address_ends_too(client, ask):
    client.post(ask("restriction", OFFICE), {"about_mailbox": "on"})
    assert restriction.states_of(standing.mailbox(OFFICE)) == {True}
    restriction.release_value(standing.mailbox(OFFICE))
    make_contact(make_organization(), "email", OFFICE)
    assert usable_contacts().exists() and not RightsRequest.objects.get().is_restricting


def test_somebody_elses_restriction_stays(client, admin_user, ask, organization):
    for address in (OFFICE, "vorstand@buecherkiste.example"):
        client.post(ask("restriction", address), {"organizations": organization.pk})
    restriction.end(RightsRequest.objects.earliest("pk"), admin_user)
    assert not Organization.objects.active().exists()


@pytest.mark.parametrize("is_published", [False, True])
def test_the_mailbox_of_a_parish_that_we_do_not_list_restricts_nothing_without_the_officer(
    client, admin_client, ask, smtp, is_published
):
    diocese, address = make_organization("Bistum", "https://bistum.example/"), "pfarramt.st-ida@bistum.example"
    if is_published:
        make_contact(diocese, "email", address)
    page = client.post(ask("restriction", address), {"organizations": diocese.pk}, follow=True).text
    assert Organization.objects.active().exists() and "is restricted" not in page
    decide(admin_client, "approve")
    assert not Organization.objects.active().exists() and "We have restricted" in mail_to(smtp, address)[-1]


def test_a_parishs_own_domain_on_the_dioceses_page_is_not_surely_the_dioceses():
    diocese = make_organization("Bistum", "https://bistum.example/")
    sure = {"info@bistum.example": True, "pfarramt@st-peter.example": False}
    for address in sure:
        make_contact(diocese, "email", address)
    assert {address: standing.is_surely_of(address, diocese) for address in sure} == sure


def test_a_request_ends_only_what_it_restricted(client, admin_client, admin_user, ask, organization):
    client.post(
        ask("restriction", "st-ida@buecherkiste.example"), {"organizations": organization.pk, "about_mailbox": "on"}
    )
    decide(admin_client, "answer", message="Not yours", refuse="")
    client.post(ask("restriction", OFFICE), {"organizations": organization.pk})
    refused, granted = RightsRequest.objects.order_by("pk")
    restriction.end(granted, admin_user)
    assert Organization.objects.active().exists()
    restriction.restrict(Organization.objects.all())
    restriction.end(refused, admin_user)
    assert not Organization.objects.active().exists()
