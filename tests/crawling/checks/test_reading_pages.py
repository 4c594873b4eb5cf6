import pytest

from crawling.checks import site
from crawling.checks.profiles import same_name
from crawling.extract.document import parse
from crawling.extract.main_text import main_text, passages


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Note moyenne : 4,6/5 (1.204 avis)</p>", {"rating": "4.6", "best": "5", "count": 1204}),
        ("<p>9,1 van de 10</p><p>58 beoordelingen</p>", {"rating": "9.1", "best": "10", "count": 58}),
        ("<p>4.7 stars</p>", {"rating": "4.7", "best": "5"}),
        (
            '<b itemprop="ratingValue">4</b><meta itemprop="ratingCount" content="9">',
            {"rating": "4", "best": "5", "count": 9},
        ),
        (
            '<script type="application/ld+json">{"aggregateRating": {"ratingValue": 4.2}}</script>',
            {"rating": "4.2", "best": "5"},
        ),
        ('<script type="application/ld+json">{"review": {"reviewRating": {"ratingValue": 1}}}</script>', {}),
        ("<p>Avis : réunion le 4/5/2026</p>", {}),
        ("<p>Avis : la fête aura lieu le 4/5</p>", {}),
        ("<p>Bewertungen, Seite 1 von 5</p>", {}),
        ("<p>3 von 5 Kindern lesen gern</p>", {}),
    ],
)
def test_review_figures_are_told_from_other_numbers(markup, expected):
    assert site.rating_figures(parse(markup, "https://a.example/"), markup) == expected


@pytest.mark.parametrize(
    ("shown", "name", "same"),
    [
        ("Lesebrücke e.V.", "Lesebrücke Marburg", True),
        ("lesebrueckemarburg", "Lesebrücke Marburg e.V.", True),
        ("CCB Liège", "Centre Culturel Baobab", True),
        ("La Malle Verte", "Ressourcerie La Malle Verte", True),
        ("Marburg", "Lesebrücke Marburg", False),
        ("Stadtwerke Marburg", "Lesebrücke Marburg", False),
        ("Paroisse Saint-Luc", "Paroisse Saint-Marc", False),
        ("", "Lesebrücke", False),
    ],
)
def test_an_account_may_shorten_the_name_but_not_change_it(shown, name, same):
    assert same_name(shown, name) is same


def test_the_main_text_leaves_out_menus_however_they_are_marked_up():
    markup = """<header>Daily</header><div class="cookie-banner">We use cookies</div>
    <div class="page sidebar"><h1>Books</h1><p><a href="/a">Home</a> | <a href="/b">Weather</a></p>
    <p>The <a href="/c">book bank</a> has moved to a larger hall by the river.</p><aside>Most read</aside></div>
    <article>Teaser</article><footer>Imprint</footer>"""
    assert main_text(markup) == "Books\nThe book bank has moved to a larger hall by the river.\nTeaser"


def test_a_passage_may_drop_the_word_for_what_the_organization_is():
    assert passages("La Malle Verte recrute.\nUne ressourcerie ferme.", "Ressourcerie La Malle Verte") == [
        "La Malle Verte recrute."
    ]


def test_of_a_long_paragraph_only_the_sentences_with_the_name_are_a_passage():
    text = "It rained all day. " * 30 + "St. Brigid's Pantry opened. Then it snowed.\nOther news"
    assert passages(text, "Saint Brigid's Pantry") == ["St. Brigid's Pantry opened."]
