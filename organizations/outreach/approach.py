"""How an organization may be approached today. Preview, sending, printing and the call list all ask here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from organizations.models import Contact, Organization, WebsiteStatus
from organizations.models.outreach import Consent, CountryRule, Mailing, Outgoing, Reason, Step
from organizations.outreach import door, pdf, wording
from organizations.outreach.countries import countries_of, obstacle

QUIET_TIME = timedelta(days=30)
CHUNK = 500  # organizations to ask about at once
CONTACT_KINDS = {
    Step.MAIL: "email",
    Step.LETTER: "address",
    Step.CALL: "phone",
    Step.FORM: "form",
    Step.SOCIAL: "social",
}


@dataclass
class Approach:
    organization: Organization
    reason: str = ""  # why it gets no e-mail
    ways: dict[str, Contact] = field(default_factory=dict)  # the best contact for each step that is open, in order
    countries: set[str] = field(default_factory=set)

    @property
    def step(self) -> str:
        return "" if self.reason in (Reason.RECENT, Reason.NO_TOWN) else next(iter(self.ways), "")

    @property
    def contact(self) -> Contact | None:
        return self.ways.get(self.step)

    def forgo_mail(self, reason: str) -> None:
        self.reason = reason
        self.ways.pop(Step.MAIL, None)


def assess_one(organization_id: int, mailing: Mailing | None = None) -> Approach | None:
    return assess([organization_id], mailing).get(organization_id)


def assess(ids: Collection[int], mailing: Mailing | None = None) -> dict[int, Approach]:
    """For up to CHUNK organizations, in a fixed number of queries. One that no longer exists is missing."""
    still_open = set(door.open_organizations().filter(pk__in=ids).values_list("pk", flat=True))
    contacts = defaultdict(list)
    for contact in door.usable_contacts().filter(organization__in=ids).best_first():
        contacts[contact.organization_id].append(contact)
    in_force = Consent.objects.filter(organization__in=ids, withdrawn_at=None)
    consents = set(in_force.values_list("organization", "step"))
    table = list(CountryRule.objects.all())
    rules = {step: {rule.country: getattr(rule, step) for rule in table} for step in (Step.MAIL, Step.CALL)}

    approaches = {}
    for pk, organization in Organization.objects.select_related("owner").in_bulk(ids).items():
        approach = approaches[pk] = Approach(organization, _bar(organization) if pk in still_open else Reason.CLOSED)
        if not approach.reason:
            approach.countries = countries_of(organization, contacts[pk])
            obstacles = {step: obstacle(approach.countries, rules[step], (pk, step) in consents) for step in rules}
            approach.ways = _ways(organization, contacts[pk], closed=[step for step in rules if obstacles[step]])
            has_mailbox = _best(Step.MAIL, organization, contacts[pk])
            approach.reason = obstacles[Step.MAIL] if has_mailbox else Reason.NO_MAILBOX
    _respect_other_users(approaches.values(), mailing)
    _hold_back(approaches, mailing)
    return approaches


def _bar(organization: Organization) -> str:
    """What rules out every way of approaching it."""
    if organization.stage == Organization.Stage.DECLINED:
        return Reason.DECLINED
    if organization.no_advertising:
        return Reason.NO_ADVERTISING
    return Reason.DISALLOWED if organization.website_status == WebsiteStatus.DISALLOWED else ""


def _ways(organization: Organization, contacts: list[Contact], closed: list[Step]) -> dict[str, Contact]:
    return {step.value: best for step in Step if step not in closed and (best := _best(step, organization, contacts))}


def _best(step: Step, organization: Organization, contacts: list[Contact]) -> Contact | None:
    fitting = [contact for contact in contacts if contact.kind == CONTACT_KINDS[step]]
    if step == Step.MAIL:
        fitting = [contact for contact in fitting if wording.wire_address(contact.text)]
    if step == Step.LETTER:
        fitting = [contact for contact in fitting if _takes_post(organization, contact)]
        fitting.sort(key=lambda contact: contact.parts.get("use") != "mail")
    return fitting[0] if fitting else None


def _takes_post(organization: Organization, address: Contact) -> bool:
    parts = address.parts
    return (
        bool(parts.get("street")) and parts.get("use") != "meeting" and pdf.can_print(organization.name + address.text)
    )


def _respect_other_users(approaches: Iterable[Approach], mailing: Mailing | None) -> None:
    """A mailbox is one reader, whichever record names it: its "no" and its last message count for all of them."""
    mailable = [(approach, approach.ways[Step.MAIL].digest) for approach in approaches if Step.MAIL in approach.ways]
    digests = [digest for _, digest in mailable]
    uses = Contact.objects.filter(digest__in=digests).exclude(decision=Contact.Decision.REJECTED)
    written = _written(mailing).filter(address_digest__in=digests)
    reasons = dict.fromkeys(written.values_list("address_digest", flat=True), Reason.SAME_MAILBOX)
    for use in uses.select_related("organization"):
        if use.bounced_at:
            reasons[use.digest] = Reason.BOUNCED
        elif _bar(use.organization) or use.organization.restricted_at or use.restricted_at:
            reasons[use.digest] = Reason.NO_MAILBOX
    for approach, digest in mailable:
        if digest in reasons:
            approach.forgo_mail(reasons[digest])


def _hold_back(approaches: dict[int, Approach], mailing: Mailing | None) -> None:
    recent = set(_written(mailing).filter(organization__in=approaches).values_list("organization", flat=True))
    needs_town = mailing and wording.names_town(mailing)
    for pk, approach in approaches.items():
        if approach.ways and needs_town and not approach.organization.city:
            approach.reason = Reason.NO_TOWN
        if pk in recent and approach.reason != Reason.CLOSED and not _bar(approach.organization):
            approach.reason = Reason.RECENT


def _written(mailing: Mailing | None) -> QuerySet[Outgoing]:
    lately = Q(at__gt=timezone.now() - QUIET_TIME)
    return Outgoing.objects.filter((lately | Q(mailing=mailing)) if mailing else lately, failed=False)
