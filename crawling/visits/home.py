"""Getting from a listed address to a home page, and telling it from a parked domain or a maintenance notice."""

import re
from urllib.parse import urlsplit, urlunsplit

from crawling.extract.document import Document
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from crawling.reasons import Reason
from organizations.values.social import is_social
from organizations.values.text import fold
from organizations.values.websites import domain_of, host_of, origin_of
from organizations.values.words import either

IS_PARKED = re.compile(either("notice_patterns.parked"))
IS_MAINTENANCE = re.compile(either("notice_patterns.maintenance"))
IS_SUSPENDED = re.compile(either("notice_patterns.suspended"))
PARKING_HOST = re.compile(r"ww\d+\.")  # where parking services send a lapsed domain; a script draws the page
NOTICE_LENGTH = 600  # a longer page merely mentions such things


def open_home(gate: Gate, url: str, scope: str) -> Answer:
    """Try the address's twins, but only while nothing answers at all."""
    if is_social(url):
        raise NotRead(Reason.SOCIAL, url)
    silences = []
    for twin in twins(url):
        try:
            gate.robots(twin)
        except NotRead as error:
            if not error.silent:
                raise
            silences.append(error)
        else:
            return _open(gate, twin, scope)
    raise silences[0]


def twins(url: str) -> list[str]:
    """The address itself, then with and without "www.", then both by the other scheme."""
    scheme, host, *rest = urlsplit(url)
    bare = host.removeprefix("www.")
    hosts = [host, bare, f"www.{bare}"] if bare == domain_of(url) else [host, bare]
    return list(dict.fromkeys(urlunsplit((one, name, *rest)) for one in (scheme, "https", "http") for name in hosts))


def as_page(answer: Answer) -> Answer:
    if answer.status >= 500:
        raise NotRead(Reason.SERVER_ERROR, answer.url)
    if not answer.ok:
        raise NotRead(Reason.NOT_FOUND, answer.url)
    if not answer.is_html:
        raise NotRead(Reason.NOT_A_PAGE, answer.url)
    return answer


def _open(gate: Gate, url: str, scope: str) -> Answer:
    answer = gate.get(url, follow=lambda target: not is_social(target))
    if answer.is_redirect:
        raise NotRead(Reason.ELSEWHERE, answer.location)
    root = f"{origin_of(url)}/"
    if answer.status in (404, 410) and "/" not in scope and url != root:
        return _open(gate, root, scope)
    return as_page(answer)


def is_parked(document: Document) -> bool:
    opening = fold(f"{document.title} {document.text[:NOTICE_LENGTH]}")
    return bool(PARKING_HOST.match(host_of(document.url)) or IS_PARKED.search(opening))


def is_maintenance(document: Document) -> bool:
    return _is_notice(document, IS_MAINTENANCE) or is_suspended(document)


def is_suspended(document: Document) -> bool:
    """Such a notice is the hosting company's, and so are the details on it."""
    return _is_notice(document, IS_SUSPENDED)


def _is_notice(document: Document, phrases: re.Pattern[str]) -> bool:
    return len(document.text) < NOTICE_LENGTH and bool(phrases.search(fold(f"{document.title} {document.text}")))
