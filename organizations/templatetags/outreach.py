from typing import Any

from django import template
from django.contrib.auth.models import User
from django.utils import timezone

from organizations.admin.list_filters import listed
from organizations.countries import country_name
from organizations.models import Organization
from organizations.models.outreach import Mailing, Reason
from organizations.outreach import relationship
from organizations.outreach.approach import assess_one
from organizations.outreach.forms import RelationshipForm

register = template.Library()
FOLLOW_UPS_SHOWN = 8


@register.simple_tag
def relationship_of(organization: Organization) -> dict[str, Any]:
    approach = assess_one(organization.pk)
    return {
        "approach": approach,
        "reason": Reason(approach.reason) if approach and approach.reason else None,
        "countries": sorted(map(country_name, approach.countries)) if approach else [],
        "form": RelationshipForm(instance=organization, auto_id="relationship_%s"),
        "kinds": list(relationship.LOGGED),
        "people": relationship.partner_contacts(organization),
        "consents": organization.consents.order_by("given_on"),
    }


@register.simple_tag
def outreach_today(user: User) -> dict[str, Any]:
    due = relationship.follow_ups(user)
    shown = list(due[:FOLLOW_UPS_SHOWN])
    funnel = relationship.funnel(listed())
    return {
        "today": timezone.localdate(),
        "follow_ups": shown,
        "due": due.count() if len(shown) == FOLLOW_UPS_SHOWN else len(shown),
        "funnel": funnel,
        "widest": max(1, *funnel.values()),
        "troubled": Mailing.objects.exclude(trouble=""),
    }
