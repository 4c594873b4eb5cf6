"""Two tags, so that the list has something to filter by."""

from organizations import records
from organizations.models import Organization, Tag


def fill() -> None:
    records.tag(Organization.objects.filter(kind="church"), Tag.objects.create(name="Advent collection"))
    records.tag(Organization.objects.filter(country__in=["SN", "KE", "GH"]), Tag.objects.create(name="Book shipment"))
