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

PARKED = [
    r"(?<!public )domain( name)?( \S+)? (is|may be|might be) (for sale|parked|available)",
    r"(buy|purchase) this domain",
    r"domain( name)? (has expired|for sale|parking)",
    r"parked (free,? courtesy|domain)",
    r"((ce|nom de) domaine( \S+)?|domaine? \S+\.\w+|^domaine) (est )?(peut.etre )?(a vendre|en vente|a expire|parque)",
    r"achete[rz] ce (nom de )?domaine",
    r"domain( \S+)? (steht|ist) (\w+ )?(zum verkauf|zu verkaufen|geparkt)",
    r"diese domain (kaufen|erwerben|ist reserviert|wurde (bereits |soeben )?(registriert|geparkt))",
    r"domein(naam)?( \S+)? (is|staat) (te koop|geparkeerd|gereserveerd)",
]
MAINTENANCE = [
    r"(under|undergoing( scheduled)?|down for|for scheduled) (maintenance|construction)",
    r"maintenance mode|temporarily unavailable|be (right )?back (soon|shortly)",
    r"error establishing a database connection|site is coming soon",
    r"en (maintenance|construction|cours de maintenance)|(temporairement|momentanement) indisponible",
    r"wartungs(arbeiten|modus)|im aufbau|gerade uberarbeitet|vorubergehend nicht (erreichbar|verfugbar)",
    r"in (onderhoud|aanbouw)|onderhoudsmodus|tijdelijk niet (bereikbaar|beschikbaar)",
]
SUSPENDED = [
    r"(account|website|site) (has been |is )?suspended",
    r"(compte|site|hebergement) (a ete |est )?suspendu",
    r"(account|domain|webseite|website) (wurde |ist )?(vorubergehend )?gesperrt",
    r"(account|website) is (opgeschort|geblokkeerd)",
]
IS_PARKED, IS_MAINTENANCE, IS_SUSPENDED = (re.compile("|".join(one)) for one in (PARKED, MAINTENANCE, SUSPENDED))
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
