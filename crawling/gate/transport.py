"""One GET on the wire: to a public address, within the time and size that the policy allows."""

import contextlib
import errno
import http.client
import ipaddress
import socket
import ssl
import time
from collections.abc import Callable, Collection
from functools import cache
from urllib.parse import unquote, urlsplit

import certifi
import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection, ProxyConfig

from betfrika import policy
from crawling.gate.answer import Answer, Interrupted, NetworkDown, NotRead
from crawling.gate.watchdog import Watch
from crawling.reasons import Reason
from organizations.values.websites import DEFAULT_PORTS, host_of, origin_of

HEADERS = {
    "User-Agent": policy.USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",  # some firewalls hide their challenge from "*/*" alone
    "Accept-Encoding": "gzip",  # Brotli is unpacked if it comes, but its window of 16 MB is not worth asking for
}
DENIAL_TYPES = ("application/json", "text/plain", "text/html")  # in which a firewall may say no under 200
DENIAL_BYTES = 16 * 1024
CHUNK = 64 * 1024
PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".localdomain", ".home.arpa", ".lan")
AZURE_PLATFORM = ipaddress.ip_address("168.63.129.16")  # looks public, but is every Azure machine's own host
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
OUR_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
RECENT_SECONDS = 5
_last_answer = float("-inf")


class Transport:
    """A visit's connection. It stays open between requests to one origin, which spares both sides the handshake."""

    def __init__(self) -> None:
        self._connection: HTTPConnection | None = None
        self._origin = ""
        self._socket: socket.socket | None = None
        self._deadline = 0.0
        self.reused = False

    def get(self, url: str, types: Collection[str] | None) -> Answer:
        """The body of a successful answer is read in full only if its type is among `types`; None means any."""
        if origin_of(url) != self._origin or not (self._connection and self._connection.is_connected):
            self.close()
        self._origin, self.reused = origin_of(url), bool(self._connection)
        answer = Answer(url)
        with Watch(self._cut) as watch:
            self._deadline = watch.deadline
            try:
                self._fill(answer, types)
            except NotRead as error:
                answer.failure = error.reason
            except (OSError, ValueError, http.client.HTTPException, urllib3.exceptions.HTTPError) as error:
                if self._is_proxys_fault(error):
                    raise NetworkDown from error
                answer.failure = _failure(error, answered=bool(answer.status))
        if time.monotonic() >= self._deadline:  # the cut can look like a clean end
            answer.failure = Reason.TIMEOUT
        if answer.failure or answer.truncated or not answer.body:
            self.close()
        if answer.failure and watch.we_stood_still:
            raise Interrupted
        return answer

    def close(self) -> None:
        self._cut()
        if self._connection:
            self._connection.close()
        self._connection = None
        self._watch(None)

    def _fill(self, answer: Answer, types: Collection[str] | None) -> None:
        """One connection, and no session: so no cookies, no redirects, no retries and nothing from the environment."""
        self._connection = self._connection or _new_connection(answer.url, self._connect)
        target, headers = answer.url.removeprefix(self._origin), HEADERS
        if settings.CRAWLER_PROXY and answer.url.startswith("http:"):  # it has no tunnel
            target, headers = answer.url, HEADERS | _proxy_headers()
        self._connection.request("GET", target, headers=headers, preload_content=False)
        with self._connection.getresponse() as response:
            answer.status = response.status
            answer.headers = {name.lower(): value for name, value in response.headers.itermerged()}
            if not (most := _bytes_to_read(answer, types)):
                return
            body = bytearray()
            for chunk in response.stream(min(CHUNK, most), decode_content=True):
                body += chunk
                if len(body) > most:
                    answer.truncated = True
                    break
            del body[most:]
            answer.body = bytes(body)

    def _connect(self, host: str, port: int) -> socket.socket:
        """Look the name up once, and connect to the very address that was checked."""
        addresses = _look_up(host, port)
        for tried, address in enumerate(addresses):
            left = self._deadline - time.monotonic()
            if left <= 0:
                break
            try:
                opened = socket.create_connection((address, port), left / min(len(addresses) - tried, 2))
                opened.settimeout(left)
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._watch(opened.dup())  # TLS takes the original over
                return opened
            except OSError as error:
                if error.errno in OUR_SHORTAGES:
                    raise NetworkDown from error
        if settings.CRAWLER_PROXY:
            raise NetworkDown
        raise NotRead(Reason.NO_ANSWER, host)

    def _is_proxys_fault(self, error: Exception) -> bool:
        """It refuses our login, or its own certificate is not valid."""
        if isinstance(error, ssl.SSLCertVerificationError) and settings.CRAWLER_PROXY.startswith("https:"):
            return not (self._connection and self._connection.has_connected_to_proxy)
        return str(error).startswith("Tunnel connection failed: 407")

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
    if not isinstance(error, ssl.SSLError | urllib3.exceptions.SSLError):
        return Reason.NO_ANSWER
    # Browsers fetch a missing intermediate certificate themselves, so staff would see nothing wrong with the site.
    return Reason.NO_INTERMEDIATE if "unable to get local issuer certificate" in str(error) else Reason.CERTIFICATE


@cache
def _tls_context(bundle: str) -> ssl.SSLContext:
    """Shared, because loading the certificates costs more than a whole request."""
    return ssl.create_default_context(cafile=bundle or certifi.where())


class _FinalResponse(http.client.HTTPResponse):
    """Python skips "100 Continue" only, and would take "103 Early Hints" for the answer."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if status in (102, 103) else status, reason


class _GuardedConnection(HTTPConnection):
    response_class = _FinalResponse
    open_socket: Callable[[str, int], socket.socket]

    def _new_conn(self) -> socket.socket:
        return self.open_socket(self.host, self.port)


class _GuardedTLSConnection(_GuardedConnection, HTTPSConnection):
    pass


def _new_connection(url: str, open_socket: Callable[[str, int], socket.socket]) -> HTTPConnection:
    """To the site, or to the proxy and from there, for https, through a tunnel."""
    site, first = urlsplit(url), urlsplit(settings.CRAWLER_PROXY or url)
    host, port = first.hostname or "", first.port or DEFAULT_PORTS[first.scheme]
    limit, context = policy.REQUEST_TIME.total_seconds(), _tls_context(settings.CRAWLER_CA_BUNDLE)
    if "https" in (site.scheme, first.scheme):
        to_proxy = ProxyConfig(context, use_forwarding_for_https=False, assert_hostname=None, assert_fingerprint=None)
        connection: _GuardedConnection = _GuardedTLSConnection(
            host, port, timeout=limit, ssl_context=context, proxy_config=to_proxy
        )
    else:
        connection = _GuardedConnection(host, port, timeout=limit)
    if settings.CRAWLER_PROXY and site.scheme == "https":
        connection.set_tunnel(site.hostname or "", site.port or 443, _proxy_headers(), scheme=first.scheme)
    connection.open_socket = open_socket
    return connection


def _proxy_headers() -> dict[str, str]:
    proxy = urlsplit(settings.CRAWLER_PROXY)
    login = unquote(f"{proxy.username}:{proxy.password or ''}") if proxy.username else None
    return {"User-Agent": policy.USER_AGENT} | urllib3.make_headers(proxy_basic_auth=login)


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
    _last_answer = time.time()  # not the monotonic clock, by which the hour before a laptop's sleep is recent


def network_is_down() -> bool:
    """Asked when a site gave no answer. With a proxy, the transport has already told by reaching it or not."""
    if settings.CRAWLER_PROXY or abs(time.time() - _last_answer) < RECENT_SECONDS:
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
