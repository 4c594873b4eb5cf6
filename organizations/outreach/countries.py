"""Which countries' rules apply to an organization, and what they allow."""

from collections.abc import Iterable, Mapping

import phonenumbers

from organizations.models import Contact, Organization
from organizations.models.outreach import CountryRule, Reason
from organizations.values.phones import country_of
from organizations.values.tables import table

# Country domains that are sold worldwide, and so say nothing about where their owner is.
WORLDWIDE_DOMAINS = table("AI CC CO FM IO ME NU TK TO TV WS")
REGIONAL_DOMAINS = {
    "AT": table("TIROL WIEN"),
    "BE": table("BRUSSELS GENT VLAANDEREN"),
    "CH": table("SWISS ZUERICH"),
    "DE": table("BAYERN BERLIN COLOGNE HAMBURG KOELN NRW RUHR SAARLAND"),
    "FR": table("ALSACE BZH CORSICA PARIS"),
    "GB": table("UK CYMRU LONDON SCOT WALES"),
    "NL": table("AMSTERDAM FRL"),
}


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


def obstacle(countries: set[str], rules: Mapping[str, str], consent: bool) -> str:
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
