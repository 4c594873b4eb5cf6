import pytest
from dns.rcode import NXDOMAIN

from betfrika.mailbox import domain_check
from betfrika.mailbox.providers import PROVIDERS

DOMAIN = "betfrika.example"
MX = "MX 10 mail.betfrika.example."


@pytest.fixture
def check(dns):
    def findings(texts, provider="google", selector="", domain=DOMAIN):
        """`texts` are TXT records, by their name."""
        dns.otherwise = NXDOMAIN
        dns.records = {name: [f'TXT "{text}"' for text in lines] for name, lines in texts.items()}
        dns.records.setdefault(domain, []).append(MX)
        return {one.subject: one for one in domain_check.findings(domain, PROVIDERS[provider], selector)}

    return findings


def test_a_bare_domain_is_told_what_to_add(check):
    found = check({})
    assert {name: one.tone for name, one in found.items()} == {"SPF": "bad", "DKIM": "info", "DMARC": "bad"}
    assert found["SPF"].request.endswith("betfrika.example: v=spf1 include:_spf.google.com ~all")
    assert found["DMARC"].request.endswith("_dmarc.betfrika.example: v=DMARC1; p=none")


@pytest.mark.parametrize(
    ("records", "tone"),
    [
        (["v=spf1 include:_spf.google.com ~all", "site-verification=1"], "good"),
        (['v=spf1 include:_spf." "google.com ~all'], "good"),
        (["V=SPF1 redirect=spf.betfrika.example"], "good"),
        (["v=spf1 include:loop.betfrika.example -all"], "info"),
        (["v=spf1 include:other.example -all"], "bad"),
        (["v=spf1 -include:_spf.google.com -all"], "bad"),
        (["v=spf1 include:_spf.google.com +all"], "bad"),
        (["v=spf1 include:_spf.google.com ~all", "v=spf1 mx ~all"], "bad"),
    ],
)
def test_spf(check, records, tone):
    others = {
        f"spf.{DOMAIN}": ["v=spf1 include:_spf.google.com -all"],
        f"loop.{DOMAIN}": [f"v=spf1 include:loop.{DOMAIN}"],
    }
    finding = check({DOMAIN: records, **others})["SPF"]
    assert (finding.tone, bool(finding.request)) == (tone, tone == "bad")


def test_spf_of_an_unknown_provider_stays_open(check):
    assert check({DOMAIN: ["v=spf1 mx -all"]}, "other")["SPF"].tone == "info"


@pytest.mark.parametrize(
    ("published", "key", "typed", "tone"),
    [
        ("google", "v=DKIM1; k=rsa; p=abc", "", "good"),
        ("google", "v=DKIM1; p=", "", "info"),
        ("books", "p=abc", "", "info"),
        ("books", "p=abc", "books", "good"),
        ("books", "p=abc", "boks", "bad"),
    ],
)
def test_dkim(check, published, key, typed, tone):
    assert check({f"{published}._domainkey.{DOMAIN}": [key]}, selector=typed)["DKIM"].tone == tone


@pytest.mark.parametrize(
    ("records", "spf", "tone"),
    [
        (["v=DMARC1; p=none"], [], "good"),
        (["v=DMARC1;p=reject;"], ["v=spf1 include:_spf.google.com -all"], "good"),
        (["v=DMARC1; p=reject"], [], "bad"),
        (["v=DMARC1; p=never"], [], "bad"),
        (["v=DMARC1; p=none", "v=DMARC1; p=reject"], [], "bad"),
    ],
)
def test_dmarc(check, records, spf, tone):
    assert check({f"_dmarc.{DOMAIN}": records, DOMAIN: spf})["DMARC"].tone == tone


def test_a_subdomain_has_its_parents_policy(check):
    assert check({f"_dmarc.{DOMAIN}": ["v=DMARC1; p=reject; sp=none"]}, domain=f"post.{DOMAIN}")["DMARC"].tone == "good"


def test_a_domain_that_takes_no_replies_is_pointed_out(dns):
    dns.missing.add(DOMAIN)
    assert domain_check.findings(DOMAIN, PROVIDERS["google"])[-1].subject == "MX"


def test_no_answer_is_no_verdict():
    assert [(one.tone, one.request) for one in domain_check.findings(DOMAIN, PROVIDERS["google"])] == [("info", "")] * 3
