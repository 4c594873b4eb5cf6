"""How far a contact visit goes while a mailbox or an address is lacking, as /bot promises it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crawling.extract.purpose import purpose_of
from crawling.visits.links import USUAL_NAMES
from demo.web import Reply, plain, redirect
from organizations.outreach.door import usable_contacts
from tests.helpers import make_organization, record_url, visit
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db
HOST = "buecherkiste.example"
INFO = f"info@{HOST}"
HOME, NOTICE = small_site()["/"], small_site()["/impressum"]
PROSE = "<p>Wir sammeln Bücher und geben sie an die Schulen in der Stadt weiter.</p>" * 10
FORM = html('<h1>Kontakt</h1><form><textarea name="text"></textarea></form>')


def links(*paths):
    return " ".join(f'<a href="{path}"><img src="button.png"></a>' for path in paths)


def pages_asked(web, host=HOST):
    return [path for path in web.paths(host) if path not in ("/robots.txt", "/sitemap.xml")]


def mailboxes():
    return list(usable_contacts().filter(kind="email").best_first().values_list("text", flat=True))


WAYS = {
    "language page": {"/": html(links("/a", "/b", "/c", "/d", "/de/", "/fr/")), "/de/": html(links("/de/x/kontakt"))},
    "splash page": {"/": html('<a href="/s2.html">Weiter</a>'), "/s2.html": html(links("/de/x/kontakt"))},
    "splash page in front of index.php": {"/": html(links("/index.php")), "/index.php": html(links("/de/x/kontakt"))},
    "portal": {"/": html(links("/kita/", "/buecher/")), "/buecher/": html(PROSE + links("/de/x/kontakt"))},
    "script": {"/": '<script>location.href = "/de/x/kontakt"</script>'},
    "Refresh header": {"/": Reply(headers={"Refresh": "0; url=/de/x/kontakt"})},
    "button": {"/": html("""<button onclick="location.href='/de/x/kontakt'">Kontakt</button>""")},
    "anchor on another page": {"/": html(links(*"abcdefg", "/s2#kontakt")), "/s2": redirect("/de/x/kontakt")},
    "query": {"/": html(links(*"abcdefg", "/s?p=kontakt&lang=de")), "/s": redirect("/de/x/kontakt")},
    "iframe": {"/": html(links("/kontakt")), "/kontakt": html('<iframe src="/s7"></iframe>'), "/s7": NOTICE},
    "likely link": {"/": html(links(*"abcdefg", "/kontakt", "/spenden")), "/kontakt": FORM, "/spenden": NOTICE},
    "any link of a small site": {"/": html(PROSE + links("/s1", "/s2")), "/s2": NOTICE},
    "usual address": {"/": html(PROSE), "/kontakt": NOTICE},
    "usual address with the site's ending": {"/": html(PROSE + links("/a.html")), "/impressum.html": NOTICE},
    "usual address in a language's folder": {"/": redirect("/de"), "/de": html(PROSE), "/de/impressum": NOTICE},
    "usual address as the last page": {"/": html(PROSE + links(*"abcdefg")), "/impressum": NOTICE},
    "usual address after a dead link": {"/": html(links(*"abcdefg", "/alt/kontakt")), "/kontakt": NOTICE},
    "sitemap after a form": {
        "/": html(links("/kontakt")),
        "/kontakt": FORM,
        "/sitemap.xml": plain(f"<loc>https://{HOST}/de/x/sitz</loc>"),
        "/de/x/sitz": NOTICE,
    },
}


@pytest.mark.parametrize("way", WAYS)
def test_while_a_mailbox_is_lacking_the_visit_goes_on_by(web, way):
    web.serve(HOST, WAYS[way] | {"/de/x/kontakt": NOTICE})
    visit(make_organization())
    assert mailboxes() == [INFO]


def test_it_goes_on_while_only_the_address_is_lacking(web):
    web.serve(HOST, {"/": html(f"<h1>Kontakt</h1><p>{INFO}</p>" + links("/sitz")), "/sitz": NOTICE})
    assert visit(make_organization()).contacts.filter(kind="address").exists()


def test_it_goes_no_further_once_it_has_a_mailbox_and_an_address(web):
    others = links("/datenschutz", "/spenden", "/s1", "/en/imprint") + '<iframe src="/s2"></iframe>'
    web.serve(HOST, {"/": html(links("/impressum") + others), "/impressum": NOTICE})
    visit(make_organization())
    assert web.paths(HOST) == ["/robots.txt", "/", "/impressum"]


def test_pages_that_do_not_exist_count_toward_the_six(web):
    web.serve(HOST, {"/": html(links("/spenden", "/satzung", "/anfahrt", *"abcdefg"))})
    visit(make_organization())
    assert len(pages_asked(web)) == 6


@pytest.mark.parametrize(
    ("language", "country", "tried"),
    [
        ("de", "BE", ["/impressum", "/kontakt"]),
        ("pt", "CH", ["/contactos", "/contacto"]),
        ("", "SN", ["/contact", "/mentions-legales"]),
        ("sw", "KE", ["/contact", "/contact-us"]),
    ],
)
def test_two_usual_addresses_are_tried_at_most_and_in_the_sites_language(web, language, country, tried):
    web.serve(HOST, {"/": f'<html lang="{language}"><h1>Kiste</h1></html>'})
    visit(make_organization(country=country))
    assert pages_asked(web) == ["/", *tried]


def test_each_usual_address_names_its_purpose():
    assert [name for names in USUAL_NAMES.values() for name in names if not purpose_of(name)[0]] == []


def test_no_members_area_news_or_other_sites_frame_is_read_on_the_off_chance(web):
    avoided = links("/intern/", "/wp-login.php", "/2024/05/fest", "/links", "/?add-to-cart=7&x=warenkorb")
    web.serve(HOST, {"/": html(PROSE + avoided + '<iframe src="https://b.example/"></iframe>')})
    web.serve("b.example", {"*": NOTICE})
    visit(make_organization())
    assert (pages_asked(web), web.hits("b.example")) == (["/", "/impressum", "/kontakt"], [])


@pytest.mark.parametrize(
    "bait",
    [
        links("/abmelden", "/log-out", "/vote/3", "/?add-to-cart=7", "/spenden?_wpnonce=ab12"),
        links("/kontakt/3/delete", "/index.php?page=kontakt&action=delete"),
        links("/termine?monat=2027-02", "/kalender/februar", "/umfrage.php?antwort=3"),
        links("/predigt.m4a", "/db.sql", "/.env"),
        '<form action="/spenden"><input type="hidden" name="id" value="3"><button>Ja</button></form>',
        '<a href="/a" rel="nofollow">A</a> <a href="/b" data-method="delete">B</a>',
        '<a href="/a" style="display: none">A</a><div style="display:none"><a href="/b">B</a></div>',
    ],
    ids=["orders", "orders on a contact page", "programs", "files", "form", "marked", "traps"],
)
def test_no_link_is_followed_that_does_something_or_is_not_meant_for_crawlers(web, bait):
    web.serve(HOST, {"/": html(PROSE + bait)})
    visit(make_organization())
    assert pages_asked(web) == ["/", "/impressum", "/kontakt"]


def test_a_query_that_chooses_a_page_is_followed(web):
    web.serve(HOST, {"/": html(PROSE + links("/?page_id=7")), "/?page_id=7": NOTICE})
    visit(make_organization())
    assert mailboxes() == [INFO]


def test_no_redirect_or_refresh_is_followed_to_a_login_or_a_logout(web):
    home = Reply(html(links("/s1")), headers={"Refresh": "1800; url=/logout.php"})
    web.serve(HOST, {"/": home, "/s1": redirect("/wp-login.php")})
    visit(make_organization())
    assert pages_asked(web) == ["/", "/s1", "/impressum", "/kontakt"]


@pytest.mark.parametrize(
    "look_alike",
    [
        "<script>if (screen.width < 700) location.href = 'https://b.example/'</script>",
        "<script>(function () { if (window.Promise) return; location.href = 'https://b.example/' })()</script>",
        '<h1>Wir sind umgezogen!</h1><p>Gefördert von der <a href="https://b.example/">Stadt</a></p>',
        '<p>Our Tuesday session has moved to <a href="https://b.example/">the town hall</a>.</p>',
        '<p>Wir sind umgezogen! Domweg 4, 36037 Fulda. <a href="https://b.example/">Hier geht es zum Bus</a></p>',
    ],
    ids=["for phones", "for old browsers", "moved across town", "a group has moved", "directions"],
)
def test_a_short_home_page_is_not_taken_for_a_pointer_to_another_site(web, look_alike):
    web.serve(HOST, {"/": html(look_alike + links("/impressum")), "/impressum": NOTICE})
    web.serve("b.example", {"/": html(PROSE, title="Stadt")})
    visit(make_organization())
    assert (mailboxes(), web.hits("b.example")) == ([INFO], [])


def test_a_moved_site_that_keeps_its_legal_notice_goes_to_review(web):
    moved = '<h1>Wir sind umgezogen!</h1><p><a href="https://b.example/">Zur neuen Seite</a></p>'
    web.serve(HOST, {"/": html(moved + links("/impressum")), "/impressum": NOTICE})
    assert visit(make_organization()).candidates.get().url == "https://b.example/"


def test_it_is_read_after_all_once_staff_have_rejected_the_new_address(web):
    moved = '<h1>Wir sind umgezogen!</h1><p><a href="https://b.example/">Zur neuen Seite</a></p>'
    web.serve(HOST, {"/": html(moved + links("/impressum")), "/impressum": NOTICE})
    organization = visit(make_organization())
    organization.candidates.update(state="rejected")
    visit(organization)
    assert mailboxes() == [INFO]


def test_the_only_link_of_a_short_page_is_not_taken_for_the_site_behind_it(web):
    page = html("<p>Bücherkiste Fulda e.V.<br>Domweg 4<br>36037 Fulda</p>" + links("/admin/index.php"))
    web.serve(HOST, {"/": page, "/admin/index.php": Reply(status=401)})
    assert visit(make_organization()).contacts.filter(kind="address").exists()


def test_an_empty_list_on_a_legal_notice_does_not_make_it_a_missing_page(web):
    web.serve(HOST, small_site(notice="<aside><h2>Nichts gefunden</h2></aside>"))
    visit(make_organization())
    assert mailboxes() == [INFO]


def test_a_servers_list_of_files_is_not_browsed(web):
    web.serve(HOST, {"/": html("<h1>Index of /</h1>" + links("/backup/"), title="Index of /")})
    assert (visit(make_organization()).website_reason, pages_asked(web)) == ("maintenance", ["/"])


def test_no_page_of_a_large_site_is_picked_at_random(web):
    web.serve(HOST, {"/": html(PROSE + links(*(f"/s{number}" for number in range(40))))})
    visit(make_organization())
    assert pages_asked(web) == ["/", "/impressum", "/kontakt"]


def test_only_the_pages_behind_a_splash_page_pass_for_the_home_page(web):
    web.serve(HOST, {"/": html(links("/de/")), "/de/": html(PROSE + links("/spenden")), "/spenden": NOTICE})
    stored = visit(make_organization()).pages.order_by("pk")
    assert [page.purpose for page in stored] == ["home", "home", "other"]


def test_a_page_that_forwards_to_a_dead_one_is_read_itself(web):
    web.serve(HOST, {"/": Reply(NOTICE, headers={"Refresh": "30; url=/alt"})})
    visit(make_organization())
    assert mailboxes() == [INFO]


@pytest.mark.parametrize(
    "stand_in",
    [
        html("<h1>Seite nicht gefunden</h1>" + PROSE),
        html(PROSE),
        html(PROSE + "<p>Heute ist Dienstag.</p>"),
        html('<noscript>Bitte JavaScript einschalten.</noscript><script src="app.js"></script>', title="Impressum"),
        redirect("/"),
    ],
    ids=["soft 404", "home page", "home page with a date", "script", "redirect"],
)
def test_a_stand_in_at_a_usual_address_marks_nothing_as_gone(web, stand_in):
    web.serve(HOST, pages := {"/": html(PROSE), "/impressum": NOTICE})
    organization = visit(make_organization())
    pages["/impressum"] = stand_in
    visit(organization)
    assert mailboxes() == [INFO]
    assert not organization.contacts.exclude(gone_at=None).exists()


@pytest.mark.parametrize("crash", ["<b>Fatal error</b>: Out of memory", "Es gab einen kritischen Fehler."])
def test_a_page_whose_program_crashed_under_status_200_marks_nothing_as_gone(web, crash):
    web.serve(HOST, pages := small_site())
    organization = visit(make_organization())
    pages["/impressum"] = crash
    assert not visit(organization).contacts.exclude(gone_at=None).exists()


def test_a_value_that_leaves_a_page_at_a_usual_address_is_gone(web):
    web.serve(HOST, pages := {"/": html(PROSE), "/impressum": NOTICE})
    organization = visit(make_organization())
    pages["/impressum"] = NOTICE.replace("info@", "buero@")
    visit(organization)
    assert mailboxes() == [f"buero@{HOST}"]


def test_a_linked_page_that_gave_a_value_is_read_again_though_nothing_is_lacking(web):
    web.serve(HOST, pages := {"/": html(links("/spenden")), "/spenden": NOTICE})
    organization = visit(make_organization())
    pages |= {"/": html(links("/spenden", "/impressum")), "/impressum": NOTICE.replace("info@", "presse@")}
    web.log.clear()
    visit(organization)
    assert (pages_asked(web), mailboxes()) == (["/", "/impressum", "/spenden"], [INFO, f"presse@{HOST}"])


def test_a_page_for_which_no_request_is_left_loses_nothing(web):
    web.serve(HOST, pages := {"/": html(links("/spenden")), "/spenden": NOTICE})
    organization = visit(make_organization())
    before = list(organization.contacts.values_list("text", "rank", "gone_at"))
    frames = "".join(f'<frame src="/f{number}">' for number in range(5))
    pages |= {"/": f"<frameset>{frames}</frameset>", "*": lambda hit: html(hit.path + links("/spenden"))}
    visit(organization)
    assert web.paths(HOST).count("/spenden") == 1
    assert list(organization.contacts.values_list("text", "rank", "gone_at")) == before


@pytest.mark.parametrize(
    "shown",
    [
        f"<script>document.write('info' + '@' + '{HOST}')</script>",
        f'<script id="__NEXT_DATA__" type="application/json">{{"contact": {{"email": "{INFO}"}}}}</script>',
    ],
    ids=["joined", "embedded data"],
)
def test_what_a_script_would_show_is_read_without_fetching_or_running_one(web, shown):
    web.serve(HOST, {"/": html(f'<h1>Kontakt</h1><p>E-Mail: {shown}</p><script src="/app.js"></script>')})
    assert visit(make_organization()).website_reason == ""
    assert mailboxes() == [INFO]
    assert "/app.js" not in web.paths(HOST)


def test_a_site_that_needs_javascript_says_so_and_offers_the_link(web, admin_client):
    web.serve(HOST, {"*": html('<div id="app"></div><script src="/app.js"></script>')})
    organization = visit(make_organization())
    assert (organization.website_status, organization.website_reason) == ("read", "needs_script")
    assert organization.next_visit_at > timezone.now() + timedelta(days=59)
    record = admin_client.get(record_url(organization)).text
    assert "only with JavaScript" in record
    assert f'<a href="https://{HOST}/" target="_blank" rel="noreferrer">Open the website' in record


def test_so_does_an_application_behind_a_plain_language_page(web):
    web.serve(
        HOST, {"/": html('<a href="/de/">Deutsch</a>'), "/de/": html('<div></div><script src="/app.js"></script>')}
    )
    assert visit(make_organization()).website_reason == "needs_script"


@pytest.mark.parametrize("inner", [NOTICE, html(PROSE)], ids=["details", "text"])
def test_javascript_is_not_blamed_where_the_site_shows_something(web, inner):
    web.serve(HOST, {"/": HOME + '<script src="/counter.js"></script>', "/impressum": inner})
    assert visit(make_organization()).website_reason == ""
