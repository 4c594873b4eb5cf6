from datetime import datetime

from crawling.reasons import Reason


class NotRead(Exception):
    """The gate did not get a page, and this is why."""

    def __init__(self, reason: Reason, url: str, retry_at: datetime | None = None, *, silent: bool = False) -> None:
        super().__init__(reason.value)
        self.reason = reason
        self.status = reason.status
        self.url = url
        self.retry_at = retry_at
        self.silent = silent  # nothing at this origin has answered, not even for robots.txt


class Interrupted(Exception):
    """The visit cannot go on now, through no fault of the site. It is put back, and starts afresh later."""


class NetworkDown(Interrupted):
    pass


class SlowSite(Interrupted):
    """The site asks for long pauses, so the visit must wait for a place among the slow ones."""


class ClaimLost(Interrupted):
    pass
