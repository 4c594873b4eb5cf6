"""What a mailing's page shows."""

import math
from collections import Counter
from datetime import date
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone

from betfrika.lib.mail import account, smtp
from organizations.models.outreach import BY_HAND, Attachment, Mailing, Reason, Recipient, Reminder, Step
from organizations.outreach import (
    attachments,
    letters,
    mailings,
    outgoing,
    previews,
    recipients,
    reminders,
    results,
    working_hours,
)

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
        self.opens, self.closes = working_hours.OPENS, working_hours.CLOSES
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

    def is_changing(self) -> bool:
        """Whether the worker is at it, so that the page should renew itself."""
        if self.states[State.UNCHECKED] or self.mailing.state == Mailing.State.SENDING:
            return True
        return reminders.ready(self.mailing).exists() or self.mailing.reminders.filter(state=State.CLAIMED).exists()

    def waits(self) -> list[working_hours.Wait]:
        """The first e-mails that wait for working hours, or would if they were sent now."""
        if self.mailing.state == Mailing.State.SENDING and not self.mailing.keeps_hours:
            return []
        return working_hours.waits(self.mailing.recipients.filter(state=State.WAITING))

    def results(self) -> list[tuple[results.Result, int, str]]:
        """Empty until something has left."""
        counts = [(result, results.rows(self.mailing, result).count()) for result in results.Result]
        labelled = [(result, count, result.label_after(count)) for result, count in counts]
        return labelled if any(count for _result, count in counts) else []

    def sent_by(self) -> dict[str, int]:
        return results.sent_by(self.mailing)

    def attachment(self) -> Attachment | None:
        return attachments.of(self.mailing)

    @cached_property
    def reminders(self) -> "RemindersOverview":
        return RemindersOverview(self.mailing)

    @cached_property
    def previews(self) -> list[previews.Preview]:
        """Of the e-mails, or of the letters if there are only those, and of the reminders."""
        return previews.of(self.mailing, Step.MAIL if self.states[State.WAITING] else Step.LETTER)

    def sent_texts(self) -> list[dict[str, Any]]:
        counts: Counter[int] = Counter()
        for rows in (self.mailing.recipients, self.mailing.reminders):
            counts.update(dict(rows.values_list("text").annotate(Count("pk"))))
        texts = self.mailing.sent_texts.order_by("reminder", "pk")
        return [{"text": text, "count": counts[text.pk]} for text in texts if counts[text.pk]]

    def letter_languages(self) -> list[str]:
        return sorted(mailings.samples(self.mailing, Step.LETTER))

    def batches(self) -> list[letters.Batch]:
        return letters.batches(self.mailing)

    def next_batch(self) -> int:
        return max((batch.number for batch in self.batches()), default=0) + 1

    def next_by_hand(self) -> Recipient | None:
        return recipients.next_by_hand(self.mailing)


class RemindersOverview:
    def __init__(self, mailing: Mailing) -> None:
        self.mailing = mailing
        self.inbox, self.inbox_is_unread = account.inbox_address(), reminders.inbox_is_unread()
        self.are_running = reminders.are_running(mailing)
        self.today, self.fresh_days = timezone.localdate(), reminders.FRESH.days
        self.to_come = reminders.to_come(mailing).count()
        self.undecided = reminders.undecided(mailing).count()
        self.due, self.to_release = reminders.due(mailing).count(), reminders.to_release(mailing).count()

    def each(self) -> list[dict[str, Any]]:
        """For each planned reminder, how many recipients are in each of the lists that its figures open."""
        return [
            {
                "number": number,
                "days": plan["days"],
                "figures": [
                    (status, count)
                    for status in reminders.Status
                    if (count := reminders.recipients_with(self.mailing, status, number).count())
                ],
            }
            for number, plan in enumerate(self.mailing.planned_reminders, 1)
        ]

    def next_day(self) -> date | None:
        """On which the next ones fall due."""
        earliest = reminders.not_due(self.mailing).values_list("number").annotate(Min("since"))
        days = (Reminder(mailing=self.mailing, number=number, since=since).due_on for number, since in earliest)
        return min(days, default=None)

    def waits(self) -> list[working_hours.Wait]:
        return working_hours.waits(reminders.cleared(self.mailing))


def likely_languages(mailing: Mailing) -> list[tuple[str, int]]:
    """Of our languages, how many in the selection are likeliest to read each."""
    ours = dict(settings.LANGUAGES)
    counts: Counter[str] = Counter()
    for wanted, count in mailing.recipients.values_list("languages").annotate(Count("pk")):
        counts[next((language for language in wanted.split() if language in ours), "")] += count
    return [(str(name), counts[code]) for code, name in ours.items() if counts[code]]
