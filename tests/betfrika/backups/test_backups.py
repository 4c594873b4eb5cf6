import gzip
import json
import os
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from betfrika.backups import tables
from crawling.models import Page, Refusal, Worker
from organizations import objections
from organizations.models import Contact, Objection, Organization
from organizations.models.goods import Goods
from organizations.models.outreach import Mailing, Outgoing
from organizations.outreach import relationship
from organizations.values.normalize import normalize
from tests.helpers import erase, make_contact, make_organization, visit
from tests.pages import small_site

pytestmark = pytest.mark.django_db(transaction=True)
PERSONAL = "ada.berg@post.example"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.gz"


@pytest.fixture
def crawled(web):
    web.serve("buecherkiste.example", small_site(notice=f"<p>Kasse: Ada Berg, {PERSONAL}</p>"))
    return visit(make_organization())


def everything():
    return json.dumps([batch for batch in tables.batches(True) if batch[0] != "betfrika.Job"], default=tables.as_text)


def test_a_restore_gives_back_every_row(crawled, admin_user, file):
    objections.record("form", website="https://other.example/")
    relationship.update(crawled.pk, admin_user, {"priority": "high", "follow_up_task": "Fetch the boxes"})
    relationship.record_goods(Goods(direction="received", euros=Decimal("1250.10")), crawled.pk, admin_user)
    before = everything()
    call_command("backup", file, with_html=True)
    crawled.delete()
    make_organization("Later", "")
    call_command("restore", file, replace=True)
    assert everything() == before
    assert Goods.objects.get().euros == Decimal("1250.10")
    assert make_organization("New", "").pk > Organization.objects.earliest("pk").pk
    assert file.stat().st_mode & 0o077 == 0


def test_html_stays_out_unless_asked_for(crawled, file):
    call_command("backup", file)
    call_command("restore", file, replace=True)
    assert {(bool(page.text), page.packed_html) for page in Page.objects.all()} == {(True, None)}


@pytest.mark.parametrize("database_lost", [False, True])
def test_what_people_asked_for_since_the_backup_still_holds(crawled, admin_user, file, tmp_path, database_lost):
    objector, erased, restricted, cleared = (make_organization(name, f"https://{name}.example/") for name in "abcd")
    contact = make_contact(cleared, "email", "info@d.example")
    false = objections.record("form", website=cleared.website)
    mailing = Mailing.objects.create(name="Spring", state="sending")
    call_command("backup", file)

    objections.record("phone", organizations=[objector])
    objections.lift(false, admin_user, "Not theirs")
    erase(erased, admin_user)
    erase(normalize("email", PERSONAL))
    Organization.objects.filter(pk=restricted.pk).update(restricted_at=timezone.now())
    Contact.objects.filter(pk=contact.pk).update(restricted_at=timezone.now())
    Refusal.objects.create(place="e.example", reason="forbidden", until=timezone.now() + timedelta(days=9))
    Outgoing.objects.create(token="k3y", step="mail", address_digest="0", fingerprints=["1"], mailing=mailing)
    if database_lost:
        call_command("backup", tmp_path / "objections.gz", objections_only=True)
        assert b"berg" not in gzip.decompress((tmp_path / "objections.gz").read_bytes())
        call_command("flush", interactive=False)
        call_command("restore", file)
        assert PERSONAL in everything()
        for _ in range(2):
            call_command("replay_objections", tmp_path / "objections.gz")
    else:
        call_command("restore", file, replace=True)

    assert set(Organization.objects.active()) == {crawled, cleared}
    assert set(Organization.objects.all()) == {crawled, cleared, objector, restricted}
    assert PERSONAL not in everything()
    assert Contact.objects.get(pk=contact.pk).restricted_at
    assert (Objection.objects.count(), Refusal.objects.count()) == (4, 1)
    assert Outgoing.objects.get(token="k3y").mailing.state == "paused"


def test_a_restore_that_cannot_be_right_changes_nothing(crawled, file, tmp_path, settings):
    call_command("backup", file)
    call_command("backup", tmp_path / "objections.gz", objections_only=True)
    (tmp_path / "cut.gz").write_bytes(file.read_bytes()[:-40])
    (tmp_path / "list.csv").write_text("name\n")
    before = everything()

    def refused(path, message, replace=True):
        with pytest.raises(CommandError, match=message):
            call_command("restore", path, replace=replace)
        assert everything() == before

    refused(file, "--replace", replace=False)
    refused(tmp_path / "cut.gz", "damaged")
    refused(tmp_path / "list.csv", "no backup")
    refused(tmp_path / "missing", "No such file")
    refused(tmp_path / "objections.gz", "objections only")
    settings.HASH_KEY = "another"
    refused(file, "another HASH_KEY")
    Worker.objects.create(name="one", seen_at=timezone.now())
    refused(file, "is running")


def test_a_backup_replaces_only_one_of_its_kind(file):
    make_organization()
    call_command("backup", file)
    call_command("backup", file)
    with pytest.raises(CommandError, match="something else"):
        call_command("backup", file, objections_only=True)


@pytest.mark.parametrize("trouble", ["nothing to back up", "another installation", "Run replay_objections"])
def test_the_wrong_database_does_not_replace_a_good_backup(file, settings, trouble):
    objections.record("form", website="https://other.example/")
    call_command("backup", file)
    good = file.read_bytes()
    call_command("flush", interactive=False)
    if trouble == "another installation":
        settings.HASH_KEY = "another"
    if trouble != "nothing to back up":
        make_organization()
    with pytest.raises(CommandError, match=trouble):
        call_command("backup", file)
    assert file.read_bytes() == good


def test_no_draft_is_to_be_seen_while_it_is_written_and_an_old_one_is_removed(file, monkeypatch):
    make_organization()
    left_behind = file.with_name("sunday.gz.betfrika-draft")
    left_behind.touch()
    os.utime(left_behind, (0, 0))
    batches, seen = tables.batches, []

    def look_meanwhile(with_html):
        yield from batches(with_html)
        seen.append(list(file.parent.iterdir()))

    monkeypatch.setattr(tables, "batches", look_meanwhile)
    call_command("backup", file)
    assert (seen, list(file.parent.iterdir())) == ([[]], [file])
