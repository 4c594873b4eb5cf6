import gc
import tracemalloc

import pytest
from lxml import etree

from crawling.extract import document as documents
from crawling.extract import encodings, layout, limits, mentions
from crawling.extract.document import Document, parse
from crawling.extract.findings import conclude, read_page
from crawling.extract.layout import Line
from organizations.values.types import Subject
from tests.crawling.extract.encoded import EMBEDDED, LINKED, SHOWN

URL = "https://buchnest.org/"
SUBJECT = Subject("Buchnest e.V.", "Kassel", "DE", "association", "buchnest.org")
FIRST, LAST = "<p>info@buchnest.org</p>", "<p>presse@buchnest.org</p>"


def mailboxes(document):
    return {found.value.text for found in conclude([read_page(document, SUBJECT)], SUBJECT).contacts}


def test_a_heavy_page_of_a_site_builder_is_read_whole():
    block = '<div class="row" id="a" style="margin:0"><p><a href="/news">Neues</a></p></div>'
    script = f"<script>{'if (a<b) c = `<i d e f>`;' * 50_000}</script>"
    document = parse(FIRST + script + block * 5000 + LAST, URL)
    assert not document.is_cut
    assert len(document.links) == 5000
    assert mailboxes(document) == {"info@buchnest.org", "presse@buchnest.org"}


@pytest.mark.parametrize(
    "excess",
    [
        "<hr>" * 200_000,
        "<p a b c d e f g h i>" * 20_000,
        f"<p {' '.join(f'a{number}' for number in range(30_000))}>",
        "<div>" * 3000,
    ],
    ids=["elements", "attributes", "attributes of one element", "depth"],
)
def test_a_page_that_holds_too_much_is_read_up_to_there_and_says_so(excess):
    document = parse(FIRST + excess + LAST, URL)
    assert document.is_cut
    assert mailboxes(document) == {"info@buchnest.org"}


def test_a_page_is_not_cut_within_a_value(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NODES", 2000)
    document = parse("<p>info@buchnest.community" * 10_000, URL)
    assert document.is_cut
    assert set(document.text.split()) == {"info@buchnest.community"}


def test_links_do_not_multiply_a_long_base_address():
    document = parse(f"<base href='/{'a' * 900}/'>" + "<a href=b>c</a><frame src=d>" * 5000, URL)
    assert document.is_cut
    assert 0 < sum(len(link.url) for link in document.links) < 1.01 * documents.MAX_COPIES_OF_BASE
    assert len(document.frames) == documents.MAX_FRAMES


@pytest.mark.parametrize("start", ["/", "", "https://buchnest.org/"])
def test_an_endless_link_is_ignored(start):
    assert [link.text for link in parse(f"<a href='{start}{'a' * 6000}'>b</a><a href=/c>d</a>", URL).links] == ["d"]


def test_escaping_does_not_swell_the_stored_markup():
    document = parse("&" * 1_000_000, URL)
    assert (len(document.markup), document.is_cut) == (documents.MAX_MARKUP, True)


@pytest.mark.parametrize(("count", "is_cut"), [(3, False), (4, True)])
def test_a_page_with_too_many_encoded_mailboxes_is_cut(monkeypatch, count, is_cut):
    monkeypatch.setattr(encodings, "MAX_DECODED", 3)
    document = parse('<p><span data-email="info@buchnest.org"></span>' * count, URL)
    assert (document.text.count("@"), document.is_cut) == (3, is_cut)


def test_endless_preformatted_text_loses_its_breaks_and_no_words(monkeypatch):
    monkeypatch.setattr(layout, "MAX_PREFORMATTED_LINES", 2)
    assert parse("<pre>a\nb\nc\nd</pre>", URL).text == "a\nb\nc d"


def test_of_many_direct_links_the_first_and_the_last_are_read(monkeypatch):
    monkeypatch.setattr(mentions, "MAX_DIRECT_LINKS", 2)
    html = "".join(f"<p><a href=mailto:{name}@buchnest.org>Post</a>" for name in ("info", "kasse", "presse"))
    assert mailboxes(parse(html, URL)) == {"info@buchnest.org", "presse@buchnest.org"}


def test_json_ld_does_not_multiply_a_long_key():
    html = f'<script type="application/ld+json">{{"{"a" * 5000}": [{"{}," * 5000} 1]}}</script>'
    nodes = parse(html, URL).json_ld
    assert len(nodes) == documents.MAX_JSON_NODES
    assert len(nodes[-1]["@parent"]) == 1 + documents.MAX_JSON_KEY


def test_a_page_is_freed_without_the_garbage_collector():
    def page_objects():
        return sum(type(one) in (Document, Line, etree._Element) for one in gc.get_objects())

    html = "<footer class=contact>" + "".join((SHOWN | LINKED | EMBEDDED).values()) + " " * limits.ALWAYS_AFFORDABLE
    gc.collect()
    gc.disable()
    try:
        before = page_objects()
        reading = read_page(parse(html, URL), SUBJECT)
        assert reading.evidence
        assert page_objects() == before
    finally:
        gc.enable()


def test_neither_a_reading_nor_a_cache_keeps_a_pages_text():
    def read(letter):
        word = letter * 300_000
        state = f'<script type="application/json">{{"{word}": "{word} b"}}</script>'
        return read_page(parse(f"{state}<a class={word} href={word} title={word}>Tel. 0561 7654321</a>", URL), SUBJECT)

    read("x")  # loads the lists of words
    tracemalloc.start()
    try:
        reading = read("y")
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert reading.evidence
    assert kept < 200_000
