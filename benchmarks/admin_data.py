"""Invented organizations in bulk, as they are after an import, a crawl and some months of work."""

import random
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from tqdm import trange

from benchmarks.admin_history import add_history
from betfrika.lib import sql
from crawling.models import Visit
from organizations import objections
from organizations.contacts import new_contact
from organizations.models import Contact, Organization, Sighting, Tag
from organizations.models.country_rule import CountryRule
from organizations.models.saved_view import SavedView
from organizations.values.addresses import address
from organizations.values.types import Value, Verdict

BATCH = 1000
STARTS = ["Église", "Verein", "Kringloop", "Friends of", "Paroisse", "Bücherstube", "Association", "St."]
NAMES = ["Lumière", "Hoffnung", "De Brug", "Harbour", "Sainte-Anne", "Zuflucht", "Espoir", "Michael"]
TOWNS = {"München": "DE", "Fulda": "DE", "Köln": "DE", "Liège": "BE", "Gent": "BE", "Lyon": "FR", "Leeds": "GB"}
LANGUAGES = {"DE": "de", "BE": "fr nl", "FR": "fr", "GB": "en"}
POSTCODES = {"München": 80331, "Fulda": 36037, "Köln": 50667, "Liège": 4000, "Gent": 9000, "Lyon": 69001}
STAGES = ["new"] * 70 + ["contacted"] * 24 + ["in_talks"] * 2 + ["partner"] * 2 + ["declined"] * 2
ORIGINS = [""] * 12 + ["Congolese", "Cameroon", "Ghana and Nigeria", "Korean"]
DENOMINATIONS = ["Baptist", "Catholic", "Lutheran", "Pentecostal"]
VIEW = "country=BE&country=DE&kind=church&may=now"
DESCRIPTION = (
    "We collect books, clothes and furniture in the neighbourhood and pass them on. Volunteers meet every week, "
    "and visitors are welcome at our open afternoons and at the yearly summer fair."
)


def fill(count: int) -> User:
    """Make up what is missing of `count` organizations, and give an administrator."""
    user = User.objects.get_or_create(username="bench", is_staff=True, is_superuser=True)[0]
    team = [user, *(User.objects.get_or_create(username=name, is_staff=True)[0] for name in ("amina", "jonas"))]
    SavedView.objects.get_or_create(name="Churches to write to", query=VIEW, user=user)
    tag = Tag.objects.get_or_create(name="spring campaign")[0]
    # All have a German number. With this rule most may be e-mailed, which is the slowest case for the filter.
    CountryRule.objects.filter(country="DE").update(mail=CountryRule.Rule.ALLOWED)
    for start in trange(Organization.objects.count(), count, BATCH, desc="Filling", leave=False, disable=None):
        with transaction.atomic():
            sql.insert(batch := [_organization(number, team) for number in range(start, min(start + BATCH, count))])
            sql.insert(values := [contact for one in batch for contact in _contacts(one)])
            sql.insert(map(_sighting, values))
            add_history(batch, values)
            Visit.objects.bulk_create(_visit(one) for one in batch if one.website)
            tag.organizations.add(*batch[::10])
            for one in batch[7::200]:
                objections.record("form", organizations=[one], user=user)
    return user


def _organization(number: int, team: list[User]) -> Organization:
    pick = random.Random(number)
    city = pick.choice(list(TOWNS))
    organization = Organization(
        name=f"{pick.choice(STARTS)} {pick.choice(NAMES)} {number}",
        kind=pick.choice(Organization.Kind.values),
        city=city,
        country=TOWNS[city],
        website=f"https://site{number}.example/" if number % 10 else "",
        description=DESCRIPTION,
        languages=LANGUAGES[TOWNS[city]],
        stage=pick.choice(STAGES),
        priority=pick.choice([""] * 97 + Organization.Priority.values),
    )
    if organization.kind == Organization.Kind.CHURCH:
        organization.denomination, organization.origin = pick.choice(DENOMINATIONS), pick.choice(ORIGINS)
    if organization.stage != "new":
        organization.owner = pick.choice(team)
    if organization.stage in ("contacted", "in_talks"):
        organization.follow_up_on = timezone.localdate() + timedelta(days=pick.randint(-10, 50))
        organization.follow_up_task = pick.choice(["", "Call about the boxes"])
    if organization.works_with_us:
        organization.offers = ["books"]
    organization.derive()
    if organization.website:
        organization.website_status = pick.choice(["read"] * 12 + ["disallowed", "refused", "unreachable"])
        organization.next_visit_at = timezone.now() + timedelta(days=pick.randint(-3, 57))
    return organization


def _contacts(organization: Organization) -> list[Contact]:
    """Three for most, and a doubtful one for every tenth. One in a hundred has its neighbour's mailbox."""
    number = int(organization.name.rpartition(" ")[2])
    mailbox, phone = f"info@site{number - (number % 100 == 2)}.example", f"+49661{400000 + number}"
    postcode = str(POSTCODES[organization.city] + number % 50) if organization.city in POSTCODES else "LS1 4DD"
    place = address(f"Domweg {number}", postcode, organization.city, organization.country)
    values = [Value("email", mailbox, mailbox), Value("phone", phone, phone), place]
    found = [(value, Verdict(personal=False)) for value in values if value and organization.website]
    if number % 10 == 3:
        mailbox = f"k.berger@site{number}.example"
        found.append((Value("email", mailbox, mailbox), Verdict(personal=True, doubtful=True)))
    return [new_contact(organization, value, verdict) for value, verdict in found]


def _sighting(contact: Contact) -> Sighting:
    url = f"{contact.organization.website}contact"
    return Sighting(contact=contact, source="page", url=url, snippet=f"Contact us: {contact.text}")


def _visit(one: Organization) -> Visit:
    outcome = {"state": "done", "status": one.website_status, "finished_at": timezone.now()}
    return Visit(organization=one, kind="contact", url=one.website, domain=one.domain, **outcome)
