import sqlite3
from contextlib import closing

from tests.cluster.product import Product


def test_a_mailing_under_way_keeps_its_languages_its_letters_and_its_partners(tmp_path, web):
    product = Product(tmp_path, web)
    product.run("migrate")
    product.python(
        "from organizations.models.outreach import Mailing",
        "texts = {code: {'subject': 'Books', 'body': f'Hello in {code}'} for code in ('en', 'fr')}",
        "mailing = Mailing.objects.create(name='Spring', texts=texts, language='en', state='paused')",
        "for site, country, state in [('', 'FR', 'printed'), ('', 'BE', 'sent'), ('nl fr', 'BE', 'waiting')]:",
        "    one = Organization.objects.create(name=state, languages=site, country=country)",
        "    mailing.recipients.create(organization=one, state=state)",
    )
    product.run("migrate", "organizations", "0008")
    product.run("migrate")
    with closing(sqlite3.connect(tmp_path / "data" / "betfrika.sqlite3")) as database:
        rows = database.execute(
            "SELECT languages, body, is_downloaded FROM organizations_recipient AS recipient "
            "LEFT JOIN organizations_senttext AS text ON text.id = text_id ORDER BY recipient.id"
        )
        assert rows.fetchall() == [("fr", "Hello in fr", 1), ("", "Hello in en", 0), ("nl fr", None, 0)]
        assert database.execute("SELECT includes_partners FROM organizations_mailing").fetchall() == [(1,)]
