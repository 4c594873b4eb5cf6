"""A source as staff see it: worked out from its page each time, so that what is erased there is gone here."""

from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika import policy
from crawling.inspection.text import passages
from crawling.masking import Mask
from crawling.models.inspection import Source
from crawling.visits.sources import READ, outcome_of


@dataclass
class ShownSource:
    source: Source
    status: str
    reason: str
    title: str = ""
    text: str = ""
    passages: list[str] = field(default_factory=list)


def show(source: Source, mask: Mask, name: str, city: str = "", *, with_text: bool = True) -> ShownSource:
    """Of a finished reading."""
    shown, page = ShownSource(source, *outcome_of(source)), source.page
    if page and page.fetched_at > timezone.now() - policy.retention():
        shown.title, shown.text = mask(page.title), mask(page.text) if with_text else ""
        shown.passages = [mask(passage) for passage in passages(page.text, name, city)]
    elif shown.status == READ:
        shown.reason = _("Its text is no longer kept.")
    return shown
