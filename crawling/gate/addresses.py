"""Which addresses the crawler may connect to: public ones, on the web's two ports."""

import ipaddress
import socket
from urllib.parse import urlsplit

PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".localdomain", ".home.arpa", ".lan")
AZURE_PLATFORM = ipaddress.ip_address("168.63.129.16")  # looks public, but is every Azure machine's own host
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


def is_public_url(url: str) -> bool:
    """As far as can be told without looking the name up."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme not in ("http", "https") or parts.port not in (None, 80, 443):
        return False
    if ":" in host:
        return is_public_address(host)
    try:
        return is_public_address(socket.inet_ntoa(socket.inet_aton(host)))  # also 127.1 and 0x7f000001
    except OSError:
        return "." in host and not host.endswith(PRIVATE_ENDINGS) and not host.rpartition(".")[2].isdigit()


def is_public_address(text: str) -> bool:
    address = ipaddress.ip_address(text)
    # IPv6 has several ways to wrap an IPv4 address, which may be a private one.
    if address.version == 6 and (address not in GLOBAL_UNICAST or address.sixtofour or address.teredo):
        return False
    return address.is_global and not address.is_multicast and address != AZURE_PLATFORM
