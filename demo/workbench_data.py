"""Two tags, so that the list has something to filter by."""

from organizations import editing
from organizations.models import Organization, Tag


def fill() -> None:
    editing.tag(Organization.objects.filter(kind="church"), Tag.objects.create(name="Advent collection"))
    editing.tag(Organization.objects.filter(country__in=["SN", "KE", "GH"]), Tag.objects.create(name="Book shipment"))
