"""A site tells its legal form in passing, and that of other bodies too."""

import pytest

from crawling.extract.document import parse
from crawling.extract.findings import conclude, read_page
from organizations.values.types import Subject


@pytest.mark.parametrize(
    ("country", "body", "form"),
    [
        ("CH", "<p>Der Treff ist ein gemeinnütziger Verein mit Sitz in Spiez.</p>", "Verein"),
        ("AT", "<p>Wir sind ein eingetragener Verein.</p>", "Verein"),
        ("DE", "<p>Seit 1999 sind wir im Vereinsregister eingetragen.</p>", "e.V."),
        ("CH", "<p>Wir sind seit 1994 als Genossenschaft organisiert.</p>", "Genossenschaft"),
        ("BF", "<p>Association à but non lucratif, nous prêtons des livres.</p>", "association"),
        ("GH", "<p>BN is a registered non-governmental, not-for-profit organisation.</p>", "NGO"),
        ("NL", "<p>Het bestuur van de stichting ontvangt geen beloning.</p>", "stichting"),
        ("NL", "<p>Met dank aan de Stichting Zonneschijn.</p>", ""),
        ("BE", "<p>L'ASBL a pour but de prêter des livres.</p>", "ASBL"),
        ("CH", "<p>Die Stiftung Buchnest fördert das Lesen.</p>", "Stiftung"),
        ("DE", "<p>Buchnest, Ring 4, 2. OG</p>", ""),
        ("BE", "<footer>© 2026 vzw Het Nest</footer>", "vzw"),
        ("GB", "<footer>© 2026 Website by Pixelfarm Ltd</footer>", ""),
        ("GB", "<p>Jo is a director of Pixelfarm Ltd.</p>", ""),
        ("GB", "<p>We thank our sponsor Pixelfarm Ltd.</p>", ""),
    ],
)
def test_the_form_is_the_one_that_a_site_gives_itself(country, body, form):
    subject = Subject("Buchnest", "", country, "association", "buchnest.org")
    reading = read_page(parse(f"<h1>Hello</h1>{body}", "https://buchnest.org/"), subject)
    assert conclude([reading], subject).legal_form == form
