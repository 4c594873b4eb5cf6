"""The admin's look. Settings import this, so whatever needs models is named by a dotted path."""

from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _

WEIGHTS = ["50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950"]
STONE = "#fafaf9 #f5f5f4 #e7e5e4 #d6d3d1 #a8a29e #716b66 #57534e #44403c #292524 #1c1917 #0c0a09"
GREEN = "#eefaf5 #d5f2e6 #ade4d0 #78cfb3 #45b393 #249678 #14755e #115f4e #114c3f #0f3f35 #07231e"

UNFOLD = {
    "SITE_TITLE": "Betfrika",
    "SITE_HEADER": "Betfrika",
    "SITE_SUBHEADER": _("Outreach"),
    "SITE_URL": None,
    "SITE_ICON": lambda request: static("betfrika/mark.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda request: static("betfrika/mark.svg")}],
    "SHOW_LANGUAGES": True,
    "BORDER_RADIUS": "8px",
    "COLORS": {
        "base": dict(zip(WEIGHTS, STONE.split(), strict=True)),
        "primary": dict(zip(WEIGHTS, GREEN.split(), strict=True)),
    },
    "STYLES": [lambda request: static("betfrika/admin.css")],
    "SCRIPTS": [lambda request: static("betfrika/admin.js")],
    "DASHBOARD_CALLBACK": "betfrika.dashboard.home.dashboard",
    "ACCOUNT": {"navigation": "betfrika.dashboard.sidebar.account_links"},
    "SIDEBAR": {"navigation": "betfrika.dashboard.sidebar.navigation"},
}
# Unfold ships no translations. Its texts that staff meet stand here, so that our catalogues take them in.
UNFOLD_TEXTS = [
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
