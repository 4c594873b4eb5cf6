from urllib.parse import urljoin

import pytest

from crawling.extract.document import parse
from crawling.extract.markup import tree
from crawling.extract.purpose import purpose_of

URL = "https://buchnest.org/verein/index.html"


def test_the_text_has_a_line_for_each_block_and_nothing_unseen():
    html = """<title> Buch  nest </title><style>p{}</style><h1>Bü<b>ch</b>er</h1><script>x()</script>
        <table><tr><td>a<td>b</table><p>c<br>d&nbsp; e</p><select><option>f</select><pre>g\nh</pre>"""
    document = parse(html, URL)
    assert (document.title, document.text) == ("Buch nest", "Bücher\na\nb\nc\nd e\ng\nh")


def test_it_reads_on_after_a_stray_closing_tag_and_deep_nesting():
    assert parse("<p>a</p></body></html><p>b</p>" + "<font>" * 400 + "c", URL).text == "a\nb\nc"


def test_it_reads_a_page_that_leaves_out_head_and_body():
    assert parse("<!doctype html><title>T</title><nav>a</nav><article><p>b</p></article>", URL).text == "a\nb"


def test_links_are_absolute_and_named():
    html = """<base href="/de/"><a href="kontakt"><img alt="Kontakt"></a><a href="/a/../b" title="Mehr">B</a>
        <a href="mailto:a@b.de">c</a><a href="javascript:x()">d</a><a href="http://[">e</a>
        <map><area href="//x.org/f" alt="F"></map>"""
    assert [link[:2] for link in parse(html, URL).links] == [
        ("https://buchnest.org/de/kontakt", "Kontakt"),
        ("https://buchnest.org/b", "B Mehr"),
        ("https://x.org/f", "F"),
    ]


def test_it_notes_frames_refresh_and_meta():
    html = """<meta http-equiv="Refresh" content="0; URL='neu.html'"><meta property="OG:Title" content="Nest">
        <frameset><frame src="menu.htm"><noframes><p>Hallo</p></noframes></frameset>"""
    document = parse(html, URL)
    assert document.is_frameset
    assert document.frames == ["https://buchnest.org/verein/menu.htm"]
    assert document.refresh == "https://buchnest.org/verein/neu.html"
    assert (document.meta, document.text) == ({"og:title": "Nest"}, "Hallo")


def test_json_ld_is_flattened():
    html = '<script type="application/ld+json">{"@graph": [{"@type": "NGO", "founder": {"@type": "Person"}}]}</script>'
    assert [(node["@type"], node.get("@parent")) for node in parse(html, URL).json_ld] == [
        ("NGO", None),
        ("Person", "/founder"),
    ]


@pytest.mark.parametrize("html", ["", " ", "\0", "<!-- -->", "<?xml version='1.0' encoding='latin-1'?>", "<"])
def test_an_empty_page_is_a_document_too(html):
    assert parse(html, URL).links == []
    assert tree(html).tag == "html"


@pytest.mark.parametrize(
    ("path", "text", "purpose"),
    [
        ("/mentions-l%C3%A9gales/", "", "legal"),
        ("/index.php?page=impressum", "", "legal"),
        ("/?p=12", "Nous écrire", "contact"),
        ("/kontakt/index.html", "✉", "contact"),
        ("/over-ons", "Lees meer", "about"),
        ("/impressum.pdf", "Impressum", ""),
        ("/news/7", "Wie unser Kontakt zur Schule in Gulu vor zehn Jahren begann", ""),
        ("/", "Start", ""),
    ],
)
def test_a_links_purpose_comes_from_its_address_or_text(path, text, purpose):
    assert purpose_of(f"https://kontakt.example{path}", text)[0] == purpose


def test_the_bare_word_is_stronger_than_a_phrase_and_that_than_a_weak_word():
    strengths = [purpose_of("https://a.org/7", text)[1] for text in ("Kontakt", "Kontakt zu Projekt 7", "Anfahrt")]
    assert strengths == sorted(set(strengths), reverse=True)


@pytest.mark.parametrize("base", ["https://buchnest.org", "https://buchnest.org/verein/index.html?seite=2#oben"])
@pytest.mark.parametrize(
    "href", ["/", "/a/b.html", "a/", "a?b=1#c", "?b=1", "#c", "a?", "../a", "a/./b", "//x.org/a", "http://x.org/a?b"]
)
def test_a_link_leads_where_urllib_says(base, href):
    assert [link.url for link in parse(f'<a href="{href}">b</a>', base).links] == [urljoin(base, href)]
