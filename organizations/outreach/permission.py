"""By which ways we may approach an organization at all, by its own wishes and its countries' rules.

A mailing asks here through `approach`, and the list and the charts through `reach`. Since that asks about
every organization, this reads bare columns and makes no model instances.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Set
from dataclasses import dataclass, field

import phonenumbers
from django.db.models import Case, CharField, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.fields.json import KT

from betfrika.lib.mail import smtp
from organizations.models import Contact, Organization, WebsiteStatus
from organizations.models.contact import WAYS, Obstacle
from organizations.models.country_rule import CountryRule
from organizations.models.message import Message
from organizations.models.outreach import Consent, Reason, Step
from organizations.outreach import door
from organizations.values.phones import country_of
from organizations.values.words import table, tables_in

Ids = Collection[int] | QuerySet
Rule, Channel = CountryRule.Rule, CountryRule.Channel

AT_ONCE = 20_000  # organizations, when asking about many
UNKNOWN = ""  # among an organization's countries, if nothing places it anywhere
STEPS: dict[str, str] = {"email": Step.MAIL, "phone": Step.CALL, "form": Step.FORM, "social": Step.SOCIAL}
# Which of a country's rules covers a step. Letters need none.
CHANNELS: dict[str, str] = {
    Step.MAIL: Channel.MAIL,
    Step.CALL: Channel.CALL,
    Step.FORM: Channel.MAIL,
    Step.SOCIAL: Channel.MAIL,
}
# What rules out every way of approaching an organization, beyond what the door does.
BAR = Case(
    When(stage=Organization.Stage.DECLINED, then=Value(Reason.DECLINED)),
    When(pk__in=Message.objects.holding().values("organization"), then=Value(Reason.HELD)),
    When(~Q(no_advertising=""), then=Value(Reason.NO_ADVERTISING)),
    When(website_status=WebsiteStatus.DISALLOWED, then=Value(Reason.DISALLOWED)),
    default=Value(""),
    output_field=CharField(),
)
GIVES_WAY = (Reason.NO_ADVERTISING, Reason.DISALLOWED)  # to consent, for the very step consented to
MAILBOX_REASONS: dict[str, str] = {
    Obstacle.BOUNCED: Reason.BOUNCED,
    Obstacle.DECLINED: Reason.SHARED,
    Obstacle.HELD: Reason.SHARED,
}
WORLDWIDE_DOMAINS = table("countries.worldwide_domains")
DOMAIN_COUNTRIES = {code: code for code in phonenumbers.SUPPORTED_REGIONS - WORLDWIDE_DOMAINS} | {
    ending: country for country, endings in tables_in("regional_domains").items() for ending in endings
}
CALLING_CODES = {f"+{code}": lands for code, lands in phonenumbers.COUNTRY_CODE_TO_REGION_CODE.items()}


class Rules:
    """The countries' rules as they stand now."""

    def __init__(self) -> None:
        rows = list(CountryRule.objects.values_list("country", "mail", "call"))
        self.by_channel: dict[str, dict[str, str]] = {
            Channel.MAIL: {country: mail for country, mail, _call in rows if mail},
            Channel.CALL: {country: call for country, _mail, call in rows if call},
        }

    def obstacle(self, step: str, countries: Set[str], consents: Set[str]) -> str:
        """What the strictest of the countries' rules holds against a step; "" if nothing."""
        channel = CHANNELS[step]
        applying = set(map(self.by_channel[channel].get, countries))
        if Rule.NEVER in applying:
            return Reason.FORBIDDEN
        if channel in consents or applying == {Rule.ALLOWED}:
            return ""
        if UNKNOWN in countries:
            return Reason.NO_COUNTRY
        # Where one country needs consent anyway, no decision about another would help.
        return Reason.NO_CONSENT if Rule.CONSENT in applying else Reason.NO_RULE

    def undecided(self, step: str, countries: Set[str]) -> set[str]:
        return set(countries) - self.by_channel[CHANNELS[step]].keys()


@dataclass(slots=True)
class Permission:
    bar: str = ""  # the organization's own no
    reason: str = Reason.NO_MAILBOX  # why it gets no e-mail
    ways: dict[str, int] = field(default_factory=dict)  # the id of the best contact for each open step but the letter
    ruled_out: tuple[str, ...] = ()  # the steps that nothing but a country's rule closes
    addresses: tuple[int, ...] = ()  # where a letter may go, the best first
    mailbox: str = ""  # the digest of the best one
    shares_mailbox: bool = False  # another record names it too
    usable_details: set[str] = field(default_factory=set)  # their kinds, whatever the rules say
    countries: set[str] = field(default_factory=set)
    consents: frozenset[str] = frozenset()

    def forgo_mail(self, reason: str) -> None:
        self.reason = reason
        self.ways.pop(Step.MAIL, None)


def permissions(ids: Ids, only_mailbox: str = "") -> dict[int, Permission]:
    """In a fixed number of queries. One that has objected, is restricted or no longer exists is missing.

    With the digest of an `only_mailbox`, e-mail is open to that one or not at all.
    """
    found = {
        pk: Permission(bar, countries={country, _domain_country(domain)})
        for pk, bar, country, domain in door.open_organizations()
        .filter(pk__in=ids)
        .values_list("pk", BAR, "country", "domain")
    }
    _add_contacts(found, ids, only_mailbox)
    for pk, step in Consent.objects.filter(organization__in=ids, withdrawn_at=None).values_list("organization", "step"):
        if pk in found:
            found[pk].consents |= {step}
    for permission in found.values():
        _respect_its_no(permission)
    _respect_other_records(found.values(), ids)
    rules = Rules()
    for permission in found.values():
        _apply(rules, permission)
    return found


def permissions_of_many(organizations: QuerySet[Organization]) -> Iterator[tuple[int, Permission]]:
    """In portions, so that the memory needed does not grow with the list."""
    ids = list(organizations.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), AT_ONCE):
        portion = ids[start : start + AT_ONCE]
        yield from permissions(organizations.filter(pk__range=(portion[0], portion[-1])).values("pk")).items()


def _add_contacts(found: dict[int, Permission], ids: Ids, only_mailbox: str) -> None:
    """The best contact of each kind, and every country that the addresses, phones and mail domains point to."""
    mail_countries = defaultdict(set)
    contacts = door.contacts_with_obstacle().filter(organization__in=ids, kind__in=WAYS).best_first()
    columns = "pk", "organization", "kind", "key", "text", "digest", "obstacle", KT("parts__country")
    for pk, organization, kind, key, text, digest, obstacle, country in contacts.values_list(*columns):
        if not (permission := found.get(organization)):
            continue
        is_wanted_mailbox = kind == "email" and not permission.mailbox and only_mailbox in ("", digest)
        if obstacle:
            if is_wanted_mailbox and obstacle in MAILBOX_REASONS:
                permission.reason = MAILBOX_REASONS[obstacle]
            continue
        permission.usable_details.add(kind)
        if kind == "address":
            permission.addresses += (pk,)
            permission.countries.add(country or UNKNOWN)
        elif kind == "email":
            mail_countries[organization].add(_domain_country(key))
            if is_wanted_mailbox and smtp.wire_address(text):
                permission.ways[Step.MAIL], permission.mailbox, permission.reason = pk, digest, ""
        else:
            permission.ways.setdefault(STEPS[kind], pk)
            if kind == "phone":
                permission.countries.add(_phone_country(key))
    for organization, permission in found.items():
        # A mailbox at yahoo.fr can add a country's rule, but alone it does not place anyone in France.
        places = permission.countries - {UNKNOWN} or {UNKNOWN}
        permission.countries = places | (mail_countries.get(organization, set()) - {UNKNOWN})


def _respect_its_no(permission: Permission) -> None:
    if not permission.bar:
        return
    wanted = permission.consents if permission.bar in GIVES_WAY else frozenset()
    permission.ways = {step: contact for step, contact in permission.ways.items() if step in wanted}
    permission.addresses = ()
    if Step.MAIL not in wanted:
        permission.reason = permission.bar


def _respect_other_records(found: Collection[Permission], ids: Ids) -> None:
    """A mailbox is one reader, whichever record names it: the "no" and the country of each count for all."""
    mailboxes = Contact.objects.filter(organization__in=ids, kind=Contact.Kind.EMAIL)
    uses = Contact.objects.filter(gone_at=None).exclude(decision=Contact.Decision.REJECTED)
    in_others = uses.filter(digest=OuterRef("digest")).exclude(organization=OuterRef("organization"))
    shared = uses.filter(digest__in=mailboxes.filter(Exists(in_others)).values("digest"))
    bar = door.open_organizations().filter(pk=OuterRef("organization")).values_list(BAR)  # NULL for a closed one
    countries, bars = defaultdict(set), defaultdict(set)
    for digest, country, its_bar in (
        shared.annotate(bar=bar).values_list("digest", "organization__country", "bar").distinct()
    ):
        countries[digest].add(country)
        bars[digest].add(its_bar)
    for permission in found:
        if Step.MAIL in permission.ways and permission.mailbox in bars:
            permission.shares_mailbox = True
            permission.countries |= countries[permission.mailbox] - {UNKNOWN}
            harmless = {"", *GIVES_WAY} if Step.MAIL in permission.consents else {""}
            if bars[permission.mailbox] - harmless:
                permission.forgo_mail(Reason.SHARED)


def _apply(rules: Rules, permission: Permission) -> None:
    for step in list(permission.ways):
        if obstacle := rules.obstacle(step, permission.countries, permission.consents):
            del permission.ways[step]
            permission.ruled_out += (step,)
            if step == Step.MAIL:
                permission.reason = obstacle


def _domain_country(domain: str) -> str:
    return DOMAIN_COUNTRIES.get(domain.rpartition(".")[2].upper(), UNKNOWN)


def _phone_country(number: str) -> str:
    """Parsing is slow, and needed only where several countries share a calling code."""
    lands = CALLING_CODES.get(number[:3]) or CALLING_CODES.get(number[:4]) or ()
    country = lands[0] if len(lands) == 1 else country_of(number)
    return country if country in phonenumbers.SUPPORTED_REGIONS else UNKNOWN  # +800 belongs to none
