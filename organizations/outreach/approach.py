"""How an organization may be approached today. Preview, sending, printing and the call list all ask here.

`permission` says which ways are open at all. This adds what depends on the day and on the mailing.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from organizations.models import Contact, Event, Organization
from organizations.models.outreach import Consent, Mailing, Outgoing, Reason, Reminder, ReminderReason, Step
from organizations.outreach import pdf, wording
from organizations.outreach.permission import UNKNOWN, Permission, permissions

QUIET_TIME = timedelta(days=30)
CHUNK = 500  # organizations to ask about at once
# Besides a mailing, these start the quiet time: an e-mail or letter that staff logged, and a list's "last contact".
WRITTEN_BY_HAND = Q(kind=Event.Kind.CONTACT) | Q(kind__in=[Event.Kind.MAIL, Event.Kind.LETTER], logged_at__isnull=False)


@dataclass
class Approach:
    organization: Organization
    reason: str = ""  # why it gets no e-mail
    ways: dict[str, Contact] = field(default_factory=dict)  # the best contact for each step that is open, in order
    countries: set[str] = field(default_factory=set)
    # With RECENT or SAME_MAILBOX: the first day on which it may be written to again. None if this mailing never may.
    waits_until: date | None = None
    on_hold: set[str] = field(default_factory=set)  # the ways that are not to be taken today, or not by this mailing
    ruled_out: tuple[str, ...] = ()  # the steps that nothing but a country's rule closes

    @property
    def step(self) -> str:
        return next(filter(self.may_take, self.ways), "")

    @property
    def contact(self) -> Contact | None:
        return self.ways.get(self.step)

    def may_take(self, step: str) -> bool:
        return step in self.ways and step not in self.on_hold

    def forgo_mail(self, reason: str) -> None:
        self.reason = reason
        self.ways.pop(Step.MAIL, None)

    def hold(self, reason: str) -> None:
        self.reason, self.on_hold = reason, set(self.ways)


def assess_one(organization_id: int, mailing: Mailing | None = None) -> Approach | None:
    return assess([organization_id], mailing).get(organization_id)


def assess(ids: Collection[int], mailing: Mailing | None = None) -> dict[int, Approach]:
    """For up to CHUNK organizations, in a fixed number of queries, by id. One that no longer exists is missing."""
    permitted = permissions(ids)
    contacts = Contact.objects.in_bulk(
        [pk for one in permitted.values() for pk in (*one.ways.values(), *one.addresses)]
    )
    history = History(ids, [one.mailbox for one in permitted.values() if Step.MAIL in one.ways], mailing)
    needs_town = mailing and wording.names_town(mailing)
    approaches = {}
    for pk, organization in Organization.objects.select_related("owner").order_by("pk").in_bulk(ids).items():
        if not (permission := permitted.get(pk)):
            approaches[pk] = Approach(organization, Reason.CLOSED)
            continue
        approach = approaches[pk] = _approach(organization, permission, contacts)
        if permission.bar and not approach.ways:
            continue
        if mailing and not mailing.includes_partners and organization.works_with_us:
            approach.hold(Reason.PARTNER)
            continue
        _wait(approach, history)
        if approach.step and needs_town and not organization.city:
            approach.hold(Reason.NO_TOWN)
    return approaches


def assess_reminder(row: Reminder) -> Approach | None:
    """By e-mail to the mailbox that we wrote to, or not at all. The 30 days do not hold within a mailing."""
    if not (organization := Organization.objects.select_related("owner").filter(pk=row.organization_id).first()):
        return None
    if not (permission := permissions([organization.pk], row.first.address_digest).get(organization.pk)):
        return Approach(organization, Reason.CLOSED)
    if not (mailbox := Contact.objects.filter(pk=permission.ways.get(Step.MAIL, 0)).first()):
        is_gone = permission.reason in ("", Reason.NO_MAILBOX)
        return Approach(organization, ReminderReason.MAILBOX_GONE if is_gone else permission.reason)
    if organization.works_with_us and not row.mailing.includes_partners:
        return Approach(organization, Reason.PARTNER)
    if not organization.city and "town" in wording.placeholders_in(wording.current_reminder_text(row).body):
        return Approach(organization, Reason.NO_TOWN)
    return Approach(organization, ways={Step.MAIL: mailbox})


def _approach(organization: Organization, permission: Permission, contacts: dict[int, Contact]) -> Approach:
    """A contact may have been erased since `permission` was given."""
    best = {step: contacts.get(pk) for step, pk in permission.ways.items()}
    addresses = [contacts[pk] for pk in permission.addresses if pk in contacts]
    addresses.sort(key=lambda address: address.parts.get("use") != "mail")
    best[Step.LETTER] = next((address for address in addresses if _takes_post(organization, address)), None)
    ways = {step: contact for step in Step.values if (contact := best.get(step))}
    reason = permission.reason or ("" if Step.MAIL in ways else Reason.NO_MAILBOX)
    countries = set() if UNKNOWN in permission.countries else permission.countries
    return Approach(organization, reason, ways, countries, ruled_out=permission.ruled_out)


def _takes_post(organization: Organization, address: Contact) -> bool:
    parts = address.parts
    return (
        bool(parts.get("street")) and parts.get("use") != "meeting" and pdf.can_print(organization.name + address.text)
    )


class Sent(NamedTuple):
    """Of several, the greatest is the one that counts: this mailing's, or else the latest."""

    is_of_this_mailing: bool
    at: datetime

    @property
    def quiet_until(self) -> date | None:
        return None if self.is_of_this_mailing else timezone.localdate(self.at) + QUIET_TIME


class History:
    """What we have sent to some organizations lately or in this mailing, and what they have said since."""

    def __init__(self, ids: Collection[int], mailboxes: list[str], mailing: Mailing | None) -> None:
        # In whole days, so that a wait is over on the morning of the date that we show.
        first_day = timezone.localdate() - QUIET_TIME + timedelta(days=1)
        lately = Q(at__gte=timezone.make_aware(datetime.combine(first_day, time.min)))
        written = Outgoing.objects.filter((lately | Q(mailing=mailing)) if mailing else lately, failed=False)
        theirs = written.filter(Q(organization__in=ids) | Q(address_digest__in=mailboxes) | Q(organization=None))
        self.messages: dict[int | str, list[Sent]] = defaultdict(list)  # by an organization's id, and by digests
        for at, of_mailing, organization, address, fingerprints in theirs.values_list(
            "at", "mailing", "organization", "address_digest", "fingerprints"
        ):
            # A record that a restore lost may have been listed again, and is then known by its name.
            for key in (organization, address) if organization else (*fingerprints, address):
                self.messages[key].append(Sent(bool(mailing and of_mailing == mailing.pk), at))
        by_hand = Event.objects.approaches().filter(lately, WRITTEN_BY_HAND, organization__in=ids)
        for organization, at in by_hand.values_list("organization", "at"):
            self.messages[organization].append(Sent(False, at))

        self.answers: dict[int, list[tuple[str, datetime]]] = defaultdict(list)
        self.consents: dict[int, list[Consent]] = defaultdict(list)  # the last recorded first
        if self.messages:
            events = Event.objects.filter(lately, organization__in=ids, kind__in=[Event.Kind.REPLY, Event.Kind.CONSENT])
            for organization, kind, at in events.values_list("organization", "kind", "at"):
                self.answers[organization].append((kind, at))
            for consent in Consent.objects.filter(organization__in=ids).order_by("-pk"):
                self.consents[consent.organization_id].append(consent)

    def last_to(self, *keys: int | str) -> Sent | None:
        return max((message for key in keys for message in self.messages.get(key, ())), default=None)

    def holding_mail(self, organization: int, *keys: int | str) -> Sent | None:
        """The last message to any of these, unless the organization has invited an e-mail since."""
        last = self.last_to(*keys)
        return last if last and Step.MAIL not in self.invited_since(last, organization) else None

    def mail_waits_until(self, organization: int, name_digest: str, mailbox: str) -> date | None:
        """For a new mailing; None if it need not wait."""
        holding = self.holding_mail(organization, mailbox), self.holding_mail(organization, organization, name_digest)
        last = max(filter(None, holding), default=None)
        return last.quiet_until if last else None

    def invited_since(self, message: Sent, organization: int) -> set[str]:
        """The steps that need not wait: all after a reply, and after a consent the one consented to."""
        if message.is_of_this_mailing:
            return set()
        since = [kind for kind, at in self.answers[organization] if at > message.at]
        if Event.Kind.REPLY in since:
            return set(Step.values)
        # A consent has only a date. For the day of the message itself, the timeline tells which came first.
        day, consents = timezone.localdate(message.at), self.consents[organization]
        recorded_since = consents[: since.count(Event.Kind.CONSENT)]
        return {
            consent.step
            for consent in consents
            if not consent.withdrawn_at
            and (consent.given_on > day or (consent.given_on == day and consent in recorded_since))
        }


def _wait(approach: Approach, history: History) -> None:
    """A mailbox is one reader, so its last message counts too, whichever record it was sent for."""
    organization = approach.organization
    mailbox = approach.ways.get(Step.MAIL)
    if mailbox and (to_mailbox := history.holding_mail(organization.pk, mailbox.digest)):
        approach.forgo_mail(Reason.SAME_MAILBOX)
        approach.waits_until = to_mailbox.quiet_until
    if last := history.last_to(organization.pk, organization.name_digest):
        invited = history.invited_since(last, organization.pk)
        approach.on_hold = approach.ways.keys() - invited
        if Step.MAIL not in invited or (approach.on_hold and not approach.step):
            approach.reason = Reason.RECENT
            approach.waits_until = last.quiet_until
