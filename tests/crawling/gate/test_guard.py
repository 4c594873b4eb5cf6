"""Where the crawler will not connect. Names are resolved, and connections noted, by stand-ins: no packet is sent."""

import socket
import ssl

import pytest

from crawling.gate import transport
from crawling.gate.answer import NetworkDown
from crawling.gate.transport import is_public_address, is_public_url
from demo.web import redirect

PUBLIC = "93.184.215.14"


@pytest.fixture
def direct(web, settings, monkeypatch):
    """No proxy. Fill `names` with what each resolves to; `connections` lists where the crawler tried to go."""
    settings.CRAWLER_PROXY = ""
    names, connections = {}, []

    def resolve(host, port, **options):
        if host not in names:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in names[host]]

    def connect(address, timeout):
        connections.append(address)
        raise ConnectionRefusedError if names else OSError

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "create_connection", connect)
    monkeypatch.setattr(transport, "_last_answer", float("-inf"))
    return names, connections


@pytest.mark.parametrize(
    "host",
    [
        "localhost",
        "app.localhost",
        "intranet",
        "nas.local",
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "[::1]",
        "[fe80::1]",
        "[fd00::1]",
        "[::ffff:7f00:1]",
        "[64:ff9b::a00:1]",
        "[2002:a00:1::]",
        "a.example:8080",
        "a.example:22",
    ],
)
def test_a_private_host_or_another_port_is_not_public(host):
    assert not is_public_url(f"http://{host}/")


def test_ordinary_addresses_are_public():
    assert is_public_url("https://a.example/")
    assert is_public_address(PUBLIC)
    assert is_public_address("2a01:4f8::1")


def test_no_redirect_leads_inward_or_to_another_scheme(web, why_not):
    targets = [f"{web.url}/secret", "http://localhost/", "file:///etc/hostname", "https://me:pw@a.example/"]
    web.serve("a.example", {f"/{n}": redirect(target) for n, target in enumerate(targets)})
    assert {why_not(f"https://a.example/{n}") for n in range(len(targets))} == {"not_public"}
    assert web.paths("a.example") == [hit.path for hit in web.log] == ["/robots.txt", "/0", "/1", "/2", "/3"]


@pytest.mark.parametrize("addresses", [["127.0.0.1"], [PUBLIC, "127.0.0.2"], ["::1"]])
def test_a_name_that_resolves_to_a_private_address_is_not_connected_to(direct, why_not, addresses):
    names, connections = direct
    names["a.example"] = addresses
    assert why_not("https://a.example/") == "not_public"
    assert connections == []


def test_it_connects_to_the_address_that_it_checked(direct, why_not):
    names, connections = direct
    names["a.example"] = [PUBLIC]
    assert why_not("https://a.example/") == "no_answer"
    assert connections[0] == (PUBLIC, 443)


def test_an_unknown_name_is_the_sites_fault_while_our_own_server_can_be_reached(direct, why_not):
    direct[0]["other.example"] = [PUBLIC]
    assert why_not("https://a.example/") == "no_such_host"


def test_it_is_our_fault_when_nothing_can_be_reached(direct, new_gate):
    with pytest.raises(NetworkDown):
        new_gate().get("https://a.example/")


def test_a_certificate_for_another_name_is_refused(web, why_not):
    web.serve("a.example", {"/": "Hello"})
    web.certify("a.example", "b.example")
    assert why_not("https://a.example/") == "certificate"
    assert web.log == []


def test_a_missing_intermediate_certificate_is_named_as_such(web, why_not):
    web.serve("a.example", {"/": "Hello"})
    issued = web.authority.create_child_ca().issue_cert("a.example")
    web.certificates["a.example"] = context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with issued.cert_chain_pems[0].tempfile() as own_only, issued.private_key_pem.tempfile() as key:
        context.load_cert_chain(own_only, key)
    assert why_not("https://a.example/") == "no_intermediate"
    assert web.log == []


def test_a_certificate_from_an_unknown_authority_is_refused(web, why_not, settings):
    web.serve("a.example", {"/": "Hello"})
    settings.CRAWLER_CA_BUNDLE = ""
    assert why_not("https://a.example/").status == "unreachable"
    assert web.log == []


def test_the_proxys_login_goes_to_the_proxy_and_never_through_its_tunnel(web, new_gate, settings):
    settings.CRAWLER_PROXY = web.url.replace("//", "//ada:p%40ss@")
    web.serve("plain.example", {"/": "Hello"}, "http")
    web.serve("secure.example", {"/": "Hello"})
    gate = new_gate()
    assert gate.get("http://plain.example/").ok and gate.get("https://secure.example/").ok
    logins = {hit.host: hit.headers.get("proxy-authorization") for hit in web.log}
    assert logins == {"plain.example": "Basic YWRhOnBAc3M=", "secure.example": None}
    assert {hit.headers["host"] for hit in web.log} == {"plain.example", "secure.example"}
