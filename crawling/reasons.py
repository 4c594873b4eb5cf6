"""Why a site or a page was not read, in words for staff."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from organizations.models import WebsiteStatus
from organizations.objections import MET_OBJECTION


class Reason(models.TextChoices):
    ROBOTS = "robots", _("The site's robots.txt asks us not to read it.")
    CRAWL_DELAY = "crawl_delay", _("The site asks for such long pauses that we take it as a no.")
    OBJECTION = MET_OBJECTION, _("Someone has objected, or the record is restricted.")

    LOGIN = "login", _("The site asks for a login.")
    FORBIDDEN = "forbidden", _("The site denies us access.")
    TOO_MANY = "too_many", _("The site says that it gets too many requests.")
    CHALLENGE = "challenge", _("The site shows a captcha or an anti-bot page.")
    FIREWALL = "firewall", _("The site's firewall turns us away.")
    PAYMENT = "payment", _("The site asks for payment.")
    LEGAL_BLOCK = "legal_block", _("The site is closed to us for legal reasons.")

    NEEDS_SCRIPT = "needs_script", _("The site shows its content only with JavaScript, which we do not run.")

    NO_SUCH_HOST = "no_such_host", _("No website exists at this address. Check the spelling.")
    NO_ANSWER = "no_answer", _("The site did not answer.")
    CERTIFICATE = "certificate", _("The site's security certificate is not valid.")
    NO_INTERMEDIATE = (
        "no_intermediate",
        _(
            "The site's security certificate lacks its intermediate certificate, or comes from an unknown issuer. "
            "A browser may still open the site."
        ),
    )
    TIMEOUT = "timeout", _("The site took too long to answer.")
    CUT_OFF = "cut_off", _("The site's answer broke off.")
    SERVER_ERROR = "server_error", _("The site reported an error of its own.")
    COME_BACK_LATER = "come_back_later", _("The site is unavailable for now, and has told us when to come back.")
    NOT_FOUND = "not_found", _("The site says that there is no page at this address.")
    NOT_A_PAGE = "not_a_page", _("The address leads to a file, not to a web page.")
    MAINTENANCE = "maintenance", _("The site shows only a maintenance or construction notice.")
    SOCIAL = "social", _("The address is that of a social network, which we do not read for contacts.")
    REDIRECTS = "redirects", _("The address redirects too often.")
    NOT_PUBLIC = "not_public", _("The address is not that of an ordinary public website.")
    DAILY_LIMIT = "daily_limit", _("This host has had as many requests from us as we allow ourselves in a day.")
    ELSEWHERE = "elsewhere", _("The address leads to a site that may be someone else's. Please review it.")
    PARKED = "parked", _("The domain seems to be parked or for sale. Please review it.")
    OUR_NETWORK = "our_network", _("Our own connection to the internet was down.")
    OUR_ERROR = "our_error", _("Something went wrong on our side. Please tell your administrator.")

    @property
    def status(self) -> WebsiteStatus:
        if self in (Reason.ROBOTS, Reason.CRAWL_DELAY, Reason.OBJECTION):
            return WebsiteStatus.DISALLOWED
        if self in REFUSALS:
            return WebsiteStatus.REFUSED
        return WebsiteStatus.READ if self == Reason.NEEDS_SCRIPT else WebsiteStatus.UNREACHABLE


# They say nothing about the site, so a visit that ends with one has no outcome.
ON_OUR_SIDE = (Reason.DAILY_LIMIT, Reason.OUR_NETWORK, Reason.OUR_ERROR)
REFUSALS = (
    Reason.LOGIN,
    Reason.FORBIDDEN,
    Reason.TOO_MANY,
    Reason.CHALLENGE,
    Reason.FIREWALL,
    Reason.PAYMENT,
    Reason.LEGAL_BLOCK,
)
