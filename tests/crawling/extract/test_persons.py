"""However a name is written and wherever it stands, the details beside it are not exported."""

import pytest

from crawling.extract.document import parse
from crawling.extract.findings import conclude, read_page
from organizations.values.types import Subject

# The last four are in no list of names.
NAMES = ["Petra Wagner", "petra wagner", "Petra", "Zbyszko Qwabe", "Qwabe, Zbyszko", "Z. Qwabe", "QWABE Zbyszko"]
LONE_NAMES = ["Zbyszko", "Vosskamp", "Achterberg", "Wagner", "Aaltje", "Imogen"]
DETAILS = [
    ("DE", "Kassel", "0561 4478120"),
    ("DE", "Kassel", "0171 3920012"),
    ("GB", "Leeds", "3 Elm Road, Leeds LS6 1AB"),
    ("KE", "Nakuru", "0712 345 987"),
]
STORY = "<p>Has been with us for a very long time, and is glad to hear from all of you at any time of the day.</p>"
LAYOUTS = {
    "label": "<p>{name}: {value}</p>",
    "line above": "<p>{name}<br>{value}</p>",
    "paragraph above": "<p>{name}</p><p>{value}</p>",
    "heading": "<div><h4>{name}</h4><p>Flower rota</p><p>{value}</p></div>",
    "row": "<table><tr><td>Flowers<td>{name}<td>{value}</table>",
    "column": "<table><tr><td>{name}<td>{name}<tr><td>{value}<td></table>",
    "list of particulars": "<table><tr><td>Name:<td>{name}<tr><td>Contact:<td>{value}</table>",
    "brackets after": "<p>{value} ({name})</p>",
    "cell after": "<table><tr><td>{value}<td>{name}</table>",
    "foot of a card": "<div><p>{value}</p><p>{name}</p></div>",
    "top of a card": "<div><div>{name}</div><div>Treasurer</div>" + STORY + "<p>{value}</p></div>",
}
PAGES = ["<h1>Contact</h1><p>info@buchnest.org</p>{}", "<h1>Hello</h1><footer><h4>Contact</h4>{}</footer>"]


def exported(page, country, city):
    subject = Subject("Buchnest", city, country, "association", "buchnest.org")
    findings = conclude([read_page(parse(page, "https://buchnest.org/contact"), subject)], subject)
    return [found.value for found in findings.contacts if not found.verdict.personal and found.value.kind != "email"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("country", "city", "value"), DETAILS)
def test_a_persons_details_are_never_exported(layout, country, city, value):
    pages = [page.format(LAYOUTS[layout].format(name=name, value=value)) for page in PAGES for name in NAMES]
    assert [page for page in pages if exported(page, country, city)] == []


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("country", "city", "value"), DETAILS)
def test_a_first_name_or_a_surname_alone_is_enough(layout, country, city, value):
    pages = [page.format(LAYOUTS[layout].format(name=name, value=value)) for page in PAGES for name in LONE_NAMES]
    assert [page for page in pages if exported(page, country, city)] == []


@pytest.mark.parametrize(
    "body",
    [
        "<h3>Anreise</h3><p>0561 4478120</p>",
        "<p>0561 4478120 (Kleiderkammer)</p>",
        "<p>0561 4478120 (Kassel)</p>",
        "<p>Tiendenhof<br>Ring 4, 34117 Kassel</p>",
        "<p>Ring 4, 34117 Kassel, Hessen</p>",
        "<ul><li>Start<li>Buchnestlinge</ul><p>0561 4478120</p>",
    ],
)
def test_a_word_a_place_or_the_end_of_a_menu_is_no_name(body):
    assert len(exported(PAGES[0].format(body), "DE", "Kassel")) == 1


@pytest.mark.parametrize(("country", "city", "value"), DETAILS)
def test_the_same_details_are_exported_where_nobody_is_named(country, city, value):
    assert [len(exported(page.format(f"<p>{value}</p>"), country, city)) for page in PAGES] == [1, 1]


@pytest.mark.parametrize("host", ["tinkaroo.jimdofree.com", "tinkaroo.github.io"])
def test_on_a_builders_host_the_sites_name_may_be_a_members_nickname(host):
    subject = Subject("Buchnest", "Kassel", "DE", "association", host)

    def is_personal(body):
        (found,) = conclude([read_page(parse(body, f"https://{host}/"), subject)], subject).contacts
        return found.verdict.personal

    assert is_personal("<h3>Katharina Wagner</h3><p>tinkaroo@web.de</p>")
    assert not is_personal("<h3>Kontakt</h3><p>tinkaroo@web.de</p>")
