import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import get_commands

from betfrika import checks, environment

ROOT = Path(__file__).parents[2]
PUBLIC = {
    "PUBLIC_URL": "https://crm.example",
    "BEHIND_TLS_PROXY": "true",
    "CONTROLLER_ADDRESS": "Rue du Livre 1, 4000 Liège",
    "EMAIL_URL": "smtp+tls://name:secret@127.0.0.1:9",
    "EMAIL_FROM": "info@livres.example",
    "MAIL_PROVIDER": "Postbote GmbH",
}


def manage(tmp_path, *arguments, **settings):
    variables = {"PATH": os.environ["PATH"], "BETFRIKA_DATA_DIR": str(tmp_path), **settings}
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *arguments], env=variables, capture_output=True, text=True
    )


def test_a_public_installation_passes_the_deploy_check(tmp_path):
    result = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **PUBLIC)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_negative_pause_stops_any_command_with_one_line(tmp_path):
    result = manage(tmp_path, "crawl", CRAWLER_PAUSE_SECONDS="-1")
    assert (result.returncode, result.stderr) == (1, "CRAWLER_PAUSE_SECONDS must be a number from 0 to 600.\n")


@pytest.mark.parametrize("written", ["0", "-3", "nan", "1.5", "ninety", "4000"])
def test_nonsense_is_no_number_of_days(monkeypatch, written):
    monkeypatch.setenv("DAYS", written)
    with pytest.raises(SystemExit, match="DAYS must be a whole number from 1 to 3650"):
        environment.number("DAYS", 90, 1, 3650)


def test_a_misspelled_switch_is_not_taken_for_off(monkeypatch):
    monkeypatch.setenv("SWITCH", "ture")
    with pytest.raises(SystemExit, match="true or false"):
        environment.switch("SWITCH")


def test_an_empty_value_is_none_and_a_file_may_hold_one(monkeypatch, tmp_path):
    (tmp_path / "key").write_text("secret\n")
    monkeypatch.setenv("DAYS", " ")
    monkeypatch.setenv("KEY_FILE", str(tmp_path / "key"))
    assert (environment.number("DAYS", 90, 1), environment.text("KEY")) == (90, "secret")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BEHIND_TLS_PROXY", True),
        ("PUBLIC_URL", "crm.example"),
        ("PUBLIC_URL", "https://www.example.org/crm"),
        ("CRAWLER_CONTACT_EMAIL", "bot"),
        ("EMAIL_URL", "mail.example:587"),
        ("DNS_RESOLVER", "dns.example"),
        ("MAIL_CA_BUNDLE", "no-such-file.pem"),
        ("PRIVACY_POLICY_URL", "www.example.org/privacy"),
        ("STAFF_LANGUAGE", "xx"),
        ("CRAWLER_PROXY", "proxy:3128"),
        ("CRAWLER_CA_BUNDLE", "no-such-file.pem"),
        ("CELERY_BROKER_URL", "localhost:6379"),
    ],
)
def test_a_setting_that_cannot_work_is_named(settings, name, value):
    assert checks.consistent() == []
    setattr(settings, name, value)
    (error,) = checks.consistent()
    assert error.msg.startswith(name)


def test_redis_without_postgresql_is_an_error(settings, monkeypatch):
    monkeypatch.setitem(settings.DATABASES, "default", {"ENGINE": "django.db.backends.sqlite3"})
    settings.EMBEDDED = False
    assert ["DATABASE_URL" in error.msg for error in checks.consistent()] == [True]


def test_the_deploy_check_names_what_is_missing(db):
    said = " ".join(warning.msg for warning in checks.ready_for_the_public())
    assert all(name in said for name in ("CONTROLLER_ADDRESS", "PUBLIC_URL", "BEHIND_TLS_PROXY", "EMAIL_URL"))


def test_the_manual_has_every_setting_and_command():
    manual = (ROOT / "docs/operations.md").read_text()
    names = re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "betfrika/settings.py").read_text())
    ours = ("betfrika", "crawling", "organizations", "privacy")
    commands = [name for name, app in get_commands().items() if app.startswith(ours)]
    assert len(names) > 20 and "up" in commands
    assert [name for name in [*names, *commands] if not re.search(rf"`{name}\b", manual)] == []
