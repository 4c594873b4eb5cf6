"""Messages as staff read them: on the timeline, on the home page, in their list and on their own page."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from django.utils.text import Truncator

from organizations.models import Organization
from organizations.models.message import Message
from organizations.models.outreach import Offer
from organizations.redacting import Mask

EXCERPT_LENGTH = 600


@dataclass
class Shown:
    """The texts of a message, without the values that somebody has had restricted."""

    message: Message
    mask: Mask | None

    @property
    def who(self) -> str:
        name, address = self.message.name, self.message.address
        return self._masked(f"{name} <{address}>" if name and address else name or address)

    @property
    def reply_to(self) -> str:
        return self._masked(self.message.reply_to) if self.message.kind in Message.BY_THEM else ""

    @property
    def subject(self) -> str:
        return self._masked(self.message.subject)

    @property
    def text(self) -> str:
        return self._masked(self.message.text)

    @property
    def excerpt(self) -> str:
        return Truncator(self.text).chars(EXCERPT_LENGTH)

    @property
    def whole_text(self) -> str:
        """Empty if it says no more than `text`."""
        whole = self.message.whole_text
        return "" if whole.split() == self.message.text.split() else self._masked(whole)

    @property
    def attachments(self) -> list[str]:
        return self._masked(self.message.attachments).splitlines()

    @property
    def offers(self) -> list[str]:
        """That a yes named."""
        return Offer.labels_in(self.message.event.code) if self.message.event else []

    def _masked(self, text: str) -> str:
        return self.mask.note(text) if self.mask else text


def shown(messages: Iterable[Message]) -> list[Shown]:
    """Of messages that the reader may see. A personal value stays, since its owner wrote it to us.

    A restricted message is whole: only the privacy officer may see it, and must know whose it is.
    """
    messages = list(messages)
    restricted = set(Message.objects.filter(pk__in=[one.pk for one in messages]).restricted().only("pk"))

    @cache
    def mask(organization: Organization | None) -> Mask:
        return Mask(organization, reviewing=list(organization.contacts.all()) if organization else ())

    return [Shown(message, None if message in restricted else mask(message.organization)) for message in messages]
