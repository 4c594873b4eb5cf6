"""Pages that stand in for a site: a domain for sale, a maintenance notice."""

import re

from crawling.extract.document import Document
from organizations.values.text import fold

PARKED = [
    r"domain( name)?( \S+)? (is|may be|might be) (for sale|parked|available)",
    r"(buy|purchase) this domain",
    r"domain( name)? (has expired|for sale|parking)",
    r"parked (free|domain)",
    r"domaine?( \S+)? (est )?(peut.etre )?(a vendre|en vente|a expire|parque)",
    r"achete[rz] ce (nom de )?domaine",
    r"domain( \S+)? (steht|ist) (\w+ )?(zum verkauf|zu verkaufen|geparkt)",
    r"diese domain (kaufen|erwerben|ist reserviert|wurde (bereits |soeben )?(registriert|geparkt))",
    r"domein(naam)?( \S+)? (is|staat) (te koop|geparkeerd|gereserveerd)",
]
MAINTENANCE = [
    r"(under|undergoing( scheduled)?|down for|for scheduled) (maintenance|construction)",
    r"maintenance mode|temporarily unavailable|be (right )?back (soon|shortly)|account (has been )?suspended",
    r"error establishing a database connection|site is coming soon",
    r"en (maintenance|construction|cours de maintenance)|(temporairement|momentanement) indisponible",
    r"wartungs(arbeiten|modus)|im aufbau|gerade uberarbeitet|vorubergehend nicht (erreichbar|verfugbar)",
    r"in (onderhoud|aanbouw)|onderhoudsmodus|tijdelijk niet (bereikbaar|beschikbaar)",
]
IS_PARKED, IS_MAINTENANCE = (re.compile("|".join(phrases)) for phrases in (PARKED, MAINTENANCE))
NOTICE_LENGTH = 600  # a longer page merely mentions such things


def is_parked(document: Document) -> bool:
    return bool(IS_PARKED.search(fold(f"{document.title} {document.text[:NOTICE_LENGTH]}")))


def is_maintenance(document: Document) -> bool:
    short = len(document.text) < NOTICE_LENGTH
    return short and bool(IS_MAINTENANCE.search(fold(f"{document.title} {document.text}")))
