"""Two records side by side."""

from typing import Any

from django.utils.text import capfirst

from organizations.lists import merging
from organizations.models import Organization


def fields(first: Organization, second: Organization) -> list[dict[str, Any]]:
    """A line for each field that either has. There is a choice where they differ, unless one is merely empty."""
    lines = []
    for name in merging.CHOICES:
        stays = merging.preferred(name, first, second)
        sides = [{"pk": one.pk, "text": _text(one, name), "stays": one is stays} for one in (first, second)]
        texts = {side["text"] for side in sides}
        if any(texts):
            label = capfirst(str(getattr(Organization._meta.get_field(name), "verbose_name", name)))
            choice = len(texts) > 1 and (all(texts) or not _text(stays, name))
            lines.append({"name": name, "label": label, "sides": sides, "choice": choice})
    return lines


def sides(first: Organization, second: Organization) -> list[dict[str, Any]]:
    """The values of a record that is closed to outreach are not shown."""
    both = Organization.objects.filter(pk__in=[first.pk, second.pk])
    active = set(both.active().values_list("pk", flat=True))
    shared = set(first.contacts.filter(digest__in=second.contacts.values("digest")).values_list("digest", flat=True))
    return [
        {
            "organization": one,
            "active": one.pk in active,
            "contacts": [
                (contact, contact.digest in shared)
                for contact in (one.contacts.unexpired().order_by("kind", "rank") if one.pk in active else ())
            ],
            "events": one.events.count(),
        }
        for one in (first, second)
    ]


def _text(organization: Organization, name: str) -> str:
    display = getattr(organization, f"get_{name}_display", None)
    return str((display() if display else getattr(organization, name)) or "")
