import pytest

from crawling.gate.robots import Rules, directives, fields_forbid_ai


def rules(text):
    return Rules(directives(text.replace("|", "\n").encode()))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("User-agent: *|Disallow: /", "/"),
        ("User-agent: *|Allow: /|User-agent: BetfrikaBot|Disallow: /team", "/team/x"),
        ("user-agent: Alpha|USER-AGENT: BETFRIKABOT||User-agent: Omega|disallow: /", "/x"),
        ("User-agent: Alpha, BetfrikaBot|Disallow: /", "/x"),
        ("User-agent: BetfrikaBot/1.0 (+https://www.betfrika.org/bot)|Disallow: /", "/x"),
        ("User-agent: Betfrika|Disallow: /", "/x"),
        ("User-agent: Betfrika|Allow: /|User-agent: *|Disallow: /", "/x"),
        ("User-agent: B|Allow: /|User-agent: *|Disallow: /", "/x"),
        ("\ufeffUser-agent: BetfrikaBot\rDisallow: /\r", "/x"),
        ("User-agent: BetfrikaBot|Crawl-delay: 2|Sitemap: https://a.example/m|User-agent: Omega|Disallow: /", "/x"),
        ("User-agent: BetfrikaBot|Disallow: /a|User-agent: X|Allow: /|User-agent: BetfrikaBot|Disallow: /b", "/b"),
        ("User-agent: *|Allow: /||User-agent: *|Disallow: /", "/x"),
        ("User-agent: *|Disallow: /|Allow: /index.html", "/"),
        ("User-agent: *|Disallow: /|Allow: /$", "/$x"),
        ("User-agent: *|Disallow: /|#\u2028Allow: /x", "/x"),
        ("User-agent: *|Disallow: /*.php$", "/a/b.php"),
        ("User-agent: *|Disallow: /*?print=", "/a?print=1"),
        ("User-agent: *|Disallow: /über", "/%C3%BCber"),
    ],
)
def test_it_disallows(text, path):
    assert not rules(text).allows(f"https://a.example{path}")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("", "/"),
        ("<html><body>Welcome</body></html>", "/"),
        ("Disallow: /", "/"),
        ("User-agent: *|Disallow:", "/"),
        ("User-agent: *|Disallow: /|User-agent: BetfrikaBot|Allow: /", "/x"),
        ("User-agent: *|Disallow: /|User-agent: BetfrikaBot", "/x"),
        ("User-agent: bot|User-agent: BetfrikaBot-Images|Disallow: /", "/"),
        ("User-agent: *|Disallow: /Team", "/team"),
        ("User-agent: *|Disallow: /|Allow: /$", "/"),
        ("User-agent: *|Disallow: /|Allow: /index.html", "/index.html"),
        ("User-agent: *|Disallow: /team|Allow: /team", "/team"),
        ("User-agent: *|Disallow: /", "/robots.txt"),
    ],
)
def test_it_allows(text, path):
    assert rules(text).allows(f"https://a.example{path}")


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("User-agent: *|Crawl-delay: 7", 7),
        ("User-agent: *|Crawl-delay: 4,5", 4.5),
        ("User-agent: *|Crawl-delay: 20s|Crawl-delay: 5", 20),
        ("User-agent: *|Crawl-delay: -4", 0),
        ("User-agent: *|Crawl-delay: 1e999", float("inf")),
        ("User-agent: Omega|Crawl-delay: 3600||User-agent: *|Disallow: /admin", 0),
        ("User-agent: *|Crawl-delay: 10||User-agent: Omega|Crawl-delay: 3600", 10),
        ("User-agent: Omega|Crawl-delay: 3600|User-agent: BetfrikaBot|Crawl-delay: 5", 5),
        ("User-agent: BetfrikaBot|User-agent: Omega|Disallow: /x|Crawl-delay: 8", 8),
        ("User-agent: *|Disallow: /x|User-agent: Omega|Crawl-delay: 8", 0),
        ("User-agent: Omega|Crawl-delay: 9|Disallow:|User-agent: *|Disallow:", 0),
    ],
)
def test_it_reads_the_delay_as_its_owner_meant_it(text, seconds):
    assert rules(text).delay == seconds


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("Content-Signal: ai-input=no|User-agent: *|Allow: /", True),
        ("User-agent: BetfrikaBot|Allow: /|User-agent: *|Content-signal: search=yes,ai-input=no", True),
        ("User-agent: *|Content-Signal: /blog/ ai-input=no", True),
        ("User-agent: *|Content-Usage: ai-use=n", True),
        ("User-agent: *|Content-Signal: ai-train=no, ai-input=yes # ai-input=no", False),
        ("User-agent: Omega|Content-Signal: ai-input=no|Disallow:", False),
    ],
)
def test_it_finds_the_signal_against_ai(text, forbidden):
    assert rules(text).forbids_ai is forbidden


def test_headers_and_meta_tags_can_forbid_ai_too():
    assert fields_forbid_ai({"content-signal": "ai-input=no"})
    assert fields_forbid_ai({"tdm-reservation": "1"})
    assert fields_forbid_ai({"x-robots-tag": "betfrikabot: noai"})
    assert not fields_forbid_ai({"robots": "noimageai, noindex", "tdm-reservation": "0"})


def test_comments_are_not_kept():
    assert directives(b"# ask ute@a.example\nUser-agent: * # Ute\nDisallow: /x") == "User-agent: *\nDisallow: /x"
