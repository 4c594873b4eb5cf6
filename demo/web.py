"""A small invented internet behind one loopback proxy, for the demo, the benchmark and the tests."""

import contextlib
import json
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import trustme

DIRECT = "127.0.0.1"  # the host of requests made to the server itself, as an outside service's stand-in gets them


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    raw: Iterable[bytes] | None = None  # sent as it is, piece by piece, in place of all the above


@dataclass
class Hit:
    method: str
    scheme: str
    host: str
    path: str
    headers: dict[str, str]
    body: bytes
    started: float
    ended: float = 0

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"


Pages = Mapping[str, str | Reply | Callable[[Hit], str | Reply]]


def redirect(location: str, status: int = 301) -> Reply:
    return Reply(status=status, headers={"Location": location})


def plain(body: str | bytes, status: int = 200) -> Reply:
    return Reply(body, status, "text/plain")


def as_json(value: object, status: int = 200) -> Reply:
    return Reply(json.dumps(value), status, "application/json")


class Web(ThreadingHTTPServer):
    """`with Web(folder) as web`, then `web.serve(host, pages)`. Point the crawler at `url` and `ca_bundle`."""

    request_queue_size = 2048

    def __init__(self, folder: Path, latency: float = 0) -> None:
        super().__init__((DIRECT, 0), _Handler)
        self.url = f"http://{DIRECT}:{self.server_port}"
        self.latency = latency
        self.log: list[Hit] = []
        self.sites: dict[str, tuple[Pages, str]] = {}
        self.authority = trustme.CA()
        self.certificates: dict[str, ssl.SSLContext] = {}
        self.ca_bundle = folder / "demo-ca.pem"
        self.authority.cert_pem.write_to_path(self.ca_bundle)

    def __enter__(self) -> "Web":
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def serve(self, host: str, pages: Pages, scheme: str = "https") -> None:
        """`pages` by path, "*" for any other; they may change later. An https site's http address redirects."""
        self.sites[host] = pages, scheme

    def hits(self, host: str) -> list[Hit]:
        return [hit for hit in self.log if hit.host == host]

    def paths(self, host: str) -> list[str]:
        return [hit.path for hit in self.hits(host)]

    def certify(self, host: str, name: str = "") -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert(name or host).configure_cert(context)
        self.certificates[host] = context

    def reply(self, hit: Hit) -> Reply:
        if hit.host not in self.sites:
            return Reply(raw=[])
        pages, scheme = self.sites[hit.host]
        if hit.scheme != scheme and hit.host != DIRECT:
            return redirect(f"{scheme}://{hit.host}{hit.path}")
        paths = [hit.path, unquote(hit.path.partition("?")[0]), "*"]
        page = next((pages[path] for path in paths if path in pages), Reply("Not found", 404))
        page = page(hit) if callable(page) else page
        return Reply(page) if isinstance(page, str) else page

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A crawler that hangs up is no error."""


class _Handler(BaseHTTPRequestHandler):
    server: Web
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    tunnel = ""

    def do_CONNECT(self) -> None:
        host = self.path.rpartition(":")[0]
        if self.server.sites.get(host, ({}, ""))[1] != "https":
            return self.send_error(502)
        if host not in self.server.certificates:
            self.server.certify(host)
        self.send_response(200)
        self.end_headers()
        self.request = self.server.certificates[host].wrap_socket(self.connection, server_side=True)
        self.tunnel, self.close_connection = host, False
        self.setup()

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        hit = Hit(
            method=self.command,
            scheme="https" if self.tunnel else "http",
            host=self.tunnel or url.hostname or DIRECT,
            path=url.path + (f"?{url.query}" if url.query else ""),
            headers={name.lower(): value for name, value in self.headers.items()},
            body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
            started=time.monotonic(),
        )
        self.server.log.append(hit)
        reply = self.server.reply(hit)
        time.sleep(self.server.latency)
        self.close_connection |= reply.raw is not None
        hit.ended = time.monotonic()
        for piece in [self._encode(reply)] if reply.raw is None else reply.raw:
            hit.ended = time.monotonic()
            self.wfile.write(piece)

    do_POST = do_GET

    def finish(self) -> None:
        super().finish()
        with contextlib.suppress(OSError):
            self.request.shutdown(socket.SHUT_RDWR)
        self.request.close()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    @staticmethod
    def _encode(reply: Reply) -> bytes:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"HTTP/1.1 {reply.status} -\r\n{lines}\r\n".encode("latin-1") + body
