"""A list, a website and a person each say something of one organization. Taking one back spares the others."""

import pytest
from django.utils import timezone

from organizations import contacts, objections, records
from organizations.duplicates import merging, suggesting
from organizations.models import Contact, Organization, Tag
from organizations.models.outreach import PartnerContact
from organizations.outreach import handover
from tests.helpers import (
    edit,
    erase,
    exported,
    make_contact,
    make_organization,
    record_url,
    undo,
    visit,
)
from tests.journeys.world import FREUNDE, KISTE, LISTS, STRANGER, as_csv, site

pytestmark = pytest.mark.django_db

LISTED = {
    "description": "Gives books away.",
    "legal_form": "Stiftung",
    "languages": "fr nl",
    "no_advertising": "No ads",
}
BARE = "name;city;country\nBücherkiste Fulda;Fulda;DE"


def fields(organization, names=LISTED):
    organization.refresh_from_db()
    return {name: getattr(organization, name) for name in names}


def as_it_stands(organization):
    columns = Organization.objects.values().get(pk=organization.pk)
    rows = organization.contacts, organization.pages, organization.events
    return columns, [list(table.values_list("pk")) for table in rows]


@pytest.fixture
def listed(web, load):
    web.serve(KISTE, site(KISTE))
    load(as_csv(LISTS[0][:1]))
    return visit(Organization.objects.get())


def test_a_visit_leaves_what_a_list_gave(listed):
    assert fields(listed) == LISTED


def test_a_listed_value_stays_when_the_site_drops_it_and_goes_with_its_list(web, load):
    web.serve(KISTE, site(KISTE))
    organization = visit(make_organization())
    upload = load(f"name;city;email\nBücherkiste Fulda;Fulda;info@{KISTE}")
    web.serve(KISTE, site(KISTE, "new_mailbox"))
    visit(organization)
    assert exported()[0]["emails"] == [f"kontakt@{KISTE}", f"info@{KISTE}"]
    undo(upload)
    assert exported()[0]["emails"] == [f"kontakt@{KISTE}"]


def test_a_list_outranks_the_site_until_it_is_undone(web, load):
    web.serve(KISTE, site(KISTE))
    organization = visit(make_organization())
    from_site, upload = fields(organization), load(as_csv(LISTS[0][:1]))
    assert fields(organization) == LISTED
    undo(upload)
    assert fields(organization) == from_site


def test_another_spelling_of_the_website_drops_nothing(listed, admin_client):
    before = exported()[0]
    assert "no longer use" not in edit(admin_client, listed, website=f"http://www.{KISTE}").text
    assert exported()[0] == before | {"website": f"http://www.{KISTE}/"}


def test_with_a_wrong_website_goes_what_it_alone_said_and_staff_are_told(web, load, admin_client):
    web.serve(STRANGER, site(STRANGER, "no_ads"))
    load(f"name;website;denomination;legal_form;email\nBücherkiste Fulda;{STRANGER};Lutheran;Stiftung;post@{KISTE}")
    organization = visit(Organization.objects.get())
    assert organization.no_advertising
    (_saved, told) = map(str, edit(admin_client, organization, website=KISTE).context["messages"])
    assert all(part in told for part in ("description", "notice against advertising", f"info@{STRANGER}", "Domweg 4"))
    (record,) = exported()
    assert (record["denomination"], record["legal_form"], record["emails"]) == (
        "Lutheran",
        "Stiftung",
        [f"post@{KISTE}"],
    )
    assert (record["description"], record["no_advertising"], record["addresses"]) == ("", "", [])
    assert not organization.pages.exists()


def test_a_notice_that_staff_strike_out_stays_out_but_the_next_sites_counts(web, admin_client):
    for host in (KISTE, FREUNDE):
        web.serve(host, site(host, "no_ads"))
    organization = visit(make_organization())
    edit(admin_client, organization, no_advertising="")
    assert not visit(organization).no_advertising
    edit(admin_client, organization, website=FREUNDE)
    assert visit(organization).no_advertising


def test_undoing_the_list_that_gave_a_wrong_website_leaves_the_record_as_before(web, load):
    web.serve(STRANGER, site(STRANGER, "people"))
    load(BARE)
    organization = Organization.objects.get()
    before = as_it_stands(organization)
    upload = load(f"name;city;website\nBücherkiste Fulda;Fulda;{STRANGER}")
    assert visit(organization).contacts.count() > 3
    undo(upload)
    assert as_it_stands(organization) == before


def test_a_tag_is_no_work_and_a_partner_contact_is(load, admin_client, admin_user):
    upload = load("name\nTagged\nAnswered")
    answered = Organization.objects.get(name="Answered")
    records.tag(Organization.objects.all(), Tag.objects.create(name="Spring"))
    handover.hand_over(Organization.objects.all(), admin_user, admin_user)
    edit(admin_client, Organization.objects.get(name="Tagged"), tags=[])
    person = {"name": "Anne Dupuis", "basis": "answered", "given_on": timezone.localdate()}
    for _click in range(2):
        admin_client.post(record_url(answered, "partner-contact"), person)

    announced = admin_client.get(f"/admin/organizations/import/{upload.pk}/undo/").context
    assert [[one.name for one in announced[group]["first"]] for group in ("removed", "staying")] == [
        ["Tagged"],
        ["Answered"],
    ]
    undo(upload)
    assert PartnerContact.objects.get().organization == Organization.objects.get() == answered
    assert record_url(answered) in admin_client.get(upload.get_absolute_url()).text


@pytest.mark.parametrize("rows", ["A;;DE;{}\nB;;DE;{}", "A;Fulda;DE;{}\nB;Fulda;AT;{}", "A;;DE;{}\nA;;AT;{}"])
def test_a_merge_holds_through_a_visit_and_the_old_list(web, load, admin_client, admin_user, rows):
    web.serve(KISTE, site(KISTE))
    web.serve(FREUNDE, site(FREUNDE, "no_ads"))
    old_list = "name;city;country;website\n" + rows.format(KISTE, FREUNDE)
    load(old_list)
    first, second = (visit(one) for one in Organization.objects.order_by("pk"))
    visit(merging.merge(first, second, admin_user))
    assert load(old_list).counts["known"] == 2
    (record,) = exported()
    assert (record["emails"], bool(record["no_advertising"])) == ([f"info@{KISTE}", f"info@{FREUNDE}"], True)
    assert admin_client.get(record_url(second)).url == record_url(first)
    objections.record("form", website=f"https://{FREUNDE}/")
    assert exported() == []


def test_a_corrected_country_or_name_brings_no_duplicate_back(load, admin_client):
    load(BARE)
    edit(admin_client, Organization.objects.get(), name="Lesekiste", country="AT")
    assert load(BARE).counts["known"] == 1


def test_the_values_of_a_wrong_website_suggest_no_duplicate(web, admin_client):
    web.serve(STRANGER, site(STRANGER))
    for name in ("Bücherkiste Fulda", "Kinderclub Fulda"):
        edit(admin_client, visit(make_organization(name, f"https://{STRANGER}/")), website="")
    assert suggesting.find() == {}


@pytest.mark.parametrize("how", ["objection", "erasure"])
def test_a_corrected_town_does_not_tie_two_namesakes(admin_user, how):
    real = make_organization("St. Peter", f"https://{KISTE}/")
    other = make_organization("St. Peter", f"https://{FREUNDE}/")
    records.edit(other.pk, {"city": "Kassel"}, admin_user)
    if how == "objection":
        objections.record("form", website=f"https://{KISTE}/")
    else:
        erase(real, admin_user)
    assert [(one["name"], one["city"]) for one in exported()] == [("St. Peter", "Kassel")]


def test_the_real_namesake_is_imported_after_a_town_was_corrected(admin_user, load):
    other = make_organization("St. Peter", "")
    records.edit(other.pk, {"city": "Kassel"}, admin_user)
    load(f"name;city;country;website;email\nSt. Peter;Fulda;DE;{KISTE};info@{KISTE}")
    assert len([(one["name"], one["city"]) for one in exported()]) == 2, exported()


def test_a_note_and_a_tag_that_two_lists_gave_stay_when_one_is_undone(load):
    tag = Tag.objects.create(name="Spring")
    text = "name;city;note\nKiste;Fulda;Met at the fair"
    first, _second = load(text, tag=tag), load(text, tag=tag)
    undo(first)
    one = Organization.objects.get()
    assert (one.tags.count(), one.events.filter(kind="note").count()) == (1, 1)


def test_absorbed_website_finds_the_survivor(web, load, admin_user):
    web.serve(KISTE, site(KISTE))
    web.serve(FREUNDE, site(FREUNDE))
    a, b = visit(make_organization()), visit(make_organization("Lesefreunde", f"https://{FREUNDE}/"))
    merging.merge(a, b, admin_user)
    assert records.add_website(f"https://{FREUNDE}/").pk == a.pk


def test_a_wrong_website_goes_with_the_last_list_that_gave_it(web, load):
    web.serve(STRANGER, site(STRANGER, "people"))
    one = make_organization(website="")
    text = f"name;city;website\nBücherkiste Fulda;Fulda;{STRANGER}"
    first = load(text)
    visit(one)
    second = load(text)
    undo(first), undo(second)
    assert one.contacts.count() == 0


def test_a_bounce_on_another_record_holds_up_no_undo(load, admin_user):
    one = make_organization()
    mine = make_contact(one, "email", "buero@dachverband.example")
    make_organization("Lesehaus", "", city="Kassel")
    upload = load("name;city;email\nLesehaus;Kassel;buero@dachverband.example")
    contacts.mark_bounced(mine, True, admin_user)
    undo(upload)
    assert Contact.objects.count() == 1


def test_a_merge_drops_a_site_that_staff_call_someone_elses(web, admin_client):
    web.serve(KISTE, site(KISTE))
    web.serve(STRANGER, site(STRANGER, "no_ads"))
    wrong, right = visit(make_organization("Kiste", f"https://{STRANGER}/")), visit(make_organization())
    choices = {"website": right.pk, "description": wrong.pk, "wrong_site": "on"}
    admin_client.post(f"/admin/organizations/duplicate/{suggesting.pair(wrong, right).pk}/merge/", choices)
    objections.record("form", website=f"https://{STRANGER}/")
    (record,) = exported()
    assert (record["emails"], record["no_advertising"], record["description"]) == (
        [f"info@{KISTE}"],
        "",
        right.description,
    )
