import json

import pytest
from django.core.management import call_command

from betfrika import policy
from betfrika.lib.hashing import digest
from crawling.models import Page
from crawling.visits import sources
from demo.web import Reply, plain, redirect
from organizations import objections
from organizations.models import Forgotten
from tests.helpers import make_organization, run_due_visits
from tests.pages import html

pytestmark = pytest.mark.django_db
PAPER = "zeitung.example"
ARTICLE = html(
    '<nav><a href="/sport">Sport</a></nav><p>Die Bücherkiste sucht Regale: erika@post.example</p><p>Wetter</p>'
)


@pytest.fixture
def read(capsys, transactional_db):
    def run(*paths):
        call_command("read_sources", "--name", "Bücherkiste Fulda", "--json", *(PAPER + path for path in paths))
        return json.loads(capsys.readouterr().out)["sources"]

    return run


def test_it_shows_the_passages_masked_follows_no_link_and_takes_no_detail(web, read):
    organization = make_organization(website="")
    web.serve(PAPER, {"/a": ARTICLE, "/b.txt": plain("Dank an die\nBücherkiste.\n\nEnde")})
    article, note = read("/a", "/b.txt")
    assert article["text"] == "Die Bücherkiste sucht Regale: •••••\nWetter"
    assert (article["passages"], note["passages"]) == (
        ["Die Bücherkiste sucht Regale: •••••"],
        ["Dank an die Bücherkiste."],
    )
    assert web.paths(PAPER) == ["/robots.txt", "/a", "/b.txt"]
    assert not organization.contacts.exists()
    assert [(page.purpose, page.html) for page in organization.pages.all()] == [("source", "")] * 2


def test_it_reads_twenty_pages_a_run(web, read):
    web.serve(PAPER, {"*": ARTICLE})
    statuses = [one["status"] for one in read(*(f"/{number}" for number in range(22)))]
    assert statuses == ["read"] * policy.MAX_SOURCE_PAGES + ["skipped"] * 2
    assert len(web.log) == policy.MAX_SOURCE_PAGES + 1
    assert not Page.objects.exists()


def test_it_says_why_a_source_was_not_read(web, read):
    paid = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": "False"}</script>'
    pages = {
        "/report": Reply(b"%PDF-1.4", content_type="application/pdf"),
        "/mislabelled": Reply(b"%PDF-1.4", content_type="text/plain"),
        "/members": redirect("/login?next=members"),
        "/paid": html("<p>Secret</p>", head=paid),
        "/gone": Reply(status=404),
        "/no": Reply(status=403),
    }
    web.serve(PAPER, {"/robots.txt": plain("User-agent: *\nDisallow: /closed"), **pages})
    found = read("/report.pdf", "/closed", *pages, "/after-the-refusal")
    expected = "unsupported disallowed unsupported unsupported refused refused unreachable refused refused"
    assert [one["status"] for one in found] == expected.split()
    assert all(one["reason"] and not one["text"] for one in found)
    assert web.paths(PAPER) == ["/robots.txt", *pages]


def test_two_addresses_of_one_page_are_read_once(web, read):
    web.serve(PAPER, {"/a": ARTICLE, "/short": redirect("/a")})
    assert {one["text"][:15] for one in read("/a", "/short", "/a")} == {"Die Bücherkiste"}
    assert web.paths(PAPER) == ["/robots.txt", "/a", "/short"]


def test_an_erased_value_is_blanked_before_the_page_is_stored(web):
    Forgotten.objects.create(digest=digest("email", "erika@post.example"))
    web.serve(PAPER, {"/a": ARTICLE})
    sources.request([f"https://{PAPER}/a"], make_organization(website=""))
    run_due_visits()
    assert Page.objects.get().text == "Die Bücherkiste sucht Regale: […]\nWetter"


def test_nothing_is_read_about_an_organization_that_objected(web, read):
    objections.record("form", organizations=[make_organization()])
    assert [one["status"] for one in read("/a")] == ["disallowed"]
    assert not web.log
