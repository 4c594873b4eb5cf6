"""How each organization can be reached, as conditions for the list's filters, its suggested order and the charts.

`permission` and `approach` give the answers, and sending asks nobody but them. A short list asks them on the spot. For
a long one that would take seconds, so a job notes their answers on each record, and keeps up with the timeline.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from betfrika.lib import jobs
from organizations.models import Contact, Event, KeyFingerprint, Objection, Organization
from organizations.models.message import Message
from organizations.models.outreach import Step
from organizations.models.reach import ReachCount
from organizations.outreach.approach import History
from organizations.outreach.permission import Rules, permissions

LARGE = 2000  # from so many organizations on, the answers are noted
MOST_ON_THE_SPOT = 200  # of a long list's organizations that people have changed since the job's last round
AT_ONCE = 10_000
ALL_AGAIN_AFTER = timedelta(minutes=15)  # for the few changes that leave no timeline entry, such as an erasure
BY_A_PERSON = Q(user__isnull=False) | Q(
    kind__in=[Event.Kind.CONSENT, Event.Kind.WITHDRAWN, Event.Kind.REPLY, Event.Kind.MAIL, Event.Kind.LETTER]
)


class Answer(NamedTuple):
    """An organization has a column for each. The defaults are those of one that cannot be reached."""

    usable_details: str = ""
    open_steps: str = ""
    mail_waits_until: date | None = None
    shared_mailbox: str = ""


def among(ids: Iterable[int]) -> Q:
    """The ids stand in the SQL itself, since a database takes only so many parameters."""
    return Q(pk__in=RawSQL(",".join(map(str, ids)) or "0", ()))  # no row has this id


def _noted_with(*steps: str) -> Q:
    return Q(open_steps__in=[*steps, f"{Step.MAIL} {Step.CALL}"])


class Reach:
    """For one page. Its conditions are meant for active organizations."""

    def has(self, *kinds: str) -> Q:
        """A usable contact detail of one of these kinds, whether or not the country's rule lets us use it."""
        return self._where(
            Q(*(("usable_details__contains", kind) for kind in kinds), _connector=Q.OR),
            lambda answer: any(kind in answer.usable_details for kind in kinds),
        )

    def allows(self, *steps: str) -> Q:
        """One of these steps, of e-mail and call. A wait of 30 days does not count against it."""
        return self._where(
            _noted_with(*steps),
            lambda answer: any(step in answer.open_steps for step in steps),
        )

    def may_be_mailed_now(self) -> Q:
        """A new mailing to this organization alone would e-mail it today."""
        today = timezone.localdate()
        need_not_wait = self._where(
            _noted_with(Step.MAIL) & (Q(mail_waits_until=None) | Q(mail_waits_until__lte=today)),
            lambda answer: Step.MAIL in answer.open_steps and (answer.mail_waits_until or today) <= today,
        )
        return need_not_wait & ~Q(stage__in=Organization.WORKING_WITH_US)

    def one_for_each_mailbox(self, selection: QuerySet[Organization]) -> QuerySet[Organization]:
        """Of several that share a mailbox, a mailing e-mails the oldest record."""
        noted = Organization.objects.filter(shared_mailbox__gt="").values_list("pk", "shared_mailbox")
        mailboxes = {} if self._is_short else dict(noted)
        mailboxes |= {pk: answer.shared_mailbox for pk, answer in self._fresh.items()}
        if not (sharing := [pk for pk, mailbox in mailboxes.items() if mailbox]):
            return selection
        selected = sorted(selection.filter(among(sharing)).order_by().values_list("pk", flat=True))
        oldest = {mailboxes[pk]: pk for pk in reversed(selected)}
        return selection.exclude(among(set(selected) - set(oldest.values())))

    @cached_property
    def is_behind(self) -> bool:
        """Whether the job has yet to take up a new rule, a new list or a change to many records."""
        if self._is_short or not self._key_fits:
            return False
        return (
            not self._count
            or self._count.grounds != _grounds()
            or self._changed is None
            or Organization.objects.filter(pk__gt=self._count.last_organization + MOST_ON_THE_SPOT).exists()
        )

    def _where(self, noted: Q, holds_for: Callable[[Answer], bool]) -> Q:
        """One question, put to the columns and to a fresh answer."""
        fresh = among(pk for pk, answer in self._fresh.items() if holds_for(answer))
        if self._is_short or not self._key_fits:
            return fresh
        noted &= ~Q(stage=Organization.Stage.DECLINED)
        if not_as_noted := {*self._fresh, *self._held}:
            return (noted & ~among(not_as_noted)) | fresh
        return noted

    @cached_property
    def _fresh(self) -> dict[int, Answer]:
        ids = list(Organization.objects.values_list("pk", flat=True)) if self._is_short else self._changed
        return _ask(ids) if ids and self._key_fits else {}

    @cached_property
    def _changed(self) -> Collection[int] | None:
        """None if they are too many to ask about."""
        if not self._count:
            return None
        events = Event.objects.filter(pk__gt=self._count.last_event).filter(BY_A_PERSON).order_by("pk")
        ids = list(events.values_list("organization", flat=True)[: MOST_ON_THE_SPOT + 1])
        return None if len(ids) > MOST_ON_THE_SPOT else _with_same_mailbox(ids)

    @cached_property
    def _held(self) -> set[int]:
        return _held()

    @cached_property
    def _is_short(self) -> bool:
        return _is_short()

    @cached_property
    def _key_fits(self) -> bool:
        return KeyFingerprint.fits()  # under a wrong key, nobody may be approached

    @cached_property
    def _count(self) -> ReachCount | None:
        return ReachCount.objects.first()


def refresh() -> None:
    """Note the answers for those that are new or have a new timeline entry, and now and then for all."""
    if _is_short() or not KeyFingerprint.fits():
        return
    last = ReachCount.objects.first()
    count = ReachCount(1, _grounds(), timezone.now(), _newest(Organization), _newest(Event))
    if last and last.grounds == count.grounds and jobs.is_recent(last.all_counted_at, ALL_AGAIN_AFTER):
        count.all_counted_at = last.all_counted_at
        ids = set(Organization.objects.filter(pk__gt=last.last_organization).values_list("pk", flat=True))
        ids |= set(Event.objects.filter(pk__gt=last.last_event).values_list("organization", flat=True))
        if not ids:
            return
        ids = _with_same_mailbox(ids)
    else:
        ids = set(Organization.objects.values_list("pk", flat=True))
    in_order = sorted(ids)
    for start in range(0, len(in_order), AT_ONCE):
        _note(_ask(in_order[start : start + AT_ONCE]))
    count.save()


def _ask(ids: Collection[int]) -> dict[int, Answer]:
    these = Organization.objects.filter(among(ids))
    permitted = permissions(these.values("pk"))
    history = History(ids, [one.mailbox for one in permitted.values() if Step.MAIL in one.ways], None)
    answers = dict.fromkeys(ids, Answer())
    for pk, name_digest in these.values_list("pk", "name_digest"):
        if one := permitted.get(pk):
            gets_mail = Step.MAIL in one.ways
            answers[pk] = Answer(
                usable_details=" ".join(sorted(one.usable_details)),
                open_steps=" ".join(step for step in (Step.MAIL, Step.CALL) if step in one.ways),
                mail_waits_until=history.mail_waits_until(pk, name_digest, one.mailbox) if gets_mail else None,
                shared_mailbox=one.mailbox if gets_mail and one.shares_mailbox else "",
            )
    return answers


def _note(answers: dict[int, Answer]) -> None:
    """Only what differs is written, so that the crawl seldom waits for us."""
    changed = defaultdict(list)
    for pk, *noted in Organization.objects.filter(among(answers)).values_list("pk", *Answer._fields):
        if answers[pk] != Answer(*noted):
            changed[answers[pk]].append(pk)
    if changed:
        with transaction.atomic():
            for answer, ids in changed.items():
                Organization.objects.filter(among(ids)).update(**answer._asdict())


def _with_same_mailbox(ids: Collection[int]) -> set[int]:
    """What happens to one organization also bears on the others that name its mailbox."""
    if not ids:
        return set()
    theirs = Contact.objects.filter(organization__in=Organization.objects.filter(among(ids)), kind=Contact.Kind.EMAIL)
    return {*ids, *Contact.objects.filter(digest__in=theirs.values("digest")).values_list("organization", flat=True)}


def _grounds() -> str:
    """Changes with what can open or close the way to any number of organizations."""
    rules = [sorted(by_country.items()) for by_country in Rules().by_channel.values()]
    lifted = Objection.objects.aggregate(Max("lifted_at"))
    return hashlib.blake2b(repr((rules, sorted(_held()), lifted)).encode(), digest_size=16).hexdigest()


def _held() -> set[int]:
    return set(Message.objects.holding().values_list("organization", flat=True))


def _is_short() -> bool:
    return not Organization.objects.values("pk")[LARGE - 1 :].exists()


def _newest(model: type[Organization | Event]) -> int:
    return model.objects.aggregate(newest=Max("pk"))["newest"] or 0
