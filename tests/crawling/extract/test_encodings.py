import json
import re

import pytest

from crawling.extract.document import parse
from tests.crawling.extract.encoded import EMBEDDED, LINKED, MAILBOX, SHOWN, base64, script

URL = "https://buchnest.org/"


def application(data, body=""):
    return parse(f'<body>{body}<script type="application/json">{json.dumps(data)}</script>', URL)


@pytest.mark.parametrize("name", SHOWN)
def test_a_hidden_mailbox_stands_where_a_visitor_sees_it(name):
    assert parse(f"<p>Jörg: {SHOWN[name]} (privat)</p><p>Büro", URL).text == f"Jörg: {MAILBOX} (privat)\nBüro"


@pytest.mark.parametrize("name", LINKED)
def test_a_hidden_target_is_a_plain_link(name):
    [line] = parse(f"<p>Jörg: {LINKED[name]}</p>", URL).lines
    assert (line.text, line.direct) == ("Jörg: Schreiben", ((f"mailto:{MAILBOX}", "Schreiben"),))


@pytest.mark.parametrize("name", EMBEDDED)
def test_an_applications_data_is_its_text(name):
    document = parse(f"<body>{EMBEDDED[name]}", URL)
    assert (document.text, document.needs_script) == (f"email: {MAILBOX}", True)


@pytest.mark.parametrize("html", (SHOWN | LINKED | EMBEDDED).values(), ids=SHOWN | LINKED | EMBEDDED)
def test_only_the_decoded_mailbox_is_stored(html):
    markup = parse(f"<p>{html}</p>", URL).markup
    assert MAILBOX in markup
    assert set(re.findall(r' ([\w-]+)="', markup)) <= {"id", "href"}
    assert set(re.findall(r'href="([^"]*)', markup)) <= {f"mailto:{MAILBOX}"}
    assert "script>" not in markup.replace("noscript>", "")


@pytest.mark.parametrize(
    "html",
    [
        script("/*! slider, by ada@berg.org */ document.write('<b>')"),
        script("var owner = 'ada@berg.org'; document.write('<b>')"),
        script("function later() { document.write('ada@berg.org') }"),
        script("document.write('ada' + unknown + '@berg.org')"),
        script("var u = 'ada'; for (i = 0; i < 3; i++) { u += i } document.write(u + '@berg.org')"),
        "<p id=m></p>" + script("$('#m').on('click', () => { $('#m').text('ada@berg.org') })"),
        f'<form data-to="{base64("ada@berg.org")}"></form><img data-email="ada@berg.org">',
        '<a data-name="shop" data-domain="berg.org"></a><div data-email="ada@berg.org"></div>',
    ],
)
def test_what_no_visitor_sees_is_not_read(html):
    assert "@" not in parse(html, URL).markup


def test_each_object_is_a_block_that_begins_with_its_name():
    team = [{"email": "ada@buchnest.org", "id": "a 1", "name": "Ada Berg"}, {"name": "Ole", "phone": "0561765432"}]
    office = {"city": "Kassel", "street": "Am Markt 3", "zip": 34117, "body": "<p>Mo <b>bis</b> Fr<p>9 Uhr"}
    lines = application({"pageProps": {"team": team, "contact": office}}).lines
    assert [(line.text, line.card) for line in lines] == [
        *((text, "person") for text in ["team", "name: Ada Berg", "email: ada@buchnest.org"]),
        *((text, "person") for text in ["team", "name: Ole", "phone: 0561765432"]),
        *((text, "contact") for text in ["contact", "address: Am Markt 3, 34117 Kassel", "Mo bis Fr", "9 Uhr"]),
    ]
    assert lines[2].shared_depth > lines[3].shared_depth


@pytest.mark.parametrize(
    "data",
    [
        {"site": {"ownerEmail": "ada@berg.org", "author": {"name": "Ada Berg", "email": "ada@berg.org"}}},
        {"items": [{"__typename": "User", "email": "ada@berg.org"}]},
        {"report": "https://0a1b2c@o1.ingest.sentry.io/7", "note": "/*! slider, by ada@berg.org */"},
        {"form": {"placeholder": "ada@berg.org", "recipient": "ada@berg.org"}, "trackingId": "0561 765432"},
        [{"author": 1}, "ada@berg.org"],
    ],
)
def test_accounts_and_machinery_are_no_text(data):
    assert application(data).text == ""


def test_a_page_with_a_text_of_its_own_keeps_to_that():
    assert "@" not in application({"email": MAILBOX}, "<p>Wir sammeln Bücher für Schulen.</p>" * 9).text


@pytest.mark.parametrize(
    "html",
    [
        script("a = 'xx';" + "a = a + a;" * 1500 + "document.write(a)"),
        script("a = 9;" + "a = a + a;" * 1500 + "document.write(a)"),
        script("function f() {" + "f();" * 900 + "document.write('x') } f()"),
        script("document.write(" + "(" * 9000),
        script("document.write('x');" + "a=" * 9000),
        script("document.write('\\0\\ud83d\\x01')") + "\x01",
        script("location = '/\\ud83d'"),
        script("window.__STATE__ = " + '{"a":' * 9000),
        '<p {x="1" \x01="2" title="\x01" data-mailto-token="\U0010ffff" onclick="mail(\'\', \'\')">',
    ],
    ids=range(9),
)
def test_a_hostile_script_gives_little(html):
    document = parse(html, URL)
    assert len(f"{document.text}{document.refresh}".encode()) < 100
