"""What the DNS says about a mail domain."""

import dns.exception
import dns.name
import dns.resolver
from django.conf import settings

PATIENCE_SECONDS = 3


def takes_no_mail(domain: str) -> bool:
    """True only if the DNS says so. No answer is no verdict."""
    try:
        resolver = _resolver()
        if servers := _records(resolver, domain, "MX"):
            return all(server.exchange == dns.name.root for server in servers)  # a "null MX", RFC 7505
        return not (_records(resolver, domain, "A") or _records(resolver, domain, "AAAA"))
    except dns.resolver.NXDOMAIN:
        return True
    except dns.exception.DNSException:
        return False


def _records(resolver: dns.resolver.Resolver, name: str, kind: str) -> list:
    return list(resolver.resolve(f"{name}.", kind, raise_on_no_answer=False, lifetime=PATIENCE_SECONDS))


def _resolver() -> dns.resolver.Resolver:
    if not settings.DNS_RESOLVER:
        return dns.resolver.Resolver()
    resolver = dns.resolver.Resolver(configure=False)
    address, resolver.port = settings.DNS_RESOLVER.rpartition(":")[0], int(settings.DNS_RESOLVER.rpartition(":")[2])
    resolver.nameservers = [address]
    return resolver
