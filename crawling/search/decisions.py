"""What follows when staff, or the crawler, accept or reject a possible website."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from crawling.models import Candidate, Page
from crawling.models.services import Provider
from crawling.search.results import account_url
from organizations import contacts, objections, timeline
from organizations.models import Event, Organization
from organizations.models.organization import is_active
from organizations.values.keys import in_scope
from organizations.values.social import is_social, profile

State = Candidate.State
READ_FROM_SITE = {"description": "", "legal_form": "", "languages": "", "no_advertising": ""}


class Undecidable(Exception):
    """The message says why, in words for staff."""


@transaction.atomic
def accept(candidate: Candidate, user: User) -> None:
    organization = _decide(candidate, State.ACCEPTED, user)
    if objections.forbids_reading(candidate.url):
        raise Undecidable(_("The owner of this address has objected, so it cannot be used."))
    moved = candidate.origin == Candidate.Origin.MOVED
    if is_social(candidate.url):
        if not account_url(candidate.url) or not (account := profile(candidate.url)):
            raise Undecidable(_("This address is not an organization's page that we may keep."))
        contacts.enter(organization, account, user)
        if moved:
            set_website(organization, "", user)
    elif organization.website and not moved:
        raise Undecidable(_("This organization has a website already."))
    else:
        set_website(organization, candidate.url, user)


@transaction.atomic
def reject(candidate: Candidate, user: User) -> None:
    was = candidate.state
    organization = _decide(candidate, State.REJECTED, user)
    is_current = in_scope(candidate.url, organization.scope)
    if candidate.origin == Candidate.Origin.MOVED and was == State.DOUBTFUL:
        # So that no search brings the address back that led there.
        old = {"origin": candidate.origin, "state": State.REJECTED, "decided_by": user}
        organization.candidates.update_or_create(url=organization.website, defaults=old)
        set_website(organization, "", user)
    elif is_current:
        _unlearn(organization)
        set_website(organization, "", user)


def set_website(organization: Organization, url: str, user: User | None = None) -> None:
    """Also makes a visit due."""
    if url != organization.website:
        change = f"{organization.website} → {url or '–'}" if organization.website else url
        timeline.log(organization, Event.Kind.WEBSITE, user, text=change)
    organization.website = url
    if user:
        organization.settle("website")
    organization.next_visit_at = timezone.now() if url else None
    organization.save(update_fields=["website", "settled_fields", "next_visit_at"])
    contacts.retire_other_sites(organization)
    objections.spread(organization)
    organization.candidates.filter(origin=Candidate.Origin.MOVED, state=State.DOUBTFUL).delete()


def _decide(candidate: Candidate, state: Candidate.State, user: User) -> Organization:
    organization = Organization.objects.select_for_update().get(pk=candidate.organization_id)
    if not is_active(organization.pk):
        raise Undecidable(_("Someone has objected, or the record is restricted."))
    unchanged = Candidate.objects.filter(pk=candidate.pk, state=candidate.state).exclude(state=state)
    if candidate.state == State.DOUBTFUL:
        unchanged = unchanged.to_review()
    if not unchanged.update(state=state, decided_by=user):
        raise Undecidable(_("This has been decided already."))
    return organization


def _unlearn(organization: Organization) -> None:
    """The site was someone else's all along, so nothing that it said holds."""
    lookup = organization.lookups.filter(service=Provider.ANTHROPIC).first()
    changed = organization.learn(**READ_FROM_SITE | dict.fromkeys(lookup.filled if lookup else [], ""))
    organization.description_by_model = False
    organization.save(update_fields=[*changed, "description_by_model"])
    organization.lookups.filter(service=Provider.ANTHROPIC).delete()
    organization.pages.exclude(purpose=Page.Purpose.SOURCE).delete()
