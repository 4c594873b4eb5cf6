import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.template.loader import get_template
from django.test import override_settings
from django.utils import translation
from lxml import html

from betfrika import policy
from betfrika.lib import public_address
from betfrika.setup import checklist
from crawling.gate.robots import Rules
from privacy import public_pages
from privacy.templatetags.policy_figures import span

pytestmark = pytest.mark.django_db
SERVICES = {"SERPER_API_KEY": "Serper", "PLACES_API_KEY": "Google", "ANTHROPIC_API_KEY": "Anthropic"}


def text(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return " ".join(html.fromstring(response.text).body.text_content().split())


def test_bot_follows_the_settings(client, settings):
    settings.CRAWLER_PAUSE_SECONDS, settings.RETENTION_HTML_DAYS, settings.RETENTION_DAYS = 7.5, 9, 45
    settings.CRAWLER_CONTACT_EMAIL = "robot@books.example"
    page = text(client, "/bot")
    for wanted in ("7.5 seconds", "HTML for at most 9 days", "45 days", "robot@books.example", policy.USER_AGENT):
        assert wanted in page


@pytest.mark.parametrize("name", [name for name in vars(policy) if name.isupper() and name != "PURGE_INTERVAL"])
def test_bot_shows_every_figure_of_the_policy(client, monkeypatch, name):
    if name == "BOT_PAGE":  # part of the User-Agent
        assert policy.BOT_PAGE in text(client, "/bot")
        return
    odd = {int: 73 * 10**6 if name == "MAX_BYTES" else 73, timedelta: timedelta(days=73), list: [timedelta(days=73)]}
    monkeypatch.setattr(policy, name, odd.get(type(getattr(policy, name)), "Bot 73"))
    assert re.search(r"\b73\b", text(client, "/privacy/" if "CONSENT" in name else "/bot"))


def test_both_pages_say_that_we_read_our_mailbox_and_for_how_long_we_keep_it(client):
    for path in ("/bot", "/privacy/"):
        page = text(client, path)
        assert "reads the mailbox" in page and "our answers are kept for 1 year" in page
    assert "the words that you agreed to" in text(client, "/privacy/")


def test_published_pages_that_say_nothing_of_mail_are_outdated(settings, tmp_path):
    (earlier := tmp_path / "privacy" / "public" / "kept.html").parent.mkdir(parents=True)
    today = get_template("privacy/public/kept.html").template.source
    earlier.write_text(re.sub(r'<dt>{% translate "E-mail that.*?</dd>', "", today, flags=re.DOTALL))
    (engine,) = settings.TEMPLATES
    with override_settings(TEMPLATES=[engine | {"DIRS": [tmp_path, *engine["DIRS"]]}]):
        public_pages.download()
        assert not checklist.pages_trouble()
    assert "no longer true" in checklist.pages_trouble()


@pytest.mark.parametrize(
    ("language", "duration", "expected"),
    [
        ("en", timedelta(seconds=90), "90 seconds"),
        ("en", timedelta(days=1), "24 hours"),
        ("en", timedelta(days=730), "2 years"),
        ("fr", timedelta(days=9), "9 jours"),
        ("de", timedelta(seconds=1.5), "1,5 Sekunden"),
        ("nl", timedelta(minutes=10), "10 minuten"),
    ],
)
def test_a_duration_is_exact_in_each_language(language, duration, expected):
    with translation.override(language):
        assert span(duration).split() == expected.split()


@pytest.mark.parametrize("path", ["/bot", "/privacy/"])
@pytest.mark.parametrize("key", SERVICES)
def test_only_services_that_are_on_are_named(client, settings, path, key):
    setattr(settings, key, "key")
    page = text(client, path)
    assert [name for name in SERVICES.values() if name in page] == [SERVICES[key]]


def test_the_policy_names_the_controller_and_the_mail_provider(client, settings):
    settings.CONTROLLER_ADDRESS, settings.MAIL_PROVIDER = "Rue du Livre 1, 4000 Liège", "Postbote GmbH"
    assert "Postbote" not in text(client, "/privacy/")
    settings.EMAIL_URL = "smtp://office%40books.example@127.0.0.1:9"
    page = text(client, "/privacy/")
    assert "Postbote GmbH" in page and "Rue du Livre 1" in page


def test_the_language_follows_the_browser_until_a_link_chooses_another(client):
    def language(path):
        return html.fromstring(client.get(path, headers={"Accept-Language": "de-AT"}).text).get("lang")

    paths = ["/bot", "/bot?language=xx", "/bot?language=nl", "/privacy/"]
    assert [language(path) for path in paths] == ["de", "de", "nl", "nl"]


def test_our_sitemap_lists_pages_that_robots_txt_allows_and_that_load_nothing_foreign(client, settings):
    settings.PUBLIC_URL = "https://crm.example"
    public_address.note_seen("https://crm.example")
    rules = Rules(client.get("/robots.txt").text)
    listed = re.findall("<loc>(.*?)</loc>", client.get("/sitemap.xml").text)
    assert rules.sitemaps == ["https://crm.example/sitemap.xml"]
    assert "https://crm.example/bot" in listed
    for url in listed:
        response = client.get(urlsplit(url).path)
        page = html.fromstring(response.text)
        assert response.status_code == 200 and rules.allows(url)
        assert "default-src 'none'" in response["Content-Security-Policy"]
        assert not page.xpath("//script | //@style | //meta[@name='robots']")
        assert all(source.startswith("/static/") for source in page.xpath("//@src | //link/@href"))
    assert not any(rules.allows(f"https://crm.example{path}") for path in ("/admin/", "/u/token", "/privacy/r/token/"))
