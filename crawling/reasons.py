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

    NO_SUCH_HOST = "no_such_host", _("No website exists at this address. Check the spelling.")
    NO_ANSWER = "no_answer", _("The site did not answer.")
    CERTIFICATE = "certificate", _("The site's security certificate is not valid.")
    TIMEOUT = "timeout", _("The site took too long to answer.")
    CUT_OFF = "cut_off", _("The site's answer broke off.")
    SERVER_ERROR = "server_error", _("The site reported an error of its own.")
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
        if self in (Reason.LOGIN, Reason.FORBIDDEN, Reason.TOO_MANY, Reason.CHALLENGE):
            return WebsiteStatus.REFUSED
        return WebsiteStatus.UNREACHABLE
