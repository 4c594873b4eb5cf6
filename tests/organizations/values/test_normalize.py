import pytest

from organizations.values.normalize import classify, normalize
from organizations.values.phones import country_of
from organizations.values.social import is_social
from organizations.values.types import Subject

TYPED = [
    ("email", " Info@Lesehaus.DE. ", "", "info@lesehaus.de"),
    ("email", "Büro <buero@lesehaus.de>", "", "buero@lesehaus.de"),
    ("email", "mailto:info (at) lesehaus.de?subject=x", "", "info@lesehaus.de"),
    ("email", "info@lesehaus", "", None),
    ("email", "a@b.de, c@d.de", "", None),
    ("phone", "474381234", "BE", "+32474381234"),
    ("phone", "474381234.0", "be", "+32474381234"),
    ("phone", "32474381234", "BE", "+32474381234"),
    ("phone", "0032 474 38 12 34", "DE", "+32474381234"),
    ("phone", "+49 (0)375 / 21 23 45", "", "+49375212345"),
    ("phone", "49 (0)221 123456", "DE", "+49221123456"),
    ("phone", "492211234567", "DE", "+492211234567"),
    ("phone", "4931 123456", "DE", "+494931123456"),
    ("phone", "Tel. 030 23125-100/-101", "DE", "+493023125100"),
    ("phone", "'+254 712 345678", "", "+254712345678"),
    ("phone", "0561 7654321", "", None),
    ("phone", "3.24744E+10", "BE", None),
    ("phone", "12.03.2024", "DE", None),
    ("phone", "n/a", "DE", None),
    ("address", "Haus der Vereine, Ring 5, 1067 Dresden", "DE", "Haus der Vereine, Ring 5, 01067 Dresden"),
    ("address", "12 High St, Leeds ls1 4ab", "GB", "12 High St, Leeds LS1 4AB"),
    ("address", "lindenweg 3 34117 kassel", "DE", "lindenweg 3, 34117 kassel"),
    ("address", "P.O. Box 12, Gulu", "UG", "P.O. Box 12, Gulu"),
    ("address", "Kassel", "DE", None),
    ("registration", "VR 4821, Amtsgericht Kassel", "DE", "VR 4821, Amtsgericht Kassel"),
    ("registration", "0731884202", "BE", "BCE/KBO 0731.884.202"),
    ("registration", "S.5914/2210", "UG", "S.5914/2210"),
    ("registration", "none", "DE", None),
    ("vat", "de 287 411 908", "", "DE287411908"),
    ("vat", "0731.884.202", "BE", "BE0731884202"),
    ("vat", "DE287411909", "DE", None),
    ("social", "m.facebook.com/Lesehaus/about?ref=x", "", "https://www.facebook.com/Lesehaus"),
    ("social", "https://twitter.com/#!/lesehaus", "", "https://x.com/lesehaus"),
    ("social", "https://www.youtube.com/channel/UCab12/videos", "", "https://www.youtube.com/channel/UCab12"),
    ("social", "https://www.facebook.com/sharer.php?u=x", "", None),
    ("social", "https://www.facebook.com/events/1234/", "", None),
    ("social", "https://www.instagram.com/p/Cx12/", "", None),
    ("social", "https://twitter.com/intent/tweet", "", None),
    ("social", "https://youtu.be/abc123", "", None),
    ("social", "https://www.facebook.com/", "", None),
    ("social", "https://www.facebook.com/your-page", "", None),
    ("social", "https://[facebook.com/x", "", None),
    ("social", "https://buecher.social/@lesehaus", "", "https://buecher.social/@lesehaus"),
    ("form", "lesehaus.de/kontakt", "", "https://lesehaus.de/kontakt"),
]


@pytest.mark.parametrize(("kind", "typed", "country", "text"), TYPED)
def test_it_reads_values_as_people_type_them(kind, typed, country, text):
    value = normalize(kind, typed, country)
    assert (value and value.text) == text


@pytest.mark.parametrize(("kind", "text", "country"), [(kind, text, land) for kind, _, land, text in TYPED if text])
def test_a_normal_form_stays_as_it_is(kind, text, country):
    assert normalize(kind, text, country).text == text


@pytest.mark.parametrize(
    ("kind", "typed", "is_doubtful"),
    [
        ("phone", "+49 561 7654321", False),
        ("phone", "+49 171 3920012", True),
        ("phone", "+254 712 345678", False),
        ("address", "Ring 5, 34117 Kassel", False),
        ("email", "info@lesehaus.de", False),
        ("email", "xq7@gmail.com", True),
    ],
)
def test_in_a_list_only_european_mobiles_and_odd_mailboxes_are_doubtful(kind, typed, is_doubtful):
    verdict = classify(normalize(kind, typed, "DE"), Subject("Lesehaus"))
    assert (verdict.personal, verdict.doubtful) == (is_doubtful, is_doubtful)


def test_it_tells_a_numbers_country():
    assert [country_of(number) for number in ("+32474381234", "+254712345678", "")] == ["BE", "KE", ""]


def test_any_page_of_a_network_is_social():
    assert is_social("https://de-de.facebook.com/sharer.php")
    assert not is_social("https://facebook.com.example.org/lesehaus")
