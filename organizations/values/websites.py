"""Web addresses, their domain and their origin. The third thing that "site" can mean, the scope, is in keys.py."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit, urlunsplit

import idna
import tldextract
from w3lib.url import safe_url_string

MAX_URL_LENGTH = 1000
DEFAULT_PORTS = {"http": 80, "https": 443}
SUFFIXES = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def clean_url(url: str) -> str:
    """An absolute http(s) URL as it goes on the wire, or "" if it is none."""
    try:
        parts = urlsplit(url.strip())
        host, port = _ascii_host(parts.hostname or ""), parts.port
        if parts.scheme not in DEFAULT_PORTS or not host or parts.username is not None:
            return ""
        if port not in (None, DEFAULT_PORTS[parts.scheme]):
            host = f"{host}:{port}"
        cleaned = safe_url_string(urlunsplit((parts.scheme, host, _without_dots(parts.path), parts.query, "")))
    except ValueError:
        return ""
    # A scope holds the decoded path, and PostgreSQL takes no NUL. Asked last, since cleaning drops tabs: "%0<tab>0".
    return cleaned if len(cleaned) <= MAX_URL_LENGTH and "%00" not in cleaned else ""


def normalize_website(typed: str) -> str:
    """A website as people type it, as a URL; "" if it is none. A bare domain means https."""
    typed = re.sub(r"^(https?)(?::/*|/+:?/*)", r"\1://", typed.strip().strip("<>"), flags=re.IGNORECASE)
    url = clean_url(typed if "://" in typed else f"https://{typed.lstrip('/')}")
    return url if re.search(r"\.[a-z][a-z0-9-]+$", host_of(url)) else ""


def readable(text: str) -> str:
    """With accented domains as people write them, not as they go on the wire."""

    def decoded(label: re.Match[str]) -> str:
        try:
            return idna.decode(label[0])
        except UnicodeError:
            return label[0]

    return re.sub(r"\bxn--[a-z0-9-]+", decoded, text)


def is_named_by_address(name: str, scope: str) -> bool:
    """Whether a record was added by its website alone, so that its name is still open."""
    return name == scope or name == readable(scope)


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def origin_of(url: str) -> str:
    """What a robots.txt belongs to."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def domain_of(url: str) -> str:
    """The registrable domain: what the pause and a 429 belong to."""
    return _registrable(host_of(url))


@lru_cache(maxsize=4096)
def _registrable(host: str) -> str:
    found = SUFFIXES(host)
    if found.ipv4 or found.ipv6:
        return host
    return found.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@lru_cache(maxsize=4096)
def builder_of(domain: str) -> str:
    """The site builder of which this domain is a tenant, such as "wixsite.com"; "" if it is none's."""
    around = SUFFIXES(domain, include_psl_private_domains=False).top_domain_under_public_suffix
    return "" if around == domain else around


def _ascii_host(host: str) -> str:
    if ":" in host:
        return f"[{ipaddress.IPv6Address(host)}]"
    host = host.rstrip(".")
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    return host if len(host) <= 253 and HOST_NAME.fullmatch(host) else ""


def _without_dots(path: str) -> str:
    """Resolve "..", as the server will: robots.txt must be asked about the page that is really meant."""
    kept: list[str] = []
    for step in path.split("/")[1:]:
        if unquote(step) == "..":
            kept = kept[:-1]
        elif unquote(step) != ".":
            kept.append(step)
    return "/" + "/".join(kept)


def ascii_domain(domain: str) -> str:
    """As it goes on the wire and stands in a scope. One that has no such form stays as it is."""
    try:
        return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return domain
