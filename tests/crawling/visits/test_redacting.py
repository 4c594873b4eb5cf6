"""Erasing and keeping out recognize the same spellings."""

import pytest

from betfrika.lib.hashing import digest
from crawling.models import Page
from crawling.visits.erased import redact_pages
from organizations.models import Forgotten, Organization
from organizations.values.normalize import normalize
from tests.crawling.extract.encoded import EMBEDDED, LINKED, MAILBOX, SHOWN
from tests.helpers import erase, make_organization, visit
from tests.pages import html
from tests.privacy.leftovers import tables_holding
from tests.privacy.spellings import SPELLINGS

pytestmark = pytest.mark.django_db


def stored(text, html="<p></p>", **record):
    page = Page(text=text, html=html)
    redact_pages([page], Organization(**record))
    return page.text, page.html


@pytest.mark.parametrize("country", ["", "BE", "DE"])
@pytest.mark.parametrize(("erased", "spelling"), SPELLINGS)
def test_what_erasure_takes_from_a_page_is_kept_out_of_the_next(erased, spelling, country):
    page = Page.objects.create(text=f"Fragen an {spelling}; danke")
    erase(erased)
    page.refresh_from_db()
    assert "[…]" in page.text
    assert stored(f"Fragen an {spelling}; danke", country=country) == (page.text, "")


@pytest.mark.parametrize("spelling", ["jva (at) post.example", "0170/5550123"])
def test_what_has_expired_is_redacted_by_its_hash(spelling):
    values = [digest("email", "jva@post.example"), digest("phone", "+491705550123")]
    Forgotten.objects.bulk_create(Forgotten(digest=one) for one in values)
    assert stored(f"Fragen an {spelling}; danke", country="DE") == ("Fragen an […]; danke", "")


@pytest.mark.parametrize("markup", ['<img alt="J&ouml;rg van Aalst">', '<a href="mailto:jva%40post.example">'])
def test_markup_that_hides_it_is_not_kept(markup):
    erase("Jörg van Aalst"), erase(normalize("email", "jva@post.example"))
    assert stored("Willkommen", markup) == ("Willkommen", "")


def test_other_people_and_the_markup_stay():
    erase("Jörg van Aalst"), erase(normalize("address", "Ulmenweg 12, 36037 Fulda", "DE"))
    text = "Anna van Aalst, Ulmenweg 14 in Fulda. Ulmenweg 12, 34117 Kassel"
    assert stored(text) == (text, "<p></p>")


def test_in_its_own_town_an_erased_street_needs_no_postcode():
    erase(normalize("address", "Ulmenweg 12, 36037 Fulda", "DE"))
    assert stored("Abholung im Ulmenweg 12", city="Fulda")[0] == "Abholung im […]"


def test_a_snippet_keeps_no_stump():
    erase(normalize("phone", "+491705550123")), erase(normalize("email", "jva@post.example"))
    erased = redact_pages([Page(text="0170 555 0123, Büro 0661 4802, privat jva@post.example")], None)
    assert erased.from_excerpt("555 0123, Büro 0661 4802, privat jva@post.ex…") == "[…], Büro 0661 4802, privat […]"


@pytest.mark.parametrize("markup", (SHOWN | LINKED | EMBEDDED).values(), ids=SHOWN | LINKED | EMBEDDED)
def test_a_mailbox_that_was_decoded_is_erased_and_stays_away(web, markup):
    web.serve("buecherkiste.example", {"/": html(f"<h1>Bücherkiste</h1><p>Jörg van Aalst: {markup}</p>")})
    organization = visit(make_organization())
    assert organization.contacts.get(kind="email").text == MAILBOX
    assert MAILBOX in organization.pages.get().html
    erase(normalize("email", MAILBOX))
    assert (tables_holding(MAILBOX), [page.html for page in Page.objects.all() if page.html]) == (set(), [])
    visit(organization)
    assert (tables_holding(MAILBOX), [page.html for page in Page.objects.all() if page.html]) == (set(), [])
