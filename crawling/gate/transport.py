"""One GET on the wire: to a public address, within the time and size that the policy allows."""

import contextlib
import http.client
import ipaddress
import socket
import ssl
import threading
import time
from collections.abc import Collection
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from django.conf import settings
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from betfrika import policy
from crawling.gate.answer import Answer, NetworkDown, NotRead
from crawling.reasons import Reason
from organizations.values.websites import host_of, origin_of

HEADERS = {
    "User-Agent": policy.USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",  # some firewalls hide their challenge from "*/*" alone
    "Accept-Encoding": "gzip",  # Brotli is unpacked if it comes, but its window of 16 MB is not worth asking for
}
DENIAL_TYPES = ("application/json", "text/plain", "text/html")  # in which a firewall may say no under 200
DENIAL_BYTES = 16 * 1024
CHUNK = 64 * 1024
_this_thread = threading.local()
PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".localdomain", ".home.arpa", ".lan")
AZURE_PLATFORM = ipaddress.ip_address("168.63.129.16")  # looks public, but is every Azure machine's own host
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
RECENT_SECONDS = 5
_last_answer = float("-inf")


class Transport:
    """A visit's connection. It stays open between requests to one origin, which spares both sides the handshake."""

    def __init__(self) -> None:
        self._adapter = _Adapter()
        self._origin = ""
        self._socket: socket.socket | None = None
        self._deadline = 0.0
        self.reused = False

    def get(self, url: str, types: Collection[str] | None) -> Answer:
        """The body of a successful answer is read in full only if its type is among `types`; None means any."""
        if origin_of(url) != self._origin:
            self.close()
            self._origin = origin_of(url)
        _this_thread.transport, self.reused = self, True
        limit = policy.REQUEST_TIME.total_seconds()
        self._deadline = time.monotonic() + limit
        # No timeout of requests' own stops a server that drips bytes; cutting the socket does.
        watchdog = threading.Timer(limit, self._cut)
        watchdog.daemon = True
        watchdog.start()
        answer = Answer(url)
        try:
            self._fill(answer, types, limit)
        except NotRead as error:
            answer.failure = error.reason
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            answer.failure = _failure(error, answered=bool(answer.status))
        finally:
            watchdog.cancel()
        if time.monotonic() >= self._deadline:  # the cut can look like a clean end
            answer.failure = Reason.TIMEOUT
        if answer.failure or answer.truncated or not answer.body:
            self.close()
        return answer

    def close(self) -> None:
        self._cut()
        self._adapter.close()
        self._watch(None)

    def connect(self, host: str, port: int) -> socket.socket:
        """Look the name up once, and connect to the very address that was checked."""
        self.reused = False
        addresses = _look_up(host, port)
        for tried, address in enumerate(addresses):
            left = self._deadline - time.monotonic()
            if left > 0:
                with contextlib.suppress(OSError):
                    opened = socket.create_connection((address, port), left / min(len(addresses) - tried, 2))
                    opened.settimeout(left)
                    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._watch(opened.dup())  # TLS takes the original over
                    return opened
        if settings.CRAWLER_PROXY:
            raise NetworkDown
        raise NotRead(Reason.NO_ANSWER, host)

    def _fill(self, answer: Answer, types: Collection[str] | None, limit: float) -> None:
        request = requests.PreparedRequest()
        request.prepare(method="GET", url=answer.url, headers=HEADERS)
        proxies = {"all": settings.CRAWLER_PROXY} if settings.CRAWLER_PROXY else {}
        # The adapter alone, without a session: no cookies, no redirects, nothing from the environment.
        with self._adapter.send(request, stream=True, timeout=limit, proxies=proxies) as response:
            answer.status, answer.headers = response.status_code, dict(response.headers.lower_items())
            if not (most := _bytes_to_read(answer, types)):
                return
            body = bytearray()
            for chunk in response.iter_content(min(CHUNK, most)):
                body += chunk
                if len(body) > most:
                    answer.truncated = True
                    break
            answer.body = bytes(body[:most])

    def _watch(self, copy: socket.socket | None) -> None:
        if self._socket:
            self._socket.close()
        self._socket = copy

    def _cut(self) -> None:
        if watched := self._socket:
            with contextlib.suppress(OSError):
                watched.shutdown(socket.SHUT_RDWR)


def _bytes_to_read(answer: Answer, types: Collection[str] | None) -> int:
    if not answer.ok or types is None or answer.content_type in types:
        return policy.MAX_BYTES
    return DENIAL_BYTES if answer.content_type in DENIAL_TYPES else 0


def _look_up(host: str, port: int) -> list[str]:
    if settings.CRAWLER_PROXY:
        return [host]  # the proxy itself, which the operator chose
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except socket.gaierror:
        raise NotRead(Reason.NO_SUCH_HOST, host) from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(map(is_public_address, addresses)):
        raise NotRead(Reason.NOT_PUBLIC, host)
    return addresses


def _failure(error: Exception, answered: bool) -> Reason:
    if answered:
        return Reason.CUT_OFF
    if not isinstance(error, requests.exceptions.SSLError):
        return Reason.NO_ANSWER
    # Browsers fetch a missing intermediate certificate themselves, so staff would see nothing wrong with the site.
    return Reason.NO_INTERMEDIATE if "unable to get local issuer certificate" in str(error) else Reason.CERTIFICATE


@cache
def _tls_context(bundle: str) -> ssl.SSLContext:
    """Shared, because loading the certificates costs more than a whole request."""
    return ssl.create_default_context(cafile=bundle or requests.utils.DEFAULT_CA_BUNDLE_PATH)


class _FinalResponse(http.client.HTTPResponse):
    """Python skips "100 Continue" only, and would take "103 Early Hints" for the answer."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if status in (102, 103) else status, reason


class _GuardedConnection(HTTPConnection):
    response_class = _FinalResponse

    def _new_conn(self) -> socket.socket:
        return _this_thread.transport.connect(self.host, self.port)


class _GuardedTLSConnection(_GuardedConnection, HTTPSConnection):
    pass


class _Adapter(HTTPAdapter):
    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {"ssl_context": _tls_context(settings.CRAWLER_CA_BUNDLE), "cert_reqs": "CERT_REQUIRED"}

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = _GuardedTLSConnection if pool.scheme == "https" else _GuardedConnection
        return pool

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The shared context verifies; requests would load the certificates again."""

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        return {**super().proxy_headers(proxy), "User-Agent": policy.USER_AGENT}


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


def note_answer() -> None:
    global _last_answer
    _last_answer = time.monotonic()


def network_is_down() -> bool:
    """Asked when a site gave no answer. With a proxy, the transport has already told by reaching it or not."""
    if settings.CRAWLER_PROXY or time.monotonic() - _last_answer < RECENT_SECONDS:
        return False
    try:
        # Our own server, so that nobody else is bothered.
        socket.create_connection((host_of(policy.BOT_PAGE), 443), RECENT_SECONDS).close()
    except ConnectionRefusedError:
        pass
    except OSError:
        return True
    note_answer()
    return False
