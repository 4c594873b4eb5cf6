"""What a mailing's page shows."""

import math
from collections import Counter
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet

from betfrika.lib.mail import smtp
from organizations.models.outreach import BY_HAND, Mailing, Reason, Recipient, SentText, Step
from organizations.outreach import letters, mailings, outgoing, recipients, wording

State = Recipient.State


class Overview:
    def __init__(self, mailing: Mailing) -> None:
        self.mailing = mailing
        self.groups = list(mailing.recipients.values_list("state", "step", "reason").annotate(Count("pk")))
        self.states = dict.fromkeys(State.values, 0)
        self.steps = dict.fromkeys(Step.values, 0)  # of those that get no e-mail
        for state, step, _reason, count in self.groups:
            self.states[state] += count
            if state == State.LEFT_OUT and step:
                self.steps[step] += count
        self.total = sum(self.states.values())
        self.unsent = self.states[State.WAITING] + self.states[State.CLAIMED]
        self.mails = self.unsent + self.states[State.SENT] + self.states[State.UNKNOWN]
        self.letters = self.steps[Step.LETTER] + self.states[State.PRINTED]
        self.by_hand = sum(self.steps[step] for step in BY_HAND) + self.states[State.BY_HAND]
        self.nothing = self.states[State.LEFT_OUT] - sum(self.steps.values())
        self.checked = self.total - self.states[State.UNCHECKED]
        self.has_mailbox, self.sender = smtp.is_set_up(), smtp.sender()
        self.next_letters = min(self.steps[Step.LETTER], letters.BATCH)
        self.rate = settings.MAILING_HOURLY_RATE
        earlier = Mailing.objects.filter(state=Mailing.State.SENDING, pk__lt=mailing.pk)
        self.ahead = Recipient.objects.filter(mailing__in=earlier, state=State.WAITING, times_put_off=0).count()
        self.hours = math.ceil((self.ahead + self.unsent) / self.rate)
        self.missing_for_mail, self.missing_for_letters = outgoing.missing_for_mail(), outgoing.missing_for_letters()

    def without_mail(self) -> list[dict[str, Any]]:
        """Each reason, with how many it gives which step instead."""
        counts: dict[str, Counter[str]] = {reason: Counter() for reason in Reason.values}
        for state, step, reason, count in self.groups:
            if state in (State.LEFT_OUT, State.PRINTED, State.BY_HAND):
                counts[reason][step] += count
        return [
            {
                "reason": Reason(reason),
                "count": steps.total(),
                "steps": [(step, steps[step]) for step in Step if steps[step]],
            }
            for reason, steps in counts.items()
            if steps
        ]

    def refused_with_it(self) -> Recipient | None:
        """If the mail server refused our account while it was given a message: to whom that was."""
        if self.mailing.state != Mailing.State.PAUSED or not self.mailing.server_reply:
            return None
        rows = self.mailing.recipients.filter(state=State.WAITING, server_reply=self.mailing.server_reply)
        return rows.order_by("tried_at").last()

    def put_off(self) -> int:
        return self.mailing.recipients.filter(state=State.WAITING, times_put_off__gt=0).count()

    def previews(self) -> list[dict[str, Any]]:
        """Of the e-mails, or of the letters if there are only those."""
        step = Step.MAIL if self.states[State.WAITING] else Step.LETTER
        return [
            {
                "count": number,
                "is_mail": step == Step.MAIL,
                "to": approach.ways[step],
                "message": wording.compose(row, approach.organization, approach.ways[step]),
            }
            for number, row, approach in mailings.samples(self.mailing, step).values()
        ]

    def sent_texts(self) -> QuerySet[SentText]:
        return self.mailing.sent_texts.annotate(count=Count("recipients")).filter(count__gt=0).order_by("pk")

    def letter_languages(self) -> list[str]:
        return sorted(mailings.samples(self.mailing, Step.LETTER))

    def batches(self) -> list[letters.Batch]:
        return letters.batches(self.mailing)

    def next_batch(self) -> int:
        return max((batch.number for batch in self.batches()), default=0) + 1

    def next_by_hand(self) -> Recipient | None:
        return recipients.next_by_hand(self.mailing)


def likely_languages(mailing: Mailing) -> list[tuple[str, int]]:
    """Of our languages, how many in the selection are likeliest to read each."""
    ours = dict(settings.LANGUAGES)
    counts: Counter[str] = Counter()
    for wanted, count in mailing.recipients.values_list("languages").annotate(Count("pk")):
        counts[next((language for language in wanted.split() if language in ours), "")] += count
    return [(str(name), counts[code]) for code, name in ours.items() if counts[code]]
