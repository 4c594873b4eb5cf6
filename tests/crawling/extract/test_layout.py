import pytest

from crawling.extract.document import parse


def line_in(html):
    [line] = [line for line in parse(html, "https://buchnest.org/").lines if "X" in line.text]
    return line


@pytest.mark.parametrize(
    ("html", "card"),
    [
        ("<div class='col team-member'><p>X", "person"),
        ("<div class=staffCard><p>X", "person"),
        ("<a class=vorstand-card href=/a><p>X</p></a>", "person"),
        ("<div class=contact><div class=contact-person>X", "person"),
        ("<div class=team-member><address>X", "person"),
        ("<div itemtype='https://schema.org/Person'>X", "person"),
        ("<div class=vcard><b class=fn>Ute</b><p>X", "person"),
        ("<p>Von <span class=author>X</span> am Montag", "person"),
        ("<div class=vcard><b class='fn org'>Buchnest</b><p>X", "contact"),
        ("<address>X", "contact"),
        ("<div id=kontakt><ul><li>X", "contact"),
        ("<div class=footer-contact-info>X", "contact"),
        ("<div class=person>Ute</div>X", ""),
        ("<body class=author><div class='become-member contact-form page-contact'><i class=bi-person></i>X", ""),
    ],
)
def test_a_line_knows_its_card(html, card):
    assert line_in(html).card == card


@pytest.mark.parametrize(
    ("html", "zone"),
    [
        ("<div id=foot>X", "footer"),
        ("<div class=site-info>X", "footer"),
        ("<div class=footer_left>X", "footer"),
        ("<div id=SITE_FOOTER>X", "footer"),
        ("<div class=et-footer>X", "footer"),
        ("<p class=copyright>X", "footer"),
        ("<div role=contentinfo>X", "footer"),
        ("<main><h1>a</h1><footer>X</footer></main>", "footer"),
        ("<main><footer>X</footer><h2>a</h2></main>", "main"),
        ("<article><footer>X</footer></article>", "main"),
        ("<blockquote><footer>X</footer></blockquote>", ""),
        ("<div class=card-footer>X", ""),
        ("<p class=copyright>X</p><h2>a</h2>", ""),
        ("<div class=footer-push><h1>X</h1></div>", ""),
    ],
)
def test_it_tells_the_sites_footer(html, zone):
    assert line_in(html).zone == zone


def test_a_passage_that_is_styled_as_a_block_has_its_own_line():
    assert line_in("Am Markt <span class=d-block>X</span> Kassel").text == "X"
