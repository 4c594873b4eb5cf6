import pytest

from betfrika.lib.mail import domains


@pytest.mark.parametrize(
    ("records", "verdict"),
    [
        (["MX 10 mail.lire.example."], False),
        (["A 192.0.2.1"], False),
        (["AAAA 2001:db8::1"], False),
        (["MX 0 .", "A 192.0.2.1"], True),
        (['TXT "parked"'], True),
    ],
)
def test_the_records_say_whether_a_domain_takes_mail(dns, records, verdict):
    dns.records["lire.example"] = records
    assert domains.takes_no_mail("lire.example") == verdict


def test_a_domain_that_does_not_exist_takes_none(dns):
    dns.missing |= {"lire.example", "xn--strae-oqa.example"}
    assert domains.takes_no_mail("lire.example") and domains.takes_no_mail("straße.example")


def test_no_answer_is_no_verdict(dns, monkeypatch):
    monkeypatch.setattr(domains, "PATIENCE_SECONDS", 0.2)
    dns.silent.add("silent.example")
    assert [domains.takes_no_mail(name) for name in ("silent.example", "fails.example", "a..b")] == [False] * 3
    assert set(dns.asked) == {"silent.example", "fails.example"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("192.0.2.1", ("192.0.2.1", 53)),
        ("192.0.2.1:5353", ("192.0.2.1", 5353)),
        ("2001:db8::1", ("2001:db8::1", 53)),
        ("[2001:db8::1]", ("2001:db8::1", 53)),
        ("[2001:db8::1]:5353", ("2001:db8::1", 5353)),
    ],
)
def test_the_resolver_is_an_address_with_or_without_a_port(written, expected):
    assert domains.resolver_address(written) == expected


@pytest.mark.parametrize("written", ["dns.example", "192.0.2.1:", "192.0.2.1:70000"])
def test_anything_else_is_no_resolver(written):
    with pytest.raises(ValueError):
        domains.resolver_address(written)
