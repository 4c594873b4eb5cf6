"""Unfold ships no translations. Its texts that staff meet stand here, so that our catalogues take them in."""

from django.utils.translation import gettext_noop as _

TEXTS = [
    _("After you've created a user, you’ll be able to edit more user options."),
    _("Apply Filters"),
    _("Dark"),
    _("Filters"),
    _("Forgotten your password or username?"),
    _("General"),
    _("Light"),
    _("Return to site"),
    _("Run"),
    _("Select action"),
    _("Select action to run"),
    _("Select all rows"),
    _("Select record"),
    _("System"),
    _("Toggle password visibility"),
    _("Type to search"),
    _("Welcome back to"),
    _("You have been successfully logged out from the administration"),
]
