"""What a mailing's recipients would read: one example in each language, for its page and for a test."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Max, Min

from organizations.models import Contact
from organizations.models.outreach import Mailing, Recipient, Reminder, Step
from organizations.outreach import languages, mailings, reminders, wording
from organizations.outreach.approach import Approach, assess_reminder


class Preview(NamedTuple):
    message: wording.Composed
    to: Contact
    is_mail: bool = True
    readers: int = 0  # how many are to get this language; not told of a reminder
    reminder: int = 0  # its number


def of(mailing: Mailing, step: str) -> list[Preview]:
    """The first messages by this step, and then the reminders."""
    samples = mailings.samples(mailing, step)
    previews = []
    for readers, row, approach in samples.values():
        to = approach.ways[step]
        previews.append(Preview(wording.compose(row, approach.organization, to), to, step == Step.MAIL, readers))
    to_remind = {language: (one.row, one.approach) for language, one in samples.items() if step == Step.MAIL}
    for language, row, approach in _awaiting_a_reminder(mailing):
        to_remind.setdefault(language, (row, approach))
    for number in range(1, len(mailing.planned_reminders) + 1):
        for row, approach in to_remind.values():
            sample, to = Reminder(mailing=mailing, recipient=row, number=number), approach.ways[Step.MAIL]
            previews.append(Preview(wording.compose_reminder(sample, approach.organization, to), to, reminder=number))
    return previews


def _awaiting_a_reminder(mailing: Mailing) -> Iterator[tuple[str, Recipient, Approach]]:
    """The first and the last of those who got each text, if they may still be reminded."""
    ends = reminders.to_come(mailing).values_list("recipient__text").annotate(Min("pk"), Max("pk"))
    seen = set()
    for row in mailing.reminders.filter(pk__in=[pk for _text, *pks in ends for pk in pks]).order_by("pk"):
        language = languages.of(row.recipient)
        if language not in seen and (approach := assess_reminder(row)) and approach.contact:
            seen.add(language)
            yield language, row.recipient, approach
