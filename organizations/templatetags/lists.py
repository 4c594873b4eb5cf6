from django import template
from django.db.models import Q, QuerySet

from organizations.duplicates import suggesting
from organizations.exports import exporting
from organizations.models import Organization
from organizations.models.lists import Duplicate, Export

register = template.Library()
SHOWN = 5


@register.simple_tag
def possible_duplicates(organization: Organization) -> list[tuple[Duplicate, Organization]]:
    pairs = suggesting.suggested().filter(Q(first=organization) | Q(second=organization))
    return [
        (pair, pair.second if pair.first_id == organization.pk else pair.first)
        for pair in pairs.select_related("first", "second")[:SHOWN]
    ]


@register.simple_tag
def exports_of(organization: Organization) -> QuerySet[Export]:
    return exporting.exports_of([organization])
