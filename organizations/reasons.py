"""Why a value counts as the organization's or as a person's, in words for staff."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

REASONS = {
    "entered_by_staff": _("entered by staff"),
    "from_list": _("from a list of organizations"),
    "role_mailbox": _("role mailbox"),
    "named_after_organization": _("named after the organization"),
    "unknown_mailbox": _("the mailbox names neither a role nor the organization"),
    "mobile": _("a mobile number, which may be somebody's own"),
    "personal_profile": _("a person's profile"),
}


def explain(codes: Iterable[str]) -> str:
    """A code that is no longer known is left out."""
    return ", ".join(str(REASONS[code]) for code in codes if code in REASONS)
