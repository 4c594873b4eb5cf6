"""Pages that stand in for a site: a domain for sale, a maintenance notice."""

import re

from crawling.extract.document import Document
from organizations.values.text import fold
from organizations.values.websites import host_of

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
