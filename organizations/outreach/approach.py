"""How an organization may be approached today. Preview, sending, printing and the call list all ask here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import chain

import phonenumbers
from django.db.models import Case, CharField, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from betfrika.lib.mail import smtp
from organizations.models import Contact, Organization, WebsiteStatus
from organizations.models.contact import Obstacle
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Consent, Mailing, Outgoing, Reason, Step
from organizations.outreach import door, pdf, wording
from organizations.values.phones import country_of
from organizations.values.words import table, tables_in

QUIET_TIME = timedelta(days=30)
CHUNK = 500  # organizations to ask about at once
CONTACT_KINDS = {
    Step.MAIL: "email",
    Step.LETTER: "address",
    Step.CALL: "phone",
    Step.FORM: "form",
    Step.SOCIAL: "social",
}
# What rules out every way of approaching an organization, beyond what the door does.
BAR = Case(
    When(stage=Organization.Stage.DECLINED, then=Value(Reason.DECLINED)),
    When(~Q(no_advertising=""), then=Value(Reason.NO_ADVERTISING)),
    When(website_status=WebsiteStatus.DISALLOWED, then=Value(Reason.DISALLOWED)),
    default=Value(""),
    output_field=CharField(),
)
MAILBOX_REASONS: dict[str, str] = {Obstacle.BOUNCED: Reason.BOUNCED, Obstacle.DECLINED: Reason.SHARED}
WORLDWIDE_DOMAINS = table("countries.worldwide_domains")
REGIONAL_DOMAINS = tables_in("regional_domains")


@dataclass
class Approach:
    organization: Organization
    reason: str = ""  # why it gets no e-mail
    ways: dict[str, Contact] = field(default_factory=dict)  # the best contact for each step that is open, in order
    countries: set[str] = field(default_factory=set)
    waits_until: date | None = None  # with the reason RECENT: the first day on which it may be written to again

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
    bars = dict(door.open_organizations().filter(pk__in=ids).values_list("pk", BAR))
    contacts, no_mail = defaultdict(list), {}
    for contact in door.contacts_with_obstacle().filter(organization__in=ids).best_first():
        if not contact.obstacle:
            contacts[contact.organization_id].append(contact)
        elif contact.kind == Contact.Kind.EMAIL and contact.obstacle in MAILBOX_REASONS:
            no_mail[contact.organization_id] = MAILBOX_REASONS[contact.obstacle]
    approaches = {}
    for pk, organization in Organization.objects.select_related("owner").in_bulk(ids).items():
        approach = approaches[pk] = Approach(organization, bars.get(pk, Reason.CLOSED))
        if not approach.reason:
            approach.ways = {step.value: best for step in Step if (best := _best(step, organization, contacts[pk]))}
            approach.countries = countries_of(organization, contacts[pk])
            approach.reason = "" if Step.MAIL in approach.ways else no_mail.get(pk, Reason.NO_MAILBOX)
    _respect_other_records(approaches.values(), mailing)
    _apply_country_rules(approaches)
    _hold_back([one for pk, one in approaches.items() if bars.get(pk) == ""], mailing)
    return approaches


def _best(step: Step, organization: Organization, contacts: list[Contact]) -> Contact | None:
    fitting = [contact for contact in contacts if contact.kind == CONTACT_KINDS[step]]
    if step == Step.MAIL:
        fitting = [contact for contact in fitting if smtp.wire_address(contact.text)]
    if step == Step.LETTER:
        fitting = [contact for contact in fitting if _takes_post(organization, contact)]
        fitting.sort(key=lambda contact: contact.parts.get("use") != "mail")
    return fitting[0] if fitting else None


def _takes_post(organization: Organization, address: Contact) -> bool:
    parts = address.parts
    return (
        bool(parts.get("street")) and parts.get("use") != "meeting" and pdf.can_print(organization.name + address.text)
    )


def _respect_other_records(approaches: Iterable[Approach], mailing: Mailing | None) -> None:
    """A mailbox is one reader, whichever record names it: its "no", its country and its last message count for all."""
    mailable = [(approach, approach.ways[Step.MAIL].digest) for approach in approaches if Step.MAIL in approach.ways]
    digests = [digest for _, digest in mailable]
    written = _written(mailing).filter(address_digest__in=digests)
    reasons = dict.fromkeys(written.values_list("address_digest", flat=True), Reason.SAME_MAILBOX)
    countries = defaultdict(set)
    willing = door.open_organizations().alias(bar=BAR).filter(pk=OuterRef("organization"), bar="")
    uses = Contact.objects.filter(digest__in=digests, gone_at=None).exclude(decision=Contact.Decision.REJECTED)
    for digest, country, is_willing in uses.values_list("digest", "organization__country", Exists(willing)).distinct():
        countries[digest].add(country)
        if not is_willing:
            reasons[digest] = Reason.SHARED
    for approach, digest in mailable:
        if approach.countries:
            approach.countries |= countries[digest] - {""}
        if digest in reasons:
            approach.forgo_mail(reasons[digest])


def _apply_country_rules(approaches: dict[int, Approach]) -> None:
    in_force = Consent.objects.filter(organization__in=approaches, withdrawn_at=None)
    consents = set(in_force.values_list("organization", "step"))
    table = list(CountryRule.objects.all())
    mail, calls = {rule.country: rule.mail for rule in table}, {rule.country: rule.call for rule in table}
    for pk, approach in approaches.items():
        if Step.MAIL in approach.ways and (
            reason := _country_obstacle(approach.countries, mail, (pk, Step.MAIL) in consents)
        ):
            approach.forgo_mail(reason)
        if _country_obstacle(approach.countries, calls, (pk, Step.CALL) in consents):
            approach.ways.pop(Step.CALL, None)


def _hold_back(approaches: list[Approach], mailing: Mailing | None) -> None:
    written = _written(mailing).filter(organization__in=[approach.organization for approach in approaches])
    recent = set(written.values_list("organization", flat=True))
    # A record that a restore lost may have been listed again.
    unlinked = _written(mailing).filter(organization=None).values_list("fingerprints", flat=True)
    recent_names = set(chain.from_iterable(unlinked))
    needs_town = mailing and wording.names_town(mailing)
    for approach in approaches:
        if approach.organization.pk in recent or approach.organization.name_digest in recent_names:
            approach.reason = Reason.RECENT
        elif approach.ways and needs_town and not approach.organization.city:
            approach.reason = Reason.NO_TOWN


def _written(mailing: Mailing | None) -> QuerySet[Outgoing]:
    lately = Q(at__gt=timezone.now() - QUIET_TIME)
    return Outgoing.objects.filter((lately | Q(mailing=mailing)) if mailing else lately, failed=False)


def countries_of(organization: Organization, contacts: Iterable[Contact]) -> set[str]:
    """Every country that its record, addresses, phones or domains point to."""
    places, mail_domains = {organization.country, _domain_country(organization.domain)}, set()
    for contact in contacts:
        if contact.kind == Contact.Kind.ADDRESS:
            places.add(contact.parts.get("country", ""))
        elif contact.kind == Contact.Kind.PHONE:
            places.add(country_of(contact.key))
        elif contact.kind == Contact.Kind.EMAIL:
            mail_domains.add(_domain_country(contact.key))
    # A mailbox at yahoo.fr can add a country's rule, but alone it does not place anyone in France.
    return (places | mail_domains) - {""} if any(places) else set()


def _country_obstacle(countries: set[str], rules: Mapping[str, str], consent: bool) -> str:
    """What the strictest of the countries' rules holds against an approach; "" if nothing."""
    applying = {rules.get(country) for country in countries}
    if not applying:
        return Reason.NO_COUNTRY
    if CountryRule.Rule.NEVER in applying:
        return Reason.FORBIDDEN
    if None in applying:
        return Reason.NO_RULE
    if CountryRule.Rule.CONSENT in applying and not consent:
        return Reason.NO_CONSENT
    return ""


def _domain_country(domain: str) -> str:
    ending = domain.rpartition(".")[2].upper()
    if ending in phonenumbers.SUPPORTED_REGIONS:
        return "" if ending in WORLDWIDE_DOMAINS else ending
    return next((country for country, endings in REGIONAL_DOMAINS.items() if ending in endings), "")
