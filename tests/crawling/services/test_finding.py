import pytest

from crawling.models import Candidate, Page
from crawling.models.services import Call
from crawling.queue import services
from crawling.search import decisions, searching
from demo.web import Reply, plain, redirect
from organizations import objections
from organizations.models import Organization
from tests.helpers import erase, make_contact, make_organization, run_due_visits
from tests.pages import html, small_site
from tests.privacy.leftovers import places_holding

HOST, URL = "buecherkiste.example", "https://buecherkiste.example/"
HIT = ("Bücherkiste Fulda", URL)
FILLER = "<p>Hier finden Sie alles über unsere Angebote, die Termine des Jahres und den Weg zu uns.</p>" * 2


def site(title, address, body=""):
    notice = f"<h1>Impressum</h1><p>{title}<br>{address}</p><p>E-Mail: info@site.example</p>"
    home = f'<h1>{title}</h1>{body}{FILLER}<a href="/impressum">Impressum</a>'
    return {"/": html(home, title), "/impressum": html(notice, "Impressum")}


def verdicts(organization):
    return list(organization.candidates.order_by("pk").values_list("state", "reason"))


def none_found():
    return list(Organization.objects.filter(searching.none_found()))


@pytest.fixture
def organization(db):
    return make_organization(website="")


def test_the_own_site_is_accepted_and_read_once(outside, web, organization):
    web.serve(HOST, small_site())
    outside.finds(
        ("Bücherkiste Fulda | Facebook", "https://www.facebook.com/buecherkiste.fulda/about"),
        ("Bücherkiste Fulda", "https://www.gelbeseiten.de/gsbiz/1"),
        ("Bücherkiste Fulda feiert", "https://osthessen.example/2026/05/buecherkiste"),
        ("Stadtbücherei", "https://stadtbuecherei.example/"),
        ("Impressum", f"{URL}impressum"),
    )
    outside.maps()
    outside.work(organization)
    assert (organization.website, organization.website_status) == (URL, "read")
    assert organization.contacts.get(kind="email").text == f"info@{HOST}"
    assert [hit.url for hit in web.log if hit.method == "GET"] == [f"{URL}robots.txt", URL, f"{URL}impressum"]
    assert outside.hits("places") == []


@pytest.mark.parametrize(
    ("name", "city", "title", "address", "reason"),
    [
        ("Pfarrei St. Martin", "Fulda", "Kirchengemeinde Sankt Martin", "Domweg 4<br>36037 Fulda", "confirmed"),
        ("Lesekiste", "Frankfurt am Main", "Lesekiste e.V.", "Zeil 4<br>60313 Frankfurt", "confirmed"),
        ("Lesekiste", "Munich", "Lesekiste e.V.", "Talweg 4<br>80331 München", "confirmed"),
        ("Lesekiste", "Fulda", "Lesekiste Fulda", "", "confirmed"),
        ("Lesekiste", "Fulda", "Lesekiste e.V.", "Hafenweg 3<br>24937 Flensburg", "other_place"),
        ("Lesekiste", "Fulda", "Lesekiste e.V.", "", "no_place"),
        ("Lesekiste", "", "Lesekiste e.V.", "Domweg 4<br>36037 Fulda", "no_place"),
        ("Pfarrei St. Martin", "Fulda", "Bäckerei Martin", "Domweg 4<br>36037 Fulda", "similar_name"),
        ("Kirche St. Martin", "Fulda", "Förderverein der Kirche St. Martin", "Domweg 4<br>36037 Fulda", "similar_name"),
        ("Lesekiste (Bücher für alle e.V.)", "Fulda", "Lesekiste", "Domweg 4<br>36037 Fulda", "similar_name"),
        ("Kirche Fulda", "Fulda", "Stadt Fulda", "Domweg 4<br>36037 Fulda", "similar_name"),
    ],
)
def test_only_name_and_place_together_give_contacts(outside, web, name, city, title, address, reason):
    organization = make_organization(name, website="", city=city)
    web.serve("site.example", site(title, address, "<p>Wir waren auf einem Ausflug in Fulda.</p>"))
    outside.finds((name, "https://site.example/"))
    outside.work(organization)
    accepted = reason == "confirmed"
    assert verdicts(organization) == [("accepted" if accepted else "doubtful", reason)]
    assert organization.contacts.exists() == Page.objects.exists() == bool(organization.website) == accepted
    assert none_found() == []


@pytest.mark.parametrize(
    ("name", "kind", "title", "is_accepted"),
    [
        ("Schule am Rosenpark", "school", "Grundschule am Rosenpark", True),
        ("Stadtbibliothek Rosenpark", "library", "Bücherei Rosenpark", True),
        ("Grundschule St. Bonifatius", "school", "Pfarrei St. Bonifatius", False),
        ("Schule am Rosenpark", "school", "Förderverein der Schule am Rosenpark", False),
    ],
)
def test_a_school_or_library_is_told_from_its_namesakes(outside, web, name, kind, title, is_accepted):
    organization = make_organization(name, website="", kind=kind)
    web.serve("site.example", site(title, "Domweg 4<br>36037 Fulda"))
    outside.finds((name, "https://site.example/"))
    outside.work(organization)
    assert bool(organization.website) == is_accepted


def test_a_namesake_in_another_region_troubles_nobody_and_the_next_result_is_tried(outside, web):
    organization = make_organization("Lesekiste", website="")
    make_contact(organization, "address", "Domweg 4, 36037 Fulda")
    web.serve("lesekiste.example", site("Lesekiste", "Hafenweg 3<br>24937 Flensburg"))
    web.serve("lk.example", site("Lesekiste", "Domweg 4<br>36037 Fulda"))
    outside.finds(("Lesekiste", "https://lesekiste.example/"), ("Lesekiste", "https://lk.example/"))
    outside.work(organization)
    assert verdicts(organization) == [("dismissed", "other_place"), ("accepted", "confirmed")]
    assert organization.website == "https://lk.example/"


def test_a_number_that_we_know_confirms_the_place(outside, web):
    organization = make_organization("Bücherkiste", website="", city="Petersberg")
    make_contact(organization, "phone", "0661 480213")
    web.serve(HOST, small_site())
    outside.finds(HIT)
    outside.work(organization)
    assert organization.website == URL


def test_a_portal_that_has_the_name_in_its_menu_is_not_the_website(outside, web, organization):
    menu = "<nav>Bücherkiste Fulda</nav>"
    pages = site("Stadt Fulda", "Schlossweg 1<br>36037 Fulda")
    web.serve("stadt.example", {path: page.replace("<body>", f"<body>{menu}") for path, page in pages.items()})
    outside.finds(("Bücherkiste Fulda", "https://stadt.example/"))
    outside.work(organization)
    assert verdicts(organization) == [("doubtful", "similar_name")]


def test_an_entry_on_a_larger_site_goes_to_staff_after_two_pages(outside, web, organization):
    entry = {"/vereine/17": small_site()["/impressum"]}
    web.serve("stadt.example", site("Stadt Fulda", "Schlossweg 1<br>36037 Fulda") | entry)
    outside.finds(("Bücherkiste Fulda", "https://stadt.example/vereine/17"))
    outside.work(organization)
    assert verdicts(organization) == [("doubtful", "shared")]
    assert web.paths("stadt.example") == ["/robots.txt", "/", "/vereine/17"]
    assert not organization.contacts.exists()


def test_an_inner_page_leads_to_the_own_home_page(outside, web, organization):
    web.serve("bkf.example", small_site("bkf.example"))
    outside.finds(("Geschichte der Bücherkiste", "https://bkf.example/verein/geschichte"))
    outside.work(organization)
    assert organization.website == "https://bkf.example/"
    assert web.paths("bkf.example") == ["/robots.txt", "/", "/impressum"]


def test_a_stranger_costs_one_page(outside, web, organization):
    web.serve("site.example", site("Autohaus Rhön", "Domweg 4<br>36037 Fulda"))
    outside.finds(("Bücherkiste Fulda", "https://site.example/"))
    outside.work()
    assert web.paths("site.example") == ["/robots.txt", "/"]
    assert none_found() == [organization]


@pytest.mark.parametrize("url", [URL, "https://old.example/"])
def test_a_site_that_objected_is_neither_read_nor_offered(outside, web, organization, url):
    web.serve(HOST, small_site())
    web.serve("old.example", {"/": redirect(URL)})
    objections.record("form", website=URL)
    outside.finds(("Bücherkiste Fulda", url))
    outside.work()
    assert web.hits(HOST) == []
    assert none_found() == [organization]


@pytest.mark.parametrize("url", [URL, "https://old.example/"])
def test_another_listed_organizations_site_goes_to_staff(outside, web, organization, url):
    web.serve(HOST, small_site())
    web.serve("old.example", {"/": redirect(URL)})
    make_organization("Die Bücherkiste")
    outside.finds(("Bücherkiste Fulda", url))
    outside.work(organization)
    assert (verdicts(organization), organization.website) == ([("doubtful", "listed")], "")


@pytest.mark.parametrize(
    ("pages", "verdict"),
    [
        ({"/robots.txt": plain("User-agent: *\nDisallow: /")}, ("doubtful", "not_read")),
        ({"/": Reply("No", 403)}, ("doubtful", "not_read")),
        ({"/": html('<div id="app"></div>', "App")}, ("doubtful", "not_read")),
        ({}, ("dismissed", "no_site")),
        ({"/": html("", "This domain is for sale")}, ("dismissed", "no_site")),
        ({"/": redirect("https://www.yelp.de/biz/1")}, ("dismissed", "no_site")),
        ({"/": redirect("https://www.facebook.com/buecherkiste")}, ("link", "")),
    ],
)
def test_a_result_that_cannot_be_read_is_never_accepted(outside, web, organization, pages, verdict):
    web.serve(HOST, pages)
    outside.finds(HIT)
    outside.work(organization)
    assert (verdicts(organization), organization.website) == ([verdict], "")
    assert {hit.host for hit in web.log} == {HOST, "127.0.0.1"}


def test_social_pages_are_offered_as_links_and_not_fetched(outside, web, organization, admin_user):
    outside.finds(
        ("Bücherkiste Fulda", "https://de-de.facebook.com/buecherkiste.fulda/"),
        ("Bücherkiste Fulda", "https://www.facebook.com/buecherkiste.fulda/photos"),
        ("Bücherkiste Fulda", "https://www.instagram.com/p/C1x/"),
        ("Anna Muster - Bücherkiste Fulda", "https://www.linkedin.com/in/anna-muster"),
    )
    outside.work()
    assert none_found() == [organization]
    assert [hit.host for hit in web.log] == ["127.0.0.1"]
    decisions.accept(organization.candidates.get(state="link"), admin_user)
    organization.refresh_from_db()
    assert (organization.website, organization.contacts.get().text) == (
        "",
        "https://www.facebook.com/buecherkiste.fulda",
    )


def test_places_is_the_second_choice_and_only_its_ids_are_kept(outside, web, organization):
    web.serve("site.example", site("Autohaus Rhön", ""))
    web.serve(HOST, small_site())
    outside.finds()
    outside.maps(("Bücherkiste Fulda Laden", "https://site.example/"), ("Bücherkiste", URL))
    outside.work(organization)
    assert organization.website == URL
    assert Call.objects.get(service="places").response == '{"places": [{"id": "p0"}, {"id": "p1"}]}'
    assert list(organization.candidates.values_list("url", flat=True)) == [URL]


def test_it_searches_once_and_again_only_under_another_name(outside, organization):
    outside.finds()
    outside.work()
    Call.objects.all().delete()
    outside.work()
    assert len(outside.hits("serper")) == 1
    organization.city = "Petersberg"
    organization.save()
    assert none_found() == []
    outside.work()
    assert len(outside.hits("serper")) == 2


@pytest.mark.parametrize("url", [f"http://www.{HOST}/kontakt", "https://old.example/"])
def test_a_rejected_site_stays_rejected_under_any_address(outside, web, organization, admin_user, url):
    web.serve(HOST, small_site())
    web.serve("old.example", {"/": redirect(URL)})
    outside.finds(HIT)
    outside.work()
    decisions.reject(organization.candidates.get(), admin_user)
    outside.finds(("Bücherkiste Fulda", url))
    searching.search_again(organization)
    outside.work(organization)
    assert len(outside.hits("serper")) == 2
    assert (organization.website, organization.languages, none_found()) == ("", "", [organization])
    assert not organization.contacts.filter(gone_at=None).exists() and not organization.pages.exists()


def test_a_website_that_staff_enter_meanwhile_stays(outside, web, organization):
    web.serve(HOST, small_site())
    outside.finds(HIT)
    services.run_due()
    organization.website = "https://typed.example/"
    organization.save()
    outside.work(organization)
    assert (organization.website, verdicts(organization), web.hits(HOST)) == ("https://typed.example/", [], [])


def test_accepting_a_doubtful_site_has_it_read(outside, web, admin_user):
    organization = make_organization("Bücherkiste", website="", city="Petersberg")
    web.serve(HOST, small_site())
    outside.finds(HIT)
    outside.work()
    candidate = Candidate.objects.to_review().get()
    assert (candidate.title, candidate.towns) == ("Bücherkiste Fulda", "36037 Fulda")
    decisions.accept(candidate, admin_user)
    outside.work(organization)
    assert organization.contacts.get(kind="email").text == f"info@{HOST}"


@pytest.mark.parametrize(
    ("target", "decide", "website", "contacts"),
    [
        ("https://site.example/", decisions.accept, "https://site.example/", {"info@site.example"}),
        ("https://site.example/", decisions.reject, "", set()),
        ("https://www.facebook.com/kiste", decisions.accept, "", {"https://www.facebook.com/kiste"}),
    ],
)
def test_staff_decide_on_a_site_that_leads_elsewhere(outside, web, admin_user, target, decide, website, contacts):
    pages = small_site()
    web.serve(HOST, pages)
    web.serve("site.example", site("Lesehaus", ""))
    organization = make_organization()
    run_due_visits()
    pages["/"] = redirect(target)
    Organization.objects.update(next_visit_at=organization.created_at)
    run_due_visits()
    decide(Candidate.objects.to_review().get(), admin_user)
    outside.work(organization)
    assert organization.website == website
    assert set(organization.contacts.filter(gone_at=None).values_list("text", flat=True)) == contacts
    assert not Candidate.objects.to_review().exists()


def test_a_search_does_not_bring_an_erased_name_back(outside, web):
    erase("Tove Marklund")
    title = "Bücherkiste Fulda – Tove Marklund"
    web.serve(HOST, site(title, "Domweg 4<br>36037 Fulda"))
    organization = make_organization(website="")
    outside.finds((title, URL))
    outside.work(organization)
    assert organization.candidates.exists() and not places_holding("Marklund")
