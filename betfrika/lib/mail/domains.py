"""What the DNS says about a mail domain."""

import ipaddress
from typing import Any

import dns.exception
import dns.name
import dns.resolver
from django.conf import settings

PATIENCE_SECONDS = 3


class NoAnswer(Exception):
    """The DNS said neither yes nor no."""


def takes_no_mail(domain: str) -> bool:
    """True only if the DNS says so. No answer is no verdict."""
    try:
        if servers := _records(domain, "MX"):
            return all(server.exchange == dns.name.root for server in servers)  # a "null MX", RFC 7505
        return not (_records(domain, "A") or _records(domain, "AAAA"))  # without MX, mail goes to the domain itself
    except NoAnswer:
        return False


def texts(name: str) -> list[str]:
    """The name's TXT records. Raises NoAnswer."""
    return [b"".join(record.strings).decode(errors="replace") for record in _records(name, "TXT")]


def resolver_address(written: str) -> tuple[str, int]:
    """From `192.0.2.1`, `192.0.2.1:5353`, `2001:db8::1` or `[2001:db8::1]:5353`. Raises ValueError."""
    address, port = written, "53"
    if written.count(":") == 1 or "]:" in written:
        address, _colon, port = written.rpartition(":")
    if not 0 < int(port) < 65536:
        raise ValueError("There is no such port.")
    return str(ipaddress.ip_address(address.strip("[]"))), int(port)


def _records(name: str, kind: str) -> list[Any]:
    try:
        # IDNA 2008, as in `wire_address`. The older rules make another domain of "straße".
        absolute = dns.name.from_text(name, idna_codec=dns.name.IDNA_2008_Practical)
        return list(_resolver().resolve(absolute, kind, raise_on_no_answer=False, lifetime=PATIENCE_SECONDS))
    except dns.resolver.NXDOMAIN:
        return []
    except (dns.exception.DNSException, OSError, ValueError):
        raise NoAnswer from None


def _resolver() -> dns.resolver.Resolver:
    if not settings.DNS_RESOLVER:
        return dns.resolver.Resolver()
    resolver = dns.resolver.Resolver(configure=False)
    address, resolver.port = resolver_address(settings.DNS_RESOLVER)
    resolver.nameservers = [address]
    return resolver
