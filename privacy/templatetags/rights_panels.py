from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from betfrika.lib import smtp
from organizations.models import Organization
from privacy.erasure import retention
from privacy.models import Notice, RightsRequest

register = template.Library()
register.simple_tag(smtp.is_set_up, name="mail_is_set_up")


@register.simple_tag
def open_requests(organization: Organization) -> list[RightsRequest]:
    return list(organization.rights_requests.filter(closed_at=None))


@register.simple_tag
def privacy_warnings() -> dict[str, Any]:
    week_ago = timezone.now() - timedelta(days=7)
    return {
        "purge_overdue": retention.is_overdue(),
        "overdue": RightsRequest.objects.filter(state="open", due_on__lt=timezone.localdate()).count(),
        "undelivered": Notice.objects.filter(state=Notice.State.FAILED, request=None, try_at__gt=week_ago).exists(),
    }
