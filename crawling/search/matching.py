"""Whether a site's own pages bear out an organization's name and place."""

import re
from collections.abc import Sequence

import phonenumbers

from crawling.models import Candidate, Page
from crawling.visits.reading import SiteReading
from organizations.models import Organization
from organizations.values.names import SMALL_WORDS, bears_name, distinctive_words, name_words, names_host
from organizations.values.types import Value
from organizations.values.websites import host_of
from organizations.values.words import entries, tables_in

Reason = Candidate.Reason
HEADING_LENGTH = 300
NOTICE_LENGTH = 1500  # further down, a legal notice names its web designer, insurer and host
SECOND_NAME = re.compile(r"[()]| [-–/] ")
SMALL = frozenset(name_words(" ".join(SMALL_WORDS)))
KIND_BY_WORD = {
    word: kind
    for kind in ("church", "library", "school")
    for word in name_words(" ".join(entries(f"organizations.{kind}")))
}
OFFSHOOTS = frozenset(name_words(" ".join(entries("organizations.offshoots"))))
SAME_TOWNS = [[name_words(name) for name in (town, *others)] for town, others in tables_in("same_towns").items()]


def judge(site: SiteReading, organization: Organization) -> Reason:
    """CONFIRMED, or what speaks against the site."""
    if not any(mentions_name(page.url, f"{page.title} {page.text}", organization) for page in site.pages):
        return Reason.OTHER_NAME
    if not _presents_itself(site.pages, organization):
        return Reason.SIMILAR_NAME
    return _judge_place(site, organization)


def is_far_away(site: SiteReading, organization: Organization) -> bool:
    """Certainly elsewhere. Another town's name alone proves little: it may be a district or the next village."""
    named = any(mentions_town(f"{page.title} {page.text}", organization.city) for page in site.pages)
    return not named and (_abroad(site, organization) or _other_region(site, organization))


def towns(site: SiteReading) -> str:
    places = (f"{one.parts.get('postcode', '')} {one.parts.get('city', '')}".strip() for one in _found(site, "address"))
    return ", ".join(list(dict.fromkeys(filter(None, places)))[:5])[:300]


def is_titled(text: str, organization: Organization) -> bool:
    """Stricter than `bears_name`: "Bäckerei Martin" is not "Pfarrei St. Martin", but "Kirche St. Martin" is."""
    name, city = organization.name, organization.city
    if len(distinctive_words(name, city)) > 1:
        return _bears_name(text, name, city)
    whole, seen = _telling(name), _telling(text)
    without_town = set(whole) - set(name_words(city))
    wanted = without_town if without_town & set(distinctive_words(name, city)) else set(whole)
    return bool(wanted) and any(wanted <= set(seen[start : start + len(whole) + 1]) for start in range(len(seen)))


def mentions_name(url: str, text: str, organization: Organization) -> bool:
    """Enough for a closer look: the text or the host has the name, or one half of "GVS (Global Vision Services)"."""
    names = {organization.name, *SECOND_NAME.split(organization.name)}
    return any(
        _bears_name(text, name, organization.city) or host_bears_name(url, name, organization.city) for name in names
    )


def host_bears_name(url: str, name: str, city: str) -> bool:
    return names_host(host_of(url), name, city)


def mentions_town(text: str, city: str) -> bool:
    seen = f" {' '.join(name_words(text))} "
    return any(f" {' '.join(spelling)} " in seen for spelling in _spellings(city))


def _presents_itself(pages: Sequence[Page], organization: Organization) -> bool:
    """The name stands where a site says whose it is. A town's portal has it in a menu or a list at most."""
    home = pages[0]
    offshoots = OFFSHOOTS.intersection(name_words(home.title)).difference(name_words(organization.name))
    if any(KIND_BY_WORD.get(word) != organization.kind for word in offshoots):  # a school is no offshoot of itself
        return False
    claims = [home.title, *(page.text[:NOTICE_LENGTH] for page in _own_part(pages, Page.Purpose.LEGAL))]
    if host_bears_name(home.url, organization.name, organization.city):
        claims.append(home.text[:HEADING_LENGTH])
    return any(is_titled(text, organization) for text in claims)


def _own_part(pages: Sequence[Page], purpose: str) -> list[Page]:
    """The pages of one purpose, without the menu and the footer that they share with the home page."""
    shared = set(pages[0].text.splitlines())
    own = (page.text.splitlines() for page in pages if page.purpose == purpose)
    return [Page(text="\n".join(line for line in lines if line not in shared)) for lines in own]


def _judge_place(site: SiteReading, organization: Organization) -> Reason:
    ours = organization.contacts.generic().exclude(decision="rejected").filter(gone_at=None)
    if ours.holding(*_found(site, "phone", "email", "registration", "vat")).exists():
        return Reason.CONFIRMED
    if _abroad(site, organization) or _other_region(site, organization):
        return Reason.OTHER_PLACE
    if not organization.city:
        return Reason.NO_PLACE
    if named := [town for address in _found(site, "address") if (town := address.parts.get("city"))]:
        return Reason.CONFIRMED if any(_same_town(town, organization.city) for town in named) else Reason.OTHER_PLACE
    # With no address to go by, the town must stand next to the name: a passing mention proves nothing.
    lines = (line for page in site.pages for line in [page.title, *page.text.splitlines()] if len(line) < 120)
    together = any(mentions_town(line, organization.city) and is_titled(line, organization) for line in lines)
    return Reason.CONFIRMED if together else Reason.NO_PLACE


def _same_town(found: str, city: str) -> bool:
    """ "Kassel-Wehlheiden" is in Kassel, and "Frankfurt" may be Frankfurt am Main; "Frankfurt (Oder)" is not."""
    seen = name_words(found)
    return bool(seen) and any(one[: len(seen)] == seen[: len(one)] for one in _spellings(city))


def _abroad(site: SiteReading, organization: Organization) -> bool:
    code = phonenumbers.country_code_for_region(organization.country) if organization.country else 0
    numbers = _found(site, "phone")
    return bool(code and numbers) and not any(number.text.startswith(f"+{code}") for number in numbers)


def _other_region(site: SiteReading, organization: Organization) -> bool:
    """Two towns of one name differ in the first character of their postcodes."""
    listed = organization.contacts.filter(kind="address", gone_at=None).exclude(decision="rejected")
    ours = {parts.get("postcode", "")[:1] for parts in listed.values_list("parts", flat=True)} - {""}
    theirs = {address.parts.get("postcode", "")[:1] for address in _found(site, "address")} - {""}
    return bool(ours and theirs) and not ours & theirs


def _found(site: SiteReading, *kinds: str) -> list[Value]:
    return [finding.value for finding in site.findings.contacts if finding.value.kind in kinds]


def _telling(text: str) -> list[str]:
    return [KIND_BY_WORD.get(word, word) for word in name_words(text) if word not in SMALL]


def _bears_name(text: str, name: str, city: str) -> bool:
    """Also with another word for its kind: "Grundschule am Park" may call itself "Schule am Park"."""

    def alike(written: str) -> str:
        return " ".join(KIND_BY_WORD.get(word, word) for word in name_words(written))

    has_kind = any(word in KIND_BY_WORD for word in distinctive_words(name, city))
    return bears_name(text, name, city) or (has_kind and bears_name(alike(text), alike(name), city))


def _spellings(city: str) -> list[list[str]]:
    town = [word for word in name_words(city) if not word.isdigit()]
    return next((same for same in SAME_TOWNS if town in same), [town] if town else [])
