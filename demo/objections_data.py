"""A new objection, as the public form records it."""

from organizations import objections
from organizations.models import Objection, Organization


def fill() -> None:
    website = "https://tauschladen-eschbach.example/"
    Organization.objects.create(
        name="Tauschladen Eschbach", kind=Organization.Kind.REUSE_CENTER, city="Eschbach", country="DE", website=website
    )
    objections.record(Objection.Channel.FORM, website=website)
