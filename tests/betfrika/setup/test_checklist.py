import gzip

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from lxml import html

from betfrika import checks
from betfrika.lib import public_address, setting
from betfrika.models import Secret, Setting
from betfrika.setup import checklist
from tests.helpers import make_organization

pytestmark = pytest.mark.django_db
PAGES = ["", "who-we-are/", "public-address/", "keys/", "colleagues/"]
ACTIONS = ["skip/mailbox/", "public-address/pages.zip", "colleagues/1/again/"]


def open_steps():
    return [step.page for step in checklist.steps() if step.is_open]


def home_list(client):
    return "".join(html.fromstring(client.get("/admin/").text).xpath("//*[@id='checklist']//text()"))


def log_in_as(client, group):
    user = User.objects.create_user("nora", "nora@livres.example", is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")


def test_the_list_ends_once_each_step_is_done_or_skipped(admin_client, known):
    assert open_steps() == ["mailbox", "service_keys", "public_address", "colleagues"]
    for step in ("mailbox", "service_keys", "colleagues"):
        admin_client.post(f"/admin/settings/skip/{step}/")
    assert "I work alone" in home_list(admin_client) and open_steps() == ["public_address"]
    setting.save("PRIVACY_POLICY_URL", "https://livres.example/privacy")
    assert not home_list(admin_client)
    assert 'href="/admin/settings/"' in admin_client.get("/admin/").text


@pytest.mark.parametrize("step", ["who_we_are", "public_address", "other"])
def test_what_mailings_need_cannot_be_skipped(admin_client, step):
    assert admin_client.post(f"/admin/settings/skip/{step}/").status_code == 404


def test_the_default_contact_does_not_count(settings):
    setting.save("CONTROLLER_ADDRESS", "Rue du Livre 1, 4000 Liège")
    assert "who_we_are" in open_steps() and not setting.knows_who_we_are()
    settings.PRIVACY_CONTACT_EMAIL = "privacy@livres.example"
    assert "who_we_are" not in open_steps()


def test_it_does_where_the_environment_says_who_we_are(settings):
    settings.CONTROLLER_ADDRESS = "Rue du Livre 1, 4000 Liège"
    assert "who_we_are" not in open_steps() and setting.knows_who_we_are()


def test_an_administrator_opens_every_page(client):
    log_in_as(client, "Administrator")
    assert {client.get(f"/admin/settings/{page}").status_code for page in PAGES} == {200}
    assert {client.get(f"/admin/settings/{action}").status_code for action in ACTIONS} == {405}


@pytest.mark.parametrize("group", ["Outreach", "Privacy officer"])
def test_nobody_else_does(client, group):
    assert {client.post(f"/admin/settings/{page}").url[:13] for page in PAGES + ACTIONS} == {"/admin/login/"}
    log_in_as(client, group)
    assert {client.post(f"/admin/settings/{page}").status_code for page in PAGES + ACTIONS} == {403}
    assert "/admin/settings/" not in client.get("/admin/").text


def test_everyone_hears_of_an_address_that_is_not_confirmed(client, settings):
    settings.PUBLIC_URL = "https://crm.example"
    log_in_as(client, "Outreach")
    assert "We have not seen that https://crm.example leads here" in client.get("/admin/").text


@pytest.fixture
def backup(transactional_db, tmp_path, known):
    make_organization()
    setting.save("SERPER_API_KEY", "k3y-of-ours")
    setting.save("MAILBOX", "{}")
    setting.save("PUBLIC_URL", "https://crm.example")
    public_address.note_seen("https://crm.example")
    call_command("backup", tmp_path / "backup.gz")
    return tmp_path / "backup.gz"


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_no_secret_and_a_restore_here_loses_none(backup):
    content = gzip.decompress(backup.read_bytes()).decode()
    assert "k3y-of-ours" not in content and not any(row.sealed in content for row in Secret.objects.all())
    setting.save("PLACES_API_KEY", "later")
    call_command("restore", backup, replace=True)
    assert [setting.get("SERPER_API_KEY"), setting.get("PLACES_API_KEY")] == ["k3y-of-ours", "later"]
    assert public_address.confirmed() and not setting.lost_secrets()


@pytest.mark.django_db(transaction=True)
def test_after_a_restore_elsewhere_the_list_says_what_to_enter_again(admin_client, admin_user, backup):
    Secret.objects.all().delete()
    Setting.objects.all().delete()
    call_command("restore", backup, replace=True)
    admin_client.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    said = home_list(admin_client)
    assert "Enter these keys again: Serper." in said and "Connect the mailbox again" in said
    assert "Livres sans Murs" in said and not public_address.confirmed()
    admin_client.post("/admin/settings/skip/service_keys/")
    assert setting.lost_secrets() == {"MAILBOX"}


@pytest.mark.django_db(transaction=True)
def test_a_restore_keeps_the_name_of_the_provider_whose_mailbox_it_keeps(tmp_path):
    make_organization()
    setting.save("MAIL_PROVIDER", "Postbote GmbH")
    call_command("backup", tmp_path / "backup.gz")
    setting.save("MAIL_PROVIDER", "Facteur SA")
    setting.save("MAILBOX", "{}")
    public_address.note_seen("https://crm.example")
    call_command("restore", tmp_path / "backup.gz", replace=True)
    assert (setting.get("MAIL_PROVIDER"), public_address.hosts()) == ("Facteur SA", {"crm.example"})
    setting.save("MAILBOX", "")
    call_command("restore", tmp_path / "backup.gz", replace=True)
    assert setting.get("MAIL_PROVIDER") == "Postbote GmbH"


def test_a_mail_server_without_a_sender_is_named_with_both_cures(admin_client, settings):
    settings.EMAIL_URL = "smtp://name:secret@127.0.0.1:9"
    for said in (home_list(admin_client), admin_client.get("/admin/settings/mailbox/").text):
        assert "Enter the address for privacy questions" in said and "EMAIL_FROM" in said
    assert "EMAIL_FROM" in str(checks.ready_for_the_public())
    setting.save("PRIVACY_CONTACT_EMAIL", "privacy@livres.example")
    assert "mailbox" not in open_steps() and "EMAIL_FROM" not in str(checks.ready_for_the_public())
