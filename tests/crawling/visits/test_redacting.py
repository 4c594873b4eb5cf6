import pytest

from betfrika.lib.hashing import digest
from crawling.models import Page
from crawling.visits.storing import _redact_snippet, redact_pages
from organizations.models import Forgotten
from organizations.redacting import phrase_digest
from organizations.values.keys import phrase_words

pytestmark = pytest.mark.django_db


def stored(text, html="<p></p>"):
    page = Page(text=text, html=html)
    redact_pages([page], "DE")
    return page.text, page.html


@pytest.fixture
def erased():
    names = [phrase_digest(phrase_words(name)) for name in ("Jörg van Aalst", "Ulmenweg 12")]
    values = [digest("email", "jva@post.example"), digest("phone", "+491705550123")]
    Forgotten.objects.bulk_create(Forgotten(digest=one) for one in [*names, *values])


@pytest.mark.parametrize(
    "spelling", ["JOERG VAN AALST", "Aalst, Jörg van", "12 Ulmenweg", "jva (at) post.example", "0170/5550123"]
)
def test_what_was_erased_is_blanked_by_its_hash(erased, spelling):
    assert stored(f"Fragen an {spelling}; danke") == ("Fragen an […]; danke", "")


@pytest.mark.parametrize("markup", ['<img alt="J&ouml;rg van Aalst">', "<!-- jva@post.example -->"])
def test_markup_that_hides_it_is_not_kept(erased, markup):
    assert stored("Willkommen", markup) == ("Willkommen", "")


def test_other_people_and_the_markup_stay(erased):
    assert stored("Anna van Aalst, Ulmenweg 14") == ("Anna van Aalst, Ulmenweg 14", "<p></p>")


def test_with_nothing_erased_it_only_asks_whether_anything_is(django_assert_num_queries):
    with django_assert_num_queries(2):
        stored("info@post.example")


def test_a_snippet_keeps_no_stump():
    assert _redact_snippet("555 0123, Büro 0661 4802, privat jva@post.ex…", ["0170 555 0123", "jva@post.example"]) == (
        "[…], Büro 0661 4802, privat […]"
    )
