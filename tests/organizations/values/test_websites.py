import pytest

from organizations.values.keys import in_scope, name_key, scope_of
from organizations.values.names import bears_name
from organizations.values.websites import domain_of, normalize_website


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" WWW.Kiste.ORG ", "https://www.kiste.org/"),
        ("HTTP://kiste.org:80/a/../b#top", "http://kiste.org/b"),
        ("http//kiste.org", "http://kiste.org/"),
        ("bücher.de/über", "https://xn--bcher-kva.de/%C3%BCber"),
        ("info@kiste.org", ""),
        ("javascript:alert(1)", ""),
        ("ftp://kiste.org", ""),
        ("none", ""),
        ("12.5", ""),
        ("kiste.org:port", ""),
    ],
)
def test_a_website_as_people_type_it(typed, url):
    assert normalize_website(typed) == url


@pytest.mark.parametrize(
    ("url", "name", "scope"),
    [
        ("https://www.kiste.org/de/index.html?x=1", "", "kiste.org"),
        ("https://kiste.wordpress.com/kontakt/", "", "kiste.wordpress.com"),
        ("https://sites.google.com/view/kiste/team", "Kiste", "sites.google.com/view/kiste"),
        ("https://bistum-fulda.de/Pfarreien/St-Ida/index.php", "St. Ida Fulda", "bistum-fulda.de/pfarreien/st-ida"),
        ("https://buecherkiste.org/projekte/afrika", "Bücherkiste Fulda e.V.", "buecherkiste.org"),
    ],
)
def test_the_scope_keeps_a_path_only_for_a_tenant(url, name, scope):
    assert scope_of(url, name, "Fulda") == scope
    assert in_scope(url, scope)


def test_a_scope_ends_at_a_step_of_the_path():
    assert not in_scope("https://bistum.de/st-ida-west", "bistum.de/st-ida")


def test_the_domain_follows_the_public_suffix_list():
    assert domain_of("https://a.b.church.org.uk/") == "church.org.uk"
    assert domain_of("https://kiste.github.io/") == "kiste.github.io"


def test_two_spellings_of_a_name_have_one_key():
    assert name_key("Sankt Görg e. V.", "Köln") == name_key("ST. GOERG", "Koeln")


def test_a_text_bears_a_name_only_if_its_words_stand_together():
    assert bears_name("Willkommen bei der Grünen Kiste! Grüne Kiste e.V.", "Verein Grüne Kiste Fulda", "Fulda")
    assert not bears_name("Grüne Wiesen" + " und Felder" * 9 + " in der Kiste", "Grüne Kiste")
