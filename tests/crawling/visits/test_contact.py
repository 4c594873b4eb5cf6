"""Which pages a contact visit asks for, and what it makes of a site that is down or has moved."""

import gzip
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from crawling.models import Request
from crawling.queue import dispatch
from crawling.visits import reading
from demo.web import Reply, plain, redirect
from organizations import objections
from tests.helpers import make_organization, run_due_visits, visit
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db
HOST = "buecherkiste.example"
NOTICE = small_site()["/impressum"]


def mailboxes(organization):
    return list(organization.contacts.filter(kind="email", gone_at=None).values_list("text", flat=True))


def test_it_finds_the_details_in_the_legal_notice_and_says_where(web):
    web.serve(HOST, small_site())
    organization = visit(make_organization())
    assert organization.website_status == "read"
    assert web.paths(HOST) == ["/robots.txt", "/", "/impressum"]
    sighting = organization.contacts.get(kind="email").sightings.get()
    assert sighting.url == f"https://{HOST}/impressum"
    assert f"info@{HOST}" in sighting.snippet
    assert organization.pages.get(purpose="legal").html == NOTICE.removeprefix("<!doctype html>")


def test_programs_styling_and_embedded_pictures_are_not_stored(web):
    data = '<script type="application/ld+json">{"telephone": "0661 480213"}</script>'
    ballast = '<style>p{}</style><script>owner="Ada Berg"</script>and<svg><path d="M0"/></svg>'
    body = '<p class="a" style="b" data-x="1">Text<img src="data:image/png;base64,AAAA" alt="Logo"></p>'
    web.serve(HOST, {"/": html(data + ballast + body)})
    stored = visit(make_organization()).pages.get().html
    assert f'{data}and<p>Text<img src="data:" alt="Logo"></p>' in stored


def test_it_reads_six_pages_at_most_and_nothing_but_pages_of_the_site(web):
    links = "".join(f'<a href="/team/{n}">Kontakt Gruppe {n}</a>' for n in range(50))
    others = '<img src="/a.jpg"><a href="/kontakt.pdf">Kontakt</a><a href="https://b.example/kontakt">Kontakt</a>'
    home = html(f'{others}{links}<a href="http://www.{HOST}/impressum#top">Impressum</a>')
    web.serve(HOST, {"/": home, "*": lambda hit: html(hit.path + links)})
    web.serve("b.example", {"*": "Hello"})
    visit(make_organization())
    assert [hit.path for hit in web.log] == ["/robots.txt", "/", "/impressum", *(f"/team/{n}" for n in range(4))]


def test_a_site_is_visited_again_after_60_days_and_no_sooner(web):
    web.serve(HOST, small_site())
    organization = visit(make_organization())
    for days, visits in [(59, 1), (60, 2)]:
        with time_machine.travel(timezone.now() + timedelta(days=days, seconds=1)):
            run_due_visits()
        assert organization.visits.count() == visits


@pytest.mark.parametrize(
    "pages",
    [
        {
            "/": "<frameset>" + "".join(f'<frame src="{name}.htm">' for name in [*"abcde", "menu"]),
            "/menu.htm": small_site()["/"],
        },
        {"/": '<meta http-equiv="refresh" content="0; URL=/cms/">', "/cms/": small_site()["/"]},
        {"/": html('<a href="/k">Kontakt</a>'), "/k": html('<a href="/impressum">Impressum</a>')},
        {"/": html(), "/sitemap.xml": plain(f"<urlset><url><loc>https://{HOST}/impressum</loc></url></urlset>")},
        {
            "/": html(),
            "/robots.txt": plain(f"Sitemap: https://{HOST}/all.xml"),
            "/all.xml": plain(f"<sitemapindex><loc>https://{HOST}/page.gz</loc></sitemapindex>"),
            "/page.gz": plain(gzip.compress(f"<loc><![CDATA[https://{HOST}/impressum]]></loc>".encode())),
        },
    ],
    ids=["frames", "refresh", "second level", "sitemap", "sitemap index"],
)
def test_it_gets_to_the_legal_notice_by(web, pages):
    web.serve(HOST, pages | {"/impressum": NOTICE})
    assert mailboxes(visit(make_organization())) == [f"info@{HOST}"]


def test_it_reads_three_sitemap_files_at_most(web):
    index = "<sitemapindex>" + "".join(f"<loc>https://{HOST}/{n}.xml</loc>" for n in range(9))
    web.serve(HOST, {"/": html(), "/sitemap.xml": plain(index)})
    visit(make_organization())
    assert web.paths(HOST) == ["/robots.txt", "/", "/sitemap.xml", "/0.xml", "/1.xml", "/impressum", "/kontakt"]


@pytest.mark.parametrize(("host", "scheme"), [(f"www.{HOST}", "https"), (HOST, "http"), (f"www.{HOST}", "http")])
def test_a_twin_is_tried_where_nothing_answered(web, host, scheme):
    web.serve(host, small_site(), scheme)
    assert mailboxes(visit(make_organization())) == [f"info@{HOST}"]


@pytest.mark.parametrize("robots", [plain("", 403), plain("", 503), plain("User-agent: *\nDisallow: /")])
def test_no_twin_is_tried_after_an_answer(web, robots):
    web.serve(HOST, {"/robots.txt": robots})
    web.serve(f"www.{HOST}", small_site())
    visit(make_organization())
    assert Request.objects.count() == len(web.log) == 1


def test_a_refusal_on_a_later_page_ends_the_visit_and_staff_cannot_override_it(web):
    web.serve(
        HOST, {"/": html('<a href="/impressum">Impressum</a><a href="/kontakt">Kontakt</a>'), "*": Reply(status=403)}
    )
    web.sites[HOST][0]["/robots.txt"] = plain("")
    organization = visit(visit(make_organization()))
    assert (organization.website_status, organization.website_reason) == ("refused", "forbidden")
    assert len(web.log) == 3


def test_an_unreachable_site_is_tried_again_after_a_growing_wait(web):
    organization, waits = make_organization(), []
    for _ in range(7):
        with time_machine.travel(organization.next_visit_at + timedelta(seconds=1)):
            run_due_visits()
            organization.refresh_from_db()
            waits.append(round((organization.next_visit_at - timezone.now()) / timedelta(hours=1)))
    assert organization.website_status == "unreachable"
    assert waits == [2, 24, 72, 168, 504, 1440, 1440]


def test_when_our_network_is_down_the_crawl_pauses_and_blames_no_site(web, settings):
    web.serve(HOST, small_site())
    settings.CRAWLER_PROXY = "http://127.0.0.1:9"
    organization = visit(make_organization())
    assert dispatch.is_paused()
    assert (organization.website_status, organization.failed_visits, Request.objects.count()) == ("", 0, 0)
    settings.CRAWLER_PROXY = web.url
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        run_due_visits()
    assert mailboxes(organization) == [f"info@{HOST}"]


def test_a_site_that_moved_is_followed_if_it_names_the_organization(web):
    web.serve(HOST, {"*": lambda hit: redirect(f"https://neu.example{hit.path}")})
    web.serve("neu.example", small_site("neu.example"))
    organization = visit(make_organization())
    assert (organization.website, mailboxes(organization)) == ("https://neu.example/", ["info@neu.example"])
    assert web.paths("neu.example") == ["/robots.txt", "/", "/impressum"]


@pytest.mark.parametrize(
    ("home", "asked_about"),
    [
        (redirect("https://bistum.example/"), "https://bistum.example/"),
        (redirect("https://www.facebook.com/kiste"), "https://www.facebook.com/kiste"),
        (html("Diese Domain steht zum Verkauf: sales@broker.example"), f"https://{HOST}/"),
        (html("Casino bonus! Mail: info@spin.example", title="Spin"), f"https://{HOST}/"),
        (html('<script>window.park = "eyJ1dWlk"</script>', title=""), f"https://{HOST}/"),
        (html('<p>Wir sind umgezogen!</p><a href="https://neu.example/">Hier entlang</a>'), "https://neu.example/"),
        (html("Our website has moved to www.neu.example."), "https://www.neu.example/"),
    ],
    ids=["diocese", "facebook", "parked", "sold", "parked by a script", "moved", "moved without a link"],
)
def test_staff_are_asked_where_a_site_leads_to_someone_else(web, home, asked_about):
    pages = small_site()
    web.serve(HOST, pages)
    parishes = "<p>Nachrichten aus dem Bistum.</p>" * 20 + "Bücherkiste Fulda. Mail: info@bistum.example"
    web.serve("bistum.example", {"/": html(parishes, title="Bistum")})
    web.serve("www.facebook.com", {"*": "Hello"})
    organization = visit(make_organization())
    pages.clear()
    pages["/"] = home
    visit(organization)
    assert list(organization.candidates.values_list("url", "state")) == [(asked_about, "doubtful")]
    assert (organization.website, mailboxes(organization)) == (f"https://{HOST}/", [f"info@{HOST}"])
    assert not web.hits("www.facebook.com")


def test_a_parish_on_its_dioceses_site_keeps_to_its_own_pages(web):
    links = '<a href="/impressum">Impressum</a><a href="/st-ida/kontakt">Kontakt</a>'
    web.serve("bistum.example", {"*": html(links)})
    visit(make_organization("Pfarrei St. Ida", "https://bistum.example/st-ida/"))
    pages = [path for path in web.paths("bistum.example") if path not in ("/robots.txt", "/sitemap.xml")]
    assert pages == ["/st-ida/", "/st-ida/kontakt", "/st-ida/impressum"]


def test_an_objection_during_the_last_request_leaves_nothing_stored(web, monkeypatch):
    web.serve(HOST, small_site())
    conclude = reading.conclude

    def object_first(*arguments):
        objections.record("form", website=f"https://{HOST}/")
        return conclude(*arguments)

    monkeypatch.setattr(reading, "conclude", object_first)
    organization = visit(make_organization())
    assert (organization.contacts.count(), organization.pages.count()) == (0, 0)
    assert organization.visits.get().reason == "objection"


@pytest.mark.parametrize("step", ["parse", "read_page"])
def test_a_page_that_crashes_extraction_costs_that_page_only(web, monkeypatch, step):
    home = html('<a href="/impressum">Impressum</a><a href="/kontakt">Kontakt</a>')
    web.serve(HOST, {"/": home, "/impressum": NOTICE, "/kontakt": html("Poison")})
    real = getattr(reading, step)
    monkeypatch.setattr(
        reading, step, lambda page, *more, **named: 1 / 0 if "Poison" in str(page) else real(page, *more, **named)
    )
    organization = visit(make_organization())
    assert mailboxes(organization) == [f"info@{HOST}"]
    assert organization.pages.get(crashed=True).url == f"https://{HOST}/kontakt"


def test_early_hints_are_not_taken_for_the_answer(web):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    robots = Reply(raw=[hints, b"HTTP/1.1 200 OK\r\n\r\nUser-agent: *\nDisallow: /"])
    web.serve(HOST, small_site() | {"/robots.txt": robots})
    assert visit(make_organization()).website_status == "disallowed"
    assert web.paths(HOST) == ["/robots.txt"]


@pytest.mark.parametrize(
    "home",
    [Reply(small_site()["/"], content_type="text/html, text/html"), redirect("/bücher/")],
    ids=["doubled type", "Latin-1 location"],
)
def test_it_reads_a_site_with_odd_headers(web, home):
    web.serve(HOST, {"/": home, "/b%FCcher/": small_site()["/"], "/impressum": NOTICE})
    assert mailboxes(visit(make_organization())) == [f"info@{HOST}"]


def test_no_twin_is_tried_after_a_redirect_into_silence(web):
    web.serve(HOST, {"/robots.txt": redirect("https://tot.example/robots.txt")})
    web.serve(f"www.{HOST}", small_site())
    assert visit(make_organization()).website_status == "unreachable"
    assert not web.hits(f"www.{HOST}")


def test_half_an_emoji_in_structured_data_does_no_harm(web):
    address = r'{"streetAddress": "Domweg 4\ud83d\u0000", "postalCode": "36037", "addressLocality": "Fulda"}'
    data = f'{{"@type": "Organization", "name": "Bücherkiste Fulda", "address": {address}}}'
    web.serve(HOST, {"/": html("Willkommen", head=f'<script type="application/ld+json">{data}</script>')})
    assert visit(make_organization()).contacts.get().parts["street"] == "Domweg 4"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Cars can be parked free in the yard.", ""),
        ("Les produits du domaine en vente à la boutique.", ""),
        ("This page is parked free, courtesy of a registrar.", "parked"),
        ("Ce domaine est à vendre.", "parked"),
        (f"Le domaine {HOST} est peut-être à vendre.", "parked"),
    ],
)
def test_everyday_words_make_no_parked_domain(web, words, reason):
    web.serve(HOST, {"/": html(words)})
    assert visit(make_organization()).website_reason == reason


def test_a_tenants_objection_does_not_close_its_hosts_own_pages(web):
    home = html('<a href="/st-ida/kontakt">Kontakt</a><a href="/impressum">Impressum</a>')
    web.serve(HOST, small_site() | {"/": home})
    objections.record("form", organizations=[make_organization("Pfarrei St. Ida", f"https://{HOST}/st-ida/")])
    assert mailboxes(visit(make_organization())) == [f"info@{HOST}"]
    assert web.paths(HOST) == ["/robots.txt", "/", "/impressum"]


def test_a_legal_notice_that_is_closed_to_us_is_not_tried_under_another_address(web):
    home = html('<a href="/recht/impressum">Impressum</a>')
    web.serve(HOST, small_site() | {"/": home, "/robots.txt": plain("User-agent: *\nDisallow: /recht")})
    visit(make_organization())
    assert web.paths(HOST) == ["/robots.txt", "/", "/sitemap.xml", "/kontakt"]


@pytest.mark.parametrize(
    "link", ["https://www.google.com/maps/place/Domweg", "https://www.facebook.com/kiste", f"https://{HOST}/anfahrt"]
)
def test_a_move_across_town_is_no_move_of_the_site(web, link):
    web.serve(HOST, {"/": html(f'<p>Wir sind umgezogen: Domweg 4, 36037 Fulda.</p><a href="{link}">Mehr</a>')})
    assert visit(make_organization()).website_status == "read"


def test_a_parking_page_behind_a_script_gives_nothing(web):
    forward = '<script>window.onload=function(){window.location.href="/lander"}</script>'
    web.serve(HOST, {"/": forward, "/lander": '<div id="root"></div><script src="/main.js"></script>'})
    assert visit(make_organization()).website_reason == "parked"


@pytest.mark.parametrize(("name", "found"), [("Pfarrei St. Ida", []), ("Bücherkiste Fulda", ["info@bkf.example"])])
def test_behind_a_numbered_page_only_pages_with_the_name_count(web, name, found):
    home = html(f'{name} <a href="/impressum">Impressum</a>', title=name)
    web.serve("bkf.example", small_site("bkf.example") | {"/index.php?id=12": home})
    assert mailboxes(visit(make_organization(name, "https://bkf.example/index.php?id=12"))) == found


def test_a_base_that_is_too_long_for_an_address_is_ignored(web):
    home = html('<a href="impressum">Impressum</a>', head=f'<base href="/{"a" * 5000}/">')
    web.serve(HOST, {"/": home, "/impressum": NOTICE})
    assert mailboxes(visit(make_organization())) == [f"info@{HOST}"]
