"""What follows when staff, or the crawler, accept or reject a possible website."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from crawling.models import Candidate
from crawling.search.results import account_url
from organizations import contacts, covering
from organizations.models import FieldSource, Organization
from organizations.models.organization import is_active
from organizations.records import Dropped, set_website
from organizations.values.keys import in_scope
from organizations.values.social import is_social, profile

State = Candidate.State


class Undecidable(Exception):
    """The message says why, in words for staff."""


@transaction.atomic
def accept(candidate: Candidate, user: User) -> Dropped:
    organization = _decide(candidate, State.ACCEPTED, user)
    if covering.forbids_reading(candidate.url):
        raise Undecidable(_("The owner of this address has objected, so it cannot be used."))
    moved = candidate.origin == Candidate.Origin.MOVED
    if is_social(candidate.url):
        if not account_url(candidate.url) or not (account := profile(candidate.url)):
            raise Undecidable(_("This address is not an organization's page that we may keep."))
        contacts.enter(organization, account, user)
        return set_website(organization, "", FieldSource.PERSON, user) if moved else Dropped()
    if organization.website and not moved:
        raise Undecidable(_("This organization has a website already."))
    return set_website(organization, candidate.url, FieldSource.PERSON, user, moved=moved)


@transaction.atomic
def reject(candidate: Candidate, user: User) -> Dropped:
    website_led_there = candidate.origin == Candidate.Origin.MOVED and candidate.state == State.DOUBTFUL
    organization = _decide(candidate, State.REJECTED, user)
    if website_led_there:  # so that no search brings that address back
        old = {"origin": candidate.origin, "state": State.REJECTED, "decided_by": user}
        organization.candidates.update_or_create(url=organization.website, defaults=old)
    if website_led_there or in_scope(candidate.url, organization.scope):
        return set_website(organization, "", FieldSource.PERSON, user)
    return Dropped()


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
