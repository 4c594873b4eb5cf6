"""Why a value counts as the organization's or as a person's, in words for staff."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

REASONS = {
    "entered_by_staff": _("entered by staff"),
    "from_list": _("from a list of organizations"),
    "role_mailbox": _("role mailbox"),
    "role_on_own_domain": _("role mailbox on the site's own domain"),
    "topic_mailbox": _("mailbox for a subject, not for a person"),
    "named_after_organization": _("named after the organization"),
    "office_label": _("given as the organization's own"),
    "beside_organization": _("stands with the organization's name"),
    "contact_label": _("given as a contact detail, with no person named"),
    "no_person_nearby": _("no person is named near it"),
    "official_number": _("official number of the organization"),
    "linked_as_own": _("the site links to it as its own"),
    "contact_form": _("page with a contact form"),
    "named_after_person": _("named after a person"),
    "beside_person": _("stands with a person's name or role"),
    "personal_profile": _("a person's profile"),
    "profile_names_other": _("the account bears another name"),
    "unknown_mailbox": _("names neither a role nor the organization"),
    "mobile": _("mobile number that may be somebody's own"),
    "unclear_owner": _("the page does not say whose it is"),
    "in_legal": _("in the legal notice"),
    "in_contact": _("on the contact page"),
    "in_about": _("on a page about the organization"),
    "in_home": _("on the home page"),
    "in_header": _("at the top of the page"),
    "in_footer": _("at the foot of the page"),
    "in_data": _("in the site's data for search engines"),
}


def explain(codes: Iterable[str]) -> str:
    """A code that is no longer known is left out."""
    return ", ".join(str(REASONS[code]) for code in codes if code in REASONS)
