from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawling.extract.document import parse
from crawling.extract.findings import conclude, read_page
from organizations.contacts import REASONS, explain_reasons
from organizations.values.finding import detail_spans
from organizations.values.types import Subject
from tests.crawling.extract.labelled import FOLDER, mistakes, sites, visit

SUBJECT = Subject("Buchnest", "Kassel", "DE", "association", "buchnest.org")
GERMAN = "<p>Wir sammeln gebrauchte Bücher und geben sie an die Schulen in der Region weiter, die uns darum bitten.</p>"
ENGLISH = "<p>We collect used books and pass them on to the schools of the region that ask us for them.</p>"


@pytest.fixture(scope="module", params=sites(), ids=lambda site: site["host"])
def site(request):
    return request.param


@pytest.fixture(scope="module")
def findings(site):
    return visit(site)


def findings_of(*pages, subject=SUBJECT):
    urls = [f"https://buchnest.org/{path}" for path in ("", "impressum", "kontakt")]
    return conclude([read_page(parse(html, url), subject) for html, url in zip(pages, urls, strict=False)], subject)


def test_it_makes_no_mistake_on_a_labelled_site_but_the_known_ones(site, findings):
    known = (FOLDER / "mistakes.txt").read_text(encoding="utf-8").splitlines()
    assert list(mistakes(site, findings)) == [line for line in known if line.startswith(f"{site['host']}: ")]


def test_it_finds_a_labelled_sites_notice_against_advertising(site, findings):
    assert bool(findings.no_advertising) == site.get("no_advertising", False)


def test_every_finding_can_be_explained_and_blanked_and_spills_nothing(site, findings):
    contacts = findings.contacts
    texts = "\n".join(parse(html, "https://a.org/").text for html in site["pages"].values())
    personal = {seen.spelling for found in contacts if found.verdict.personal for seen in found.sightings} - {""}
    for found in contacts:
        assert found.verdict.reasons and set(found.verdict.reasons) <= REASONS.keys()
        for seen in found.sightings:
            assert seen.spelling in texts
            assert found.verdict.personal or not any(spelling in seen.snippet for spelling in personal)


def test_the_reason_reads_as_a_phrase():
    (found,) = findings_of("", "<p>info@buchnest.org</p>").contacts
    assert (
        explain_reasons(found.verdict.reasons)
        == "role mailbox on the site's own domain, the only one that the site gives"
    )


def test_a_mailbox_may_bear_the_name_that_the_legal_notice_gives():
    notice = "<h1>Impressum</h1><p>Seitenwind e.V.<br>E-Mail: seitenwind2@gmail.com</p>"
    assert [found.verdict.personal for found in findings_of("", notice).contacts] == [False]


def test_a_snippet_holds_no_name():
    (found,) = findings_of("<p>Schreiben Sie an Ute Roth: vorstand@buchnest.org</p>").contacts
    assert found.sightings[0].snippet == "vorstand@buchnest.org"


def test_the_office_comes_before_the_webmaster():
    contacts = findings_of("<p>webmaster@buchnest.org, rechnung@buchnest.org</p>", "buero@buchnest.org").contacts
    assert contacts[0].value.text == "buero@buchnest.org"


def test_an_address_is_for_mail_or_only_for_meeting():
    contacts = findings_of(
        "<p>Treffpunkt: Ring 4, 34117 Kassel</p>", "<p>Buchnest<br>Postfach 12<br>34001 Kassel"
    ).contacts
    assert [(found.value.parts["street"], found.value.parts["use"]) for found in contacts] == [
        ("Postfach 12", "mail"),
        ("Ring 4", "meeting"),
    ]


def test_a_hamlet_is_no_meeting_place():
    (found,) = findings_of(
        "",
        "",
        "<h1>Contact</h1><p>Lieu-dit La Touche<br>12 route de Lohéac<br>35580 Guichen</p>",
        subject=replace(SUBJECT, city="Guichen", country="FR"),
    ).contacts
    assert found.value.parts["use"] == "mail"


def test_a_page_that_needs_javascript_tells_no_language():
    shell = '<html lang="en"><noscript>You need JavaScript for this app.</noscript><script src="a.js"></script>'
    assert findings_of(shell).languages == []


def test_spellings_of_one_value_on_several_pages_are_one_finding():
    (found,) = findings_of("<p>Lindenstr. 12 in Kassel</p>", "<p>Lindenstraße 12<br>34117 Kassel</p>").contacts
    assert (found.value.text, len(found.sightings)) == ("Lindenstraße 12, 34117 Kassel", 2)


def test_a_whatsapp_link_marks_its_number():
    (found,) = findings_of('<footer>0171 3920012 <a href="https://wa.me/491713920012">Chat</a></footer>').contacts
    assert found.value.parts == {"whatsapp": "yes"}


def test_the_contact_form_is_the_contact_pages_and_no_comment_form():
    comments, form = '<form id="commentform"><textarea></textarea></form>', "<form><textarea></textarea></form>"
    assert findings_of(comments, "<form><input type=email></form>").contacts == []
    assert [found.value.text for found in findings_of(form, "", form).contacts] == ["https://buchnest.org/kontakt"]


@pytest.mark.parametrize(
    ("pages", "languages"),
    [
        ([f'<html lang="en-US">{GERMAN}'], ["de"]),
        ([GERMAN * 3 + ENGLISH * 2], ["de", "en"]),
        ([GERMAN, ENGLISH * 9], ["de"]),
        (
            [GERMAN + '<a href="/fr/">Français</a><a href="https://other.org/">English</a><a href="/edv">IT</a>'],
            ["de", "fr"],
        ),
        (["<p>እንኳን ወደ ቤተ ክርስቲያናችን በደህና መጡ</p>"], ["am"]),
        (['<html lang="nl"><img src="a.png">'], ["nl"]),
    ],
)
def test_languages_come_from_the_text_and_the_links(pages, languages):
    assert findings_of(*pages).languages == languages


def test_the_summary_leaves_out_people_and_their_details():
    said = "Wir sammeln Bücher für Schulen. Gegründet hat uns Ute Roth. Rufen Sie an unter 0561 765432."
    assert findings_of(f'<meta name="description" content="{said}">').summary == "Wir sammeln Bücher für Schulen."


@pytest.mark.parametrize("sentence", ["Spenden nimmt Öhlenschläger entgegen.", "It was set up in memory of Oluwaseun."])
def test_the_summary_leaves_out_a_name_that_no_list_has(sentence):
    said = "Wir sammeln Bücher für Schulen."
    assert findings_of(f'<meta name="description" content="{said} {sentence}">').summary == said


def test_without_a_description_the_first_paragraph_is_the_summary():
    cookies = "<p>Diese Seite verwendet Cookies, damit wir sie für Sie so angenehm wie möglich gestalten können.</p>"
    assert findings_of(cookies + GERMAN).summary == GERMAN[3:-4]


@pytest.mark.parametrize(
    ("sentence", "is_notice"),
    [
        ("Die Nutzung dieser Kontaktdaten für Werbung ist untersagt.", True),
        ("Wir behalten uns rechtliche Schritte bei unverlangter Zusendung von Werbeinformationen vor.", True),
        ("We do not accept unsolicited marketing at these addresses.", True),
        ("Toute utilisation de ces coordonnées à des fins de prospection est interdite.", True),
        ("Pas de démarchage commercial, merci.", True),
        ("Sie können der Nutzung Ihrer Kontaktdaten für Werbung widersprechen.", False),
        ("We will never pass on your contact details for marketing, which the law does prohibit.", False),
        ("Einer Nutzung unserer Daten zu Werbezwecken wird widersprochen.", True),
        ("Please do not use this address for marketing.", True),
        ("Nous ne souhaitons pas recevoir de publicité.", True),
        ("Wir verwenden keine Werbe-Cookies.", False),
        ("Members must not post unsolicited advertising in the forum.", False),
    ],
)
def test_it_finds_the_notice_against_advertising(sentence, is_notice):
    assert findings_of("", f"<p>Alles ohne Gewähr. {sentence}</p>").no_advertising == (sentence if is_notice else "")


def test_the_hosts_legal_form_is_not_ours():
    assert findings_of("", "<h1>Impressum</h1><p>Buchnest</p><h2>Hosting</h2><p>Wolke GmbH</p>").legal_form == ""


def test_a_number_is_read_by_the_domains_country_where_the_list_gives_none():
    subject = Subject("Buchnest", scope="buchnest.be")
    (found,) = conclude([read_page(parse("Tél. 02 511 12 34", "https://buchnest.be/"), subject)], subject).contacts
    assert found.value.text == "+3225111234"


def test_of_a_very_long_page_the_beginning_and_the_end_are_read():
    html = "<p>info@buchnest.org</p>" + "<p>1 @ 12345 Kassel</p>" * 12_000 + "<footer>Tel. 0561 765432</footer>"
    assert {found.value.text for found in findings_of(html).contacts} >= {"info@buchnest.org", "+49561765432"}


BITS = """<p> </p> <div> </div> <br> <td> <tr> <th> <h2> </h2> <b> </b> <footer> <pre> </a> <hr> @ . , : ( ) / - + 0 12
    0561 765432 34117 Kassel Nairobi Ring rue Box VR Tel Fax Ute Roth c/o info buchnest.org (at) e.V. LS1 4AB Street İ ½
    <a/href=mailto:a@b.de> <a/href=tel:0561765432> <a/href=//facebook.com/nest> <a/href=//wa.me/254722418930> <img>"""
pages = st.lists(st.sampled_from([*BITS.split(), " ", " ", " ", "\n", "ß", "…"]), max_size=80).map(" ".join)


@given(pages | st.text(), st.sampled_from(["DE", "GB", "KE", "IE", ""]), st.sampled_from(["", " ", "Kassel"]))
def test_any_markup_is_read_and_its_spellings_stand_in_the_text(html, country, city):
    subject = Subject("Buchnest", city, country)
    text = parse(html, "https://buchnest.org/").text
    assert all(
        seen.spelling in text for found in findings_of(html, subject=subject).contacts for seen in found.sightings
    )
    edges = [edge for start, end, _ in detail_spans(text, country) for edge in (start, end)]
    assert edges == sorted(edges)


def test_a_caller_who_has_a_summary_can_do_without_another():
    text = "Wir sammeln gebrauchte Bücher und geben sie an Schulen weiter."
    document = parse(f'<meta name="description" content="{text}">', "https://buchnest.org/")
    assert read_page(document, Subject("Buchnest")).summary == text
    assert read_page(document, Subject("Buchnest"), with_summary=False).summary == ""
