from typing import Any

from django import template

from crawling.describe import describing
from crawling.models import Candidate
from crawling.models.services import Lookup, Provider
from crawling.search import searching
from crawling.search.results import account_url
from crawling.services import calls, overview
from organizations.models import Organization

register = template.Library()
register.simple_tag(overview.paused, name="paused_services")
State = Candidate.State


@register.simple_tag
def website_search(organization: Organization) -> dict[str, Any]:
    candidates = list(organization.candidates.order_by("pk"))
    found = {
        "doubtful": list(organization.candidates.to_review().order_by("pk")),
        "links": [one for one in candidates if one.state == State.LINK and account_url(one.url)],
        "accepted": [one for one in candidates if one.state == State.ACCEPTED and one.url == organization.website],
        "call": organization.calls.unexpired().filter(service__in=list(searching.ENGINES)).only("pk").last(),
    }
    if organization.website:
        return found
    engines = [service for service in map(calls.service, searching.ENGINES) if service.key]
    return found | {
        "set_aside": [one for one in candidates if one.state in (State.DISMISSED, State.REJECTED)],
        "none_found": Organization.objects.filter(searching.none_found(), pk=organization.pk).exists(),
        "has_key": bool(engines),
        "obstacle": calls.obstacle(engines[0]) if engines else "",
    }


@register.simple_tag
def model_description(organization: Organization) -> dict[str, Any]:
    service = calls.service(Provider.ANTHROPIC)
    lookup = organization.lookups.filter(service=service.name).first() or Lookup()
    sent = organization.calls.unexpired().filter(service=service.name).only("quotations", "created_at")
    answered = sent.exclude(quotations={}).last() if lookup.filled else None
    quotations = answered.quotations if answered else {}
    in_use = [name for name in lookup.filled if name not in organization.settled_fields]
    is_waiting = bool(service.key) and describing.waiting().filter(pk=organization.pk).exists()
    is_edited = lookup.outcome == Lookup.Outcome.DESCRIBED and not organization.description_by_model
    return {
        "outcome": "" if is_edited else lookup.get_outcome_display(),
        "quotations": [(getattr(organization, name), quotations[name]) for name in in_use if name in quotations],
        "call": sent.last(),
        "is_waiting": is_waiting,
        "obstacle": calls.obstacle(service) if is_waiting else "",
        "may_repeat": service.key
        and lookup.asked
        and not is_waiting
        and "description" not in organization.settled_fields,
    }
