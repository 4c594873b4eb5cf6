"""An objection covers the objector under every address that it has had, and nobody else."""

import pytest

from crawling.queue import dispatch
from demo.web import redirect
from organizations import covering, objections, records
from organizations.models import Objection, Organization
from organizations.outreach.approach import assess_one
from organizations.values.normalize import normalize
from privacy.rights import restriction
from tests import helpers
from tests.helpers import make_contact, make_organization, run_due_visits, visit
from tests.pages import small_site

pytestmark = pytest.mark.django_db
HEAD = "name;city;country;website;email\n"
DIOCESE = """Bistum Hohenau;Hohenau;DE;bistum.example;info@bistum.example
St. Georg;Altdorf;DE;st-georg.example;pfarramt.st-georg@bistum.example
St. Vitus;Neudorf;DE;;pfarramt.st-vitus@bistum.example
"""


def exported():
    return {record["name"]: record["emails"] for record in helpers.exported()}


def object_by_form(client, **typed):
    assert client.post("/privacy/object/", typed).status_code == 302
    return Objection.objects.latest("pk")


@pytest.mark.parametrize("was_visited", [False, True])
@pytest.mark.parametrize("named", ["alt.example", "buecherkiste.example"])
def test_a_site_that_has_moved_objects_with_either_address(web, client, named, was_visited):
    web.serve("alt.example", {"*": lambda hit: redirect(f"https://buecherkiste.example{hit.path}")})
    web.serve("buecherkiste.example", small_site())
    organization = make_organization(website="https://alt.example/")
    if was_visited:
        visit(organization)
    before = web.paths("buecherkiste.example")
    object_by_form(client, website=named)
    visit(organization)
    assert exported() == {} and web.paths("buecherkiste.example") == before


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_website_that_staff_replaced_counts_only_if_it_was_theirs(web, client, admin_client, has_moved):
    web.serve("buecherkiste.example", small_site())
    organization = visit(make_organization())
    helpers.edit(admin_client, organization, website="neu.example", **({"site_moved": "on"} if has_moved else {}))
    object_by_form(client, website="buecherkiste.example", email="info@buecherkiste.example")
    assert (exported() == {}) == has_moved


@pytest.mark.parametrize("website", ["www.st-georg.example", ""])
@pytest.mark.parametrize("is_listed_first", [False, True])
def test_a_parish_objects_without_its_diocese_and_its_sisters(client, load, website, is_listed_first):
    if is_listed_first:
        load(HEAD + DIOCESE)
    object_by_form(client, website=website, email="pfarramt.st-georg@bistum.example")
    load(HEAD + DIOCESE)
    assert exported() == {"Bistum Hohenau": ["info@bistum.example"], "St. Vitus": ["pfarramt.st-vitus@bistum.example"]}
    assert not covering.forbids_reading("https://bistum.example/")


def test_a_mailbox_that_all_parishes_show_does_not_spread_an_objection(client, load):
    load(
        HEAD
        + "".join(f"St. {name};Worms;DE;dekanat.example/st-{name};info@dekanat.example\n" for name in ("Ida", "Veit"))
    )
    object_by_form(client, website="dekanat.example/st-ida")
    assert exported() == {"St. Veit": ["info@dekanat.example"]}


@pytest.mark.parametrize("is_listed_first", [False, True])
def test_a_path_covers_its_tenant_and_what_encloses_it_until_that_is_spared(web, client, load, is_listed_first):
    around = (
        "Dekanat Worms;Worms;DE;dekanat.example;info@dekanat.example\nPfarreien;Worms;DE;dekanat.example/pfarreien;\n"
    )
    sister = "St. Ottilie;Worms;DE;dekanat.example/pfarreien/st-ottilie;pfarramt.ottilie@dekanat.example\n"
    if is_listed_first:
        load(HEAD + around.partition("\n")[0])
    objection = object_by_form(client, website="www.dekanat.example/pfarreien/st-peter")
    assert covering.forbids_reading("https://dekanat.example/")
    Objection.objects.update(seen_at=objection.created_at)
    load(HEAD + around + sister + "St. Peter;Worms;DE;dekanat.example/pfarreien/st-peter;\n")
    assert exported() == {"St. Ottilie": ["pfarramt.ottilie@dekanat.example"]}
    assert Objection.objects.unseen().exists(), "the officer is asked about the newcomers"

    web.serve("dekanat.example", {"*": small_site()["/impressum"]})
    run_due_visits()
    assert web.paths("dekanat.example")[:2] == ["/robots.txt", "/pfarreien/st-ottilie"]
    objections.spare(objection, Organization.objects.closed())
    load(HEAD + around)
    assert exported().keys() == {"Dekanat Worms", "Pfarreien", "St. Ottilie"}
    assert exported()["Dekanat Worms"] == ["info@dekanat.example"]
    assert covering.forbids_reading("https://dekanat.example/pfarreien/st-peter/team")


def test_a_page_of_a_listed_parish_covers_neither_its_host_nor_its_sisters(client, load):
    load(
        HEAD + "Bistum;Ulm;DE;bistum.example;\nSt. Ida;Ulm;DE;bistum.example/st-ida;\nVeit;Ulm;DE;bistum.example/veit;"
    )
    object_by_form(client, website="bistum.example/st-ida/unser-team")
    assert exported().keys() == {"Bistum", "Veit"} and covering.forbids_reading("https://bistum.example/st-ida/")


def test_what_lies_inside_the_objectors_path_is_covered_whenever_it_is_listed(client, load, admin_user):
    load(HEAD + "Chor;Worms;DE;dekanat.example/st-peter/singen;")
    object_by_form(client, website="dekanat.example/st-peter")
    load(HEAD + "Jugend;Worms;DE;dekanat.example/st-peter/gruppe;")
    records.add(Organization(name="Kita", website="https://dekanat.example/st-peter/kinder"), [], admin_user)
    assert (Organization.objects.count(), exported()) == (3, {})


@pytest.mark.parametrize("end", ["lift", "spare", "release"])
def test_a_visit_that_met_it_leaves_nothing_behind(web, admin_user, end):
    organization = make_organization(website="https://bistum.example/kiste")
    make_contact(organization, "address", "Domweg 4, 36037 Fulda")
    everyone = Organization.objects.all()
    web.serve("bistum.example", {"*": small_site()["/impressum"]})
    dispatch.visit_now(everyone, admin_user)
    if end == "release":
        restriction.restrict(everyone)
    else:
        objections.record("form", website="https://bistum.example/")
    run_due_visits()
    if end == "lift":
        objections.lift(Objection.objects.get(), admin_user, "A prank")
    elif end == "spare":
        objections.spare(Objection.objects.get(), everyone)
    else:
        restriction.release(everyone)
    run_due_visits()
    organization.refresh_from_db()
    assert organization.website_status == ("" if end == "spare" else "read")
    assert assess_one(organization.pk).step == "letter"


def test_a_spared_record_keeps_none_of_the_objection_and_is_filled_again(client, load):
    rows = HEAD + "Chor;Ulm;DE;chor.example;buero@dach.example\nKita;Ulm;DE;kita.example;buero@dach.example\n"
    load(rows)
    objection = objections.record("form", values=[normalize("email", "buero@dach.example")])
    objections.spare(objection, Organization.objects.filter(name="Kita"))
    load(HEAD + "Kita;Ulm;DE;kita.example;buero@dach.example, info@kita.example")
    assert exported() == {"Kita": ["info@kita.example"]}
    assert not covering.forbids_reading("https://kita.example/")
    objections.spare(objection, [])
    assert exported() == {}


@pytest.mark.parametrize(
    ("typed", "others"),
    [
        ({"website": "verein-alt.example", "email": "anna.berg@verein.example"}, ""),
        ({"email": "vorstand@verein.example"}, "Jugendgruppe;Ulm;DE;;jugend@verein.example"),
    ],
)
@pytest.mark.parametrize("is_listed_first", [False, True])
def test_a_mailbox_at_its_own_domain_covers_it(client, load, typed, others, is_listed_first):
    rows = f"{HEAD}Verein;Ulm;DE;verein.example;\n{others}"
    if is_listed_first:
        load(rows)
    object_by_form(client, **typed)
    load(rows)
    assert list(exported()) == (["Jugendgruppe"] if others else [])


def test_the_officer_is_shown_the_owner_of_a_shared_domain(client, admin_client, load):
    load(HEAD + DIOCESE)
    objection = object_by_form(client, email="anna.berg@bistum.example")
    assert "Bistum Hohenau" in admin_client.get(f"/admin/organizations/objection/{objection.pk}/change/").text


def test_a_move_that_staff_have_yet_to_confirm_counts(web, client):
    web.serve("alt.example", {"*": lambda hit: redirect(f"https://buecherkiste.example{hit.path}")})
    web.serve("buecherkiste.example", small_site())
    assert visit(make_organization("Leseclub Nord", "https://alt.example/")).website_reason == "elsewhere"
    object_by_form(client, website="buecherkiste.example")
    assert exported() == {}


def test_a_sister_whose_own_domain_leads_to_the_same_host_stays(web, client):
    web.serve("st-ottilie.example", {"/": redirect("https://dekanat.example/st-ottilie")})
    web.serve("dekanat.example", {"*": small_site()["/impressum"]})
    object_by_form(client, website="dekanat.example/st-peter")
    visit(make_organization("St. Ottilie", "https://st-ottilie.example/"))
    assert list(exported()) == ["St. Ottilie"]


def test_whom_staff_named_cannot_be_spared(admin_user):
    named, unknown = make_organization(), normalize("email", "vorsitz@gmx.de")
    assert covering.objectors(objections.record("phone", values=[unknown], organizations=[named])) == {named}


def test_sisters_that_are_listed_later_keep_their_mailboxes(client, load):
    load(HEAD + DIOCESE.partition("\n")[0])
    object_by_form(client, email="pfarramt.st-georg@bistum.example")
    load(HEAD + DIOCESE)
    assert exported()["St. Vitus"] == ["pfarramt.st-vitus@bistum.example"]


def test_the_officer_is_given_the_real_reason(client, admin_client, load):
    load(HEAD + "Dekanat;Ulm;DE;dekanat.example;\nLaden;Ulm;DE;laden.example;kette@gmx.de\nLaden;Ulm;DE;;")
    objection = object_by_form(client, website="dekanat.example/st-peter", email="kette@gmx.de")
    rows = admin_client.get(f"/admin/organizations/objection/{objection.pk}/change/").context["rows"]
    assert [row.reason for row in rows] == [
        "its website may be the objector's",
        "has the objector's e-mail address or account",
    ]
