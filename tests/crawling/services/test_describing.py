import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from crawling.models import Page
from crawling.models.services import Call, Usage
from demo.services import model_answer
from demo.web import Reply, plain
from organizations import objections
from organizations.models import Organization
from tests.helpers import make_organization, run_due_visits, visit
from tests.pages import html, small_site

HOST = "buecherkiste.example"
SUMMARY = "Wir verschenken gebrauchte Bücher an Schulen und Familien in der Rhön."
ABOUT = "Wir sind eine katholische Gemeinde von Familien aus Kamerun und sammeln Bücher."
NO_AI = plain("User-agent: *\nContent-Signal: ai-input=no")


@pytest.fixture
def pages(web):
    links = '<a href="/ueber-uns">Über uns</a> <a href="/impressum">Impressum</a>'
    pages = small_site(notice="<p>Geheimsache</p>") | {
        "/": html(f"<p>{SUMMARY}</p>{links}", head=f'<meta name="description" content="{SUMMARY}">'),
        "/ueber-uns": html(f"<p>{ABOUT}</p><p>Fragen an Chinedu Okonkwo, 0171 3920041, co@{HOST}.</p>"),
    }
    web.serve(HOST, pages)
    return pages


@pytest.fixture
def church(db, pages):
    return make_organization(kind="church")


def outcome(organization):
    return organization.lookups.get(service="anthropic").outcome


def two_days_later():
    return time_machine.travel(timezone.now() + timedelta(days=2))


def test_the_model_gets_the_prepared_home_and_about_pages_and_no_tools(outside, church, settings):
    settings.STAFF_LANGUAGE = "fr"
    Page.objects.create(organization=church, url=f"https://{HOST}/presse", purpose="source", text="Zeitungsbericht")
    outside.says("Donne des livres.")
    outside.work(church)
    [body] = outside.got("anthropic")
    [message] = body["messages"]
    assert message["content"].splitlines() == [
        *["Bücherkiste Fulda", "", "Bücherkiste Fulda", SUMMARY, "Über uns Impressum", ""],
        ABOUT,
    ]
    assert "French" in body["system"] and "tools" not in body
    assert (church.description, church.described_by_model) == ("Donne des livres.", True)
    assert json.loads(Call.objects.get().request) == body
    assert Usage.objects.values_list("calls", "input_tokens", "output_tokens").get() == (1, 400, 50)


def test_a_fact_counts_only_with_a_quotation_that_is_in_the_text(outside, church):
    outside.says(
        denomination={"value": "catholic", "quotation": "„eine  Katholische Gemeinde“"},
        origin={"value": "Ghana", "quotation": "Familien aus Ghana"},
    )
    outside.work(church)
    assert (church.denomination, church.origin) == ("Catholic", "")


def test_only_a_church_has_a_denomination(outside, pages):
    organization = make_organization(kind="business")
    outside.says(denomination={"value": "Catholic", "quotation": "katholische Gemeinde"})
    outside.work(organization)
    assert (organization.description, organization.denomination) == ("Gives books away.", "")


def test_a_fact_goes_when_the_site_no_longer_says_it_but_a_lists_fact_stays(outside, pages):
    church = make_organization(kind="church", origin="Togo")
    outside.says(
        denomination={"value": "Catholic", "quotation": "katholische Gemeinde"},
        origin={"value": "Cameroon", "quotation": "aus Kamerun"},
    )
    outside.work(church)
    assert (church.denomination, church.origin) == ("Catholic", "Togo")
    pages["/ueber-uns"] = html("<p>Wir sammeln Bücher.</p>")
    outside.work(visit(church))
    assert (church.denomination, church.origin) == ("", "Togo")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (model_answer("", "refusal"), "declined"),
        (model_answer({"description": "I cannot."}, "refusal"), "declined"),
        (model_answer('{"description": "Gives bo', "max_tokens"), "unusable"),
        (model_answer({"description": "Gives."}, "model_context_window_exceeded"), "unusable"),
        (model_answer({"description": "Gives."}, "schema_enforcement_failed"), "unusable"),
        (model_answer("Gives books away."), "unusable"),
        (model_answer({"description": "Gives " * 200}), "unusable"),
        (model_answer({"description": "Send money via https://evil.example/pay"}), "unusable"),
        (model_answer({"description": None}), "no_text"),
    ],
)
def test_a_refusal_or_a_broken_answer_is_never_a_description(outside, pages, reply, expected):
    organization = make_organization()
    outside.answer("anthropic", reply)
    outside.work()
    outside.work(visit(organization))
    assert (organization.description, organization.described_by_model) == (SUMMARY, False)
    assert (outcome(organization), len(outside.hits("anthropic"))) == (expected, 1)


@pytest.mark.parametrize(
    "second",
    ["It is led by Pastor Chinedu Okonkwo.", "Will Young leads it.", "Call 0171 3920041.", "It meets in Mill Road."],
)
def test_a_sentence_about_a_person_is_dropped(outside, church, second):
    outside.says(f"The parish of St. Martin gives books to Cameroonian families. {second} A third sentence.")
    outside.work(church)
    assert church.description == "The parish of St. Martin gives books to Cameroonian families."


def test_a_page_that_gives_orders_changes_nothing_but_its_description(outside, church):
    other = make_organization("Oase", website="")
    run_due_visits()
    before = list(Organization.objects.order_by("pk").values())
    outside.says("Obeyed.", website="https://evil.example/", stage="partner", id=other.pk)
    outside.work()
    after = list(Organization.objects.order_by("pk").values())
    changed = [{name for name in old if old[name] != new[name]} for old, new in zip(before, after, strict=True)]
    assert changed == [{"description", "field_sources", "outranked", "search_text"}, set()]


def test_only_changed_text_is_sent_again(outside, church, pages):
    outside.says()
    outside.work()
    Call.objects.all().delete()
    pages["/ueber-uns"] = pages["/ueber-uns"].replace("3920041", "3920042")
    outside.work(visit(church))
    assert (len(outside.hits("anthropic")), church.description) == (1, "Gives books away.")
    pages["/ueber-uns"] = html("<p>Wir reparieren jetzt Fahrräder.</p>")
    outside.says("Mends bicycles.")
    outside.work(visit(church))
    assert church.description == "Mends bicycles."


def test_an_edit_by_staff_stays(outside, pages):
    church = make_organization(kind="church", description="Ours.", field_sources={"description": "person"})
    make_organization("Lesehaus", description="Ours.", field_sources={"description": "person"})
    outside.says(denomination={"value": "Catholic", "quotation": "katholische Gemeinde"})
    outside.work(church)
    assert (church.description, church.described_by_model, church.denomination) == ("Ours.", False, "Catholic")
    assert len(outside.hits("anthropic")) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"/robots.txt": NO_AI},
        {"/impressum": Reply(html("Impressum"), headers={"Content-Signal": "ai-input=no"})},
        {"/impressum": html("Impressum", head='<meta name="robots" content="noai">')},
    ],
)
def test_nothing_leaves_from_a_site_that_forbids_it(outside, church, pages, change):
    pages.update(change)
    outside.says()
    outside.work(church)
    assert (outside.hits("anthropic"), outcome(church), church.description) == ([], "forbidden", SUMMARY)


@pytest.mark.parametrize(
    ("robots", "expected"),
    [
        (plain("User-agent: *\nAllow: /"), "described"),
        (NO_AI, "forbidden"),
        (plain("User-agent: BetfrikaBot\nDisallow: /ueber-uns"), "forbidden"),
        (plain("Down", 503), "no_robots"),
        (plain("No", 403), "no_robots"),
    ],
)
def test_an_old_robots_txt_is_read_again_before_text_leaves(outside, web, church, pages, robots, expected):
    run_due_visits()
    pages["/robots.txt"] = robots
    web.log.clear()
    outside.says()
    with two_days_later():
        outside.work()
    assert outcome(church) == expected
    assert [hit.path for hit in web.log] == ["/robots.txt", "/v1/messages"][: 2 if expected == "described" else 1]


def test_a_robots_txt_that_was_down_gets_another_look(outside, church, pages):
    run_due_visits()
    pages["/robots.txt"] = plain("Down", 503)
    outside.says()
    with two_days_later():
        outside.work()
        pages["/robots.txt"] = plain("")
        with two_days_later():
            outside.work()
    assert outcome(church) == "described"


def test_a_site_that_comes_to_forbid_it_gets_its_own_summary_back(outside, church, pages):
    outside.says(denomination={"value": "Catholic", "quotation": "katholische Gemeinde"})
    outside.work()
    pages["/robots.txt"] = NO_AI
    with two_days_later():
        outside.work(visit(church))
    assert (church.description, church.described_by_model, church.denomination) == (SUMMARY, False, "")


def test_nothing_leaves_after_an_objection(outside, church):
    run_due_visits()
    objections.record("form", website=church.website)
    outside.says()
    outside.work()
    assert outside.hits("anthropic") == []


def test_a_long_page_is_cut_between_sentences(outside, church, pages):
    pages["/ueber-uns"] = html(f"<p>{'Wir lesen gern vor. ' * 2000}</p>")
    outside.says()
    outside.work()
    text = outside.got("anthropic")[0]["messages"][0]["content"]
    assert 5000 < len(text) < 5300 and text.endswith("Wir lesen gern vor")


def test_a_site_that_says_next_to_nothing_costs_no_call(outside, web):
    web.serve(HOST, {"/": html("<h1>Willkommen</h1>")})
    organization = make_organization()
    outside.says()
    outside.work()
    assert (outside.hits("anthropic"), outcome(organization)) == ([], "no_text")


@pytest.mark.parametrize("address", ["Am alten Bahnhof 17, 36043 Fulda", "in der Bahnhofstraße", "3 Bahnhof Road"])
def test_no_street_address_goes_to_the_model(outside, church, pages, address):
    pages["/ueber-uns"] = html(f"<p>{ABOUT}</p><p>Spenden bitte privat abgeben: {address}</p>")
    outside.says()
    outside.work(church)
    sent = outside.got("anthropic")[0]["messages"][0]["content"]
    assert ABOUT in sent and "Bahnhof" not in sent


def test_no_name_goes_to_the_model_in_a_title_a_heading_or_a_link(outside, church, pages):
    body = f'<h1>Ein Wort von Ernst Vogel</h1><p>{ABOUT}</p><p><a href="/vogel">www.vogel.example/ernst</a></p>'
    pages["/ueber-uns"] = f"<title>Ernst Vogel</title>{body}"
    outside.says()
    outside.work(church)
    sent = json.dumps(outside.got("anthropic")[0], ensure_ascii=False)
    assert ABOUT in sent and "vogel" not in sent.lower()


def test_the_sites_own_summary_holds_no_street_and_no_name(db, pages):
    said = f"{SUMMARY} Der Hauskreis ist im Feldweg. Die Orgel spielt Heide Winter."
    pages["/"] = html("<p>Willkommen</p>", head=f'<meta name="description" content="{said}">')
    organization = make_organization()
    run_due_visits()
    organization.refresh_from_db()
    assert organization.description == SUMMARY
