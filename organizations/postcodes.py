"""Finding organizations by the first characters of their postcode."""

import re
from collections import defaultdict

from django.db.models import Q, QuerySet
from django.db.models.functions import Left
from django.db.models.lookups import In

from organizations.models import Contact
from organizations.values.addresses import COUNTRY_PREFIX
from organizations.values.keys import address_key

# A space parts "10 40", but not "1012 AB" or "SW1 1AA".
BETWEEN_AREAS = re.compile(r"[,;]|(?<=\d)\s+(?=\d+\b)")
LONGEST = 10


def organizations_in(typed: str) -> QuerySet:
    """The ids of those with an address of their own in one of these areas. One that may be a person's finds nothing."""
    by_length = defaultdict(list)
    for area in BETWEEN_AREAS.split(typed):
        # An address's key begins with its postcode, or else with its town.
        start = address_key("", COUNTRY_PREFIX.sub("", area.strip().upper())).rstrip("/")
        if 0 < len(start) <= LONGEST:
            by_length[len(start)].append(start)
    if not by_length:
        return Contact.objects.none().values_list("organization", flat=True)
    begins_so = Q(*(In(Left("key", length), starts) for length, starts in by_length.items()), _connector=Q.OR)
    # The inner query reads one narrow index instead of the whole table.
    alike = Contact.objects.filter(begins_so, kind=Contact.Kind.ADDRESS).values("pk")
    addresses = Contact.objects.published().shown().filter(pk__in=alike).exclude(doubtful=True, decision="")
    if not all(start[0].isdigit() for starts in by_length.values() for start in starts):
        addresses = addresses.exclude(parts__postcode="")  # letters may be those of a town
    return addresses.values_list("organization", flat=True)
