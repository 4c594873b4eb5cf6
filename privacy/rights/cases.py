"""A rights request from its arrival to its answer."""

from collections.abc import Iterable, Mapping, Sequence

from dateutil.relativedelta import relativedelta
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_stubs_ext import StrOrPromise

from betfrika.lib import jobs
from betfrika.lib.hashing import digest
from betfrika.lib.mail import smtp
from organizations.exports.exporting import exports_of
from organizations.models import Organization
from organizations.models.lists import Export
from privacy import notices
from privacy.erasure import files, searches
from privacy.models import DUE_SOON, Correction, RightsRequest, Search
from privacy.rights import corrections, letters, restriction, standing

Kind, State = RightsRequest.Kind, RightsRequest.State
SUSPENDING = [Kind.ACCESS, Kind.ERASURE]


@transaction.atomic
def receive(kind: str, email: str, details: str, language: str, site: str = "") -> RightsRequest:
    """From the public form. Nothing is looked up until the link is used, so nothing can show."""
    case = RightsRequest.objects.create(
        kind=kind, email=email, email_digest=digest("email", email), details=details, language=language
    )
    letters.ask_to_confirm(case, site)
    return case


def enter(case: RightsRequest) -> None:
    """One that came by letter, phone or mail. The officer checks who sent it."""
    case.state, case.email_digest = State.OPEN, digest("email", case.email)
    case.due_on = timezone.localdate(case.created_at) + relativedelta(months=1)
    case.save()


@transaction.atomic
def confirm(
    case: RightsRequest,
    about_mailbox: bool = False,
    organizations: Iterable[Organization] = (),
    proposed: Sequence[Correction] = (),
    details: str | None = None,
) -> None:
    """The mailbox is the requester's. Do what that alone allows, and put the rest before the officer."""
    chosen = {"about_mailbox": about_mailbox, "details": case.details if details is None else details}
    if not _move(case, [State.UNCONFIRMED], State.OPEN, confirmed_at=timezone.now(), **chosen):
        return
    for notice in case.notices.filter(sent_at=None):  # the link has arrived, one way or another
        notices.mark_sent_by_hand(notice)
    case.organizations.set([*organizations, *(correction.organization for correction in proposed)])
    case.corrections.add(*proposed, bulk=False)
    if about_mailbox:
        note_exports(case, searches.exports_holding(standing.mailbox(case.email)))
    if case.kind == Kind.RESTRICTION:
        _restrict(case, [one for one in case.organizations.all() if standing.is_surely_of(case.email, one)])
        if about_mailbox:
            restriction.restrict_value(standing.mailbox(case.email), case)
    suspend(case)
    if case.kind == Kind.ERASURE and about_mailbox:
        _start_erasing(case)
    else:
        _conclude(case)


@transaction.atomic
def approve(case: RightsRequest, user: User, edited_notes: Mapping[str, str] | None = None) -> None:
    """The officer's one click: release the notes, accept the corrections, erase or restrict the organizations."""
    decision = {"approved_at": timezone.now(), "decided_by": user, "edited_notes": edited_notes or {}}
    if not _move(case, [State.OPEN], State.OPEN, **decision):
        return
    if case.kind != Kind.ACCESS:
        _note_exports_of(case, list(case.organizations.all()))
    if case.kind == Kind.ERASURE:
        _start_erasing(case)
        return
    if case.kind == Kind.RESTRICTION:
        _restrict(case, list(case.organizations.all()))
    corrections.apply(case, user)
    _close(case, State.DONE, letters.DONE[Kind(case.kind)])


@transaction.atomic
def answer(case: RightsRequest, user: User, message: str, refuse: bool = False) -> None:
    if _move(case, [State.UNCONFIRMED, State.OPEN], State.OPEN, decided_by=user):
        _close(case, State.REFUSED if refuse else State.DONE, letters.REFUSED if refuse else "", message)


@transaction.atomic
def extend(case: RightsRequest, reason: str) -> None:
    """Article 12(3): once, by two months, with reasons given within the first."""
    if may_extend(case):
        case.due_on, case.extended = case.due_on + relativedelta(months=2), True
        case.save(update_fields=["due_on", "extended"])
        letters.announce_delay(case, reason)


def may_extend(case: RightsRequest) -> bool:
    return case.state == State.OPEN and not case.extended and not case.is_overdue


def can_be_approved(case: RightsRequest) -> bool:
    waiting = case.organizations.exclude(pk__in=case.restricted_organizations.values("pk"))
    return case.state == State.OPEN and waiting.exists()


def suspend(case: RightsRequest) -> None:
    """No outreach while notes or an erasure wait for the officer."""
    if case.kind in SUSPENDING:
        case.organizations.filter(suspended_at=None).update(suspended_at=timezone.now())


def erase_due() -> None:
    """The worker's part: every search and erasure that waits, and then the answers to the requests among them."""
    erasing = RightsRequest.objects.filter(state=State.ERASING).exclude(searches__in=Search.objects.unfinished())
    if erasing.exists() or searches.due().exists():
        with jobs.alone(searches.JOB) as ours:
            if not ours:
                return
            searches.run_due()
            for case in list(erasing):
                _finish_erasing(case)
    files.flush_database(after_deleting=False)


def remind() -> None:
    waiting = RightsRequest.objects.unanswered() | RightsRequest.objects.filter(state=State.ERASING)
    for case in waiting.filter(due_on__lte=timezone.localdate() + DUE_SOON):
        letters.report_deadline(case)


@transaction.atomic
def note_exports(case: RightsRequest, export_ids: Iterable[int]) -> None:
    """Article 19. Noted just before we act: after an erasure nothing would say where the data went."""
    if new := set(export_ids) - set(case.export_ids):
        case.export_ids, case.recipients_told_at = sorted({*case.export_ids, *new}), None
        case.save(update_fields=["export_ids", "recipients_told_at"])


def note_recipients_told(case: RightsRequest, user: User) -> None:
    untold = RightsRequest.objects.filter(pk=case.pk, recipients_told_at=None)
    untold.update(recipients_told_at=timezone.now(), recipients_told_by=user)


def drop_contents(case: RightsRequest) -> None:
    """Of a closed request. What stays proves that we answered: dates, the outcome, and the address's keyed hash."""
    needs_address = case.is_restricting or (case.kind == Kind.ACCESS and case.confirmed_at)  # while its link works
    _move(case, [case.state], case.state, email=case.email if needs_address else "", details="")
    case.corrections.all().delete()
    undecided = RightsRequest.objects.filter(closed_at=None, kind__in=SUSPENDING)
    case.organizations.exclude(pk__in=Organization.objects.filter(rights_requests__in=undecided)).update(
        suspended_at=None
    )
    files.flush_database()


def exports_to_recall(case: RightsRequest) -> QuerySet[Export]:
    return Export.objects.filter(pk__in=case.export_ids).order_by("-created_at")


def _restrict(case: RightsRequest, organizations: list[Organization]) -> None:
    if organizations:
        _move(case, [State.OPEN], State.OPEN, is_restricting=True)
        case.restricted_organizations.add(*organizations)
        _note_exports_of(case, organizations)
        restriction.restrict(Organization.objects.filter(pk__in=[one.pk for one in organizations]))


def _start_erasing(case: RightsRequest) -> None:
    _move(case, [State.OPEN, State.ERASING], State.ERASING)
    for organization in list(case.organizations.all()) if case.approved_at else ():
        searches.erase_organization(organization, case.decided_by, case)
    if case.about_mailbox and case.has_mailbox:
        searches.erase(searches.begin(standing.mailbox(case.email), case.decided_by, case), case.decided_by)


@transaction.atomic
def _finish_erasing(case: RightsRequest) -> None:
    if not case.searches.exists():  # we never answer that something is erased without the record of it
        _start_erasing(case)
    if case.searches.unfinished().exists():
        return
    last = case.searches.filter(state=Search.State.ERASED).order_by("pk").last()
    left_over = last.found if last and not last.of_organizations else 0
    if _move(case, [State.ERASING], State.OPEN, erased_at=timezone.now(), left_over=left_over):
        _conclude(case)


def _conclude(case: RightsRequest) -> None:
    """Close the request if nothing is left to decide."""
    if case.left_over or (not case.approved_at and (case.details or can_be_approved(case))):
        letters.report_decision_needed(case)
        if smtp.is_set_up() and not case.approved_at:
            letters.acknowledge(case)
    elif case.approved_at or (smtp.is_set_up() and case.kind != Kind.ACCESS):
        _close(case, State.DONE, letters.NOTHING_TO_ERASE if case.found_nothing else letters.DONE[Kind(case.kind)])
    else:
        _close(case, State.DONE)  # the page before the requester's eyes is the answer


def _close(case: RightsRequest, state: str, standard: StrOrPromise = "", message: str = "") -> None:
    for notice in case.notices.filter(is_answer=False, sent_at=None):
        notices.withdraw(notice)
    if standard or message:
        letters.answer(case, standard, message)
    _move(case, [State.OPEN], state, closed_at=timezone.now())
    drop_contents(case)
    if case.has_recipients_to_tell:
        letters.report_recipients_to_tell(case)


def _note_exports_of(case: RightsRequest, organizations: list[Organization]) -> None:
    note_exports(case, exports_of(organizations).values_list("pk", flat=True))


def _move(case: RightsRequest, sources: list[str], state: str, **changes: object) -> bool:
    """False if a second click, or a colleague, came first."""
    moved = RightsRequest.objects.filter(pk=case.pk, state__in=sources).update(state=state, **changes)
    case.refresh_from_db()
    return bool(moved)
