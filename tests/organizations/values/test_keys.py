"""What feeds a keyed hash is frozen. If a value here changes, an erased organization or person can come back.

Never edit an expected value. Where a spelling must change, look the old key up as well.
"""

import pytest

from betfrika.lib.hashing import digest
from organizations.redacting import key_digest
from organizations.values.keys import name_key, scope_of
from organizations.values.normalize import normalize
from organizations.values.readings import keys_of_value, keys_of_words

NAMES = [
    ("Sankt Görg e. V.", "Köln", "stgorg|koln"),
    ("St. Goerg eV", "Koeln", "stgorg|koln"),
    ("Église Sainte-Thérèse ASBL", "Liège", "eglisesttherese|liege"),
    ("Sint-Jozef v.z.w.", "'s-Hertogenbosch", "stjozef|shertogenbosch"),
    ("Books & Bikes C.I.C.", "Stoke-on-Trent", "booksbikes|stokeontrent"),
    ("Straßenkinder gGmbH", "Frankfurt (Oder)", "strassenkinder|frankfurtoder"),
    ("Cœur d'Afrique", "Saint-Denis", "courdafriqu|stdenis"),
    ("The Friends of St Mary's Ltd", "", "thefriendsofstmarys|"),
    ("Associação São João Lda", "Luanda", "associacaosaojoaolda|luanda"),
    ("Igreja de Santa Cruz", "São Paulo", "igrejadesantacruz|saopaulo"),
    ("Kringloop 2000 B.V.", "Den Haag", "kringloop2000|denhaag"),
    ("ቅድስት ማርያም", "Addis Ababa", "ቅድስትማርያም|addisababa"),
]
SCOPES = [
    ("https://www.Lesehaus.example/", "", "", "lesehaus.example"),
    ("http://lesehaus.example/de/kontakt.html", "", "", "lesehaus.example"),
    ("https://lesehaus.example/wordpress/index.php?id=4", "", "", "lesehaus.example"),
    ("https://lesehaus.example/projekte/buecher", "Lesehaus e.V.", "Kassel", "lesehaus.example"),
    ("https://bistum.example/pfarreien/St-Peter/", "Pfarrei St. Peter", "Worms", "bistum.example/pfarreien/st-peter"),
    (
        "https://bistum.example/pfarreien/st-peter/impressum",
        "Pfarrei St. Peter",
        "Worms",
        "bistum.example/pfarreien/st-peter",
    ),
    ("https://kassel.example/vereine/chor", "Verein Kassel", "Kassel", "kassel.example/vereine/chor"),
    ("https://bruecke.example/laden", "Förderverein der Brücke", "Fulda", "bruecke.example"),
    ("https://ponte.example/loja", "Associação Ponte", "Porto", "ponte.example/loja"),
    ("https://ponte.example/contacto", "", "", "ponte.example/contacto"),
    ("https://ponte.example/sobre-nos", "", "", "ponte.example/sobre-nos"),
    ("https://sites.google.com/view/lesehaus/start", "", "", "sites.google.com/view/lesehaus"),
    ("https://www.facebook.com/lesehaus/about", "", "", "facebook.com/lesehaus"),
    ("https://www.helloasso.com/associations/la-malle/dons", "", "", "helloasso.com/associations/la-malle"),
    ("https://lesehaus.wixsite.com/start-2", "", "", "lesehaus.wixsite.com/start-2"),
    ("https://xn--st-jrgen-95a.example/%C3%BCber-uns", "", "", "xn--st-jrgen-95a.example"),
]
VALUES = [
    ("email", "mailto:Info@Lesehaus.example?subject=x", "", "info@lesehaus.example"),
    ("email", "info (at) lesehaus.example", "", "info@lesehaus.example"),
    ("email", "büro@st-jürgen.example", "", "büro@st-jürgen.example"),
    ("phone", "0661 / 48 02 13", "DE", "+49661480213"),
    ("phone", "+49 (0)661 480213", "", "+49661480213"),
    ("phone", "0032 81 99 04 17", "", "+3281990417"),
    ("phone", "33 821 00 17", "SN", "+221338210017"),
    ("phone", "0262 41 00 17", "FR", "+262262410017"),
    ("address", "Domstraße 4a, 36037 Fulda", "DE", "36037/domstra4"),
    ("address", "Domstr. 4 a, D-36037 Fulda", "DE", "36037/domstra4"),
    ("address", "7, avenue Saint-Éloi, 1500 Ambérieu-en-Bugey", "FR", "01500/avsteloi7"),
    ("address", "Chaussée de Mons 12, 1070 Anderlecht", "BE", "1070/chdemons12"),
    ("address", "Molenstraat 3, 1234ab Ede", "NL", "1234abede/molenstr3"),
    ("address", "27 Mill Road, Ely, cb7 4aa", "GB", "cb74aa/millrd27"),
    ("address", "P.O. Box 120, Kampala", "UG", "kampala/pobox120"),
    ("address", "Avenida da Praia 5, 1100 Maputo", "MZ", "1100/avenidadapraia5"),
    ("social", "https://m.facebook.com/Lesehaus/about", "", "facebook/lesehaus"),
    ("social", "twitter.com/@Lesehaus", "", "x/lesehaus"),
    ("social", "https://www.linkedin.com/in/ada-berg/", "", "linkedin/in/ada-berg"),
    ("form", "lesehaus.example/kontakt", "", "https://lesehaus.example/kontakt"),
    ("registration", "VR 4711, Amtsgericht Fulda", "DE", "VR4711"),
    ("registration", "W491004711", "FR", "W491004711"),
    ("registration", "Charity no. 1147110", "GB", "1147110"),
    ("vat", "DE 136 695 976", "DE", "DE136695976"),
]
PHRASES = [
    ("Torben Zwirnmüller", "w655d19d1dec4343508869e51ed458db"),
    ("ZWIRNMUELLER, Torben", "w655d19d1dec4343508869e51ed458db"),
    ("Domstraße 4 36037", "waf141b662498601ead7d5977e563789"),
]
DIGESTS = [
    ("name", "stgorg|koln", "aa87ccfcc3661fdee8a4d4ae8944ee4b"),
    ("scope", "lesehaus.example", "22e09b830c570b106e29103af25f39e7"),
    ("email", "büro@st-jürgen.example", "9b2d3833124e462642bd01e30e6fdbb7"),
    ("key", "fingerprint", "48677e650433e6008c32dcd19346498b"),
    ("key", "backup", "d802739c63e99a1c1577f39d9a30e86d"),
    ("scope", "", ""),
]


@pytest.fixture(autouse=True)
def fixed_key(settings):
    settings.HASH_KEY = "a key that guards nothing"


@pytest.mark.parametrize(("name", "city", "key"), NAMES)
def test_the_key_of_a_name(name, city, key):
    assert name_key(name, city) == key


@pytest.mark.parametrize(("url", "name", "city", "scope"), SCOPES)
def test_the_scope_of_a_website(url, name, city, scope):
    assert scope_of(url, name, city) == scope


@pytest.mark.parametrize(("kind", "typed", "country", "key"), VALUES)
def test_the_key_of_a_value(kind, typed, country, key):
    assert normalize(kind, typed, country).key == key


@pytest.mark.parametrize(("phrase", "hashed"), PHRASES)
def test_the_hash_of_an_erased_name_or_street(phrase, hashed):
    assert hashed in set(map(key_digest, keys_of_words(phrase)))


@pytest.mark.parametrize(
    ("kind", "typed", "hashed"),
    [
        ("email", "Ida@post.example", "y3d08fc285219a20540c70628b0b131e"),
        ("phone", "0170 5550123", "xadc12f221688408cca19ec9f259131c"),
        ("address", "Ulmenweg 12, 36037 Fulda", "z06545819b3508c856c44f99a32dab0e"),
    ],
)
def test_the_hash_by_which_an_erased_value_is_kept_out_in_any_spelling(kind, typed, hashed):
    assert min(map(key_digest, keys_of_value(normalize(kind, typed, "DE")))) == hashed


@pytest.mark.parametrize(("kind", "key", "hashed"), DIGESTS)
def test_the_hash_of_a_key(kind, key, hashed):
    assert digest(kind, key) == hashed
