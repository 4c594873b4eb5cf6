"""Web addresses, and the three things that "site" can mean: domain, origin and scope."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit, urlunsplit

import idna
import tldextract
from w3lib.url import safe_url_string

from organizations.values.names import distinctive_words, name_words

MAX_URL_LENGTH = 1000
DEFAULT_PORTS = {"http": 80, "https": 443}
SUFFIXES = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")

# Hosts known to serve many organizations, and how many steps of a path name one of them.
TENANT_STEPS = {"sites.google.com": 2, "linktr.ee": 1, "facebook.com": 1, "instagram.com": 1, "helloasso.com": 2}
# A step that names a page or a language of one site, rather than another organization on the host.
ORDINARY_STEP = re.compile(
    r"(index|default|main|home|homepage|start|startseite|accueil|welcome|welkom|willkommen|bienvenue"
    r"|contacts?|contact-us|nous-contacter|contactez-nous|kontakt|impressum|imprint|mentions-legales|legal|colofon"
    r"|about|about-us|a-propos|qui-sommes-nous|ueber-uns|uber-uns|über-uns|over-ons|datenschutz|privacy"
    r"|[a-z]{2}([-_][a-z]{2})?)(\.\w{3,5})?"
)
INSTALLATION_FOLDERS = {"wp", "wordpress", "joomla", "cms", "site", "web", "www", "html"}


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
    return cleaned if len(cleaned) <= MAX_URL_LENGTH else ""


def normalize_website(typed: str) -> str:
    """A website as people type it, as a URL; "" if it is none. A bare domain means https."""
    typed = re.sub(r"^(https?)(?::/*|/+:?/*)", r"\1://", typed.strip().strip("<>"), flags=re.IGNORECASE)
    url = clean_url(typed if "://" in typed else f"https://{typed.lstrip('/')}")
    return url if re.search(r"\.[a-z][a-z0-9-]+$", host_of(url)) else ""


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def origin_of(url: str) -> str:
    """What a robots.txt belongs to."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def domain_of(url: str) -> str:
    """The registrable domain: what the pause and a 429 belong to."""
    return _registrable(host_of(url))


def scope_of(url: str, name: str = "", city: str = "") -> str:
    """What belongs to one organization: the host without "www.", plus the path where the host may serve several.

    A path is taken for a tenant's unless it is an ordinary page or the host is named after the organization.
    """
    host, *steps = _steps(url)
    if host in TENANT_STEPS:
        return "/".join([host, *steps[: TENANT_STEPS[host]]])
    while steps and (ORDINARY_STEP.fullmatch(steps[-1]) or steps[-1] in INSTALLATION_FOLDERS):
        steps.pop()
    if steps and is_named_after(host, name, city):
        return host
    return "/".join([host, *steps])


def enclosing_scopes(url: str) -> list[str]:
    """Every scope that the URL could lie in, from the host inward."""
    steps = _steps(url)
    return ["/".join(steps[:length]) for length in range(1, len(steps) + 1)]


def in_scope(url: str, scope: str) -> bool:
    return scope in enclosing_scopes(url)


def _steps(url: str) -> list[str]:
    parts = urlsplit(url)
    path = re.sub(r"\.(html?|php|aspx?)$", "", unquote(parts.path).lower())
    return [(parts.hostname or "").removeprefix("www."), *filter(None, path.split("/"))]


def is_named_after(host: str, name: str, city: str) -> bool:
    own = set(distinctive_words(name, city)) - set(name_words(city))
    letters = "".join(name_words(host.rpartition(".")[0]))
    return bool(own) and all(word in letters for word in own)


@lru_cache(maxsize=4096)
def _registrable(host: str) -> str:
    found = SUFFIXES(host)
    if found.ipv4 or found.ipv6:
        return host
    return found.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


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
