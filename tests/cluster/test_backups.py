import gzip
import json
import subprocess

import pytest

from tests.betfrika.backups.test_upgrades import FORMAT_1, assert_whole
from tests.cluster.product import Product

pytestmark = pytest.mark.cluster
ERASE = """
from privacy.erasure import searches
searches.erase_organization(Organization.objects.get(scope="zwei.example"), None)
"""


def rows(product, name):
    """Every row of every table, as the backup writes it."""
    product.run("backup", "--with-html", name)
    batches = map(json.loads, gzip.decompress((product.folder / name).read_bytes()).splitlines()[1:])
    return {
        (label, json.dumps(row, sort_keys=True))
        for label, _, some in batches
        for row in some
        if label != "betfrika.Job"
    }


def test_an_installation_moves_to_postgresql_and_is_restored_there(tmp_path, web, postgres_url):
    with Product(tmp_path, web) as old:
        old.add_sites(["eins.example", "zwei.example"])
        old.run("crawl")
        before = rows(old, "move.gz")
    assert {"crawling.Page", "organizations.Sighting", "auth.Group_permissions"} <= {label for label, _ in before}

    with Product(tmp_path, web, DATABASE_URL=postgres_url, BETFRIKA_DATA_DIR=str(tmp_path / "new")) as new:
        new.run("restore", "move.gz")
        assert rows(new, "monday.gz") == before
        new.add_sites(["drei.example"])
        new.run("crawl")
        assert new.mailboxes() == ["info@drei.example", "info@eins.example", "info@zwei.example"]

        new.run("shell", "--command", ERASE)
        new.run("restore", "--replace", "monday.gz")
        assert new.mailboxes() == ["info@eins.example"]
        assert not [row for row in rows(new, "tuesday.gz") if "info@zwei" in row[1]]


def test_postgresql_takes_a_backup_of_format_1_and_is_migrated_only_when_asked(tmp_path, web, postgres_url):
    product = Product(tmp_path, web, DATABASE_URL=postgres_url)
    refused = product.start("export_organizations", stderr=subprocess.PIPE, text=True)
    assert (
        refused.communicate()[1] == "CommandError: The database is not ready for this version. Run: betfrika migrate\n"
    )
    product.run("restore", FORMAT_1 / "backup.gz")
    assert_whole(product)
