"""What a row says about our relationship with its organization."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from organizations.models.lists import Import

if TYPE_CHECKING:
    from organizations.imports.rows import ListedOrganization

LABELS = {
    "stage": _("stage"),
    "owner": _("owner"),
    "tags": _("tags"),
    "priority": _("priority"),
    "last_contact": _("last contact"),
    "follow_up_on": _("next follow-up"),
    "follow_up_task": _("what to do"),
    "offers": _("interested in"),
    "person_name": _("contact person"),
    "person_role": _("contact person's role"),
    "person_email": _("contact person's e-mail address"),
    "person_phone": _("contact person's phone number"),
    "person_basis": _("why we may keep the contact person"),
}
REPEATABLE = frozenset({"tags", "offers"})
PROBLEMS: dict[str, str] = {}


@dataclass
class History:
    pass


def read(listed: "ListedOrganization", cells: dict[str, str], upload: Import) -> None:
    pass


def complete_mapping(headers: list[str], mapping: list[str], rows: list[list[str]]) -> list[str]:
    """The mapping, with those of the unmapped columns that tell of the relationship."""
    return mapping


def open_questions(upload: Import) -> list[str]:
    """What staff must answer before this list can be imported, each as a sentence."""
    return []
