"""The contact visit: read the few pages that hold an organization's details, and store what they say."""

from crawling import claims
from crawling.gate.errors import NotRead
from crawling.gate.gate import Gate
from crawling.models import Candidate, Visit
from crawling.reasons import Reason
from crawling.visits import identity
from crawling.visits.reading import read_site
from crawling.visits.storing import store
from organizations import timeline
from organizations.contacts import subject_of
from organizations.models import Event, Organization


def visit(visit: Visit, gate: Gate) -> None:
    organization = visit.organization
    if organization is None or organization.website != visit.url:  # changed while the visit was in line
        return
    try:
        site = read_site(gate, visit.url, subject_of(organization))
        identity.confirm(site, organization)
    except NotRead as error:
        if error.reason in (Reason.ELSEWHERE, Reason.PARKED):
            _ask_staff(organization, error)
        raise
    with claims.finishing(visit, site.stopped.reason if site.stopped else None):
        organization = visit.organization
        if organization and organization.website == visit.url:
            if site.scope != organization.scope:
                timeline.log(organization, Event.Kind.WEBSITE, text=f"{organization.website} → {site.url}")
                organization.website = site.url
                organization.save()
            store(organization, visit, site)


def _ask_staff(organization: Organization, error: NotRead) -> None:
    question = {"origin": Candidate.Origin.MOVED, "state": Candidate.State.DOUBTFUL, "reason": error.reason}
    Candidate.objects.get_or_create(organization=organization, url=error.url, defaults=question)
