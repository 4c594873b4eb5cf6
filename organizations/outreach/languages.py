"""In which language an organization is written to."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from babel.languages import get_official_languages

from organizations.models import Contact, Organization
from organizations.models.outreach import Mailing, Recipient
from organizations.outreach import door
from organizations.values.text import fold

REGIONS = tomllib.loads((Path(__file__).parent / "language_regions.toml").read_text("utf-8"))
MOST = 10  # languages of one organization


def of(row: Recipient) -> str:
    """The one that it got, or would get. After a restore, only the record of what left may know the former."""
    if row.text:
        return row.text.language
    return (row.outgoing and row.outgoing.language) or choose(row.mailing, row.chosen_language, row.languages)


def choose(mailing: Mailing, chosen: str, wanted: str) -> str:
    """The first in which there is a text: what staff chose, what the organization reads, the mailing's own."""
    return next((language for language in [chosen, *wanted.split()] if language in mailing.texts), mailing.language)


def wanted_by(organizations: Collection[Organization]) -> dict[int, str]:
    """For each one, the languages that it is likely to read, the likeliest first: "fr nl"."""
    divided = {one.pk: one.country for one in organizations if one.country in REGIONS}
    postcodes: dict[int, str] = {}
    for address in door.usable_contacts().filter(organization__in=divided, kind=Contact.Kind.ADDRESS).best_first():
        country = divided[address.organization_id]
        if address.parts.get("postcode") and (address.parts.get("country") or country) == country:
            postcodes.setdefault(address.organization_id, address.parts["postcode"])
    return {one.pk: " ".join(_wanted(one, postcodes.get(one.pk, ""))) for one in organizations}


def _wanted(organization: Organization, postcode: str) -> list[str]:
    on_site, country = organization.languages.split(), organization.country
    local = _official(country)
    if country in REGIONS:
        # Whoever is known to be Flemish gets no French text, and the other way round.
        on_one_side = set(on_site) & set(local)
        local = _of_region(country, postcode, organization.city) or ([] if on_one_side else local)
    return [language for language in dict.fromkeys([*on_site, *local]) if len(language) == 2][:MOST]


@cache
def _official(country: str) -> list[str]:
    """The most spoken first."""
    return list(REGIONS.get(country, {}).get("elsewhere") or get_official_languages(country, de_facto=True))


def _of_region(country: str, postcode: str, town: str) -> list[str]:
    regions = REGIONS[country]["regions"]
    if postcode.isdecimal():
        for region in regions:
            if any(first <= int(postcode) <= last for first, last in region["postcodes"]):
                return region["languages"]
    return next((region["languages"] for region in regions if fold(town) in _towns(region["towns"])), [])


@cache
def _towns(listed: str) -> frozenset[str]:
    return frozenset(fold(town.strip()) for town in listed.split(","))
