from demo.services import WITHOUT_WEBSITE
from organizations.models import Organization


def fill() -> None:
    """They are searched for as soon as the demo is up, so that one can watch."""
    for name, kind, city, country in WITHOUT_WEBSITE:
        Organization.objects.create(name=name, kind=kind, city=city, country=country)
