"""What a mailing's page shows."""

import math
from collections import Counter
from typing import Any

from django.conf import settings
from django.db.models import Count, Min

from betfrika.lib.mail import smtp
from organizations.models.outreach import Mailing, Reason, Recipient, Step
from organizations.outreach import letters, mailings, outgoing, wording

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
        self.by_hand = self.steps[Step.FORM] + self.steps[Step.SOCIAL]
        self.nothing = self.states[State.LEFT_OUT] - sum(self.steps.values())
        self.checked = self.total - self.states[State.UNCHECKED]
        self.own_address = smtp.sender()[1]
        self.next_letters = min(self.steps[Step.LETTER], letters.BATCH)
        self.rate = settings.MAILING_HOURLY_RATE
        self.hours = math.ceil(self.unsent / max(self.rate, 1))
        self.missing_for_mail, self.missing_for_letters = outgoing.missing_for_mail(), outgoing.missing_for_letters()

    def without_mail(self) -> list[dict[str, Any]]:
        """Each reason, with how many it gives which step instead."""
        counts: dict[str, Counter[str]] = {reason: Counter() for reason in Reason.values}
        for state, step, reason, count in self.groups:
            if state in (State.LEFT_OUT, State.PRINTED):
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

    def last_refused(self) -> Recipient | None:
        return self.mailing.recipients.filter(state=State.WAITING).exclude(tried_at=None).order_by("tried_at").last()

    def previews(self) -> list[dict[str, Any]]:
        return [
            {"count": count, "to": one.contact, "message": wording.compose(self.mailing, one.organization, one.contact)}
            for count, one in mailings.samples(self.mailing, Step.MAIL).values()
            if one.contact
        ]

    def letter_languages(self) -> list[str]:
        return sorted(mailings.samples(self.mailing, Step.LETTER))

    def batches(self) -> list[Any]:
        printed = self.mailing.recipients.filter(state=State.PRINTED)
        return list(printed.values("batch").annotate(count=Count("pk"), at=Min("outgoing__at")).order_by("batch"))

    def next_batch(self) -> int:
        return max((batch["batch"] for batch in self.batches()), default=0) + 1


def site_languages(mailing: Mailing) -> list[tuple[str, int]]:
    """Which of our languages the selection's websites are mainly in."""
    counts: Counter[str] = Counter()
    for languages, count in mailing.recipients.values_list("organization__languages").annotate(Count("pk")):
        counts[languages[:2]] += count
    return [(str(name), counts[code]) for code, name in settings.LANGUAGES if counts[code]]
