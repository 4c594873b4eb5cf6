import pytest
from hypothesis import given
from hypothesis import strategies as st

from organizations.values.normalize import normalize
from organizations.values.spellings import Finder, for_value, for_words

MAILBOX = Finder([for_value(normalize("email", "ida.wrobel@lesehaus.example"))])
NUMBER = Finder([for_value(normalize("phone", "+49 170 5550123"))])
NAME = Finder([for_words("Jürgen Weiß-Çelik")])
STREET = Finder([for_value(normalize("address", "Ulmenweg 12, 36037 Fulda", "DE"), at_home=True)])


@pytest.mark.parametrize(
    ("finder", "spelling"),
    [
        (MAILBOX, "Ida.Wrobel@Lesehaus.example"),
        (MAILBOX, "ida.wrobel (at) lesehaus (punkt) example"),
        (MAILBOX, "ida dot wrobel at lesehaus dot example"),
        (MAILBOX, "ida.wrobel%40lesehaus.example"),
        (MAILBOX, "&#105;da.wrobel&#64;lesehaus.example"),
        (MAILBOX, "ida.wrobel\\u0040lesehaus.example"),
        (NUMBER, "+491705550123"),
        (NUMBER, "0170/555 01-23"),
        (NUMBER, "+49 (0)170 555.01.23"),
        (NUMBER, "0049 170 5550123"),
        (NUMBER, "(0170)\u00a05550123"),
        (NUMBER, "1705550123"),
        (NAME, "JÜRGEN WEISS-ÇELIK"),
        (NAME, "Juergen Weiss Celik"),
        (NAME, "Weiß-Çelik, Jürgen"),
        (NAME, "Jürgen K. Weiß-Çelik"),
        (NAME, "Ju\u0308rgen Weiß-C\u0327elik"),
        (NAME, "jurgen_weiss_celik"),
        (NAME, "J%C3%BCrgen%20Wei%C3%9F-%C3%87elik"),
        (STREET, "12, ulmenweg"),
    ],
)
def test_it_blanks_any_spelling(finder, spelling):
    assert finder.redact(f"Bitte an: {spelling}. Danke") == "Bitte an: […]. Danke"


@pytest.mark.parametrize(
    ("finder", "other"),
    [
        (MAILBOX, "frida.wrobel@lesehaus.example"),
        (MAILBOX, "anna.ida.wrobel@lesehaus.example"),
        (MAILBOX, "ida.wrobel@lesehaus.example.org"),
        (NUMBER, "0170 55501234"),
        (NUMBER, "06611705550123"),
        (NUMBER, "+43 170 5550123"),
        (Finder([for_value(normalize("phone", "+33612345678"))]), "+31 (0)6 12345678, 0031612345678"),
        (Finder([for_words("Ina Christ")]), "Christina Weber"),
        (Finder([for_words("E. Schulz")]), "Anna Schulze"),
        (NAME, "&#" + "1" * 5000),
        (Finder([for_words("Anna Weber")]), "Anna Koch, Weber und Anna oder Weber"),
        (Finder([for_words("Anna Berg")]), "St. Anna Am Berg"),
        (NAME, "Jürgen Weiß"),
        (STREET, "Ulmenweg 120"),
    ],
)
def test_it_leaves_what_is_somebody_elses(finder, other):
    assert finder.redact(f"100%25 &amp; {other}") == f"100%25 &amp; {other}"


@given(
    st.lists(
        st.text(st.characters(categories=["Lu", "Ll"], max_codepoint=0x3CE), min_size=2, max_size=8),
        min_size=1,
        max_size=3,
    )
)
def test_a_name_is_found_as_it_was_typed(parts):
    name = " ".join(parts)
    assert Finder([for_words(name)]).excerpt(f"; {name} ;")
