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
    "SITE_ICON": lambda request: static("workbench/mark.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda request: static("workbench/mark.svg")}],
    "SHOW_LANGUAGES": True,
    "BORDER_RADIUS": "8px",
    "COLORS": {
        "base": dict(zip(WEIGHTS, STONE.split(), strict=True)),
        "primary": dict(zip(WEIGHTS, GREEN.split(), strict=True)),
    },
    "STYLES": [lambda request: static("workbench/admin.css")],
    "SCRIPTS": [lambda request: static("workbench/admin.js")],
    "DASHBOARD_CALLBACK": "betfrika.workbench.home.dashboard",
    "ACCOUNT": {"navigation": "betfrika.workbench.sidebar.account_links"},
    "SIDEBAR": {"navigation": "betfrika.workbench.sidebar.navigation"},
}
