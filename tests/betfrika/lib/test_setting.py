import re
from pathlib import Path

import pytest
from django.core.management import call_command

from betfrika.lib import setting
from betfrika.models import Secret
from privacy import notices
from privacy.models import Notice

pytestmark = pytest.mark.django_db
ROOT = Path(__file__).parents[3]


def test_the_environment_wins_over_what_was_saved_and_that_over_the_default(settings):
    assert setting.get("CONTROLLER_NAME") == "Betfrika ASBL/e.V."
    setting.save("CONTROLLER_NAME", "Livres sans Murs")
    assert (setting.get("CONTROLLER_NAME"), setting.is_fixed("CONTROLLER_NAME")) == ("Livres sans Murs", False)
    settings.CONTROLLER_NAME = "Fixed"
    assert (setting.get("CONTROLLER_NAME"), setting.is_fixed("CONTROLLER_NAME")) == ("Fixed", True)


def test_a_secret_is_encrypted_and_can_be_removed():
    setting.save("SERPER_API_KEY", "k3y-of-ours")
    assert setting.get("SERPER_API_KEY") == "k3y-of-ours" and "k3y" not in Secret.objects.get().sealed
    setting.save("SERPER_API_KEY", "")
    assert (setting.get("SERPER_API_KEY"), setting.lost_secrets()) == ("", set())


def test_under_another_secret_key_it_is_lost_until_that_key_is_back(settings):
    setting.save("SERPER_API_KEY", "k3y")
    ours, settings.SECRET_KEY = settings.SECRET_KEY, "another"
    assert (setting.get("SERPER_API_KEY"), setting.lost_secrets()) == ("", {"SERPER_API_KEY"})
    settings.SECRET_KEY = ours
    assert (setting.get("SERPER_API_KEY"), setting.lost_secrets()) == ("k3y", set())


def test_a_block_reads_them_in_one_query_and_keeps_no_copy(django_assert_num_queries):
    setting.save("SERPER_API_KEY", "k3y")
    setting.save("CONTROLLER_PHONE", "1")
    with django_assert_num_queries(1), setting.read_at_once():
        assert [setting.get(name) for name in ("SERPER_API_KEY", "CONTROLLER_PHONE", "LOGO")] == ["k3y", "1", ""]
    setting.save("CONTROLLER_PHONE", "2")
    assert setting.get("CONTROLLER_PHONE") == "2"


@pytest.mark.parametrize(
    ("asked", "shown"), [("", "fr"), ("pt-BR, *;q=0.1", "fr"), ("pt, de-AT;q=0.5", "de"), ("en", "en")]
)
def test_pages_fall_back_on_the_staff_s_language(client, asked, shown):
    setting.save("STAFF_LANGUAGE", "fr")
    assert f'<html lang="{shown}">' in client.get("/bot", headers={"Accept-Language": asked}).text


def test_notices_and_commands_are_in_the_staff_s_language(tmp_path):
    setting.save("STAFF_LANGUAGE", "de")
    notices.tell_officer(notices._("German"), "")
    assert Notice.objects.get().subject == "Deutsch"
    with pytest.raises(Exception, match="Prüfen Sie"):
        call_command("backup", tmp_path / "backup.gz")


def test_no_source_reads_one_of_them_from_django_s_settings():
    names = "|".join([*setting.DEFAULTS, *setting.SECRETS, "LANGUAGE_CODE"])
    direct = re.compile(rf"\bsettings\.({names})\b|getattr\(settings,.*({names}|_API_KEY)")
    files = [
        path for top in ("betfrika", "crawling", "organizations", "privacy") for path in ROOT.glob(f"{top}/**/*.py")
    ]
    assert len(files) > 100
    assert [str(path.relative_to(ROOT)) for path in files if direct.search(path.read_text())] == []
