"""Mailboxes that a page keeps in an attribute, for a script from another file to show. Each is put in its place."""

import codecs
import html
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from crawling.extract import ciphers
from crawling.extract.literals import from_base64
from crawling.extract.markup import Having, attributes_of, fragment, in_order, opening_text, replace_content, storable
from organizations.values.emails import email
from organizations.values.websites import SUFFIXES

MAX_ENCODED = 600  # characters
MAX_DECODED = 5_000  # on one page, since each adds elements to it
CLOUDFLARE_LINK = "/cdn-cgi/l/email-protection#"
HIDING = re.compile(rf"\(|%28|{CLOUDFLARE_LINK}")  # in a link: a call of a function, or Cloudflare's cipher
# The others hold settings, such as the recipient of a form, or the mailbox behind a commenter's picture.
SHOWING_TAGS = ("a", "area", "button", "span", "div", "p", "li", "td", "dd", "i", "b", "strong", "em")
BASE64 = re.compile(r"[A-Za-z0-9+/_-]{11,}={0,2}")
CALL = re.compile(r"\b(\w{1,40})\(\s*(['\"].*['\"])")
ARGUMENT = re.compile(r"'([^']*)'|\"([^\"]*)\"")
AT = re.compile(r"\[(?:at|ng)\]|/at/")
DOT = re.compile(r"\[(?:dot|qbg)\]|/dot/")
NUMBER = re.compile(r"(?:tel:)?([+(\d][\d ()./-]{6,24})")
NAME_KEYS = ("user", "username", "local", "mailbox", "u")
VAGUE_NAME_KEYS = ("name", "account")  # these count only on an element that speaks of mail
DOMAIN_KEYS = ("domain", "host", "website", "dom", "d")


def decode_attributes(root: etree._Element, having: Having) -> bool:
    """Whether all of them were put in their places."""
    for element in having["data-cfemail"]:
        replace_content(element, html.escape(ciphers.cloudflare(element.get("data-cfemail", ""))))
    for element in having["style"]:
        if "bidi-override" in (style := element.get("style", "")) and "rtl" in style:
            element.text = storable(element.text or "")[::-1]
    hiding = in_order(root, _that_may_hide(having))
    decoded = ((element, target) for element in hiding if (target := _from_link(element) or _from_data(element)))
    for element, target in islice(decoded, MAX_DECODED):
        _show(element, target)
    return next(decoded, None) is None


def _that_may_hide(having: Having) -> set[etree._Element]:
    with_data = [element for name, elements in having.items() if name.startswith("data-") for element in elements]
    links = [element for element in having["href"] if HIDING.search(element.get("href", ""))]
    return {element for element in [*with_data, *having["onclick"], *links] if element.tag in SHOWING_TAGS}


def decode_joomla(root: etree._Element) -> None:
    """Joomla 4 and 5. The earlier versions write a script."""
    for element in list(root.iter("joomla-hidden-mail")):
        name, domain, text = (from_base64(element.get(part, "")) or "" for part in ("first", "last", "text"))
        mailbox = html.escape(f"{name}@{domain}")
        if name and domain:
            replace_content(element, f'<a href="mailto:{mailbox}">{text or mailbox}</a>')


def _show(element: etree._Element, target: str) -> None:
    """A label stays, since it may name the mailbox's owner."""
    value = target.partition(":")[2].partition("?")[0]
    text = opening_text(element)
    if element.tag in ("a", "area"):
        element.set("href", storable(target))
        if not text and not len(element):
            element.text = storable(value)
    elif value not in text:
        element.append(fragment(f' <a href="{html.escape(target)}">{html.escape(value)}</a> '))


def _from_link(element: etree._Element) -> str:
    href = element.get("href", "")[:MAX_ENCODED]
    if CLOUDFLARE_LINK in href:
        return "mailto:" + ciphers.cloudflare(href.partition("#")[2])
    if href.startswith("mailto:") and "@" in href:
        return ""
    scripts = [unquote(href) if href[:11].lower() == "javascript:" else "", element.get("onclick", "")[:MAX_ENCODED]]
    calls = filter(None, map(CALL.search, scripts))
    return next(filter(None, (_from_call(call[1].lower(), call[2]) for call in calls)), "")


def _from_call(function: str, arguments: str) -> str:
    first, *others = [one or other for one, other in ARGUMENT.findall(arguments)] or [""]
    if target := ciphers.typo3(first):
        return target
    if "crypt" in function:
        return _mailto(ciphers.cryptx(first)) or _mailto(ciphers.shifted_by_one(first))
    if "mail" in function and others:
        return _mailto(f"{first}@{others[0]}") or _mailto(f"{first}@{'.'.join(others[:2])}")
    return _from_base64(first)


def _from_data(element: etree._Element) -> str:
    data = {
        name: value.strip()
        for name, value in attributes_of(element)
        if name[:5] == "data-" and len(value) < MAX_ENCODED
    }
    if not data or "data-cfemail" in data or _has_own_target(element):
        return ""
    if token := data.get("data-mailto-token"):
        return ciphers.typo3(token)
    whole = (_from_attribute(element, name, value) for name, value in data.items())
    return next(filter(None, whole), "") or next(filter(None, map(_mailto, _joined_parts(element, data))), "")


def _has_own_target(element: etree._Element) -> bool:
    href = element.get("href", "").strip()
    return href not in ("", "mailto:", "tel:") and not href.lower().startswith(("#", "javascript:"))


def _from_attribute(element: etree._Element, name: str, value: str) -> str:
    if target := _from_base64(value):
        return target
    if name.endswith(("phone", "-tel")) and (number := NUMBER.fullmatch(from_base64(value) or "")):
        return f"tel:{number[1]}"
    if "mail" not in name and "rot13" not in name:
        return ""
    if name in ("data-enc-email", "data-rot13") or "/ng/" in value:  # WordPress's and Drupal's plug-ins
        return _mailto(codecs.encode(value, "rot13"))
    # A plain one is shown only where a place is kept for it.
    is_place = element.tag == "a" or (element.tag == "span" and not len(element))
    return (_mailto(value) or _mailto(value[::-1])) if is_place and name in ("data-email", "data-mail") else ""


def _from_base64(value: str) -> str:
    return _mailto(from_base64(value) or "") if BASE64.fullmatch(value) else ""


def _joined_parts(element: etree._Element, data: dict[str, str]) -> Iterator[str]:
    """Each reading of a mailbox that is split over attributes: plain, in base64, and backwards."""
    parts = {name.rpartition("-")[2]: value for name, value in data.items()}
    if not (domain := next(filter(None, map(parts.get, DOMAIN_KEYS)), "")):
        return
    speaks_of_mail = "mail" in " ".join([*data, *(element.get(name, "") for name in ("class", "id", "href"))]).lower()
    if name := next(filter(None, map(parts.get, NAME_KEYS + VAGUE_NAME_KEYS if speaks_of_mail else NAME_KEYS)), ""):
        ending = f".{parts['tld'].lstrip('.')}" if "tld" in parts else ""
        yield f"{name}@{domain}{ending}"
        yield f"{from_base64(name) or ''}@{from_base64(domain) or ''}{ending}"
        yield f"{name[::-1]}@{domain[::-1]}"


def _mailto(text: str) -> str:
    """A wrong reading gives no mailbox under an ending that exists."""
    value = email(DOT.sub(".", AT.sub("@", html.unescape(text))))
    return f"mailto:{value.text}" if value and SUFFIXES(value.text.partition("@")[2]).suffix else ""
